"""The project settings that change what Claude Code loads. Source: its documentation of v2.1.240."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.globs import GlobDialect
from skill_lsp.model import paths
from skill_lsp.syntax.data.nodes import Node

_ABSOLUTE_GLOBS = GlobDialect("claudeMdExcludes")


class Setting(NamedTuple):
    file: str
    value: Node


class ProjectSettings:
    def __init__(self, view: View, root: str, folder: str) -> None:
        """The shared file counts only in the starting folder; the local one also at the root."""
        self._root_name = view.root_name
        local = ".claude/settings.local.json"
        files = (
            paths.child(folder, local),
            paths.child(root, local),
            paths.child(folder, ".claude/settings.json"),
        )
        parsed = {file: view.document(file).data for file in files if view.is_file(file)}
        # A file that is not strict JSON is skipped whole.
        self._files = {file: data.root for file, data in parsed.items() if not data.fault}

    def each(self, *keys: str) -> Iterator[Setting]:
        """The one that wins comes first."""
        for file, root in self._files.items():
            if value := root.get(*keys):
                yield Setting(file, value)

    def get(self, *keys: str) -> Setting | None:
        return next(self.each(*keys), None)

    def number(self, key: str, default: float) -> float:
        setting = self.get(key)
        is_usable = setting and setting.value.type == "number" and 0 < float(setting.value.text) < 1e9
        return float(setting.value.text) if setting and is_usable else default

    def excluding(self, path: str) -> str | None:
        """The file whose `claudeMdExcludes` matches a path."""
        for file, patterns in self.each("claudeMdExcludes"):
            if any(self._excludes(pattern.text, path) for pattern in patterns.items):
                return file
        return None

    def _excludes(self, pattern: str, path: str) -> bool:
        """Patterns are matched against absolute paths, of which only the workspace's own name is known."""
        if pattern.startswith("**"):
            return _ABSOLUTE_GLOBS.matches(pattern, f"{self._root_name}/{path}")
        _, found, inside = pattern.rpartition(f"/{self._root_name}/")
        return bool(found) and pattern.startswith("/") and _ABSOLUTE_GLOBS.matches(inside, path)

    def denying(self, *rules: str) -> str | None:
        """The file that holds one of these deny rules."""
        for file, denied in self.each("permissions", "deny"):
            if any(rule.text in rules for rule in denied.items):
                return file
        return None
