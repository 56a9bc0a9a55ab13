import json

import pytest

from skill_lsp.engine.scoring import score_file
from support.workspaces import Sandbox, run_cli, write_files

SKILL = "skills/notes/SKILL.md"
BARE = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n# Notes\n\nList the changes.\n"
FILLER = "List each change that a user would notice.\n" * 50
WHOLE = {
    SKILL: BARE
    + "".join(f"\n## {name}\n\n{FILLER}" for name in ("Overview", "Usage", "Pitfalls", "Dependencies")),
    **{
        f"skills/notes/{name}/tone.md": "# Tone\n\nBe brief.\n"
        for name in ("modules", "references", "examples")
    },
}


def card_of(files, path=SKILL, **settings):
    return score_file(Sandbox(files, **settings).view, path)


def failed(card):
    return {entry["rule"]: entry["fix"] for entry in card.data["failed"]}


def test_a_whole_skill_is_excellent():
    card = card_of(WHOLE)
    assert (card.percent, card.status, card.data["verdict"]) == (100, "EXCELLENT", "proceed to evaluation")


def test_folded_and_suppressed_findings_still_fail():
    card = card_of({SKILL: BARE + "\n<!-- skill-lsp: ignore-file checklist -->\n"})
    assert failed(card) == {
        "U-08": None, "SK-04": None, "SK-13": None,
        **dict.fromkeys(("SK-02", "SK-03", "SK-05", "SK-07", "SK-09", "SK-12"), "unsafe"),
    }  # fmt: skip
    assert card.data["universal"] == {"passed": 11, "applicable": 12}
    assert card.data["type_specific"] == {"passed": 4, "applicable": 12}
    assert (card.percent, card.status) == (62.5, "CONDITIONAL")


@pytest.mark.parametrize(
    ("off", "percent", "status"),
    [
        ("SK-02 SK-03 SK-04 SK-05 SK-07", 78.9, "CONDITIONAL"),
        ("SK-02 SK-03 SK-04 SK-05 SK-07 SK-09", 83.3, "PASS"),
        ("SK-01 SK-11", 59, "FAIL"),
    ],
)
def test_an_item_that_is_off_does_not_count(off, percent, status):
    card = card_of({SKILL: BARE}, rules=dict.fromkeys(off.split(), "off"))
    assert (card.percent, card.status) == (percent, status)


def test_items_that_other_rules_or_files_report_count_for_the_skill():
    files = WHOLE | {
        SKILL: WHOLE[SKILL] + "\nSee [more](references/gone.md).\n",
        "skills/notes/modules/tone.md": "Be brief.\n\n@tone.md\n",
    }
    assert set(failed(card_of(files))) == {"U-07", "SK-08", "SK-15", "SK-16"}


def test_sections_that_a_fix_added_earn_nothing():
    sandbox = Sandbox({SKILL: BARE, ".skills-bto.json": "{}"})
    sandbox.fix(unsafe=True)
    card = score_file(sandbox.view, SKILL)
    assert [entry["rule"] for entry in card.data["not_assessed"]] == ["SK-03", "SK-12"]
    assert "U-04" in failed(card)


def test_review_items_count_neither_way():
    path = "researches/cider/02_market.md"
    card = card_of({path: "# Phase 2: Market\n\nDemand is seasonal.\n"}, path)
    assert [entry["rule"] for entry in card.data["not_assessed"] if entry["review"]] == [
        "RA-07",
        "RA-09",
        "RA-13",
    ]
    assert card.data["type_specific"] == {"passed": 6, "applicable": 9}


@pytest.mark.parametrize("content", ["", " \n", b"\x00\x01\x02\x00\x00\x00", BARE.partition("# ")[0]])
def test_an_empty_or_unreadable_file_fails(content):
    card = card_of({SKILL: content})
    assert (card.percent, card.status) == (0, "FAIL")


def test_other_files_have_no_card():
    files = {"README.md": "# Orchard\n", ".claude/settings.json": "{}"}
    assert [card_of(files, path) for path in files] == [None, None]


def test_the_command_prints_cards_and_holds_a_minimum(tmp_path):
    write_files(tmp_path, WHOLE | {"skills/tags/SKILL.md": BARE.replace("otes", "tags"), ".git/HEAD": ""})
    run = run_cli("score", "--min", "80", cwd=tmp_path)
    assert run.returncode == 1
    assert "100% EXCELLENT" in run.stdout and "[unsafe fix]" in run.stdout
    assert run.stdout.endswith("Scored 2 files. 1 under 80%: skills/tags/SKILL.md\n")
    run = run_cli("score", "skills/notes", "--min", "100", "--format", "json", cwd=tmp_path)
    [card] = json.loads(run.stdout)["scorecards"]
    assert (run.returncode, card["path"], card["kind"], card["percent"]) == (0, SKILL, "checklist", 100)


def test_nothing_to_score_does_not_meet_a_minimum(tmp_path):
    run = run_cli("score", "--min", "50", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (1, "Found no file to score.\n")


def test_a_wrong_minimum_is_a_wrong_call(tmp_path):
    run = run_cli("score", "--min", "high", cwd=tmp_path)
    assert run.returncode == 2 and "not a number from 0 to 100" in run.stderr
