"""Go to definition."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.db.stages import DECLARE, REACH, NotIndexedError
from skill_lsp.engine.configuration_shape import configuration_shape
from skill_lsp.ide.definition import find_definition
from skill_lsp.ide.own_settings import setting_definition
from skill_lsp.lsp.crossings import crossing_at
from skill_lsp.model.settings import CONFIG_FILE

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.LocationLink] | types.Location | None:
        if not (place := server.place(params.text_document.uri)):
            return None
        # Wait for no more of the index than this very answer needs.
        for stage in (DECLARE, REACH, None):
            try:
                link = find_definition(place.view, place.path, place.offset(params.position))
                break
            except NotIndexedError:
                if stage is None:
                    return None
                await place.root.indexed(stage)
        if place.path == CONFIG_FILE:
            link = setting_definition(place.view, place.offset(params.position), configuration_shape(False))
        if link:
            span, target = link.span, place.root.location(link.target)
        elif (across := crossing_at(server, place, place.offset(params.position))) and across.target:
            span, target = across.span, across.there.root.location(across.target)
        else:
            return None
        if server.client_can("text_document.definition.link_support"):
            return [types.LocationLink(target.uri, target.range, target.range, place.range(span))]
        return target
