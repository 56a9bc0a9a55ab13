import json

import pytest

from skill_lsp.engine import accepting
from support.editor import editing
from support.workspaces import Sandbox, check_json, read_files, run_cli, write_files

OLD = "# Orchard\n\n@docs/gone.md\n\nSee [the guide](docs/Guide.md).\n"
NEW = OLD + "\n@docs/lost.md\n\nAnd [the tools](docs/Tools.md).\n"


@pytest.fixture
def root(tmp_path):
    files = {"CLAUDE.md": OLD, "docs/guide.md": "# Guide\n", "docs/tools.md": "# Tools\n"}
    write_files(tmp_path, files | {".skill-lsp.yaml": "baseline: ci/accepted.json\n", "ci/notes": ""})
    assert run_cli("check", "--write-baseline", "ci/accepted.json", cwd=tmp_path).returncode == 0
    return tmp_path


def lines(root, *arguments):
    return [each["line"] for each in check_json(root, "--select", "REF", *arguments)]


def test_it_applies_from_any_folder_until_a_flag_replaces_it(root):
    (root / "CLAUDE.md").write_text(NEW)
    (root / "empty.json").write_text('{"version": 1, "findings": []}')
    assert lines(root) == lines(root / "docs", "..") == [7, 9]
    assert lines(root, "--no-baseline") == lines(root, "--baseline", "empty.json") == [3, 5, 7, 9]


def test_fix_leaves_what_is_accepted(root):
    (root / "CLAUDE.md").write_text(NEW)
    run_cli("check", "--fix", cwd=root)
    assert (root / "CLAUDE.md").read_text() == NEW.replace("Tools.md", "tools.md")


def test_entries_that_are_no_longer_needed_are_pointed_out(root):
    (root / "docs/gone.md").write_text("# Back\n")
    run = run_cli("check", cwd=root)
    assert run.returncode == 0 and "no longer needs to (REF-01 in CLAUDE.md)" in run.stdout
    unused = json.loads(run_cli("check", "--format", "json", cwd=root).stdout)["unused_baseline"]
    assert [(each["path"], each["rule"], each["count"]) for each in unused] == [("CLAUDE.md", "REF-01", 1)]
    for narrower in (["docs"], ["--select", "LD"], ["--ignore", "REF-01"]):
        assert "no longer" not in run_cli("check", *narrower, cwd=root).stdout


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("gone.json", "no such file"), ("../up.json", "must lie in"), ("CLAUDE.md", "not JSON")],
)
def test_a_bad_one_is_refused(root, setting, cause):
    (root / ".skill-lsp.yaml").write_text(f"baseline: {setting}\n")
    run = run_cli("check", cwd=root)
    assert run.returncode == 2 and cause in run.stderr


async def test_the_editor_applies_it_and_follows_it(root):
    async with editing(root) as editor:
        editor.open("CLAUDE.md", NEW)
        found = await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        assert [each.range.start.line for each in found if each.code.startswith("REF")] == [6, 8]
        assert not await editor.actions("CLAUDE.md", "gone", only=["quickfix"])
        (fix_all,) = (await editor.actions("CLAUDE.md", "gone", only=["source.fixAll"])).values()
        editor.apply(fix_all.edit)
        assert editor.text("CLAUDE.md") == NEW.replace("Tools.md", "tools.md")

        editor.change("CLAUDE.md", OLD)
        await editor.diagnostics("CLAUDE.md", lacking=["REF-01"])
        (root / "ci/accepted.json").write_text("<<<<<<<")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        (warning,) = await editor.diagnostics(".skill-lsp.yaml", having=["configuration"])
        assert "is not JSON" in warning.message


@pytest.mark.parametrize(
    "file", ["CLAUDE.md", "AGENTS.md", ".skill-lsp.yaml", "docs/guide.md", "package.json"]
)
def test_a_baseline_replaces_no_other_file(root, file):
    before = read_files(write_files(root, {"AGENTS.md": "", "package.json": '{"version": 1}'}))
    run = run_cli("check", "--fix", "--write-baseline", file, cwd=root)
    assert run.returncode == 2 and file in run.stderr
    assert read_files(root) == before


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("b.json", ""),
        ("b.json", "{}\n"),
        ("b.txt", '\ufeff{"findings": [], "version": 2}'),
        ("b.json", '{"version": 1, "findings": [\n<<<<<<< HEAD\n'),
        ("ci/accepted.json", "Damaged"),
    ],
)
def test_a_baseline_replaces_another_or_an_empty_file(root, file, content):
    assert run_cli("check", "--write-baseline", file, cwd=write_files(root, {file: content})).returncode == 0
    assert lines(root, "--baseline", file) == []


@pytest.mark.parametrize("output", ["b.json", "./ci/../b.json", "ci/accepted.json"])
def test_a_report_replaces_no_baseline(root, output):
    run_cli("check", "--write-baseline", "b.json", cwd=root)
    before = read_files(root)
    run = run_cli("check", "--baseline", "b.json", "--output", output, cwd=root)
    assert run.returncode == 2 and output in run.stderr
    assert read_files(root) == before


def test_findings_are_fingerprinted_once_for_a_text(root, monkeypatch):
    sandbox, fingerprinted = Sandbox(read_files(root), "REF", baseline="ci/accepted.json"), []
    original = accepting.fingerprinted_line
    monkeypatch.setattr(
        accepting, "fingerprinted_line", lambda *place: fingerprinted.append(place) or original(*place)
    )
    for _ in range(3):
        assert accepting.not_accepted(sandbox.view, sandbox.findings("CLAUDE.md")) == []
    assert len(fingerprinted) == 2
    sandbox.write("CLAUDE.md", OLD.replace("gone", "lost"))
    assert len(accepting.not_accepted(sandbox.view, sandbox.findings("CLAUDE.md"))) == 1
