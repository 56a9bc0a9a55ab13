"""Whatever happens, a cached result equals an uncached one."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from skill_lsp.cli.targets import open_workspace
from skill_lsp.disk import cache, system
from skill_lsp.project import parallel
from support.random_edits import change_at_random, fresh_findings, stock_of
from support.workspaces import COMMAND, FIXTURES, check_json, write_files


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(FIXTURES / "demo", tmp_path / "demo")


def cached(root):
    return open_workspace(str(root), [str(root)]).project.workspace


def cache_files():
    return sorted(Path(cache.cache_folder()).iterdir())


def test_a_warm_run_does_no_work_and_an_edit_little(root):
    cold = cached(root)
    warm = cached(root)
    assert (warm.run_count(), warm.all_findings()) == (0, cold.all_findings())
    with (root / "skills/release-notes/references/tone.md").open("a") as file:
        file.write("More. \n")
    assert cached(root).run_count() == 3


@pytest.mark.parametrize("trusts_file_times", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_edits_creations_renames_and_deletions(root, seed, trusts_file_times, monkeypatch):
    if trusts_file_times:
        monkeypatch.setattr(system, "_CLOCK_RESOLUTION_NS", 0)
    chance, (lines, names) = random.Random(seed), stock_of(root, ["docs/"], [".gitignore", "docs/gide.md"])
    for _ in range(15):
        assert cached(root).all_findings() == fresh_findings(root)
        change_at_random(root, chance, lines, names)


def test_a_settings_change(root):
    cached(root)
    (root / ".skill-lsp.yaml").write_text("rules:\n  REF-01: off\n")
    findings = cached(root).all_findings()
    assert findings == fresh_findings(root) and "REF-01" not in {finding.rule for finding in findings}
    assert {found["rule"] for found in check_json(root, "--select", "REF-02")} == {"REF-02"}


def test_an_edit_that_leaves_size_and_every_time_as_they_were(root, monkeypatch):
    memory = root / "CLAUDE.md"
    memory.touch()
    frozen, lstat = os.lstat(memory), os.lstat
    monkeypatch.setattr(system.time, "time_ns", lambda: frozen.st_ctime_ns + 1)
    monkeypatch.setattr(
        os, "lstat", lambda path, **options: frozen if path == str(memory) else lstat(path, **options)
    )
    before = cached(root).all_findings()
    memory.write_text(memory.read_text().replace(": @docs/gide.md", ":@docs/guide.md"))
    assert cached(root).all_findings() == fresh_findings(root) != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"REF-01", b"REF-02"),
        bytes.upper,
    ],
)
def test_a_damaged_cache_is_rebuilt(root, damage):
    expected = cached(root).all_findings()
    (file,) = cache_files()
    file.write_bytes(damage(file.read_bytes()))
    assert cached(root).all_findings() == expected
    assert cached(root).run_count() == 0


def test_another_versions_cache_is_not_used(root, monkeypatch):
    cached(root)
    monkeypatch.setattr(cache, "_program_stamp", lambda: "another")
    assert cached(root).run_count() > 0


def test_an_unwritable_cache_is_skipped(root, monkeypatch):
    monkeypatch.setenv("SKILL_LSP_CACHE_DIR", str(root / "CLAUDE.md" / "cache"))
    assert cached(root).all_findings() == fresh_findings(root)


def test_no_cache_leaves_none(root):
    check_json(root, "--no-cache")
    assert cache_files() == []


def test_the_folder_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 3500)
    for key in "abcdef":
        cache.store(key, b"x" * 1000)
    assert len(cache_files()) == 3


def test_several_processes_at_once(root):
    command = [*COMMAND, "check", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) for _ in range(3)]
    expected = check_json(root, "--no-cache")
    assert [json.loads(run.communicate()[0])["findings"] for run in runs] == [expected] * 3
    assert (check_json(root), len(cache_files())) == (expected, 1)


@pytest.mark.parametrize("worker_dies", [False, True])
def test_a_run_on_several_cores_equals_one_on_one_and_caches_rightly(root, monkeypatch, worker_dies):
    steps = {
        f"commands/step-{n}.md": f"# Step\n\n/orchard:step-{n + 2} [a](../notes/{n}.md#top-{n % 2})\n"
        for n in range(300)
    }
    write_files(root, steps | {f"notes/{n}.md": "# Top 0\n" for n in range(20)})
    monkeypatch.setattr(parallel, "process_count", lambda files: 3)
    if worker_dies:
        monkeypatch.setattr(parallel, "_work", lambda *_: os._exit(1))
    workspace = cached(root)
    assert workspace.all_findings() == fresh_findings(root)
    assert (workspace.run_count() < 600) != worker_dies
    write_files(root, {f"notes/{n}.md": "# Top 1\n" for n in range(20)})
    assert cached(root).all_findings() == fresh_findings(root)
