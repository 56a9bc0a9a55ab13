"""What git's history says of an absent path."""

import os

import pytest

from skill_lsp.disk import history, system
from skill_lsp.disk.repository import Repository
from skill_lsp.disk.tracking import Tracking
from support.editor import editing
from support.git import commit, git
from support.workspaces import check_json, run_cli, write_files

FILES = {
    "AGENTS.md": "# Kiln\n\n- `src/api.py`\n- `src/index.py`\n- `src/jobs.py`\n",
    "src/api.py": "",
    "src/index.py": "",
}


def with_history(root, files=FILES, commits=5):
    for _ in range(commits):
        commit(root, files)
    return root


def add_and_delete(root, path):
    commit(root, {path: ""})
    (root / path).unlink()
    return commit(root)


def severities(root, *arguments):
    return [each["severity"] for each in check_json(root, "--select", "ST-01", *arguments)]


def test_a_path_that_no_commit_had_is_an_info_until_one_has(tmp_path):
    [found] = check_json(with_history(tmp_path), "--select", "ST-01")
    assert found["severity"] == "info"
    assert found["message"] == "src/jobs.py does not exist, and no commit has had it."
    assert severities(add_and_delete(tmp_path, "src/jobs.py")) == ["warning"]


@pytest.mark.parametrize(
    ("written", "held", "severity"),
    [
        ("src/jobs/", "src/jobs/nightly.py", "warning"),
        ("src/jobs.py", "src/Jobs.py", "warning"),
        ("src/jöbs.py", "src/jöbs.py", "warning"),
        ("src/jöbs.py", "src/jo\u0308bs.py", "warning"),
        ("src/jobs.py", "src/jobs.pyi", "info"),
        ("src/jobs.py", "web/src/jobs.py", "info"),
    ],
)
def test_which_earlier_path_counts(tmp_path, written, held, severity):
    root = with_history(tmp_path, FILES | {"AGENTS.md": FILES["AGENTS.md"].replace("src/jobs.py", written)})
    commit(root, {held: ""})
    git(root, "rm", "-q", held)
    assert severities(root) == [severity]


def test_a_renamed_package_keeps_its_past(tmp_path):
    with_history(tmp_path, {f"kiln/{path}": text for path, text in FILES.items()})
    git(add_and_delete(tmp_path, "kiln/src/jobs.py"), "mv", "kiln", "oven")
    assert severities(commit(tmp_path)) == ["warning"]


def test_a_file_that_only_a_merge_brought_counts(tmp_path):
    root = with_history(tmp_path)
    git(root, "checkout", "-qb", "side")
    git(commit(root, {"a.txt": ""}), "checkout", "-q", "main")
    git(root, "merge", "-q", "--no-ff", "--no-commit", "side")
    git(commit(root, {"src/jobs.py": ""}), "rm", "-q", "src/jobs.py")
    assert severities(root) == ["warning"]


@pytest.mark.skipif(os.name == "nt", reason="It needs a symlink.")
def test_what_lies_behind_a_symlink_is_out_of_sight(tmp_path):
    (tmp_path / "src").symlink_to("lib")
    root = with_history(tmp_path, {path.replace("src/", "lib/"): text for path, text in FILES.items()})
    assert severities(add_and_delete(root, "lib/jobs.py")) == ["warning"]


def test_a_file_that_was_only_staged_counts(tmp_path):
    root = write_files(with_history(tmp_path), {"src/jobs.py": ""})
    git(root, "add", "-A")
    (root / "src/jobs.py").unlink()
    assert severities(root) == ["warning"]


def test_a_young_history_tells_nothing(tmp_path):
    assert severities(with_history(tmp_path, commits=4)) == ["warning"]


def test_having_no_commit_is_no_failure_to_ask_about_again(tmp_path):
    git(tmp_path, "init", "-q")
    assert history.read_history(str(tmp_path)) == history.History()


def test_a_shallow_clone_tells_nothing_until_it_is_filled(tmp_path):
    origin = with_history(tmp_path / "origin", commits=8)
    git(tmp_path, "clone", "-q", "--depth=6", origin.as_uri(), "clone")
    assert severities(tmp_path / "clone") == ["warning"]
    git(tmp_path / "clone", "fetch", "-q", "--unshallow")
    assert severities(tmp_path / "clone") == ["info"]


def test_a_history_that_is_too_long_is_not_read(tmp_path, monkeypatch):
    root = str(with_history(tmp_path, commits=6))
    assert history.read_history(root).lacks("src/jobs.py")
    monkeypatch.setattr(history, "_MOST_COMMITS", 5)
    assert not history.read_history(root).lacks("src/jobs.py")


def test_a_workspace_below_the_top_of_its_repository(tmp_path):
    files = {f"kiln/{path}": text for path, text in (FILES | {".skill-lsp.yaml": "version: 1\n"}).items()}
    with_history(tmp_path, files)
    assert severities(add_and_delete(tmp_path, "src/jobs.py") / "kiln") == ["info"]
    assert severities(add_and_delete(tmp_path, "kiln/src/jobs.py") / "kiln") == ["warning"]


def test_without_git_the_tree_decides(tmp_path, monkeypatch):
    root = with_history(tmp_path / "project")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert severities(root) == ["warning"]


def test_a_stored_failure_of_git_is_asked_about_again(tmp_path, monkeypatch):
    root = str(with_history(tmp_path / "project"))
    monkeypatch.setattr(Repository, "status", lambda _: "settled")
    earlier, later = Tracking(root), Tracking(root)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        assert not earlier.was_never_committed("src/jobs.py")
    assert earlier.refresh() == []
    later.restore(earlier.answers)
    assert later.refresh() == ["src/jobs.py"]


def test_a_path_that_never_was_is_not_rewritten_in_bulk(tmp_path):
    root = with_history(tmp_path, FILES | {"src/night/jobs.py": ""})
    run_cli("check", "--show", "info", "--fix", "--unsafe-fixes", cwd=root)
    assert (root / "AGENTS.md").read_text() == FILES["AGENTS.md"]
    run_cli("check", "--fix", "--unsafe-fixes", cwd=add_and_delete(root, "src/jobs.py"))
    assert "`src/night/jobs.py`" in (root / "AGENTS.md").read_text()


def test_a_baseline_holds_whatever_the_history_says(tmp_path):
    root = with_history(tmp_path)
    run_cli("check", "--write-baseline", "baseline.json", cwd=root)
    assert severities(add_and_delete(root, "src/jobs.py"), "--baseline", "baseline.json") == []


async def test_the_editor_follows_the_history(tmp_path):
    async with editing(with_history(tmp_path)) as editor:
        editor.open("AGENTS.md")
        await editor.ready()
        [found] = await editor.diagnostics("AGENTS.md", having=["ST-01"])
        assert "no commit" in found.message
        commit(tmp_path, {"src/jobs.py": ""})
        await editor.diagnostics("AGENTS.md", lacking=["ST-01"])
        (tmp_path / "src/jobs.py").unlink()
        [found] = await editor.diagnostics("AGENTS.md", having=["ST-01"])
        assert "is gone" in found.message


@pytest.mark.skipif(os.name == "nt", reason="The marker is left by a shell script.")
def test_reading_the_history_runs_nothing(tmp_path):
    marker, script = tmp_path / "marker", tmp_path / "mark"
    script.write_text(f"#!/bin/sh\n: > '{marker}'\nexit 1\n")
    script.chmod(0o755)
    root = with_history(tmp_path / "project", FILES | {".gitattributes": "* filter=x diff=x\n"})
    for key in ("core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.x.command", "diff.external"):
        git(root, "config", key, str(script))
    assert severities(root) == ["info"]
    assert not marker.exists()
    git(root, "status")
    assert marker.exists(), "git itself would have run it"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("config", "[diff]\n\torderFile = //barn/share/order\n"),
        ("config", "[include]\n\tpath = more\n"),
        ("objects/info/alternates", "//barn/share/objects\n"),
        ("commondir", "//barn/share\n"),
    ],
)
def test_on_windows_git_is_not_sent_to_a_share(tmp_path, monkeypatch, name, text):
    root = commit(tmp_path, FILES)
    git(root, "remote", "add", "origin", "https://example.invalid/kiln")
    repository = Repository(str(root))
    monkeypatch.setattr(system, "IS_WINDOWS", True)
    assert repository.may_start_git_unasked
    write_files(root, {f".git/{name}": text})
    assert not repository.may_start_git_unasked


def test_a_glob_for_a_folder_that_no_commit_had_is_an_info_until_one_has(tmp_path):
    files = {".claude/rules/jobs.md": "---\npaths: ['src/jobs/**']\n---\nPin.\n", "src/api.py": ""}
    [planned] = check_json(with_history(tmp_path, files), "--select", "ST-04")
    [gone] = check_json(add_and_delete(tmp_path, "src/jobs/a.py"), "--select", "ST-04")
    assert (planned["severity"], gone["severity"]) == ("info", "warning")
