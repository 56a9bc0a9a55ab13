"""How much of an ignored, vendored or test folder is indexed for a path that the user opened or named."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.db.tree import Scopes, Tree
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.roles import TEST_DATA
from skill_lsp.model import paths
from skill_lsp.model.roles import MANIFEST_FOLDER

_COLLECTIONS = ("skills", "commands", "agents", "rules")


def scopes_for(tree: Tree, named: Iterable[str], opened: Iterable[str]) -> Scopes:
    around_opened = {path: scope for path in opened if (scope := _scope_around(tree, path))}
    return Scopes(
        named=frozenset(scope for path in named if (scope := _scope_around(tree, path))),
        background=frozenset(around_opened.values()),
        opened=frozenset(around_opened),
    )


def _scope_around(tree: Tree, path: str) -> str | None:
    """The plugin, skill or sample project that a file needs beside it. None if it is indexed anyway."""
    hidden = tree.outermost_hidden(path)
    for part in paths.descent(path):
        if paths.name(paths.parent(part)) in TEST_DATA:
            return part
        if hidden is not None and paths.is_within(part, hidden) and _is_self_contained(tree, part, path):
            return part
    return path if hidden is not None or paths.name(path) in TEST_DATA else None


def _is_self_contained(tree: Tree, folder: str, path: str) -> bool:
    if folder == path:
        return False
    next_name = paths.relative(path, folder).partition("/")[0]
    if paths.name(folder) in (*host_folders(), *_COLLECTIONS) or next_name in _COLLECTIONS:
        return True
    entries = tree.listing(folder)
    return MANIFEST_FOLDER in entries or "SKILL.md" in entries
