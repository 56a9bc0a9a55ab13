"""A page as the client gets it."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from skill_lsp.ide.pages import Page, PageLink
from skill_lsp.lsp.root import Root
from skill_lsp.model.text import to_units


def page_as_json(root: Root, page: Page) -> dict[str, Any]:
    links = [_link(root, page.lines[link.line], link) for link in page.links]
    return {"text": "\n".join(page.lines) + "\n", "links": links}


def _link(root: Root, line: str, link: PageLink) -> types.DocumentLink:
    start, end = (types.Position(link.line, to_units(line, at, root.encoding)) for at in link.columns)
    target = f"{root.uri(link.path)}#L{link.target_line}"
    return types.DocumentLink(types.Range(start, end), target, link.tooltip or None)
