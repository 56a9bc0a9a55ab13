import json
import os
import subprocess

import pytest

from skill_lsp import __version__
from skill_lsp.engine import checking
from skill_lsp.loading import imports
from support.workspaces import (
    COMMAND,
    FIXTURES,
    Sandbox,
    check_json,
    read_files,
    run_cli,
    run_process,
    write_files,
)

BROKEN = {".git/HEAD": "", "CLAUDE.md": "# Orchard\n\n😀 @docs/gide.md\n", "docs/guide.md": "# Guide\n"}


def test_the_demo_has_one_fault_of_each_main_kind():
    loud = {
        found["rule"] for found in check_json(FIXTURES / "demo") if found["severity"] in ("error", "warning")
    }
    assert loud == {
        "LD-04",
        "LD-06",
        "U-11",
        "REF-14",
        *(f"REF-0{number}" for number in (1, 2, 3, 4, 5, 6, 8)),
    }


def test_json_has_the_contracts_keys(tmp_path):
    run = run_cli("check", "--format", "json", "--select", "U-07", cwd=write_files(tmp_path, BROKEN))
    output = json.loads(run.stdout)
    (finding,) = output.pop("findings")
    assert (run.returncode, output) == (1, {"version": 1, "files": 1})
    assert all(finding.pop(key) for key in ("rationale", "remedy", "provenance"))
    assert finding == {
        "rule": "REF-01", "name": "broken-import", "also": ["U-07"], "severity": "error", "path": "CLAUDE.md",
        "line": 3, "column": 3, "end_line": 3, "end_column": 16, "fix": "unsafe", "related": [],
        "message": "docs/gide.md does not exist, so nothing is imported. Did you mean docs/guide.md?",
    }  # fmt: skip


def test_text_shows_the_line_with_a_caret_and_counts_the_rest(tmp_path):
    output = run_cli("check", cwd=write_files(tmp_path, BROKEN | {".skills-bto.json": "{}"})).stdout
    assert "CLAUDE.md:3:3: error REF-01 broken-import" in output
    assert "    3 | 😀 @docs/gide.md\n      |    ^^^^^^^^^^^^^\n" in output
    assert "U-08" not in output and "1 error, 0 warnings, 1 hint" in output


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(tmp_path, no_color, is_coloured):
    reader, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*COMMAND, "check"], cwd=write_files(tmp_path, BROKEN), stdout=terminal, env=environment)
    assert (b"\x1b[1;31merror" in os.read(reader, 4096)) == is_coloured


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["check", "--ignore", "broken-import"], 0, "0 errors"),
        (["check", "--select", "REF-1"], 0, "0 errors"),
        (["check", "--select", "REF-1O"], 2, "Did you mean REF-1"),
        (["check", "nowhere"], 2, "nowhere does not exist"),
        (["check", "--unsafe-fixes"], 2, "needs --fix or --diff"),
        (["check", "docs"], 0, "No agent files found"),
        (["explain", "broken-import"], 0, "**Remedy:**"),
        (["explain", "broken-imprt"], 2, "Did you mean broken-import?"),
        (["rules"], 0, "REF-01"),
        (["--version"], 0, __version__),
    ],
)
def test_exit_status(tmp_path, arguments, status, words):
    run = run_cli(*arguments, cwd=write_files(tmp_path, BROKEN))
    assert run.returncode == status and words in run.stdout + run.stderr


def test_strict_fails_on_warnings(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "# Orchard\n\n[a](#nowhere)\n"})
    assert [run_cli("check", *flags, cwd=tmp_path).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_one_file_resolves_against_its_workspace(tmp_path):
    write_files(tmp_path, {**BROKEN, ".claude/commands/a.md": "@docs/guide.md @docs/gone.md\n"})
    (finding,) = check_json(tmp_path / ".claude", "--select", "REF", "commands/a.md")
    assert (finding["path"], finding["column"]) == (".claude/commands/a.md", 16)


def test_several_workspaces_in_one_call(tmp_path):
    write_files(tmp_path, {f"{name}/{path}": text for name in "ab" for path, text in BROKEN.items()})
    assert [found["path"] for found in check_json(tmp_path, "--select", "REF", "a", "b")] == [
        "a/CLAUDE.md",
        "b/CLAUDE.md",
    ]


def test_diff_writes_nothing_and_unsafe_fixes_need_asking_for(tmp_path):
    before = read_files(write_files(tmp_path, BROKEN))
    run = run_cli("check", "--diff", "--unsafe-fixes", cwd=tmp_path)
    assert run.returncode == 1 and "-😀 @docs/gide.md\n+😀 @docs/guide.md\n" in run.stdout
    assert run_cli("check", "--fix", cwd=tmp_path).returncode == 1
    assert read_files(tmp_path) == before
    assert run_cli("check", "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0
    assert "@docs/guide.md" in (tmp_path / "CLAUDE.md").read_text()


def test_a_baseline_survives_moved_lines_and_hides_nothing_new(tmp_path):
    write_files(tmp_path, BROKEN)
    assert run_cli("check", "--write-baseline", "base.json", cwd=tmp_path).returncode == 0
    write_files(
        tmp_path,
        {"CLAUDE.md": "# Orchard\n\nNew text.\n\nStyle: @docs/gide.md\n\n@docs/gide.md @docs/new.md\n"},
    )
    assert [
        (found["line"], found["column"]) for found in check_json(tmp_path, "--baseline", "base.json")
    ] == [(7, 1), (7, 15)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is not JSON"),
        ("[]", "is not a baseline"),
        ('{"version": 2}', "version 2"),
        (
            '{"version": 1, "findings": [{"path": "", "rule": "", "fingerprint": "", "count": 1e999}]}',
            "is not a baseline",
        ),
    ],
)
def test_a_bad_baseline_names_its_cause(tmp_path, text, cause):
    run = run_cli(
        "check", "--baseline", "base.json", cwd=write_files(tmp_path, {**BROKEN, "base.json": text})
    )
    assert run.returncode == 2 and cause in run.stderr


def test_the_command_line_imports_no_protocol_library(tmp_path):
    run = run_process(
        "check", cwd=write_files(tmp_path, BROKEN), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "skill_lsp.engine" in run.stderr and "pygls" not in run.stderr and "lsprotocol" not in run.stderr


def test_a_rule_that_crashes_is_reported_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr(checking, "crashes_are_fatal", False)
    monkeypatch.setattr(imports, "imports_of", lambda *_: 1 / 0)
    findings = {finding.rule: finding.message for finding in Sandbox(BROKEN).findings()}
    assert "SZ-02 failed on this file" in findings["LS-01"] and "REF-01" in findings
