"""Finding the workspace that a path belongs to."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from functools import cache

from skill_lsp.disk.system import is_link
from skill_lsp.model.settings import CONFIG_FILE


def find_root(path: str, host_folders: Collection[str], fallback: str | None = None) -> str:
    """The nearest folder upward with a configuration or a repository.

    Without one: the project, plugin or skill that the path lies in, else `fallback` if that holds the
    path, else the path's own folder.
    """
    start = path if os.path.isdir(path) else os.path.dirname(path)
    chain = list(_upward(start))
    for folder in chain:
        if os.path.basename(folder) in host_folders and is_too_wide(os.path.dirname(folder)):
            return folder
        if has_marker(folder) and (folder == start or not is_too_wide(folder)):
            return folder
    chain = [folder for folder in chain if not is_too_wide(folder)]
    if fallback in chain:
        return fallback
    for folder in chain:
        if os.path.basename(folder) in host_folders and folder != path:
            return os.path.dirname(folder)
        if os.path.isdir(os.path.join(folder, ".claude-plugin")):
            return folder
    if start != path:
        for folder in chain[:4]:
            if (
                os.path.basename(folder) in ("skills", "commands", "agents", "rules")
                and os.path.dirname(folder) in chain
            ):
                return os.path.dirname(folder)
        return next(
            (folder for folder in chain[:4] if os.path.isfile(os.path.join(folder, "SKILL.md"))), start
        )
    return start


def leaves_its_workspace(path: str, host_folders: Collection[str]) -> bool:
    """Whether a path goes through a symlink that came with a workspace, to a place outside that.

    Links in a home folder or its host folders, and loose links to folders, are the user's own shortcuts.
    """
    real = os.path.realpath(path)
    for link in filter(is_link, _upward(os.path.join(os.getcwd(), path))):
        root = find_root(os.path.realpath(os.path.dirname(link)), host_folders)
        home = os.path.dirname(root) if os.path.basename(root) in host_folders else root
        is_shortcut = is_too_wide(home) or (os.path.isdir(link) and not has_marker(root))
        if not is_shortcut and not holds(root, real):
            return True
    return False


def enclosing_root(root: str, roots: Collection[str]) -> str:
    """A root that was only a guess gives way to another that holds it."""
    for folder in _upward(root):
        if is_too_wide(folder):
            break
        root = folder if folder in roots else root
        if has_marker(folder):
            break
    return root


@cache
def repository_of(folder: str) -> str:
    """The top of the git repository around a folder, else the folder itself."""
    return next((above for above in _upward(folder) if os.path.lexists(os.path.join(above, ".git"))), folder)


def holds(folder: str, path: str) -> bool:
    """Of real absolute paths. A folder holds itself."""
    return folder in _upward(path)


def has_marker(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, marker)) for marker in (CONFIG_FILE, ".git"))


def is_too_wide(folder: str) -> bool:
    """A home folder, one above it, or the temporary folder: nobody means all of that as a workspace."""
    home = os.path.realpath(os.path.expanduser("~"))
    return folder in (*_upward(home), "/tmp", "/private/tmp") or folder == os.path.dirname(folder)


def _upward(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
