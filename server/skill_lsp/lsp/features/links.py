"""Document links."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.ide.links import document_links
from skill_lsp.lsp.connection import LINK_REFRESH
from skill_lsp.lsp.crossings import crossings
from skill_lsp.lsp.root import Place, Root
from skill_lsp.model.text import Location, Span

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        server.place(params.text_document.uri)
        if not (place := await server.early_file(params.text_document.uri, LINK_REFRESH)):
            return []
        links = [
            _link(place, span, place.root, target) for span, target in document_links(place.view, place.path)
        ]
        across = crossings(server, place)
        return links + [
            _link(place, each.span, each.there.root, each.target) for each in across if each.target
        ]


def _link(place: Place, span: Span, root: Root, target: Location) -> types.DocumentLink:
    line = f"#L{target.range.line + 1}" if target.range.line else ""
    return types.DocumentLink(place.range(span), root.uri(target.path) + line)
