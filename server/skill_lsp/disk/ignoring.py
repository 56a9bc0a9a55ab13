"""What a workspace's ignore files match."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, Listing
from skill_lsp.model.globs import Patterns

IGNORE_FILES = (".gitignore", ".git/info/exclude")

_Governing = list[tuple[str, Patterns]]
"""Ignore files, nearest first, each with its folder."""


class IgnoreRules:
    def __init__(self, read: Callable[[str], str]) -> None:
        """`read` gives an ignore file's text, or nothing if there is none."""
        self._read = read
        self._patterns: dict[str, _Governing] = {}
        self._matched_folders: dict[str, bool] = {"": False}

    def match(self, path: str) -> bool:
        """As a file or as a folder, since it need not exist."""
        folder = paths.parent(path)
        return self._match_folder(folder) or any(
            _excluded(self._patterns_at(folder), path, is_folder) for is_folder in (False, True)
        )

    def matched_in(self, folder: str, entries: Listing) -> Iterator[str]:
        """The names among a folder's entries."""
        is_inherited = self._match_folder(folder)
        patterns = self._patterns_at(folder, ".gitignore" in entries)
        if not is_inherited and not patterns:
            return
        for name, flags in entries.items():
            if is_inherited or _excluded(patterns, paths.child(folder, name), flags == FOLDER):
                yield name

    def forget(self, folder: str) -> None:
        self._patterns.pop(folder, None)

    def _match_folder(self, folder: str) -> bool:
        if folder not in self._matched_folders:
            above = paths.parent(folder)
            self._matched_folders[folder] = self._match_folder(above) or _excluded(
                self._patterns_at(above), folder, True
            )
        return self._matched_folders[folder]

    def _patterns_at(self, folder: str, may_have_file: bool = True) -> _Governing:
        if folder in self._patterns:
            return self._patterns[folder]
        if not folder:
            files, inherited = list(IGNORE_FILES), []
        else:
            files = [paths.child(folder, ".gitignore")] if may_have_file else []
            inherited = self._patterns_at(paths.parent(folder))
        own = [(folder, Patterns(text.split("\n"))) for text in map(self._read, files) if text]
        self._patterns[folder] = own + inherited
        return self._patterns[folder]


def _excluded(patterns: _Governing, path: str, is_folder: bool) -> bool:
    for folder, rules in patterns:
        if (verdict := rules.verdict(path[len(folder) + 1 :] if folder else path, is_folder)) is not None:
            return verdict
    return False
