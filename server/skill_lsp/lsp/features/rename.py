"""Rename, and the edits that follow when the editor moves files itself."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from skill_lsp.lsp import uris
from skill_lsp.lsp.edits import why_not_editable, workspace_edit
from skill_lsp.lsp.root import Place, Root
from skill_lsp.lsp.transport import ARRIVAL, RefusalError
from skill_lsp.model.edits import Move
from skill_lsp.model.quoting import one_line

if TYPE_CHECKING:
    from skill_lsp.ide.subjects import Subject
    from skill_lsp.lsp.server import Server
    from skill_lsp.refactor.trial import Trial

_EVERY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


class _Offered(NamedTuple):
    """A rename that the client was given. VS Code announces its move too, and no edit may be made twice."""

    moves: dict[str, str]
    texts: dict[str, str] | None
    """Of the edited files, as they were. None if the move comes first, when nothing shows that it is ours."""

    def is_under_way(self, root: Root, moves: dict[str, str]) -> bool:
        if moves != self.moves:
            return False
        return self.texts is None or any(
            root.view.document(path).text != text for path, text in self.texts.items()
        )


class _Cursor(NamedTuple):
    """A position holds only for the text that the client had when it asked."""

    place: Place
    position: types.Position
    text: str
    arrival: int

    def offset(self) -> int:
        root, path = self.place
        is_edited = any(tab.arrival > self.arrival for tab in root.tabs(path).values())
        if is_edited or self.place.document.text != self.text:
            raise RefusalError(one_line(f"{path} has changed since the rename was asked for. Try again."))
        return self.place.offset(self.position)


class _Planned(NamedTuple):
    edit: types.WorkspaceEdit
    offer: _Offered
    report_leftovers: Callable[[], None]


def register(server: Server) -> None:
    offered: dict[str, _Offered] = {}

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        cursor = _cursor(server, params)
        if not cursor or not await server.indexed_file(params.text_document.uri):
            return None
        if not (subject := _renamable(cursor)):
            return None
        return types.PrepareRenamePlaceholder(cursor.place.range(subject.span), subject.text)

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if not (cursor := _cursor(server, params)):
            return None
        await _catch_up(server, root := cursor.place.root)
        if not (planned := await root.work_out(partial(_plan_rename, server, cursor, params.new_name))):
            return None
        offered[root.folder] = planned.offer
        planned.report_leftovers()
        return planned.edit

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _EVERY_FILE)
    async def will_rename_files(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        found = []
        for root, moves in _moves_by_root(server, params).items():
            await _catch_up(server, root)
            own = offered.pop(root.folder, None)
            if root.refusal or (own and own.is_under_way(root, moves)):
                continue
            edit, report_leftovers = await root.work_out(partial(_edit_to_follow, server, root, moves))
            report_leftovers()
            if edit:
                found.append(edit)
        if not found:
            return None
        return types.WorkspaceEdit(
            {uri: edits for each in found for uri, edits in (each.changes or {}).items()} or None,
            [change for each in found for change in each.document_changes or ()] or None,
        )


def _cursor(server: Server, params: types.RenameParams | types.PrepareRenameParams) -> _Cursor | None:
    place = server.place(params.text_document.uri)
    return _Cursor(place, params.position, place.document.text, ARRIVAL.get()) if place else None


def _plan_rename(server: Server, cursor: _Cursor, new_name: str) -> _Planned | None:
    from skill_lsp.ide import rename as core
    from skill_lsp.lsp.leftovers import find_leftovers

    root = cursor.place.root
    if root.refusal:
        raise RefusalError(root.refusal)
    if not (subject := _renamable(cursor)):
        return None
    try:
        trial = core.plan_rename(root.view, subject, new_name)
    except core.RenameError as error:
        raise RefusalError(str(error)) from None
    _require_applicable(server, root, trial)
    # VS Code saves and undoes an edit by the URI that it was made at.
    moves_first = bool(trial.edits) and server.client_offers("editsAfterMoves")
    texts = {path: root.view.document(path).text for path in trial.edits}
    moves = [Move(*move) for move in trial.moves.items()]
    report_leftovers = find_leftovers(server, root, trial)
    edit = workspace_edit(server, root, trial.edits, moves, moves_first)
    return _Planned(edit, _Offered(trial.moves, None if moves_first else texts), report_leftovers)


def _require_applicable(server: Server, root: Root, trial: Trial) -> None:
    operations = server.client_can("workspace.workspace_edit.resource_operations") or ()
    if trial.moves and types.ResourceOperationKind.Rename not in operations:
        raise RefusalError("This rename moves a file, which your editor does not let a server do.")
    for path in sorted(trial.edits):
        if reason := why_not_editable(root, path):
            raise RefusalError(one_line(reason))


def _edit_to_follow(
    server: Server, root: Root, moves: dict[str, str]
) -> tuple[types.WorkspaceEdit | None, Callable[[], None]]:
    """The move cannot be refused, so a file that cannot be edited safely is listed among the leftovers."""
    from skill_lsp.ide.rename import follow_moves
    from skill_lsp.lsp.leftovers import find_leftovers

    trial = follow_moves(root.view, moves)
    for path in list(trial.edits):
        if why_not_editable(root, path):
            del trial.edits[path]
    trial.look_again()
    edit = workspace_edit(server, root, trial.edits) if trial.edits else None
    return edit, find_leftovers(server, root, trial)


async def _catch_up(server: Server, root: Root) -> None:
    """An edit to a closed file carries no version, so it must be made for the text that is there now."""
    await root.look_at_disk()
    await root.indexed()
    if worker := server.workers.get(root.folder):
        worker.wake()


def _renamable(cursor: _Cursor) -> Subject | None:
    from skill_lsp.ide.rename import RenameError, check_renamable
    from skill_lsp.ide.subjects import subject_at

    place = cursor.place
    if subject := subject_at(place.view, place.path, cursor.offset()):
        try:
            check_renamable(place.view, subject)
        except RenameError as error:
            raise RefusalError(str(error)) from None
    return subject


def _moves_by_root(server: Server, params: types.RenameFilesParams) -> dict[Root, dict[str, str]]:
    """Moves that stay within one root."""
    moves: dict[Root, dict[str, str]] = {}
    for file in params.files:
        old, new = uris.to_unfollowed_path(file.old_uri), uris.to_unfollowed_path(file.new_uri)
        if old and new and (root := server.root_at(os.path.dirname(old))):
            path, to = root.project.disk.relative(old), root.project.disk.relative(new)
            if path and to:
                moves.setdefault(root, {})[path] = to
    return moves
