"""Parts of the tree that belong to another repository, or that git ignores. No edit crosses into them."""

from __future__ import annotations

import re

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths


@remembered
def repository_at(view: View, folder: str) -> str:
    """The nested repository, submodule or worktree that holds a folder, or "" for the workspace's own."""
    if not folder or view.exists(f"{folder}/.git"):
        return folder
    return repository_at(view, paths.parent(folder))


def repository_of(view: View, path: str) -> str:
    """A repository's own folder is an entry of the one around it."""
    return repository_at(view, paths.parent(path))


def territory_of(view: View, path: str) -> str:
    """The innermost nested repository or ignored folder that holds a path, or "" for neither."""
    repository, background = repository_of(view, path), view.background_around(path)
    return background if background and len(background) > len(repository) else repository


def is_in_worktree(view: View, path: str) -> bool:
    """Whether a file lies in a second checkout of the workspace's repository."""
    repository = repository_of(view, path)
    if not repository or not view.is_folder(".git"):
        return False
    return ".git/worktrees/" in view.document(f"{repository}/.git").text


def is_in_absent_submodule(view: View, path: str) -> bool:
    """A plain clone, as in most CI jobs, leaves a submodule empty. What lies in it cannot be known."""
    return any(paths.is_within(path, folder) and not view.listing(folder) for folder in _submodules(view))


def absent_submodules(view: View) -> list[str]:
    return [folder for folder in _submodules(view) if not view.listing(folder)]


@remembered
def _submodules(view: View) -> list[str]:
    if not view.is_file(".gitmodules"):
        return []
    written = re.findall(r"(?m)^[ \t]*path[ \t]*=(.*)", view.document(".gitmodules").text)
    return [folder for each in written if (folder := paths.join("", each.strip().strip('"')))]
