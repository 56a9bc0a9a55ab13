"""Finding a file or folder by the last parts of its path."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.db.view import View, remembered
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths


@remembered
def _folders_by_name(view: View) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in view.all_folders():
        found.setdefault(paths.name(folder), []).append(folder)
    return found


def namesakes(view: View, name: str, near: str) -> list[str]:
    """Files and folders with just this name, in the repository that holds `near`. Nearest first."""
    return ending_in(view, name, near)


def ending_in(view: View, written: str, near: str) -> list[str]:
    """What a reader finds who knows that `ui/Button.tsx` is short for `src/ui/Button.tsx`."""
    tail = written.removeprefix("./").rstrip("/")
    name = paths.name(tail)

    def fitting(candidates: Iterable[str]) -> list[str]:
        return [path for path in candidates if path == tail or path.endswith(f"/{tail}")]

    files = [] if written.endswith("/") else fitting(view.named(name))
    return _beside(view, files or fitting(_folders_by_name(view).get(name, ())), near)


def _beside(view: View, candidates: list[str], near: str) -> list[str]:
    territory = territory_of(view, near)
    found = [path for path in candidates if territory_of(view, path) == territory]
    return sorted(found, key=lambda path: (-paths.shared_depth(path, near), path.count("/"), path))
