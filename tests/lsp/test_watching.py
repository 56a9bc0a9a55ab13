"""File events cost what they touch, and polling a small share of a core."""

import os
import random
import shutil
import sys

import pytest

from skill_lsp.disk import system
from skill_lsp.engine.configuration import Configuration
from skill_lsp.lsp.watching import seconds_between_polls
from skill_lsp.project.project import Project
from support.random_edits import change_at_random, fresh_findings, stock_of
from support.wire import serving
from support.workspaces import FIXTURES, write_files

CODE = {
    ".git/HEAD": "",
    ".gitignore": "*.log\n",
    ".claude/rules/types.md": '---\npaths: ["**/*.ts"]\n---\nSee `src/part0/unit.ts`.\n',
    "logs/build.log": "",
    **{f"src/part{number}/unit.ts": "" for number in range(50)},
}


@pytest.fixture(autouse=True)
def trusted_file_times(monkeypatch):
    monkeypatch.setattr(system, "_CLOCK_RESOLUTION_NS", 0)


def settled(root):
    project = Project(str(root), Configuration())
    project.workspace.settle()
    return project


def test_an_event_on_an_ignored_log_looks_only_at_the_folders_above_it(tmp_path, monkeypatch):
    project, looked_at, lstat = settled(write_files(tmp_path, CODE)), [], os.lstat
    (tmp_path / "logs/build.log").write_text("A line\n")
    monkeypatch.setattr(os, "lstat", lambda path: looked_at.append(path) or lstat(path))
    assert not any(project.disk.changes({"logs/build.log"}))
    assert looked_at == [str(tmp_path), str(tmp_path / "logs")]


def test_an_ignored_log_that_comes_or_goes_rechecks_nothing(tmp_path):
    project = settled(write_files(tmp_path, CODE))
    runs = project.workspace.run_count()
    (tmp_path / "logs/build.log").rename(tmp_path / "logs/old.log")
    project.apply(project.disk.changes({"logs/build.log", "logs/old.log"}))
    project.workspace.settle()
    assert project.workspace.run_count() == runs


def test_the_server_does_not_look_everywhere_for_an_event(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", "a/CLAUDE.md": "# A\n", "b/CLAUDE.md": "# B\n"})
    never_polling = "from skill_lsp.lsp import server, watching as w; w.seconds_between_polls = lambda *_: 999; server.serve()"
    with serving(tmp_path, [sys.executable, "-P", "-c", never_polling]) as wire:
        wire.initialize()
        wire.until(lambda: [each for each in wire.sent("skill-lsp/status") if each["state"] == "ready"])
        write_files(tmp_path, {"a/CLAUDE.md": "@gone.md\n", "b/CLAUDE.md": "@gone.md\n"})
        wire.notify("workspace/didChangeWatchedFiles", changes=[{**wire.document("a/CLAUDE.md"), "type": 2}])
        wire.until_shown("a/CLAUDE.md", "REF-01")
        assert "result" in wire.ask("workspace/symbol", query="")
        assert list(wire.shown()) == [wire.document("a/CLAUDE.md")["uri"]]


@pytest.mark.parametrize("seed", range(4))
def test_events_alone_keep_up_though_a_folder_is_named_without_its_files(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(system, "_CLOCK_RESOLUTION_NS", 2_000_000_000)

    def state():
        return {
            path.relative_to(root).as_posix(): path.is_file() and path.read_bytes()
            for path in root.rglob("*")
        }

    root = shutil.copytree(FIXTURES / "demo", tmp_path / "demo")
    chance, (lines, names) = random.Random(seed), stock_of(root, ["docs/"], [".gitignore", "docs/new/a.md"])
    project = settled(root)
    for _ in range(20):
        before = state()
        change_at_random(root, chance, lines, names)
        changed = {path for path, _ in before.items() ^ state().items()}
        project.apply(
            project.disk.changes({path for path in changed if os.path.dirname(path) not in changed})
        )
        project.workspace.settle()
        assert project.workspace.all_findings() == fresh_findings(root)


@pytest.mark.parametrize("client_watches", [False, True])
@pytest.mark.parametrize("cost", [0.0001, 0.03, 2])
def test_idle_polling_takes_well_under_a_hundredth_of_a_core(cost, client_watches):
    idle = seconds_between_polls(cost, is_in_use=False, client_watches=client_watches)
    assert cost / idle <= 0.005
    assert seconds_between_polls(cost, is_in_use=True, client_watches=client_watches) <= idle
