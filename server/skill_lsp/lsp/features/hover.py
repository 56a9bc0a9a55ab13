"""Hover."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.engine.accepting import not_accepted
from skill_lsp.engine.configuration_shape import configuration_shape
from skill_lsp.ide.hover import Hover, hover_at
from skill_lsp.ide.own_settings import setting_hover
from skill_lsp.ide.previews import preview_target
from skill_lsp.lsp.crossing_findings import crossing_results
from skill_lsp.lsp.crossings import crossing_at
from skill_lsp.lsp.root import Place
from skill_lsp.model.quoting import markdown_code
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.resolve.resolution import Resolution
from skill_lsp.resolve.resolver import Resolved

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        if not (place := server.place(params.text_document.uri)):
            return None
        offset = place.offset(params.position)
        findings = not_accepted(place.view, place.root.workspace.current_findings(place.path))
        findings = findings + [result.finding for result in crossing_results(server, place)]
        own = (
            setting_hover(place.view, offset, configuration_shape(False))
            if place.path == CONFIG_FILE
            else None
        )
        found = _across(server, place, offset) or hover_at(place.view, place.path, offset, findings, own)
        if not found:
            return None
        contents = server.markup(found.markdown, "text_document.hover.content_format")
        return types.Hover(contents, place.range(found.span))


def _across(server: Server, place: Place, offset: int) -> Hover | None:
    crossing = crossing_at(server, place, offset)
    if not crossing or not (target := crossing.target):
        return None
    there, reference = crossing.there, crossing.outward.reference
    resolved = Resolved(reference, Resolution(target.path))
    route = f"In the workspace folder {markdown_code(there.root.project.disk.name)}."
    return Hover(crossing.span, preview_target(there.view, resolved, route))
