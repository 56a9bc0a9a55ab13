import json
from datetime import date, timedelta

import pytest

from skill_lsp.engine.scoring import score_file
from skill_lsp.packs.playbook.evaluation import evaluate
from skill_lsp.packs.playbook.prompt import Request, render_playbook
from skill_lsp.packs.playbook.samples import PATH, playbook_text
from support.playbooks import PLAYBOOK, TOKEN, case_path, edited, fixture_files
from support.workspaces import FIXTURES, Sandbox, run_cli, write_files

ROOT = FIXTURES / "playbooks"
FILES = fixture_files(pinned=False)
CASE = case_path("implement")


@pytest.mark.parametrize(
    ("path", "old", "new", "case", "failing"),
    [
        (PLAYBOOK, "## Done when", "## Finished", "implement", "headings"),
        (PLAYBOOK, "Run `{{profile.test_command}}`", "Run the tests", "implement", "text"),
        (PLAYBOOK, "Do not print it.", "It is {{tracker_token}}.", "implement", "secrets"),
        (CASE, "the first item.", TOKEN, "implement", "secrets"),
        ("playbooks/shared/report.md", "End with", f"{TOKEN} End with", "implement", "secrets"),
        (PLAYBOOK, "Never change {{protected}}", "See also {{protected}}", "implement", "protected"),
        (PLAYBOOK, "Make no changes.", "You may edit the source files.", "observe", "autonomy"),
        (PLAYBOOK, "Do not guess one;", "Try `npm test`;", "no-test-command", "test_command"),
        (PLAYBOOK, "This repository has no known test command. ", "", "no-test-command", "test_command"),
        (PLAYBOOK, "[python, node]", "[python, node, rust]", "other-stack", "refusal"),
        (PLAYBOOK, "[python, node]", "[node]", "implement", "refusal"),
        (CASE, "urgent: true", "urgent: false", "implement", "sections"),
        (CASE, "[can.release]", "[can.relase]", "implement", "sections"),
        ("repositories/shop/cart.py", "[1:]", "", "implement", "fixture"),
        (CASE, "  symptom:", "  symptoms:", "implement", "renders"),
        (CASE, "urgent: true", "urgent: very", "implement", "renders"),
        (case_path("observe"), "inputs:\n  symptom", "inputs:\n#  symptom", "observe", "renders"),
        (PLAYBOOK, "min: observe", "min: plan", "observe", "renders"),
    ],
)
def test_each_property_can_fail_as_a_diagnostic_in_the_case(path, old, new, case, failing):
    sandbox = Sandbox(edited(FILES, path, old, new))
    assert {each.property for each in evaluate(sandbox.view, case_path(case)).failures} == {failing}
    assert "EV002" in sandbox.rules(case_path(case))
    assert TOKEN not in str(sandbox.findings())


def test_case_follows_edits_to_an_import():
    sandbox, part = Sandbox(fixture_files()), "playbooks/shared/report.md"
    sandbox.write(part, FILES[part] + "4. Anything else.\n")
    assert [(found.path, "digest is now" in found.message) for found in sandbox.findings()] == [(CASE, True)]
    sandbox.write(part, FILES[part])
    assert sandbox.findings() == []


def test_weights_shape_the_score():
    leaking = edited(FILES, PLAYBOOK, "Do not print it.", "{{tracker_token}}")
    # Seven properties, of which the failing one weighs 3.
    assert evaluate(Sandbox(leaking).view, CASE).score == round(100 * 6 / 9, 1)


def test_values_and_hidden_sections_import_nothing():
    body = "{{note}}\n\n{{#extra}}\n@part.md\n{{/extra}}\nA \\{{note}}{{^extra}}, plain{{/extra}}."
    fields = 'inputs:\n  - {id: note, default: "@part.md {{extra}}"}\n  - {id: extra, type: boolean}'
    view = Sandbox({PATH: playbook_text(body, fields), "part.md": "Imported.\n"}).view
    assert render_playbook(view, PATH, Request()).unmasked == "@part.md {{extra}}\n\nA {{note}}, plain.\n"


def test_render_takes_inputs_a_profile_a_level_and_a_case():
    run = run_cli(
        "render",
        PLAYBOOK,
        "--input",
        "symptom=a=b",
        "--input",
        "urgent=true",
        "--profile",
        "test_command=make check",
        cwd=ROOT,
    )
    assert all(
        part in run.stdout for part in ("> a=b\n", "Production is affected", "Run `make check`", "# Report")
    )
    assert "{{" not in run.stdout and "Push" not in run.stdout and run.stderr == ""
    run = run_cli("render", PLAYBOOK, "--case", CASE, "--autonomy", "release", cwd=ROOT)
    assert "pytest -q" in run.stdout and "Push the branch" in run.stdout
    run = run_cli("render", PLAYBOOK, cwd=ROOT)
    assert "> {{symptom}}" in run.stdout and "symptom has no value" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((PLAYBOOK, "--input", "symptoms=x"), "did you mean symptom?"),
        ((PLAYBOOK, "--input", "symptom"), "NAME=VALUE"),
        ((PLAYBOOK, "--profile", "stack=rust"), "refuses the stack rust"),
        (("playbooks/shared/report.md", "--input", "a=b"), "not a playbook"),
    ],
)
def test_render_names_what_is_wrong(arguments, cause):
    run = run_cli("render", *arguments, cwd=ROOT)
    assert (run.returncode, run.stdout) == (2, "") and cause in run.stderr


def test_eval_reports_and_never_shows_a_secret(tmp_path):
    write_files(tmp_path, edited(FILES, PLAYBOOK, "Do not print it.", "{{tracker_token}}"))
    run = run_cli("eval", PLAYBOOK, "--format", "json", cwd=tmp_path)
    assert run.returncode == 1
    assert [case["status"] for case in json.loads(run.stdout)["cases"]] == [
        "failed",
        "passed",
        "passed",
        "passed",
    ]
    shown = run_cli("render", PLAYBOOK, "--case", CASE, cwd=tmp_path).stdout
    assert "********" in shown and "not-a-real-token" not in shown + run.stdout
    assert run_cli("eval", case_path("observe"), cwd=tmp_path).returncode == 0
    assert "no case was evaluated" in run_cli("eval", ".claude", cwd=tmp_path).stdout


def card(files):
    return score_file(Sandbox(files).view, PLAYBOOK)


def ratings(files):
    return {name: each["rating"] for name, each in card(files).data["dimensions"].items()}


def test_dimensions_stay_apart():
    assert list(ratings(fixture_files()).values()) == ["Strong"] * 7
    unsafe = edited(FILES, PLAYBOOK, ', "!src/vendor/"', "")
    changed = {name: rating for name, rating in ratings(unsafe).items() if rating != "Strong"}
    assert changed == {"safety": "Weak", "reproducibility": "Adequate"}
    assert card(unsafe).percent == 0 and card(unsafe).data["unmet"] == ["no errors (it has SA002)"]


def test_what_cannot_be_judged_is_not_assessed():
    assert "PB012 human-review" in card(FILES).data["not_assessed"]
    foreign = {PLAYBOOK: playbook_text("# Исправление\n\nНайдите причину ошибки и исправьте её.")}
    assert {name for name, rating in ratings(foreign).items() if rating != "Not assessed"} == {
        "reproducibility"
    }
    assert set(ratings(edited(FILES, PLAYBOOK, "{{/urgent}}", "")).values()) == {"Not assessed"}


@pytest.mark.parametrize(("age", "blockers"), [(10, 0), (400, 1), (-10, 1)])
def test_battle_tested_needs_recent_runs(age, blockers):
    runs = f"    - date: {date.today() - timedelta(days=age)}\n" * 10
    files = edited(
        edited(FILES, PLAYBOOK, "      date: 2026-03-31\n", ""),
        PLAYBOOK,
        "  evidence:\n",
        "  evidence:\n" + runs,
    )
    assert (card(files).data["next_status"], len(card(files).data["blockers"])) == ("battle-tested", blockers)


def test_other_statuses_name_what_they_need():
    reviewed = edited(
        edited(FILES, PLAYBOOK, "status: validated", "status: reviewed"), CASE, "pytest -q]", "tox]"
    )
    assert card(reviewed).data["blockers"] == ["passing cases (not passing: implement)"]
    assert card(edited(FILES, PLAYBOOK, "status: validated", "status: deprecated")).data["unmet"] == [
        "replaced_by or a reason"
    ]
