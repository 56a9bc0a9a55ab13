"""The paths of a file that an editor can open with a click."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.ide.definition import target_of
from skill_lsp.model.kinds import Kind
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink
from skill_lsp.rules.registry import packs


def document_links(view: View, path: str) -> Iterator[PackLink]:
    """Names are left to go-to-definition: underlining each would clutter the prose."""
    file = File(view, path)
    if file.kind is Kind.OTHER:
        return
    links: dict[int, PackLink] = {}
    for found in resolved_references(view, path):
        span = found.reference.span
        if found.reference.kind != "name" and not found.is_mention and (target := target_of(view, found)):
            links[span.end] = PackLink(span, target)
    for pack in packs():
        with suppress(NotIndexedError):
            links |= {link.span.end: link for link in pack.links(file)} if pack.links else {}
    yield from (links[end] for end in sorted(links))
