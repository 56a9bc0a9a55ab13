"""Document and workspace symbols."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.db.stages import DECLARE
from skill_lsp.ide.inventory import BUNDLE, Component
from skill_lsp.ide.symbols import Symbol, outline, search
from skill_lsp.lsp.root import Place, Root
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Location

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server

_KINDS: dict[str, types.SymbolKind] = {
    Kind.SKILL: types.SymbolKind.Module,
    Kind.COMMAND: types.SymbolKind.Function,
    Kind.AGENT: types.SymbolKind.Class,
    BUNDLE: types.SymbolKind.Package,
}


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="skill-lsp"))
    async def document_symbols(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        server.place(params.text_document.uri)
        if not (place := await server.early_file(params.text_document.uri)):
            return []
        symbols = [_nested(place, symbol) for symbol in outline(place.view, place.path)]
        if server.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
            return symbols
        return list(_flat(params.text_document.uri, symbols, None))

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        found = {}
        for root in server.roots:
            for kind, name, path in await root.work_out(partial(_search, root, params.query), DECLARE):
                location = root.location(Location(path))
                found[kind, location.uri] = types.SymbolInformation(
                    name=name, kind=_KINDS[kind], location=location, container_name=kind
                )
        return list(found.values())


def _search(root: Root, query: str) -> list[Component]:
    return search(root.view, query)


def _nested(place: Place, symbol: Symbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=symbol.name,
        kind=types.SymbolKind.Property if symbol.is_key else types.SymbolKind.String,
        range=place.range(symbol.span),
        selection_range=place.range(symbol.name_span),
        children=[_nested(place, child) for child in symbol.children],
    )


def _flat(
    uri: str, symbols: list[types.DocumentSymbol], parent: str | None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        location = types.Location(uri, symbol.range)
        yield types.SymbolInformation(
            name=symbol.name, kind=symbol.kind, location=location, container_name=parent
        )
        yield from _flat(uri, list(symbol.children or ()), symbol.name)
