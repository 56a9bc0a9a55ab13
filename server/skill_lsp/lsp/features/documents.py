"""Open buffers."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.lsp import uris
from skill_lsp.lsp.root import Buffer, Place
from skill_lsp.lsp.transport import ARRIVAL

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    def edit(place: Place, buffer: Buffer) -> None:
        place.root.edit(place.path, buffer)
        server.workers[place.root.folder].wake()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        absolute = uris.to_path(document.uri)
        if not absolute or os.path.isdir(absolute):
            return
        real = os.path.realpath(absolute)
        root = server.open_root(real)
        for outer in server.workers.values():
            if outer.root is not root and outer.root.project.disk.relative(real) and not root.buffers:
                # A repository inside a workspace folder takes its files over from the outer root.
                outer.root.show_all_again()
                outer.wake()
                if outer.root.shows(outer.root.project.disk.relative(root.folder)):
                    root.shown_folders[""] = root.folder
        place = server.open_files[document.uri] = Place(root, root.path_of(document.uri) or "")
        edit(place, Buffer(document.uri, document.version, document.text, ARRIVAL.get()))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        if (place := server.open_files.get(uri)) and params.content_changes:
            edit(place, Buffer(uri, version, params.content_changes[-1].text, ARRIVAL.get()))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if place := server.open_files.get(params.text_document.uri):
            server.workers[place.root.folder].watcher.look_everywhere()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if not (place := server.open_files.pop(params.text_document.uri, None)):
            return
        place.root.close_tab(place.path, params.text_document.uri)
        server.workers[place.root.folder].wake()
        server.drop_unused_roots()
