"""Reading a workspace from disk, and noticing when it changes."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skill_lsp.disk.ignoring import IGNORE_FILES, IgnoreRules
from skill_lsp.disk.system import UNSURE, describe_status, is_link, is_link_entry, status_of
from skill_lsp.disk.tracking import Tracking
from skill_lsp.model import paths
from skill_lsp.model.files import DANGLING, FOLDER, IGNORED, LINK, Listing
from skill_lsp.model.source import MAX_FILE_BYTES, TOO_LARGE, Source, decode, unreadable

try:
    from _blake2 import (
        blake2b,  # Through `hashlib` it would load OpenSSL, which takes longer than all the hashing.
    )
except ImportError:
    from hashlib import blake2b

GIT_INDEX = ".git/index"
"""Stands for the repository's index in a `Change`, wherever that file lies."""
_READING = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_BINARY"))
_NOT_READ = "-"
_REREADS_FOR_THE_INDEX = 100


class Seen(NamedTuple):
    status: str
    """Size, times, inode and mode; or `UNSURE` if a further change could leave those the same."""
    digest: str
    """Of the content, if it was read."""


class Change(NamedTuple):
    path: str
    is_folder: bool


class DiskFiles:
    """Symlinks are reported, never followed: the core decides what lies inside the workspace."""

    def __init__(self, root: str, shallow: bool = False) -> None:
        """`shallow` leaves all but hosts' folders unwalked, for a loose file in a home folder."""
        self.root = os.path.realpath(root)
        self.name = os.path.basename(self.root)
        self.mounts: dict[str, str] = {}
        """Real folders outside the root, by the workspace path that they appear at."""
        self.files: dict[str, Seen] = {}
        self.folders: dict[str, str] = {}
        self.links: dict[str, str] = {}
        """By symlink: where it led, and whether anything was there."""
        self.tracking = Tracking(self.root)
        self.rereads = 0
        """How often `changes` could not tell by a file's or folder's status alone."""
        self.shallow = shallow
        self._ignore_rules = IgnoreRules(self._read_ignore_file)

    def absolute(self, path: str) -> str:
        if self.mounts and (mount := self.mounts.get(path.partition("/")[0])):
            return os.path.join(mount, *path.split("/")[1:])
        return f"{self.root.rstrip(os.sep)}{os.sep}{path.replace('/', os.sep)}" if path else self.root

    def relative(self, absolute: str) -> str | None:
        """The workspace path of a real absolute path, or None if it lies outside."""
        for prefix, folder in (("", self.root), *self.mounts.items()):
            if absolute == folder:
                return prefix
            if absolute.startswith(head := folder.rstrip(os.sep) + os.sep):
                return paths.child(prefix, absolute[len(head) :].replace(os.sep, "/"))
        return None

    def listing(self, folder: str) -> Listing | str:
        self.folders[folder] = self._status(folder)
        try:
            with os.scandir(self.absolute(folder)) as scan:
                entries = {entry.name: _flags(entry) for entry in scan}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError) as error:
            return _fault(error)
        if ".gitignore" in entries and paths.child(folder, ".gitignore") not in self.files:
            self._ignore_rules.forget(folder)
        for name in {*self._ignored_by_git(folder, entries), *self._unwanted(folder, entries)}:
            entries[name] |= IGNORED
        return entries if folder else entries | dict.fromkeys(self.mounts, FOLDER)

    def _ignored_by_git(self, folder: str, entries: Listing) -> Iterator[str]:
        matched = self._ignore_rules.matched_in(folder, entries)
        return (name for name in matched if not self.tracking.is_tracked(paths.child(folder, name)))

    def _unwanted(self, folder: str, entries: Listing) -> list[str]:
        """What is left out whatever git says: a virtual environment, and most of a home folder."""
        if "pyvenv.cfg" in entries:
            return list(entries)
        if self.shallow and not folder:
            return [name for name, flags in entries.items() if flags & FOLDER and name != ".claude"]
        return []

    def read(self, path: str) -> Source:
        content = self.read_bytes(path)
        return unreadable(content) if isinstance(content, str) else decode(content)

    def glance(self, path: str) -> Source:
        """Read a file once, without watching it from then on."""
        content = self.peek(path)
        return unreadable(content) if isinstance(content, str) else decode(content)

    def read_bytes(self, path: str) -> bytes | str:
        """The content, or why it cannot be had."""
        status, content = _read(self.absolute(path))
        self.note(path, Seen(status, digest_of(content)))
        return content

    def note(self, path: str, seen: Seen) -> None:
        """What was worked out from an earlier version stays stale until `changes` has reported it."""
        before = self.files.get(path, seen)
        if before.digest == seen.digest == _NOT_READ:
            self.files[path] = before if before == seen else Seen(UNSURE, _NOT_READ)
        elif before.digest == seen.digest or (before.digest == _NOT_READ and before.status == seen.status):
            self.files[path] = seen
        elif seen.digest != _NOT_READ or before.status != seen.status:
            self.files[path] = Seen(UNSURE, "")

    def has_read_otherwise(self, path: str, seen: Seen) -> bool:
        digests = self.files.get(path, seen).digest, seen.digest
        return digests[0] != digests[1] and _NOT_READ not in digests

    def has_seen(self, path: str) -> bool:
        """Whether a file was there when it was last read."""
        return path in self.files and bool(self.files[path].status)

    def has_moved_on(self, path: str) -> bool:
        """Whether a file has been read in two versions since `changes` last looked."""
        return self.files.get(path) == Seen(UNSURE, "")

    def peek(self, path: str) -> bytes | str:
        """The content, or why it cannot be had, without watching the file."""
        return _read(self.absolute(path))[1]

    def size(self, path: str) -> int:
        self.files.setdefault(path, Seen(self._status(path), _NOT_READ))
        try:
            return os.lstat(self.absolute(path)).st_size
        except OSError:
            return 0

    def link_target(self, path: str) -> str | None:
        real = os.path.realpath(self.absolute(path))
        self.links[path] = f"{self.relative(real)} {os.path.exists(real)}"
        return self.relative(real)

    def is_ignored(self, path: str) -> bool:
        return self._ignore_rules.match(path) and not self.tracking.is_tracked_file(path)

    def is_executable(self, path: str) -> bool | None:
        return self.tracking.is_executable(path, self.absolute(path))

    def was_never_committed(self, path: str) -> bool:
        return self.tracking.was_never_committed(path)

    def _read_ignore_file(self, path: str) -> str:
        # The root's are read even when absent, so that their creation is noticed.
        is_wanted = path in IGNORE_FILES or os.path.lexists(self.absolute(path))
        return self.read(path).text if is_wanted and self._is_real(path) else ""

    def _is_real(self, path: str) -> bool:
        return self.relative(os.path.realpath(self.absolute(path))) == path

    def forget_ignore_rules(self) -> None:
        self._ignore_rules = IgnoreRules(self._read_ignore_file)

    def _status(self, path: str) -> str:
        return status_of(self.absolute(path))

    def changes(self, named: Collection[str] | None = None) -> Iterator[Change | None]:
        """Look at all that has been read or listed, or only at what a change to the named paths can touch.

        None stands for each thing unchanged, to allow pauses.
        """
        folders, files = (list(self.folders), list(self.files)) if named is None else self._around(named)
        if named is None or any(map(self._may_concern_tracking, named)):
            yield from self._changes_in_tracking()
        for folder in folders:
            status = self._status(folder)
            if status == self.folders.get(folder) != UNSURE:
                yield None
            else:
                yield from self._changes_in_folder(folder, status)
        for link in self._links_near(named):
            yield self._change_of_link(link)
        for path in files:
            status, seen = self._status(path), self.files.get(path)
            is_unchanged = seen is None or status == seen.status != UNSURE
            yield None if is_unchanged else self._change_of_file(path, status)

    def _around(self, named: Collection[str]) -> tuple[list[str], list[str]]:
        """The watched folders and files. A folder that is made, moved or removed may be named alone."""
        near = {*named, *(folder for path in named for folder in paths.ancestors(path))}
        if tops := self.folders.keys() & named:
            watched = (*self.folders, *self.files)
            near.update(path for path in watched if not tops.isdisjoint(paths.ancestors(path)))
        return sorted(self.folders.keys() & near), sorted(self.files.keys() & near)

    def _links_near(self, named: Collection[str] | None) -> list[str]:
        """A symlink that a named path has made dangle is left to the next look at everything."""
        return list(self.links if named is None else self.links.keys() & named)

    def _may_concern_tracking(self, path: str) -> bool:
        return path in ("", ".git", GIT_INDEX) or path in self.tracking.answers.executables

    def _changes_in_folder(self, folder: str, status: str) -> Iterator[Change]:
        if folder not in self.folders:
            return  # Another look, during a pause in this one, found it gone.
        self.folders[folder] = status
        self.rereads += 1
        if not status and folder:
            del self.folders[folder]
        yield Change(folder, True)
        ignore_file = paths.child(folder, ".gitignore")
        if ignore_file not in self.files and os.path.lexists(self.absolute(ignore_file)):
            self.read_bytes(ignore_file)
            yield Change(ignore_file, False)

    def _change_of_link(self, link: str) -> Change | None:
        before = self.links.pop(link, None)
        if not is_link(self.absolute(link)):
            return None
        self.link_target(link)
        return None if self.links[link] == before else Change(paths.parent(link), True)

    def _change_of_file(self, path: str, status: str) -> Change | None:
        before = self.files[path].digest
        digest = _NOT_READ if before == _NOT_READ else digest_of(self.peek(path))
        self.files[path] = Seen(status, digest)
        self.rereads += 1
        if not status and path not in IGNORE_FILES:
            del self.files[path]
        return None if before == digest != _NOT_READ else Change(path, False)

    def _changes_in_tracking(self) -> Iterator[Change | None]:
        status = self.tracking.answers.status
        if self.tracking.refresh():
            yield Change(GIT_INDEX, False)
        answers = self.tracking.answers
        if (answers.modes or answers.never_committed) and answers.status != status:
            self.rereads += _REREADS_FOR_THE_INDEX
        for path in list(self.tracking.answers.executables):
            yield Change(path, False) if self.tracking.has_changed_mode(path, self.absolute(path)) else None


def _read(absolute: str) -> tuple[str, bytes | str]:
    """The status from before reading, and the content or why it cannot be had."""
    status = ""
    try:
        status = describe_status(found := os.lstat(absolute))
        if not stat.S_ISREG(found.st_mode):
            return status, "is not a regular file"
        if found.st_size > MAX_FILE_BYTES:
            return status, TOO_LARGE
        file = os.open(absolute, _READING)
        try:
            content = os.read(file, found.st_size + 1)
            while len(content) != found.st_size and (more := os.read(file, MAX_FILE_BYTES)):
                content += more  # It has grown, or the system gives it in parts.
                if len(content) > MAX_FILE_BYTES:
                    return status, TOO_LARGE
        finally:
            os.close(file)
    except (OSError, ValueError) as error:
        return status, _fault(error)
    return status, content


def digest_of(content: bytes | str) -> str:
    return content if isinstance(content, str) else blake2b(content, digest_size=12).hexdigest()


def _flags(entry: os.DirEntry[str]) -> int:
    try:
        if not is_link_entry(entry):
            return FOLDER * entry.is_dir()
        return LINK + FOLDER * entry.is_dir() + DANGLING * (not os.path.exists(entry.path))
    except OSError:
        return LINK


def _fault(error: Exception) -> str:
    return f"cannot be read ({getattr(error, 'strerror', None) or error})"
