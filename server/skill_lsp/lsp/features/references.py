"""Find references."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.lsp.root import Place

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        if not (place := await server.indexed_place(params.text_document.uri)):
            return None
        return await place.root.work_out(partial(_references, place, params))


def _references(place: Place, params: types.ReferenceParams) -> list[types.Location] | None:
    from skill_lsp.ide.references import find_references, for_whole_file
    from skill_lsp.ide.subjects import subject_at

    if not (subject := subject_at(place.view, place.path, place.offset(params.position))):
        return None
    subject = for_whole_file(place.view, subject, place.path)
    return place.root.locations(find_references(place.view, subject, params.context.include_declaration))
