"""Where paths are once files and folders have moved."""

from __future__ import annotations

from collections.abc import Mapping

from skill_lsp.db.view import View
from skill_lsp.model import paths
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
