"""A commit's files, read with git's plumbing.

The repository and its configuration are untrusted. `rev-parse`, `ls-tree` and `cat-file` without
`--filters` or `--textconv` start no hook, filter or diff driver. What they can start is turned off here:
the pager, the file-system monitor, and the fetch of a missing object in a partial clone.
"""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress

from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, LINK, Listing
from skill_lsp.model.source import MAX_FILE_BYTES, TOO_LARGE, Source, decode, unreadable

_OPTIONS = (
    "--no-pager",
    "--no-replace-objects",
    "-c",
    "core.fsmonitor=",
    "-c",
    f"core.hooksPath={os.devnull}",
)
# Older versions do not know the first; for them the second leaves a fetch no protocol to use.
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0",
}  # fmt: skip
_SET_BY_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT_SECONDS = 60
_MOST_LINKS = 40


class GitError(Exception):
    """The message names the cause."""


class RevisionFiles:
    """The workspace folder as a commit has it. Use it in a `with` block, which ends git's processes."""

    def __init__(self, root: str, revision: str) -> None:
        if not revision or revision.startswith("-") or not revision.isprintable():
            raise GitError(f'"{revision}" is not a revision. Give a branch, a tag or a commit, such as HEAD.')
        self.name = os.path.basename(root)
        self._root = root
        folders = _trusted_folders(root)
        self._command = [_find_git(folders), *_OPTIONS]
        inherited = {name: value for name, value in os.environ.items() if name not in _SET_BY_HOOKS}
        self._environment = inherited | _ENVIRONMENT | {"PATH": os.pathsep.join(folders)}
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        self._objects: dict[str, bytes] = {}
        self._executables: set[str] = set()
        self._folders: dict[str, Listing] = {}
        unknown = f'"{revision}" is not a commit of this repository.'
        named = (
            self._run(unknown, "rev-parse", "--verify", "--quiet", revision)
            .decode("ascii", "replace")
            .strip()
        )
        if not named.isalnum():
            raise GitError(unknown)
        self.commit = (
            self._run(unknown, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}").decode().strip()
        )
        for row in self._run(unknown, "ls-tree", "-r", "-z", self.commit).split(b"\0")[:-1]:
            self._add(row)

    def __enter__(self) -> RevisionFiles:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in self._readers.values():
            with suppress(OSError), reader:
                reader.kill()

    def _run(self, failure: str, *arguments: str) -> bytes:
        try:
            done = subprocess.run(
                [*self._command, *arguments], cwd=self._root, env=self._environment, stdin=subprocess.DEVNULL,
                capture_output=True, timeout=_TIMEOUT_SECONDS, check=False,
            )  # fmt: skip
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git did not finish: {error}") from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git cannot read this revision ({said})." if said else failure)
        return done.stdout

    def _add(self, row: bytes) -> None:
        head, _, name = row.partition(b"\t")
        mode, kind, identifier = head.split()
        path = os.fsdecode(name)
        if not {"", ".", ".."}.isdisjoint(path.split("/")):
            return
        flags = FOLDER if kind != b"blob" else LINK if mode == b"120000" else 0
        if kind == b"blob":
            self._objects[path] = identifier
        if mode == b"100755":
            self._executables.add(path)
        for folder in paths.ancestors(path):
            self._folders.setdefault(folder, {})[paths.name(path)] = flags
            path, flags = folder, FOLDER

    def _ask(self, mode: str, path: str) -> tuple[int, bytes]:
        """An object's size, and its content in the mode `--batch`."""
        if mode not in self._readers:
            self._readers[mode] = subprocess.Popen(
                [*self._command, "cat-file", mode], cwd=self._root, env=self._environment,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            )  # fmt: skip
        reader, header = self._readers[mode], []
        assert reader.stdin and reader.stdout
        with suppress(OSError):
            reader.stdin.write(self._objects[path] + b"\n")
            reader.stdin.flush()
            header = reader.stdout.readline().split()
        if len(header) != 3:
            raise GitError(
                f"This clone lacks {path} as of {self.commit[:12]}, and nothing is fetched. Fetch it first."
            )
        size = int(header[2])
        return size, reader.stdout.read(size + 1)[:size] if mode == "--batch" else b""

    def listing(self, folder: str) -> Listing | str:
        entries = self._folders.get(folder, {})
        return {
            name: flags | FOLDER
            if flags & LINK and self.link_target(paths.child(folder, name)) in self._folders
            else flags
            for name, flags in entries.items()
        }

    def read(self, path: str) -> Source:
        if path not in self._objects:
            return unreadable("does not exist")
        return (
            unreadable(TOO_LARGE)
            if self.size(path) > MAX_FILE_BYTES
            else decode(self._ask("--batch", path)[1])
        )

    def size(self, path: str) -> int:
        return self._ask("--batch-check", path)[0] if path in self._objects else 0

    def link_target(self, path: str) -> str | None:
        found, pending, links = "", path.split("/")[::-1], 0
        while pending:
            step = paths.join(found, pending.pop())
            if step is None:
                return None
            if not self._folders.get(paths.parent(step), {}).get(paths.name(step), 0) & LINK:
                found = step
                continue
            written, links = self.read(step).text, links + 1
            if written.startswith("/") or links > _MOST_LINKS:
                return None
            pending += written.split("/")[::-1]
        return found

    def is_ignored(self, path: str) -> bool:
        return False

    def is_executable(self, path: str) -> bool | None:
        return path in self._executables if path in self._objects else None


def _trusted_folders(root: str) -> list[str]:
    """The search path without the working folder, and without anything that the repository could supply."""
    top = root
    while not os.path.lexists(os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    if not os.path.lexists(os.path.join(top, ".git")):
        raise GitError(f"{root} is not in a git repository, so there is no revision to compare with.")
    inside, here = top.rstrip(os.sep) + os.sep, os.path.realpath(os.getcwd())
    real = (os.path.realpath(folder) for folder in os.get_exec_path() if os.path.isabs(folder))
    return [folder for folder in real if folder != here and not (folder + os.sep).startswith(inside)]


def _find_git(folders: list[str]) -> str:
    # Not `shutil.which`, which on Windows looks in the working folder first.
    for folder in folders:
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitError("git is not on the PATH. A git inside the workspace is never used.")
