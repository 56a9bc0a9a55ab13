"""Every path that the present branch has ever held."""

from __future__ import annotations

import os
from typing import NamedTuple

from skill_lsp.disk.git import Git, GitError
from skill_lsp.model import paths

_FEWEST_COMMITS = 5
_MOST_COMMITS = 3000
_TIMEOUT_SECONDS = 5
# `-c` gives what a merge alone brought in.
_ADDED_AND_REMOVED = (
    "diff-tree", "--stdin", "-r", "-c", "--root", "--relative", "--no-commit-id", "--name-status", "--no-renames",
    "--diff-filter=AD", "-z",
)  # fmt: skip


class History(NamedTuple):
    """Each path stands between NULs and starts with a slash. A string takes a fraction of a set's memory."""

    added: str = ""
    """Empty if the history tells nothing."""
    removed: str = ""

    def lacks(self, path: str) -> bool:
        """No commit had the file or folder, nor one like it in a package that may have been renamed."""
        folded = paths.fold(path)
        ending = "/".join(folded.split("/")[-2:])
        was_held = any(
            f"\0/{folded}{end}" in self.added or f"/{ending}{end}" in self.removed for end in ("\0", "/")
        )
        # Git does not list what lies behind a symlink or in a submodule.
        is_out_of_sight = any(f"\0/{folder}\0" in self.added for folder in paths.ancestors(folded))
        return bool(self.added) and not was_held and not is_out_of_sight


def read_history(root: str) -> History | None:
    """Empty if it is cut off, too short to tell anything or too long to read at once. None if git fails."""
    try:
        git = Git(root, _TIMEOUT_SECONDS)
        commits = git.run("rev-list", "--ignore-missing", f"--max-count={_MOST_COMMITS + 1}", "HEAD", "--")
        if not _FEWEST_COMMITS <= commits.count(b"\n") <= _MOST_COMMITS or git.is_shallow():
            return History()
        fields = os.fsdecode(git.run(*_ADDED_AND_REMOVED, given=commits)).split("\0")
    except GitError:
        return None
    changes = list(zip(fields[::2], fields[1::2], strict=False))
    return History(_paths_marked("A", changes), _paths_marked("D", changes))


def _paths_marked(letter: str, changes: list[tuple[str, str]]) -> str:
    return paths.fold("".join(f"\0/{path}\0" for status, path in changes if letter in status))
