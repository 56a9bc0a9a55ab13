"""The whole project: detection, missing files, flawed files and invalidation."""

import json
import shutil

import pytest

from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.workflow.files import STATE_KIND
from support.random_edits import assert_incremental_equals_fresh
from support.workflow import (
    DIAGNOSIS,
    FILES,
    PACS,
    REVIEW,
    STATE,
    VERIFICATION,
    WORKFLOW,
    changed,
    project,
    reported,
)
from support.workspaces import FIXTURES, Sandbox, check_json, run_cli, write_files

LOGS = [path for path in FILES if "-logs/" in path]
IGNORE_LOGS = {".gitignore": "*-logs/\n"}


def test_fixture_is_clean_and_each_record_is_recognised():
    sandbox = Sandbox(FILES)
    assert sandbox.loud() == []
    assert [rule for rule in sandbox.rules() if rule.startswith("WF-")] == []
    assert {path for path in FILES if role_of(sandbox.view, path).kind is Kind.OTHER} == {
        "translations/glossary.yaml",
        "verification-logs/.step-2-retry-count",
    }


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("```", "~~~"),
        lambda text: text.replace("\n## ", "\n## 📌 ").replace("\n### ", "\n### 📌 "),
        lambda text: text.replace("**", ""),
        lambda text: text.replace("**:", ":**"),
    ],
)
def test_fixture_is_clean_however_it_is_saved(save):
    files = {path: save(text) for path, text in FILES.items()}
    assert reported(files) == []
    assert reported(files | {PACS: save(FILES[PACS].replace("= 74", "= 80"))}) == [("WF-T9", PACS)]


def test_project_in_a_subfolder():
    files = {f"studies/docks/{path}": text for path, text in FILES.items() if path != "delivery/runbook.md"}
    (finding,) = Sandbox(files, select="workflow").findings()
    assert (finding.rule, finding.path) == ("WF-L0a", f"studies/docks/{STATE}")


@pytest.mark.parametrize(
    "files",
    [
        {".claude/state.json": '{"workflow": "release", "current_step": "build", "outputs": []}'},
        {".claude/state.yaml": "theme: [dark\n"},
        {"infra/state.yaml": "current_step: deploy\noutputs:\n  step-1: gone.txt\n"},
        {"workflow.md": "# How we work\n\n## Research\n\n## Planning\n\n## Implementation\n\nAsk @sam.\n"},
        {"domain-knowledge.yaml": "terms: []\n"},
        {"review-logs/monday.md": "Fine.\n"},
    ],
)
def test_other_tools_files_are_left_alone(files):
    assert Sandbox(files).workspace.findings == {}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            STATE,
            "workflow:\n  current_step: 0\n  status: in_progress\n  outputs:\n  pacs: {dimensions: {F: null}}\n",
        ),
        (STATE, "workflow: docks\ncurrent_step: 1\nstatus: failed\noutputs:\n  step-1: not/yet.md\n"),
        ("state.yaml", "current_step: 1\noutputs: {}\n"),
        (".claude/state.json", '{"workflow": {"current_step": 1, "outputs": {}}}'),
    ],
)
def test_each_layout_of_the_state_is_read(path, text):
    files = {name: FILES[name] for name in FILES if name != STATE and "-logs/" not in name}
    sandbox = Sandbox(files | {path: text}, select="workflow")
    assert (role_of(sandbox.view, path).kind, sandbox.rules()) == (STATE_KIND, [])


@pytest.mark.parametrize(
    ("path", "rule", "flagged"),
    [
        ("delivery/runbook.md", "WF-L0a", "delivery/runbook.md"),
        ("research/demand.ko.md", "WF-T1", "research/demand.ko.md"),
        (VERIFICATION, "WF-V1a", "step-1"),
        (PACS, "WF-PA1", "step-1"),
        (REVIEW, "WF-R1", "step-1"),
    ],
)
def test_missing_file_is_reported_in_the_state_once_its_step_is_done(path, rule, flagged):
    sandbox = project({path: None})
    assert [(found.rule, found.path, sandbox.flagged(found)) for found in sandbox.findings()] == [
        (rule, STATE, flagged)
    ]
    at_first_step = changed(STATE, "current_step: 4", "current_step: 1", "completed", "running")
    assert rule not in project({path: None} | at_first_step).rules()


def test_finished_step_without_an_entry():
    assert reported(changed(STATE, "    step-4: delivery/runbook.md\n", "")) == [("WF-L0a", STATE)]
    assert reported(changed(STATE, "    step-4:", "    step-3: approved\n    step-4:")) == []


def test_data_output_is_measured_in_the_state():
    state = changed(STATE, "delivery/runbook.md", "delivery/stops.csv")
    assert reported(state | {"delivery/stops.csv": "dock\n"}) == [("WF-L0b", STATE)]
    assert reported(state | {"delivery/stops.csv": " " * 200}) == [("WF-L0c", STATE)]
    assert reported(state | {"delivery/stops.csv": "dock,bikes\n" * 20}) == []


def rules_on_disk(root, files):
    return [found["rule"] for found in check_json(write_files(root, files), "--select", "workflow")]


def test_fresh_clone_has_no_logs_and_then_only_new_ones(tmp_path):
    clone = {path: text for path, text in FILES.items() if path not in LOGS} | IGNORE_LOGS
    assert rules_on_disk(tmp_path, clone) == []
    assert rules_on_disk(tmp_path, {path: FILES[path] for path in LOGS if "step-4" in path}) == []
    assert rules_on_disk(tmp_path, {"pacs-logs/step-4-pacs.md": "Fine.\n"}) == ["WF-PA2"]


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        (STATE, FILES[STATE].replace("[3]", "[3"), "WF-S1"),
        (STATE, "", "WF-S1"),
        (STATE, "workflow:\n", "WF-S1"),
        (STATE, "- step-1\n", "WF-S1"),
        (WORKFLOW, "", "WF-W1"),
        (WORKFLOW, FILES[WORKFLOW][:200], "WF-W2"),
        (WORKFLOW, FILES[WORKFLOW].replace("## Planning", "```\n## Planning"), "WF-W1"),
        ("domain-knowledge.yaml", "entities: [\n", "WF-DK1"),
        ("planning/routes.md", "# Night route\n", "WF-L0b"),
        ("research/demand.md", "", "WF-L0b"),
        ("research/demand.ko.md", " \n" * 100, "WF-T5"),
        (VERIFICATION, FILES[VERIFICATION].partition("| PASS")[0], "WF-V1b"),
        (PACS, FILES[PACS].partition("| C |")[0], "WF-PA3"),
        (REVIEW, FILES[REVIEW].partition("| 1 |")[0], "WF-R3"),
        (DIAGNOSIS, FILES[DIAGNOSIS].partition("## H2")[0], "WF-AD4"),
    ],
    ids=lambda value: value[:24],
)
def test_flawed_file_gets_one_finding_and_its_dependants_none(path, text, rule):
    (finding,) = project({path: text}).findings()
    assert (finding.rule, finding.path, finding.severity) == (rule, path, "warning")


@pytest.mark.parametrize("path", [*LOGS, STATE, "domain-knowledge.yaml"])
def test_no_prefix_of_a_record_crashes_a_rule(path):
    sandbox = project()
    for length in range(0, len(FILES[path]), 61):
        sandbox.write(path, FILES[path][:length])
        assert path not in LOGS or len(sandbox.findings()) <= 1


def test_review_item_is_never_counted_as_passed(tmp_path):
    run = run_cli("score", "--format", "json", "research/demand.ko.md", cwd=write_files(tmp_path, FILES))
    (card,) = json.loads(run.stdout)["scorecards"]
    assert (card["passed"], card["assessed"]) == (5, 5)
    assert card["not_assessed"] == [{"rule": "WF-T8", "name": "stale-glossary", "review": True}]


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "PASS"),
        (changed(STATE, "current_step:", "current_step: soon\n  last_step:"), "FAIL"),
        ({STATE: "{"}, "FAIL"),
    ],
)
def test_the_state_and_the_knowledge_are_scored(tmp_path, changes, status):
    root = write_files(tmp_path, FILES | changes | {".claude/settings.json": "{}"})
    cards = json.loads(run_cli("score", "--format", "json", cwd=root).stdout)["scorecards"]
    of_data = {card["path"]: card for card in cards if not card["path"].endswith(".md")}
    assert {path: card["kind"] for path, card in of_data.items()} == {
        STATE: "workflow",
        "domain-knowledge.yaml": "workflow",
    }
    assert of_data[STATE]["status"] == status


@pytest.mark.parametrize("seed", range(4))
def test_incremental_results_equal_a_fresh_rebuild(tmp_path, seed):
    root = shutil.copytree(FIXTURES / "workflow", tmp_path / "workflow")
    lines = ("    step-3: notes/extra.md", "## Verdict: FAIL", "[trace:step-2:loads]", "*-logs/", "12", "```")
    names = ("notes/extra.md", "state.yaml", "prompt/workflow.md", "translations/step-2.ko.md", ".gitignore")
    assert_incremental_equals_fresh(root, seed, steps=10, extra_lines=lines, extra_names=names)
