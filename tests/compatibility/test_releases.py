"""Each folder in fixtures/releases holds a workspace, and what that release wrote and printed for it."""

import json
import shutil

import pytest

from skill_lsp.engine.configuration_schema import configuration_schema
from support.surface import surface
from support.workspaces import FIXTURES, REPOSITORY, check_json, run_cli

RELEASES = sorted((FIXTURES / "releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def workspace(release, tmp_path):
    return shutil.copytree(release / "workspace", tmp_path / "workspace")


def stored(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def test_flags_statuses_keys_and_rules_remain(release, workspace):
    now = surface(lambda *arguments: run_cli(*arguments, cwd=workspace))
    lost = {name: set(then) - now.get(name, set()) for name, then in stored(release, "surface").items()}
    assert {name: values for name, values in lost.items() if values} == {}


def test_settings_thresholds_and_editor_commands_remain(release):
    schema = configuration_schema()
    extension = json.loads((REPOSITORY / "client-vscode/package.json").read_text("utf-8"))["contributes"]
    now = {
        "settings": schema["properties"],
        "thresholds": schema["$defs"]["thresholds"]["properties"],
        "extension commands": [each["command"] for each in extension["commands"]],
        "extension settings": extension["configuration"]["properties"],
    }
    for kind, names in stored(release, "names").items():
        assert set(names) <= set(now[kind]), kind


def test_its_configuration_and_suppressions_apply(workspace):
    assert run_cli("check", cwd=workspace).stderr == ""
    findings = check_json(workspace)
    levels = {(each["path"].partition("/")[0], each["rule"]): each["severity"] for each in findings}
    assert (levels["demo", "REF-03"], levels["unfinished", "U-03"]) == ("error", "warning")
    assert not [each for each in findings if each["path"] in ("CLAUDE.md", "vendor/CLAUDE.md")]


def test_what_its_baseline_accepted_stays_accepted(release, workspace):
    """Only rules that the release lacked may report, and no fault has moved to one of those."""
    run = run_cli("check", "--format", "json", "--baseline", release / "baseline.json", cwd=workspace)
    report = json.loads(run.stdout)
    released = {rule.split()[0] for rule in stored(release, "surface")["rules"]}
    gone = {each["rule"] for each in report.get("unused_baseline", ())}
    assert {rule for rule in gone if rule.startswith(("REF", "LD", "SZ", "GR"))} == set()
    assert [(each["path"], each["rule"]) for each in report["findings"] if each["rule"] in released] == []


def test_its_playbooks_and_cases_give_the_same_results_and_digests(release, workspace):
    now = json.loads(run_cli("eval", "--format", "json", cwd=workspace).stdout)["cases"]
    then = stored(release, "evaluation")["cases"]
    assert then and [{key: new[key] for key in old} for old, new in zip(then, now, strict=True)] == then
