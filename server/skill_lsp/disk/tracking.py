"""What git tracks or once held, and what may be run, with each answer kept so that a change to it is noticed."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from skill_lsp.disk import system
from skill_lsp.disk.repository import Repository


class Answers(NamedTuple):
    status: str
    """Of the repository, from before the first answer."""
    modes: dict[str, int]
    """By path, as `Repository.mode` gave them."""
    executables: dict[str, bool | None]
    never_committed: dict[str, bool | None]
    """None where git failed."""


class Tracking:
    """With unchanged answers from the cache, the index is not read at all."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._repository = Repository(root)
        self.answers = Answers(self._repository.status(), {}, {}, {})
        self._is_suspended = False

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Meanwhile nothing is tracked, so the caller must discard what it lists."""
        self._is_suspended = True
        try:
            yield
        finally:
            self._is_suspended = False

    def is_tracked(self, path: str) -> bool:
        """A folder is, if it holds a tracked file."""
        return self._mode(path) != 0

    def is_tracked_file(self, path: str) -> bool:
        return self._mode(path) not in (0, stat.S_IFDIR)

    def is_executable(self, path: str, absolute: str) -> bool | None:
        answer = self._is_executable(path, absolute)
        return self.answers.executables.setdefault(path, answer)

    def was_never_committed(self, path: str) -> bool:
        if path not in self.answers.never_committed:
            self.answers.never_committed[path] = self._repository.was_never_committed(path)
        return bool(self.answers.never_committed[path])

    def has_changed_mode(self, path: str, absolute: str) -> bool:
        before = self.answers.executables.pop(path)
        return self.is_executable(path, absolute) != before

    def refresh(self) -> list[str]:
        """Look at the repository again. Returns the paths that have come into its index or its past, or left them."""
        repository, before = Repository(self._root), self.answers
        status = repository.status()
        if status == before.status != system.UNSURE:
            return []
        modes = {path: repository.mode(path) for path in before.modes}
        self._repository, self.answers = repository, Answers(status, modes, before.executables, {})
        changed = [path for path in modes if stat.S_IFMT(modes[path]) != stat.S_IFMT(before.modes[path])]
        return changed + [
            path
            for path, was in before.never_committed.items()
            if self.was_never_committed(path) != bool(was)
        ]

    def restore(self, stored: Answers) -> None:
        """Git's failure may have passed since, so the next `refresh` asks again."""
        has_failed = None in stored.never_committed.values()
        self.answers = stored._replace(status=system.UNSURE) if has_failed else stored

    def merge(self, other: Answers) -> None:
        """Take over the answers that another process's work rests on."""
        self.answers.modes.update(other.modes)
        self.answers.executables.update(other.executables)
        self.answers.never_committed.update(other.never_committed)
        if other.status != self.answers.status:
            self.answers = self.answers._replace(status=system.UNSURE)

    def _mode(self, path: str) -> int:
        if self._is_suspended:
            return 0
        if path not in self.answers.modes:
            self.answers.modes[path] = self._repository.mode(path)
        return self.answers.modes[path]

    def _is_executable(self, path: str, absolute: str) -> bool | None:
        try:
            mode = os.lstat(absolute).st_mode
        except (OSError, ValueError):
            return None
        if system.IS_WINDOWS or not self._repository.trusts_file_modes:
            mode = self._mode(path)
        return bool(mode & 0o111) if stat.S_ISREG(mode) else None
