"""What a fixture's digest counts. The stored one here comes from an earlier release."""

import re

import pytest

from support.git import commit, git
from support.playbooks import case_path, fixture_files
from support.workspaces import run_cli, write_files

FIXTURE = "repositories/shop"
STORED_WITH_LITTER = "sha256:1d3ca7b70017ce483d6756f598ec5e13d593054990de324af3dadcdc95563efb"


def evaluate(root):
    return run_cli("eval", cwd=root)


@pytest.mark.parametrize("litter", [".DS_Store", "src/Thumbs.db", "Desktop.ini", "._README.md"])
def test_what_a_file_manager_leaves_does_not_count(tmp_path, litter):
    write_files(tmp_path, fixture_files() | {f"{FIXTURE}/{litter}": b"\0\1"})
    assert evaluate(tmp_path).returncode == 0
    write_files(tmp_path, {f"{FIXTURE}/new.txt": "New\n"})
    assert "the fixture's digest is now" in evaluate(tmp_path).stdout


def test_a_digest_that_was_stored_with_such_a_file_stays_valid(tmp_path):
    files = fixture_files() | {f"{FIXTURE}/.DS_Store": b"\0\1"}
    case = case_path("implement")
    files[case] = re.sub(r"sha256:\w+", STORED_WITH_LITTER, files[case], count=1)
    assert evaluate(write_files(tmp_path, files)).returncode == 0


def test_a_digest_that_was_stored_without_a_tracked_but_ignored_file_stays_valid(tmp_path):
    commit(tmp_path, fixture_files() | {".gitignore": "*.log\n", f"{FIXTURE}/run.log": "Ran\n"})
    git(tmp_path, "add", "-f", f"{FIXTURE}/run.log")
    assert evaluate(tmp_path).returncode == 0
