import os

import pytest

from skill_lsp.disk.writing import commit
from skill_lsp.engine.configuration import Configuration
from skill_lsp.engine.fixing import fix_workspace
from skill_lsp.model.source import from_text
from skill_lsp.project.project import Project
from support.workspaces import read_files, run_cli, write_files

UNTIDY = "# Orchard \n\nRun make.\n"


def fixed_in_memory(root):
    project = Project(str(root), Configuration())
    assert fix_workspace(project.workspace, project.overlay, unsafe=False)
    return project


def test_endings_encoding_mode_and_symlinks_survive(tmp_path):
    write_files(tmp_path, {"AGENTS.md": b"# Caf\xe9 \r\n\r\nRun make. \nUse tabs.\rDone. "})
    (tmp_path / "AGENTS.md").chmod(0o750)
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    run_cli("check", "--fix", "CLAUDE.md", cwd=tmp_path)
    assert (tmp_path / "AGENTS.md").read_bytes() == b"# Caf\xe9\r\n\r\nRun make.\nUse tabs.\rDone."
    assert (tmp_path / "AGENTS.md").stat().st_mode & 0o777 == 0o750
    assert (tmp_path / "CLAUDE.md").is_symlink()


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(tmp_path):
    project = fixed_in_memory(write_files(tmp_path, {"CLAUDE.md": UNTIDY, "web/CLAUDE.md": UNTIDY}))
    (tmp_path / "CLAUDE.md").write_text(UNTIDY.replace("make", "rake"))
    assert commit(project.disk, project.overlay) == [
        "CLAUDE.md has changed since it was read, so it was not fixed."
    ]
    assert "rake" in (tmp_path / "CLAUDE.md").read_text()
    assert (tmp_path / "web/CLAUDE.md").read_text() == "# Orchard\n\nRun make.\n"


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_interrupted_fix_leaves_each_file_whole(tmp_path, monkeypatch, step):
    project = fixed_in_memory(write_files(tmp_path, {"a/CLAUDE.md": UNTIDY, "b/CLAUDE.md": UNTIDY}))
    calls, real = [], getattr(os, step)

    def interrupted_the_second_time(*arguments):
        if calls:
            raise KeyboardInterrupt
        calls.append(real(*arguments))

    monkeypatch.setattr(os, step, interrupted_the_second_time)
    with pytest.raises(KeyboardInterrupt):
        commit(project.disk, project.overlay)
    assert sorted(read_files(tmp_path).values()) == [b"# Orchard\n\nRun make.\n", UNTIDY.encode()]


def test_a_read_only_file_is_left_and_the_run_fails(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": UNTIDY})
    (tmp_path / "CLAUDE.md").chmod(0o444)
    run = run_cli("check", "--fix", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (1, "CLAUDE.md is read-only, so it was not fixed.\n")
    assert (tmp_path / "CLAUDE.md").read_text() == UNTIDY


def test_a_file_that_was_found_missing_can_be_made(tmp_path):
    project = Project(str(tmp_path), Configuration())
    assert project.disk.read("a.md").fault
    project.overlay.write("a.md", from_text("New\n"))
    assert commit(project.disk, project.overlay) == []
    assert read_files(tmp_path) == {"a.md": b"New\n"}
