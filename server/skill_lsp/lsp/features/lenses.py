"""Code lenses and inlay hints. The client runs the lenses' commands."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.db.stages import REACH
from skill_lsp.engine.scoring import score_file
from skill_lsp.ide.context import readers_title
from skill_lsp.ide.costs import cost_title, describe_cost, import_hints, users_of
from skill_lsp.loading.costs import Cost, cost_of
from skill_lsp.lsp.connection import HINT_REFRESH, LENS_REFRESH
from skill_lsp.lsp.crossings import crossing_hints, loaded_across
from skill_lsp.lsp.root import Place
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import FILE_START

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        if server.client_can(LENS_REFRESH):
            place = await server.early_file(uri, LENS_REFRESH)
        else:
            place = await server.indexed_file(uri)
        if not place:
            return []
        if place.view.has_finished(REACH):
            commands = await place.root.work_out(lambda: list(_commands(server, place, uri)))
        else:
            commands = list(_cost_commands(server, place, uri))
        return [types.CodeLens(place.range(FILE_START), command) for command in commands]

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        uri = params.text_document.uri
        if not (place := await server.early_file(uri, HINT_REFRESH)) or place.root.is_behind(place.path, uri):
            return []
        span = place.span(params.range)
        found = [*import_hints(place.view, place.path, span), *crossing_hints(server, place, span)]
        return [
            types.InlayHint(place.range(hint.span).end, hint.label, tooltip=hint.tooltip, padding_left=True)
            for hint in found
        ]


def _commands(server: Server, place: Place, uri: str) -> Iterator[types.Command]:
    """One for each lens at the top of the file."""
    for title, locations in users_of(place.view, place.path):
        arguments = [uri, types.Position(0, 0), place.root.locations(locations)]
        yield types.Command(title=title, command="skill-lsp.showReferences", arguments=arguments)
    yield from _cost_commands(server, place, uri)
    if card := score_file(place.view, place.path, is_asked=False):
        yield types.Command(title=one_line(card.headline), command="skill-lsp.showScorecard", arguments=[uri])
    if readers := readers_title(place.view, place.path):
        yield types.Command(title=readers, command="skill-lsp.showReaders", arguments=[uri])


def _cost_commands(server: Server, place: Place, uri: str) -> Iterator[types.Command]:
    """The one lens that needs no index."""
    if cost := _cost_title(server, place):
        yield types.Command(title=cost, command="skill-lsp.showPrompt", arguments=[uri])


def _cost_title(server: Server, place: Place) -> str | None:
    title = cost_title(place.view, place.path)
    if title and (across := loaded_across(server, place)):
        own, loads = cost_of(place.view, place.path)
        return describe_cost(Cost(own, loads | across))
    return title
