"""Go to definition."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.db.stages import DECLARE, REACH, NotIndexedError
from skill_lsp.ide.definition import find_definition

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
        if not link:
            return None
        target = place.root.location(link.target)
        if server.client_can("text_document.definition.link_support"):
            return [types.LocationLink(target.uri, target.range, target.range, place.range(link.span))]
        return target
