"""Real git repositories in a test's folder."""

import shutil
import subprocess

import pytest

from support.workspaces import write_files

_IDENTITY = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")


def git(root, *arguments):
    if not shutil.which("git"):
        pytest.skip("git is not installed.")
    done = subprocess.run(["git", *_IDENTITY, *arguments], cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit(root, files=None):
    """Write files, and commit the whole tree. The first commit is on the branch `main`."""
    write_files(root, files or {})
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change", "--allow-empty")
    return root
