"""What git's index tells: which ignored files are checked, and which files may be run."""

import os
import subprocess

import pytest

from skill_lsp.db.view import remembered
from skill_lsp.disk import git_index, system
from skill_lsp.disk.repository import Repository
from skill_lsp.engine.configuration import Configuration
from skill_lsp.project.project import Project
from support.git import commit, git
from support.workspaces import check_json, write_files

BROKEN = "# Notes\n\n@gone.md\n"
IGNORED = {
    ".gitignore": "CLAUDE.md\nprivate/*/CLAUDE.md\nprivate/mine/\n",
    "CLAUDE.md": BROKEN,
    "private/kept/CLAUDE.md": BROKEN,
    "private/mine/CLAUDE.md": BROKEN,
}
needs_modes = pytest.mark.skipif(os.name == "nt", reason="The disk has no modes.")


@pytest.fixture
def trusted_clock(monkeypatch):
    monkeypatch.setattr(system, "_CLOCK_RESOLUTION_NS", 0)


def flagged_files(root):
    return [found["path"] for found in check_json(root, "--select", "REF-01")]


def caught_up(project):
    project.apply(project.disk.changes())
    project.workspace.settle()
    return project.workspace


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
@pytest.mark.parametrize(
    "form", ["--index-version=2", "--index-version=3", "--index-version=4", "--split-index"]
)
def test_every_form_of_index_reads_as_git_lists_it(tmp_path, form, object_format):
    names = [f"src/{'deep/' * (number % 40)}é{number}.py" for number in range(150)]
    git(tmp_path, "init", "-q", f"--object-format={object_format}")
    git(tmp_path, "config", "splitIndex.maxPercentChange", "100")
    commit(tmp_path, dict.fromkeys(names, ""))
    git(tmp_path, "update-index", form)
    write_files(tmp_path, {"added.md": "", "intended.md": ""})
    git(tmp_path, "add", "added.md")
    git(tmp_path, "add", "--intent-to-add", "intended.md")
    git(tmp_path, "rm", "-q", "--cached", *names[:140:2])
    git(tmp_path, "update-index", "--chmod=+x", names[7])
    git(tmp_path, "update-index", "--skip-worktree", names[9])
    rows = git(tmp_path, "ls-files", "--stage", "-z").split("\0")[:-1]
    listed = {row.partition("\t")[2]: int(row[:6], 8) for row in rows}
    repository = Repository(str(tmp_path))
    for path in (*names, "added.md", "intended.md", "src/é"):
        assert repository.mode(path) == listed.get(path, 0), path
    assert repository.not_checked_out() == {names[9]}


def test_a_damaged_index_tracks_nothing(tmp_path):
    commit(tmp_path, {"a.md": "", "b.md": ""})
    whole = (tmp_path / ".git/index").read_bytes()
    for damaged in (b"", b"DIRC", whole[:100], whole[:8] + b"\xff" * 4 + whole[12:]):
        (tmp_path / ".git/index").write_bytes(damaged)
        assert Repository(str(tmp_path)).mode("a.md") == 0


def test_tracked_files_are_checked_though_ignored_and_the_cache_follows_the_index(tmp_path, trusted_clock):
    commit(tmp_path, IGNORED)
    assert flagged_files(tmp_path) == []
    git(tmp_path, "add", "-f", "CLAUDE.md", "private/kept")
    assert flagged_files(tmp_path) == ["CLAUDE.md", "private/kept/CLAUDE.md"]
    git(tmp_path, "rm", "-q", "--cached", "CLAUDE.md")
    assert flagged_files(tmp_path) == ["private/kept/CLAUDE.md"]


def test_a_running_project_follows_the_index_from_before_git_init(tmp_path):
    project = Project(str(write_files(tmp_path, IGNORED)), Configuration())
    assert caught_up(project).agent_files() == []
    commit(tmp_path)
    git(tmp_path, "add", "-f", "private/mine")
    assert caught_up(project).agent_files() == ["private/mine/CLAUDE.md"]
    git(tmp_path, "rm", "-qr", "--cached", "private")
    assert caught_up(project).agent_files() == []


def test_a_workspace_below_the_top_of_a_linked_worktree(tmp_path):
    main = write_files(tmp_path / "main", {f"app/{path}": text for path, text in IGNORED.items()})
    commit(main, {"app/.skill-lsp.yaml": ""})
    git(main, "worktree", "add", "-q", "../linked")
    linked = write_files(tmp_path / "linked/app", IGNORED)
    git(linked, "add", "-f", "CLAUDE.md")
    assert (flagged_files(linked), flagged_files(main / "app")) == (["CLAUDE.md"], [])


def test_a_check_starts_no_git_and_a_warm_one_reads_no_index(tmp_path, trusted_clock, monkeypatch):
    commit(tmp_path, IGNORED)
    git(tmp_path, "add", "-f", "CLAUDE.md")
    monkeypatch.setattr(subprocess, "Popen", None)
    assert flagged_files(tmp_path) == ["CLAUDE.md"]
    monkeypatch.setattr(git_index, "read_index", None)
    assert flagged_files(tmp_path) == ["CLAUDE.md"]


@remembered
def runs(view, path):
    return view.is_executable(path)


@needs_modes
def test_a_change_of_mode_on_disk_is_noticed(tmp_path):
    project = Project(str(write_files(tmp_path, {"bin/hook.sh": "true\n"})), Configuration())
    (tmp_path / "link.sh").symlink_to("bin/hook.sh")
    assert project.view.document("link.sh").text
    assert [runs(project.view, path) for path in ("link.sh", "bin", "gone.sh")] == [False, None, None]
    (tmp_path / "bin/hook.sh").chmod(0o755)
    assert runs(caught_up(project).view, "link.sh") is True


@pytest.mark.parametrize("disk", ["windows", "core.fileMode"])
def test_gits_mode_stands_in_where_the_disk_has_none(tmp_path, monkeypatch, disk):
    commit(tmp_path, {"hook.sh": "true\n"})
    write_files(tmp_path, {"new.sh": "true\n"})
    if disk == "windows":
        monkeypatch.setattr(system, "IS_WINDOWS", True)
    else:
        git(tmp_path, "config", "core.fileMode", "false")
    project = Project(str(tmp_path), Configuration())
    assert (runs(project.view, "hook.sh"), runs(project.view, "new.sh")) == (False, None)
    git(tmp_path, "update-index", "--chmod=+x", "hook.sh")
    assert runs(caught_up(project).view, "hook.sh") is True
