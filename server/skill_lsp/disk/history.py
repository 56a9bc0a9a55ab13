"""Every path that the present branch has ever held."""

from __future__ import annotations

import os
from typing import NamedTuple

from skill_lsp.disk.git import Git, GitError

_FEWEST_COMMITS = 5
_MOST_COMMITS = 3000
_TIMEOUT_SECONDS = 5
_ADDED_PATHS = (
    "diff-tree", "--stdin", "-r", "--root", "--relative", "--no-commit-id", "--name-only", "--no-renames",
    "--diff-filter=A", "-z",
)  # fmt: skip


class History(NamedTuple):
    paths: str = ""
    """In lower case, each between two NULs, or empty if unknown. One string takes a fraction of a set's memory."""

    def lacks(self, path: str) -> bool:
        """It is known, and has no such file or folder in any letter case."""
        return bool(self.paths) and not any(f"\0{path.lower()}{end}" in self.paths for end in ("\0", "/"))


def read_history(root: str) -> History:
    """Unknown if it is cut off, too short to tell anything, too long to read at once, or git fails."""
    try:
        git = Git(root, _TIMEOUT_SECONDS)
        commits = git.run("rev-list", f"--max-count={_MOST_COMMITS + 1}", "HEAD", "--")
        if not _FEWEST_COMMITS <= commits.count(b"\n") <= _MOST_COMMITS or git.is_shallow():
            return History()
        added = git.run(*_ADDED_PATHS, given=commits)
    except GitError:
        return History()
    return History("\0" + os.fsdecode(added).lower() if added else "")
