"""Hover."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.ide.hover import hover_at

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        if not (place := server.place(params.text_document.uri)):
            return None
        findings = place.root.workspace.current_findings(place.path)
        if not (found := hover_at(place.view, place.path, place.offset(params.position), findings)):
            return None
        contents = server.markup(found.markdown, "text_document.hover.content_format")
        return types.Hover(contents, place.range(found.span))
