"""`--since` starts git. Each way in which a repository can make git run something would leave a marker file."""

import os
import subprocess

import pytest

from support.git import commit, git
from support.workspaces import COMMAND, run_cli, write_files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The marker is left by a shell script.")

CODE = "".join(f"STEP_{number} = {number}\n" for number in range(30))
FILES = {
    "AGENTS.md": "# Orchard\n\nSee `src/prices.py`.\n",
    "src/prices.py": CODE,
    "notes.txt": "One\n",
    ".gitattributes": "* filter=x diff=x\n",
}
# Each setting, and a command of git's own that does run it.
TRAPS = {
    "core.fsmonitor": ("status",),
    "filter.x.clean": ("diff", "HEAD"),
    "filter.x.process": ("diff", "HEAD"),
    "filter.x.smudge": ("cat-file", "--filters", "HEAD:notes.txt"),
    "diff.x.textconv": ("diff", "HEAD"),
    "diff.x.command": ("diff", "HEAD"),
    "diff.external": ("diff", "HEAD"),
}


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "marker"


@pytest.fixture
def script(tmp_path, marker):
    write_files(tmp_path, {"mark": f"#!/bin/sh\n: > '{marker}'\nexit 1\n"})
    (tmp_path / "mark").chmod(0o755)
    return tmp_path / "mark"


@pytest.fixture
def root(tmp_path):
    """With a rename and an edit that are not staged, so that all of `--since` has work to do."""
    root = commit(tmp_path / "project", FILES)
    (root / "src/prices.py").unlink()
    return write_files(root, {"src/costs.py": CODE + "MORE = 1\n", "notes.txt": "Two\n"})


def assert_finds_the_rename(run):
    assert run.returncode == 1 and "moved to src/costs.py" in run.stdout, run.stderr


def try_git(root, *arguments):
    subprocess.run(["git", *arguments], cwd=root, capture_output=True, timeout=60)


@pytest.mark.parametrize("setting", TRAPS)
def test_a_configured_program(root, script, marker, setting):
    git(root, "config", setting, str(script))
    assert_finds_the_rename(run_cli("check", "--since", "HEAD", cwd=root))
    assert not marker.exists()
    try_git(root, *TRAPS[setting])
    assert marker.exists(), "git itself would have run it"


@pytest.mark.parametrize("folder", [".git/hooks", "hooks"])
def test_hooks(root, script, marker, folder):
    (root / folder).mkdir(exist_ok=True)
    for hook in ("post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"):
        (root / folder / hook).symlink_to(script)
    git(root, "config", "core.hooksPath", str(root / folder))
    assert_finds_the_rename(run_cli("check", "--since", "HEAD", cwd=root))
    assert not marker.exists()
    try_git(root, "add", "notes.txt")
    assert marker.exists(), "git itself would have run it"


def test_pagers_even_on_a_terminal(root, script, marker, monkeypatch):
    import pty

    for name in ("GIT_PAGER", "PAGER"):
        monkeypatch.delenv(name, raising=False)
    for command in ("rev-parse", "merge-base", "ls-tree", "cat-file", "diff-tree"):
        git(root, "config", f"pager.{command}", str(script))
    ours, terminal = pty.openpty()
    with open(ours, "rb"), open(terminal, "wb") as output:
        assert subprocess.run([*COMMAND, "check", "--since", "HEAD"], cwd=root, stdout=output).returncode == 1
        assert not marker.exists()
        subprocess.run(["git", "ls-tree", "HEAD"], cwd=root, stdout=output)
    assert marker.exists(), "git itself would have run it"


@pytest.mark.parametrize("changed", ["AGENTS.md", "src/prices.py"])
def test_a_partial_clone_fetches_nothing(root, script, marker, tmp_path, monkeypatch, changed):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    commit(root, {"AGENTS.md": FILES["AGENTS.md"] + "\nMore.\n"} if changed == "AGENTS.md" else {})
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", root.as_uri(), "clone")
    clone = tmp_path / "clone"
    git(clone, "config", "remote.origin.uploadpack", str(script))
    git(clone, "config", "protocol.file.allow", "always")
    run = run_cli("check", "--since", "HEAD~1", "--fix", cwd=clone)
    assert not marker.exists()
    if changed == "AGENTS.md":
        assert run.returncode == 2 and "This clone lacks AGENTS.md" in run.stderr
    else:
        assert run.returncode == 1 and "src/prices.py was removed" in run.stdout
    try_git(clone, "cat-file", "-p", f"HEAD~1:{changed}")
    assert marker.exists(), "git itself would have run it"
