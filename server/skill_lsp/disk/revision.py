"""A commit's files, read with git's plumbing."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress

from skill_lsp.disk.git import Git, GitError
from skill_lsp.disk.ignoring import IgnoreRules
from skill_lsp.model import paths
from skill_lsp.model.files import DANGLING, FOLDER, LINK, Listing
from skill_lsp.model.source import MAX_FILE_BYTES, TOO_LARGE, Source, decode, unreadable

_MOST_LINKS = 40


class RevisionFiles:
    """The workspace folder as a commit has it. Use it in a `with` block, which ends git's processes."""

    def __init__(self, root: str, revision: str) -> None:
        self.name = os.path.basename(root)
        self.git = Git(root)
        self.commit = self.git.commit_named(revision)
        self.objects: dict[str, bytes] = {}
        """The ID of each file and symlink."""
        self.submodules: set[str] = set()
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        self._executables: set[str] = set()
        self._folders: dict[str, Listing] = {}
        self._ignore_rules = IgnoreRules(lambda path: self.read(path).text)
        for row in self.git.run("ls-tree", "-r", "-z", self.commit).split(b"\0")[:-1]:
            self._add(row)

    def __enter__(self) -> RevisionFiles:
        return self

    def __exit__(self, *_: object) -> None:
        for mode in list(self._readers):
            self._end_reader(mode)

    def _end_reader(self, mode: str) -> None:
        with suppress(OSError), self._readers.pop(mode) as reader:
            reader.kill()

    def _add(self, row: bytes) -> None:
        head, _, name = row.partition(b"\t")
        mode, kind, identifier = head.split()
        path = os.fsdecode(name)
        if not {"", ".", ".."}.isdisjoint(path.split("/")):
            return
        flags = FOLDER if kind != b"blob" else LINK if mode == b"120000" else 0
        if kind == b"blob":
            self.objects[path] = identifier
        else:
            self.submodules.add(path)
        if mode == b"100755":
            self._executables.add(path)
        for folder in paths.ancestors(path):
            is_known = folder in self._folders
            self._folders.setdefault(folder, {})[paths.name(path)] = flags
            if is_known:
                break
            path, flags = folder, FOLDER

    def _ask(self, mode: str, path: str) -> tuple[int, bytes]:
        """An object's size, and its content in the mode `--batch`."""
        if mode not in self._readers:
            self._readers[mode] = self.git.start("cat-file", mode)
        reader, header = self._readers[mode], []
        assert reader.stdin and reader.stdout
        with suppress(OSError):
            reader.stdin.write(self.objects[path] + b"\n")
            reader.stdin.flush()
            header = reader.stdout.readline().split()
        if len(header) != 3:
            self._end_reader(mode)  # Some versions of git die of a missing object.
            raise GitError(
                f"This clone lacks {path} as of {self.commit[:12]}, and nothing is fetched. Fetch it first."
            )
        size = int(header[2])
        return size, reader.stdout.read(size + 1)[:size] if mode == "--batch" else b""

    def listing(self, folder: str) -> Listing:
        return {
            name: flags | self._flags_of_target(paths.child(folder, name)) if flags & LINK else flags
            for name, flags in self._folders.get(folder, {}).items()
        }

    def _flags_of_target(self, link: str) -> int:
        target = self.link_target(link)
        if target in self._folders or target in self.submodules:
            return FOLDER
        return 0 if target is None or target in self.objects else DANGLING

    def is_link(self, path: str) -> bool:
        return bool(self._folders.get(paths.parent(path), {}).get(paths.name(path), 0) & LINK)

    def read(self, path: str) -> Source:
        content = self.read_bytes(path)
        return unreadable(content) if isinstance(content, str) else decode(content)

    def read_bytes(self, path: str) -> bytes | str:
        """The content, or why it cannot be had."""
        if path not in self.objects:
            return "does not exist"
        return TOO_LARGE if self.size(path) > MAX_FILE_BYTES else self._ask("--batch", path)[1]

    def size(self, path: str) -> int:
        return self._ask("--batch-check", path)[0] if path in self.objects else 0

    def link_target(self, path: str) -> str | None:
        found, pending, links = "", path.split("/")[::-1], 0
        while pending:
            step = paths.join(found, pending.pop())
            if step is None:
                return None
            if not self.is_link(step):
                found = step
                continue
            written, links = self.read(step).text, links + 1
            if written.startswith("/") or links > _MOST_LINKS:
                return None
            pending += written.split("/")[::-1]
        return found

    def is_ignored(self, path: str) -> bool:
        return path not in self.objects and self._ignore_rules.match(path)

    def is_executable(self, path: str) -> bool | None:
        return path in self._executables if path in self.objects else None

    def was_never_committed(self, path: str) -> bool:
        return False
