"""A project as it was at a commit, made comparable with what is on disk now."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar

from skill_lsp.disk.git import GitError
from skill_lsp.disk.repository import Repository
from skill_lsp.disk.revision import RevisionFiles
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, IGNORED, LINK, Files, Listing
from skill_lsp.model.lazy import lazy
from skill_lsp.model.renames import Rename
from skill_lsp.model.source import Source, unreadable
from skill_lsp.project.project import Project

_T = TypeVar("_T")


class EarlierFiles:
    """The commit's files, with what no commit could hold taken from the disk.

    Ignored files, submodules and the like then count as unchanged, where they would all look new. What a sparse
    checkout leaves out is left out here too, where it would look deleted.
    """

    def __init__(self, revision: RevisionFiles, project: Project) -> None:
        """The project must have been walked."""
        self.name = revision.name
        self._revision, self._disk = revision, project.disk
        self._lack: GitError | None = None
        self._listed_now = dict(project.workspace.listings)
        self._files_now = set(project.view.all_files())
        self._left_out = {
            path for path in Repository(self._disk.root).not_checked_out() if self._flags_now(path) is None
        }
        self._borrowed = set(self._paths_to_borrow())
        self._additions: dict[str, Listing] = {}
        for path in self._borrowed:
            self._add(path, self._flags_now(path) or 0)

    def require_whole(self) -> None:
        """Raises if git lacked a file that was asked for."""
        if self._lack:
            raise self._lack

    @lazy
    def renames(self) -> Mapping[str, Rename]:
        """By old path. Only the files that went or came are read."""
        from skill_lsp.disk.renames import find_renames

        revision = self._revision
        files_then = {path for path in revision.objects if not revision.is_link(path)}
        gone, added = {}, {}
        for path in sorted(filter(self._is_gone, files_then - self._files_now)):
            with suppress(GitError):  # A partial clone need not have it.
                if isinstance(content := revision.read_bytes(path), bytes):
                    gone[path] = content
        for path in sorted(self._files_now - files_then) if gone else ():
            if not self._is_borrowed(path) and isinstance(content := self._disk.peek(path), bytes):
                added[path] = content
        return find_renames(revision.git, gone, added)

    def _is_gone(self, path: str) -> bool:
        """A file that a symlink has replaced is gone too: its text may live on where that leads."""
        for part in paths.descent(path):
            if part in self._left_out or paths.parent(part) not in self._listed_now:
                return False
            flags = self._flags_now(part)
            if flags is None or flags & LINK or bool(flags & FOLDER) == (part == path):
                return True
        return False

    def _flags_now(self, path: str) -> int | None:
        return self._listed_now.get(paths.parent(path), {}).get(paths.name(path))

    def _paths_to_borrow(self) -> Iterator[str]:
        yield from (path for path in self._revision.submodules if self._flags_now(path) is not None)
        for folder, entries in self._listed_now.items():
            committed = self._committed(folder)
            if ".git" in entries:
                yield folder if folder and not committed else paths.child(folder, ".git")
            for name, flags in entries.items():
                path = paths.child(folder, name)
                is_private = flags & IGNORED and name not in committed
                if is_private or (committed.get(name, 0) & LINK and self._is_same_link(path, flags)):
                    yield path

    def _is_same_link(self, path: str, flags_now: int) -> bool:
        """Whether the disk knows better: the link leaves the commit, or git checked it out as a plain file."""
        if flags_now & LINK:
            return self._revision.link_target(path) is None and self._disk.link_target(path) is None
        return self._disk.peek(path) == self._revision.read_bytes(path)

    def _add(self, path: str, flags: int) -> None:
        for folder in paths.ancestors(path):
            self._additions.setdefault(folder, {}).setdefault(paths.name(path), flags)
            path, flags = folder, (self._flags_now(folder) or 0) | FOLDER

    def _is_borrowed(self, path: str) -> bool:
        return not self._borrowed.isdisjoint(paths.descent(path))

    def _holder(self, path: str) -> Files:
        return self._disk if self._is_borrowed(path) else self._revision

    def _guarded(self, ask: Callable[[str], _T], path: str, otherwise: _T) -> _T:
        """The engine would report an exception as a crash of the rule that asked."""
        try:
            return ask(path)
        except GitError as error:
            self._lack = self._lack or error
            return otherwise

    def _committed(self, folder: str) -> Listing:
        return self._guarded(self._revision.listing, folder, Listing())

    def listing(self, folder: str) -> Listing | str:
        if self._is_borrowed(folder):
            return self._disk.listing(folder)
        entries = self._committed(folder) | self._additions.get(folder, {})
        if not self._left_out:
            return entries
        return {
            name: flags for name, flags in entries.items() if self._is_checked_out(paths.child(folder, name))
        }

    def _is_checked_out(self, path: str) -> bool:
        if self._flags_now(path) is not None:
            return True
        return path not in self._left_out and path not in self._folders_left_out

    @lazy
    def _folders_left_out(self) -> set[str]:
        return {folder for path in self._left_out for folder in paths.ancestors(path)}

    def read(self, path: str) -> Source:
        return self._guarded(self._holder(path).read, path, unreadable("is not in this clone"))

    def size(self, path: str) -> int:
        return self._guarded(self._holder(path).size, path, 0)

    def link_target(self, path: str) -> str | None:
        return self._guarded(self._holder(path).link_target, path, None)

    def is_ignored(self, path: str) -> bool:
        return self._guarded(self._holder(path).is_ignored, path, False)

    def is_executable(self, path: str) -> bool | None:
        return self._holder(path).is_executable(path)

    def was_never_committed(self, path: str) -> bool:
        return False
