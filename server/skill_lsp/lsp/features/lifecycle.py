"""Start-up, workspace folders, settings and file events."""

from __future__ import annotations

import asyncio
import os
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from skill_lsp.disk.system import is_link
from skill_lsp.engine.configuration import read_editor_settings
from skill_lsp.lsp import uris
from skill_lsp.lsp.command_actions import LITERALS

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server

SECTION = "skill-lsp"
_CLIENT_CHECK_SECONDS = 2
_MOST_EVENTS_FOLLOWED = 200
"""Beyond so many, a look at everything costs less."""


def register(server: Server) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        _configure(server, params.initialization_options)
        if not server.client_can(LITERALS):
            # The protocol lets only a client that takes literals be told their kinds.
            del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]
        if params.process_id and _is_alive(params.process_id):
            _exit_with(params.process_id)

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        for uri in list(server.workspace.folders) or filter(None, [server.workspace.root_uri]):
            _add_folder(server, uri)
        server.send_status()
        if server.client_can("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {uris.to_path(folder.uri) for folder in params.event.removed}
        for worker in server.workers.values():
            root = worker.root
            root.shown_folders = {
                path: spelled for path, spelled in root.shown_folders.items() if spelled not in removed
            }
            root.show_all_again()
            worker.wake()
        for folder in params.event.added:
            _add_folder(server, folder.uri)
        server.drop_unused_roots()
        server.announce_other_roots()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def settings_changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and SECTION in params.settings:
            _configure(server, params.settings)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        server.client_watches = True
        if not 0 < len(params.changes) <= _MOST_EVENTS_FOLLOWED:
            for worker in server.workers.values():
                worker.watcher.look_everywhere()
            return
        named = {real for change in params.changes for real in _real_places(change.uri)}
        for worker in server.workers.values():
            inside = map(worker.root.project.disk.relative, named)
            worker.watcher.look_at(path for path in inside if path is not None)

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        server.stop_work()


def _real_places(uri: str) -> list[str]:
    """An entry itself, and where it leads if it is a symlink."""
    if not (entry := uris.to_unfollowed_path(uri)):
        return []
    return [entry, os.path.realpath(entry)] if is_link(entry) else [entry]


def _add_folder(server: Server, uri: str) -> None:
    if spelled := uris.to_path(uri):
        root = server.open_root(os.path.realpath(spelled))
        root.shown_folders[path := root.path_of(uri) or ""] = spelled
        root.workspace.include(path)
        root.show_all_again()
        server.workers[root.folder].wake()


def _configure(server: Server, options: Any) -> None:
    settings, mistakes = read_editor_settings(
        options.get(SECTION, options) if isinstance(options, dict) else {}
    )
    if mistakes:
        message = f"skill-lsp leaves out a setting. {mistakes[0].message}"
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
        settings = settings.laid_over(server.editor_settings)
    server.editor_settings = settings
    for worker in server.workers.values():
        worker.root.configure(settings)
        worker.wake()


def _is_alive(process: int) -> bool:
    """False also where it cannot be told: on Windows, or from inside a container."""
    if os.name != "posix" or process < 2:
        return False
    try:
        os.kill(process, 0)
    except (OSError, OverflowError):
        return False
    return True


def _exit_with(process: int) -> None:
    """A client that dies may leave our input open in one of its children."""
    if not _is_alive(process):
        os._exit(1)
    asyncio.get_running_loop().call_later(_CLIENT_CHECK_SECONDS, _exit_with, process)
