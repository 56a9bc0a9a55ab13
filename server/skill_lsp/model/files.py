"""How the core reads a workspace without touching a disk."""

from __future__ import annotations

from typing import Protocol

from skill_lsp.model import paths
from skill_lsp.model.source import Source, unreadable

# An entry of a listing is a sum of these flags; a plain file is 0.
FOLDER = 1
IGNORED = 2
LINK = 4
DANGLING = 8

Listing = dict[str, int]

MOUNT_PREFIX = "~"
"""A bundle folder outside the root, named by the user's own settings, appears as the folder `~name`."""


class Files(Protocol):
    @property
    def name(self) -> str:
        """The name of the root folder."""

    def listing(self, folder: str) -> Listing | str:
        """A folder's entries, or why it cannot be read."""

    def read(self, path: str) -> Source: ...

    def size(self, path: str) -> int: ...

    def link_target(self, path: str) -> str | None:
        """Where a symlink finally leads: a path, or None if that is outside the workspace."""

    def is_ignored(self, path: str) -> bool:
        """Whether git would ignore a path, which need not exist. A tracked file is never ignored."""

    def is_executable(self, path: str) -> bool | None:
        """By the disk's mode, or by git's where the disk has none. None if neither tells."""

    def was_never_committed(self, path: str) -> bool:
        """Whether git's whole history is at hand, and no commit has this file or folder."""


class NoFiles:
    """An empty workspace, to lay an `Overlay` on."""

    def __init__(self, name: str = "workspace") -> None:
        self.name = name

    def listing(self, folder: str) -> Listing | str:
        return {}

    def read(self, path: str) -> Source:
        return unreadable("does not exist")

    def size(self, path: str) -> int:
        return 0

    def link_target(self, path: str) -> str | None:
        return None

    def is_ignored(self, path: str) -> bool:
        return False

    def is_executable(self, path: str) -> bool | None:
        return None

    def was_never_committed(self, path: str) -> bool:
        return False


class Overlay:
    """Changes that are not on disk: open buffers, or fixes and renames under trial."""

    def __init__(self, base: Files) -> None:
        self.base = base
        self.name = base.name
        self.sources: dict[str, Source] = {}
        self.origins: dict[str, str] = {}
        """For each moved file, where the base has it."""
        self.folders: set[str] = set()
        self._added: dict[str, Listing] = {}
        self._removed: dict[str, set[str]] = {}

    def write(self, path: str, source: Source) -> None:
        self.sources[path] = source
        self._add(path, 0)

    def revert(self, path: str) -> None:
        """Show the base's version again."""
        self.sources.pop(path, None)
        for folder in paths.ancestors(path):
            self._added.get(folder, {}).pop(paths.name(path), None)
            if self._added.get(folder):
                break
            self._added.pop(path := folder, None)

    def make_folder(self, path: str) -> None:
        self.folders.add(path)
        self._add(path, FOLDER)

    def move_file(self, path: str, to: str) -> None:
        source = self.sources.get(path)
        self.origins[to] = self.origins.pop(path, path)
        self.revert(path)
        self._add(to, 0)
        if source:
            self.sources[to] = source
        for folder in paths.ancestors(path):
            self._removed.setdefault(folder, set()).add(paths.name(path))
            if self.listing(path := folder):
                break

    def _add(self, path: str, flags: int) -> None:
        for folder in paths.ancestors(path):
            self._added.setdefault(folder, {})[paths.name(path)] = flags
            path, flags = folder, FOLDER

    def listing(self, folder: str) -> Listing | str:
        entries = self.base.listing(folder)
        if folder not in self._added and folder not in self._removed:
            return entries
        removed = self._removed.get(folder, ())
        saved = {} if isinstance(entries, str) else entries
        return self._added.get(folder, {}) | {name: saved[name] for name in saved if name not in removed}

    def read(self, path: str) -> Source:
        return self.sources.get(path) or self.base.read(self.origins.get(path, path))

    def size(self, path: str) -> int:
        source = self.sources.get(path)
        return len(source.encode()) if source else self.base.size(self.origins.get(path, path))

    def link_target(self, path: str) -> str | None:
        return self.base.link_target(path)

    def is_ignored(self, path: str) -> bool:
        return self.base.is_ignored(path)

    def is_executable(self, path: str) -> bool | None:
        return self.base.is_executable(self.origins.get(path, path))

    def was_never_committed(self, path: str) -> bool:
        return self.base.was_never_committed(path)
