"""Work that a copy did is adopted, whatever has changed meanwhile."""

import pickle
import random
import shutil

import pytest

from skill_lsp.db.stages import CHECK, DECLARE
from skill_lsp.disk import system
from skill_lsp.disk.files import Change, DiskFiles
from skill_lsp.engine.configuration import Configuration
from skill_lsp.project import parallel
from skill_lsp.project.background import Status, index_and_report, take_in
from skill_lsp.project.project import Project
from support.random_edits import change_at_random, fresh_findings, open_close_or_ignore, stock_of
from support.workspaces import FIXTURES, write_files

LINES = ("@docs/a.md", "@a.md", "@../CLAUDE.md", "[b](docs/b.md#dates)", "## Dates", "Run /orchard:tag now.")
NAMES = ("docs/a.md", "docs/b.md", "commands/tag.md", "skills/new/SKILL.md", "AGENTS.md", "ignored/a.md")


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(FIXTURES / "demo", tmp_path / "demo")


def original_and_copy(root):
    projects = Project(str(root), Configuration()), Project(str(root), Configuration())
    for project in projects:
        project.workspace.settle(until=DECLARE)
    projects[0].workspace.hand_over()
    return projects


def reports_of(copy, processes=1):
    sent = []
    index_and_report(copy, processes, lambda report: sent.append(pickle.dumps(report)))
    return [report for report in map(pickle.loads, sent) if not isinstance(report, Status)]


@pytest.mark.parametrize("processes", [1, 3])
def test_the_original_runs_nothing_itself(root, processes):
    project, copy = original_and_copy(root)
    runs = project.workspace.run_count()
    for report in reports_of(copy, processes):
        project.workspace.settle()
        take_in(project, report)
    assert not project.workspace.awaits(CHECK)
    project.workspace.take_back()
    project.workspace.settle()
    assert (project.workspace.all_findings(), project.workspace.run_count()) == (fresh_findings(root), runs)


@pytest.mark.parametrize("seed", range(40))
def test_changes_at_any_moment_and_a_copy_that_dies(root, seed, monkeypatch):
    monkeypatch.setattr("skill_lsp.project.background._WORK_IN_A_REPORT", 5)
    chance, (lines, names), opened = random.Random(seed), stock_of(root, LINES, NAMES), set()
    for _ in range(5):
        change_at_random(root, chance, lines, names)
    project, copy = original_and_copy(root)
    if seed % 2:
        change_at_random(root, chance, lines, names)
    reports = reports_of(copy)
    for report in reports if seed % 4 else reports[: chance.randrange(len(reports))]:
        if chance.random() < 0.3:
            change_at_random(root, chance, lines, names)
            if chance.random() < 0.3:
                opened = open_close_or_ignore(root, chance, opened)
                project.workspace.set_opened(opened)
            project.apply(project.disk.changes())
        for _ in range(chance.choice([0, 3, 100])):
            project.workspace.step()
        take_in(project, report)
    project.workspace.take_back()
    project.apply(project.disk.changes())
    project.workspace.settle()
    assert project.workspace.all_findings() == fresh_findings(root, opened)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [("notes/dates.md", "# Times\n", "# Dates\n"), ("build/out/made.md", None, "# Times\n")],
)
def test_a_change_between_the_reads_of_two_processes(tmp_path, monkeypatch, path, before, after):
    """Each process reads for itself what is imported or ignored. Here the worker alone is too early."""
    text = "@../../notes/dates.md\n\n[a](../../notes/dates.md#dates), [b](../../build/out/made.md#made)\n"
    files = {f".claude/commands/c{number}.md": text for number in range(8)}
    files |= {".gitignore": "build/\n", "notes/dates.md": "# Dates\n", "build/out/made.md": "# Times\n"}
    early, root = (
        write_files(tmp_path / "early", files),
        write_files(tmp_path / "root", files | {path: after}),
    )
    (early / path).unlink()
    write_files(early, {path: before} if before else {})
    work = parallel._work

    def work_on_the_early_state(project, *rest):
        project.disk.root = str(early)
        work(project, *rest)

    monkeypatch.setattr(parallel, "_work", work_on_the_early_state)
    project, copy = original_and_copy(root)
    for report in reports_of(copy, 2):
        take_in(project, report)
    project.workspace.take_back()
    project.apply(project.disk.changes())
    project.workspace.settle()
    assert project.workspace.all_findings() == fresh_findings(root)


def test_a_size_that_another_process_saw_later_does_not_hide_the_change(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "_CLOCK_RESOLUTION_NS", 0)
    ours, theirs = DiskFiles(str(write_files(tmp_path, {"a.png": "1"}))), DiskFiles(str(tmp_path))
    ours.size("a.png")
    write_files(tmp_path, {"a.png": "12"})
    theirs.size("a.png")
    ours.note("a.png", theirs.files["a.png"])
    assert Change("a.png", False) in list(ours.changes())


def test_processes_that_agree_keep_their_shares(root):
    _, copy = original_and_copy(root)
    reports_of(copy, 3)
    assert 0 < copy.workspace.run_count(CHECK) < len(copy.workspace.findings)
