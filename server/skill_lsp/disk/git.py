"""Starting git in a repository that is not trusted.

Only plumbing that reads objects is run there: `rev-parse`, `rev-list`, `merge-base`, `ls-tree`, `diff-tree` for names
alone, and `cat-file` without `--filters` or `--textconv`. None of it looks at the working tree or starts a hook,
filter or diff driver. What it can start is turned off here: the pager, the file-system monitor, and the fetch of a
missing object in a partial clone.
"""

from __future__ import annotations

import copy
import os
import subprocess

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
_SET_BY_HOOKS = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT_SECONDS = 60
_WHOLE_HISTORY = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."


class GitError(Exception):
    """The message names the cause."""


class Git:
    def __init__(self, root: str, timeout_seconds: float = _TIMEOUT_SECONDS) -> None:
        self.root = root
        self._timeout_seconds = timeout_seconds
        folders = _trusted_folders(root)
        self._command = [_find_git(folders), *_OPTIONS]
        inherited = {name: value for name, value in os.environ.items() if name not in _SET_BY_HOOKS}
        self.environment = inherited | _ENVIRONMENT | {"PATH": os.pathsep.join(folders)}

    def in_new_repository(self, folder: str) -> Git:
        """Make a bare repository in an empty folder. It has none of the workspace's configuration."""
        other = copy.copy(self)
        other.root = folder
        other.environment = self.environment | {
            "GIT_DIR": folder,
            "GIT_OBJECT_DIRECTORY": f"{folder}/objects",
        }
        other.run("init", "--quiet", "--bare", "--template=")
        return other

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """What git prints. Empty if it fails without a word, which is its way to say "none"."""
        try:
            done = subprocess.run(
                [*self._command, *arguments], cwd=self.root, env=self.environment, input=given,
                capture_output=True, timeout=self._timeout_seconds, check=False,
            )  # fmt: skip
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git did not finish: {error}") from error
        if not done.returncode:
            return done.stdout
        if said := done.stderr.decode(errors="replace").strip().partition("\n")[0]:
            raise GitError(f"git cannot read this revision ({said}).")
        return b""

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*self._command, *arguments], cwd=self.root, env=self.environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        )  # fmt: skip

    def commit_named(self, revision: str) -> str:
        if not revision or revision.startswith("-") or not revision.isprintable():
            raise GitError(f'"{revision}" is not a revision. Give a branch, a tag or a commit, such as HEAD.')
        named = self._word("rev-parse", "--verify", "--quiet", revision)
        if named.isalnum() and (
            commit := self._word("rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")
        ):
            return commit
        if self.is_shallow():
            raise GitError(f'"{revision}" is not a commit of this shallow clone. {_WHOLE_HISTORY}')
        raise GitError(f'"{revision}" is not a commit of this repository.')

    def merge_base(self, revision: str) -> str:
        """The commit at which the present branch left a revision's history."""
        commit, head = self.commit_named(revision), self.commit_named("HEAD")
        base = self._word("merge-base", commit, head)
        # With history cut off, only an ancestor is sure to be the base, and the tip alone would compare nothing.
        is_sure = base == commit and (commit != head or revision == "HEAD")
        if not is_sure and self.is_shallow():
            raise GitError(
                f"This clone is shallow, so its merge base with {revision} is unknown. {_WHOLE_HISTORY}"
            )
        if not base:
            raise GitError(f"{revision} and HEAD have no commit in common, so there is no merge base.")
        return base

    def is_shallow(self) -> bool:
        return self._word("rev-parse", "--is-shallow-repository") == "true"

    def _word(self, *arguments: str) -> str:
        return self.run(*arguments).decode("ascii", "replace").strip()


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
