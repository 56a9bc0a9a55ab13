"""`skill-lsp report`."""

import json

import jsonschema
import pytest

from skill_lsp.packs.gradient.report import build_report, find_bundles
from support.gradient import CLEAN, COMMAND, GUIDE, PLANTS, PROMPT, SPEC, bundle_with, plant_id
from support.workspaces import FIXTURES, REPOSITORY, run_cli, write_files

SCHEMA = json.loads((REPOSITORY / "schemas/report.schema.json").read_text())
ISSUES = {
    "GR-01": ("critical", "structure", "bundle_name_mismatch"),
    "GR-03": ("critical", "layer_boundary", "layer_direction"),
    "GR-04": ("warning", "reference", "reference_style_inconsistent"),
    "GR-05": ("info", "reference", "reference_style_inconsistent"),
    "GR-06": ("warning", "structure", "command_too_verbose"),
    "GR-08": ("critical", "layer_boundary", "inline_content_exceeded"),
    "GR-13": ("critical", "duplication", "spec_content_duplicated"),
    "GR-15": ("info", "structure", "layer_file_name"),
}


def report_of(changes=None, **settings):
    sandbox = bundle_with(changes, **settings)
    report = build_report(sandbox.view, find_bundles(sandbox.view, sandbox.workspace.findings))
    jsonschema.validate(report, SCHEMA)
    return report


def test_clean_fixture_passes():
    run = run_cli("report", FIXTURES / "gradient", "--format", "json")
    report = json.loads(run.stdout)
    jsonschema.validate(report, SCHEMA)
    assert (run.returncode, report["status"], report["recommendations"]) == (0, "PASS", [])
    assert {issue["severity"] for issue in report["issues"]} == {"info"}
    assert report["summary"] == {
        "total_files": 11,
        "layers_present": ["spec", "context", "prompts", "commands", "agents"],
        "duplication_ratio": 1,
        "reference_integrity": "valid",
        "layer_compliance": 100,
    }
    assert report["metrics"]["reference_density_prompts"] == {"value": 0.7, "target": 0.5, "status": "pass"}
    assert report["metrics"]["command_file_size"] == {"average": 5, "max": 5, "target": 5, "status": "pass"}
    assert report["metrics"]["specs_completeness"]["status"] == "not assessed"


@pytest.mark.parametrize("plant", [plant for plant in PLANTS if plant.rule in ISSUES], ids=plant_id)
def test_planted_violation_is_an_issue(plant):
    report = report_of({plant.path: plant.text})
    (issue,) = (issue for issue in report["issues"] if issue["rule"] != "GR-14")
    assert (issue["severity"], issue["category"], issue["violation"]) == ISSUES[plant.rule]
    assert report["status"] == ("FAIL" if issue["severity"] == "critical" else "PASS")
    assert [each["rule"] for each in report["recommendations"]] == [plant.rule]


def test_repeated_context_is_only_a_warning():
    report = report_of({"tidy/context/second-guide.md": CLEAN["tidy/context/naming-guide.md"]})
    assert (report["status"], report["issues"][0]["violation"]) == ("PASS", "repeated_passage")


def test_broken_reference_fails():
    report = report_of({GUIDE: CLEAN[GUIDE].replace("commits-spec", "gone")})
    assert (report["status"], report["summary"]["reference_integrity"]) == ("FAIL", "broken")
    assert report["issues"][0]["violation"] == "reference_not_resolvable"
    assert "Every reference resolves." not in report["positive_findings"]


@pytest.mark.parametrize(("repeats", "status"), [(4, "pass"), (5, "warning"), (7, "fail")])
def test_duplication_ratio(repeats, status):
    # The fixture has 21 distinct lines of prose.
    report = report_of({GUIDE: CLEAN[GUIDE] + "Put a failing test together with its repair.\n" * repeats})
    assert report["metrics"]["duplication_ratio"] == {
        "value": round(1 + repeats / 21, 3),
        "target": 1.1,
        "status": status,
    }
    assert (report["status"] == "FAIL") == (status == "fail")


def test_recommendations_are_in_order_and_unchecked_rules_earn_no_praise():
    changes = {
        plant.path: plant.text for plant in PLANTS if plant.rule in ("GR-01", "GR-05", "GR-06", "GR-08")
    }
    report = report_of(changes, rules={"GR-13": "off"})
    assert [each["rule"] for each in report["recommendations"]] == ["GR-01", "GR-08", "GR-06", "GR-05"]
    assert report["summary"]["layer_compliance"] == 81
    assert "No passage is repeated across files." not in report["positive_findings"]


def test_several_bundles(tmp_path):
    files = {f"{home}/{path}": text for home in "ab" for path, text in CLEAN.items()}
    write_files(tmp_path, files | {f"b/{SPEC}": f"@~/.claude/{PROMPT}\n", ".git/HEAD": ""})
    report = json.loads(run_cli("report", "--format", "json", cwd=tmp_path).stdout)
    jsonschema.validate(report, SCHEMA)
    assert (report["status"], report["summary"]["total_files"]) == ("FAIL", 22)
    assert [(each["bundle"], each["status"]) for each in report["bundles"]] == [
        ("a/tidy", "PASS"),
        ("b/tidy", "FAIL"),
    ]
    whole, one = run_cli("report", cwd=tmp_path), run_cli("report", f"a/{COMMAND}", cwd=tmp_path)
    assert (
        whole.returncode == 1
        and whole.stdout.endswith("2 bundles: FAIL\n")
        and f"b/{SPEC}:1  GR-03" in whole.stdout
    )
    assert one.returncode == 0 and one.stdout.startswith("Gradient report for a/tidy: PASS\n11 files in")


def test_no_bundle_is_no_pass(tmp_path):
    run = run_cli("report", cwd=write_files(tmp_path, {"CLAUDE.md": "# Notes\n"}))
    assert (run.returncode, run.stdout) == (2, "") and "no Gradient bundle" in run.stderr
    assert "skill-lsp context" in run.stderr
