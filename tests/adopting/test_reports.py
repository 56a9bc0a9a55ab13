import json

import pytest

from support.workspaces import run_cli, write_files

TWICE = "# Orchard\n\n@docs/gone.md\n\n@docs/gone.md\n"


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path, {".git/HEAD": "", "web/.skill-lsp.yaml": "", "web/CLAUDE.md": TWICE}) / "web"


def report(root, format):
    return json.loads(run_cli("check", "--format", format, cwd=root).stdout)


def test_gitlab(root):
    first, second = report(root, "gitlab")
    assert first["location"] == {"path": "web/CLAUDE.md", "lines": {"begin": 3, "end": 3}}
    assert (first["check_name"], first["severity"]) == ("REF-01", "critical")
    assert first["fingerprint"] != second["fingerprint"]
    (root / "CLAUDE.md").write_text("# Orchard\n")
    assert report(root, "gitlab") == []


def test_sarif_fingerprints_outlast_a_moved_line_and_rules_have_help(root):
    (before,) = report(root, "sarif")["runs"]
    (root / "CLAUDE.md").write_text("\n\n" + TWICE)
    (after,) = report(root, "sarif")["runs"]
    prints = [[each["partialFingerprints"] for each in run["results"]] for run in (before, after)]
    assert prints[0] == prints[1] and prints[0][0] != prints[0][1]
    assert "**Remedy:**" in after["tool"]["driver"]["rules"][0]["help"]["markdown"]


@pytest.mark.parametrize("format", ["text", "json", "sarif", "gitlab"])
def test_output_takes_the_findings_and_leaves_the_summary(root, format):
    printed = run_cli("check", "--format", format, cwd=root).stdout
    run = run_cli("check", "--format", format, "--output", "report.out", cwd=root)
    assert run.returncode == 1 and run.stdout.startswith("Checked 1 file: 2 errors")
    written = (root / "report.out").read_text()
    assert "gone.md" in written and printed.startswith(written)


@pytest.mark.parametrize("file", ["CLAUDE.md", ".skill-lsp.yaml", ".", "gone/report.json"])
def test_output_replaces_no_input(root, file):
    run = run_cli("check", "--output", file, cwd=root)
    assert run.returncode == 2 and file in run.stderr
    assert (root / "CLAUDE.md").read_text() == TWICE and not (root / ".skill-lsp.yaml").read_text()


def test_many_repeats_fold_up(root):
    (root / "CLAUDE.md").write_text("# Orchard\n" + "".join(f"\n@docs/gone{n}.md\n" for n in range(8)))
    folded = run_cli("check", cwd=root).stdout
    assert folded.count("error REF-01") == 3 and "8 errors" in folded
    assert "CLAUDE.md: 5 more of REF-01, on lines 9, 11, 13, 15, 17." in folded
    assert run_cli("check", "--no-fold", cwd=root).stdout.count("error REF-01") == 8
