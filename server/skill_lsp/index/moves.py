"""Keeping references right when files and folders move."""

from __future__ import annotations

from collections.abc import Mapping

from skill_lsp.index.view import View
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix, Move
from skill_lsp.model.files import FOLDER, LINK


def moved_path(path: str, moves: Mapping[str, str]) -> str:
    """Where a path is once files and folders have moved."""
    for old in (path, *paths.ancestors(path)):
        if old in moves:
            return moves[old] + path[len(old) :]
    return path


def files_moved(view: View, moves: Mapping[str, str]) -> dict[str, str]:
    """Moves of files and folders as moves of single files, ignored ones included."""
    files, pending = {}, list(moves)
    while pending:
        path = pending.pop()
        if view.listing(paths.parent(path)).get(paths.name(path), 0) & (FOLDER | LINK) == FOLDER:
            pending += (f"{path}/{name}" for name in view.listing(path))
        else:
            files[path] = moved_path(path, moves)
    return files


def edits_for_fix(view: View, path: str, fix: Fix) -> dict[str, list[Edit]] | None:
    """A fix's own edits in `path`, and those that its moves need, by each file's path before the move.

    Where the two overlap, its own win. None if a move would break something.
    """
    moves = {operation.path: operation.to for operation in fix.operations if isinstance(operation, Move)}
    edits: dict[str, list[Edit]] = {}
    if moves:
        from skill_lsp.index.refactor.plan import complete  # Late: a check without fixes never needs it.
        from skill_lsp.index.refactor.trial import Trial

        trial = complete(Trial(view, moves), in_prose=False)
        if trial.obstacle():
            return None
        edits = trial.edits
    if fix.edits:
        others = (
            edit for edit in edits.get(path, ()) if not any(edit.span.overlaps(own.span) for own in fix.edits)
        )
        edits[path] = [*others, *fix.edits]
    return edits
