"""The git repository around a workspace, read from its own files. Git is started only for the history."""

from __future__ import annotations

import os
import re
import stat
from bisect import bisect_left
from typing import TYPE_CHECKING

from skill_lsp.disk import system
from skill_lsp.disk.roots import repository_of
from skill_lsp.model.lazy import lazy

if TYPE_CHECKING:
    from skill_lsp.disk.git_index import IndexEntry
    from skill_lsp.disk.history import History

_MOST_BYTES = 512 * 1024 * 1024
_MAY_NAME_A_SHARE = r"""(?i)\[\s*include|=[\s"]*[/\\]"""


class Repository:
    """One state of the index, configuration and history, each read when first needed. Outside git, nothing is tracked."""

    def __init__(self, root: str) -> None:
        top = repository_of.__wrapped__(root)  # Not from its cache: a repository may be made at any time.
        self._root = root
        self._prefix = root[len(top) :].strip(os.sep).replace(os.sep, "/")
        self._dot_git = os.path.join(top, ".git")
        self._own_folder = _named_folder(top, ".git", "gitdir:") or self._dot_git
        self._common_folder = _named_folder(self._own_folder, "commondir") or self._own_folder

    def status(self) -> str:
        """Changes whenever an answer may, or is `UNSURE`."""
        files = [os.path.join(self._own_folder, name) for name in ("index", "logs/HEAD")]
        files += [os.path.join(self._common_folder, name) for name in ("config", "shallow")]
        statuses = [system.status_of(file) for file in files]
        return system.UNSURE if system.UNSURE in statuses else " ".join(statuses)

    @property
    def trusts_file_modes(self) -> bool:
        return self._settings.get("core.filemode") not in ("false", "no", "off", "0")

    @property
    def may_start_git_unasked(self) -> bool:
        """On Windows git would follow a path to another machine's share, and send it the user's credentials."""
        if not os.path.lexists(self._dot_git):
            return False
        if not system.IS_WINDOWS:
            return True
        leads_on = any(
            _read(self._dot_git, name) for name in ("commondir", "config.worktree", "objects/info/alternates")
        )
        config = _read(self._dot_git, "config").decode("utf-8", "replace")
        return os.path.isdir(self._dot_git) and not leads_on and not re.search(_MAY_NAME_A_SHARE, config)

    def mode(self, path: str) -> int:
        """As git has it. 0 if the path is neither a tracked file nor a folder that holds one."""
        for spelling in _spellings(f"{self._prefix}/{path}" if self._prefix else path):
            if (entry := self._first_from(spelling)) and entry.name == spelling:
                return entry.mode
            if (entry := self._first_from(spelling + b"/")) and entry.name.startswith(spelling + b"/"):
                return stat.S_IFDIR
        return 0

    def was_never_committed(self, path: str) -> bool | None:
        """Nor is it staged. None if git fails."""
        if not self.may_start_git_unasked:
            return False
        if self._history is None:
            return None
        return self._history.lacks(path) and not self.mode(path)

    def not_checked_out(self) -> set[str]:
        """The workspace's files and folders that a sparse checkout leaves out."""
        head = f"{self._prefix}/" if self._prefix else ""
        names = (os.fsdecode(entry.name) for entry in self._entries if not entry.is_checked_out)
        return {name.removeprefix(head).rstrip("/") for name in names if name.startswith(head)}

    def _first_from(self, name: bytes) -> IndexEntry | None:
        position = bisect_left(self._entries, (name,))
        return self._entries[position] if position < len(self._entries) else None

    @lazy
    def _history(self) -> History | None:
        from skill_lsp.disk.history import read_history

        return read_history(self._root)

    @lazy
    def _entries(self) -> list[IndexEntry]:
        from skill_lsp.disk.git_index import read_index

        def read_beside(name: str) -> bytes:
            return _read(self._own_folder, name)

        hash_bytes = 32 if self._settings.get("extensions.objectformat") == "sha256" else 20
        return read_index(read_beside("index"), hash_bytes, read_beside)

    @lazy
    def _settings(self) -> dict[str, str]:
        """Plain values in lower case, by `section.key`. Git writes those that matter here itself."""
        settings, section = {}, ""
        for line in _read(self._common_folder, "config").decode("utf-8-sig", "replace").lower().splitlines():
            line = line.partition("#")[0].partition(";")[0].strip()
            if line.startswith("["):
                section, _, line = line[1:].partition("]")
            key, _, value = line.partition("=")
            settings[f"{section}.{key.strip()}"] = value.strip().strip('"')
        return settings


def _spellings(path: str) -> tuple[bytes, ...]:
    """On macOS the disk may decompose an accent that git stores composed."""
    if path.isascii():
        return (path.encode(),)
    import unicodedata

    try:
        return os.fsencode(path), os.fsencode(unicodedata.normalize("NFC", path))
    except UnicodeError:
        return ()


def _named_folder(folder: str, file: str, label: str = "") -> str | None:
    """Where a worktree's or a submodule's file says that its repository is."""
    written = _read(folder, file).decode("utf-8", "replace").strip()
    if not written or not written.startswith(label):
        return None
    named = os.path.join(folder, written.removeprefix(label).strip())
    is_on_network = named.replace("\\", "/").startswith("//")
    if is_on_network and os.path.splitdrive(named)[0].lower() != os.path.splitdrive(folder)[0].lower():
        return None  # Even to look at another machine's share would send it the user's credentials.
    return named


def _read(folder: str, name: str) -> bytes:
    """Empty unless it is a regular file of a sane size."""
    try:
        status = os.stat(path := os.path.join(folder, name))
        if not stat.S_ISREG(status.st_mode) or not 0 < status.st_size <= _MOST_BYTES:
            return b""
        with open(path, "rb") as file:
            return file.read(status.st_size)
    except (OSError, ValueError):
        return b""
