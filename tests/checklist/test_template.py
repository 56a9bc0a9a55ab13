"""Template items are findings only where the template is followed."""

import json

import pytest
from lsprotocol import types

from support.editor import editing
from support.workspaces import Sandbox, check_json, run_cli, write_files

PLAIN = ".claude/skills/tidy/SKILL.md"


def skill(name, *sections, body=""):
    head = (
        f"---\nname: {name}\ndescription: Works on {name}. Use when asked.\n---\n\n# {name}\n\nDo it.\n{body}"
    )
    return {f".claude/skills/{name}/SKILL.md": head + "".join(f"\n## {each}\n\nText.\n" for each in sections)}


def several(names, *sections):
    return {path: text for name in names.split() for path, text in skill(name, *sections).items()}


def items(files, **settings):
    findings = Sandbox(skill("tidy") | files, **settings).findings(PLAIN)
    return {rule for finding in findings for rule in (finding.rule, *finding.also)}


WHOLE = {"SK-02", "SK-03", "SK-04", "SK-05", "SK-07", "SK-09", "SK-12", "SK-13", "U-08"}
MODULES = {f".claude/skills/{name}/modules/": "" for name in ("ash", "elm", "oak")}


def test_small_correct_files_get_nothing():
    files = {
        "CLAUDE.md": "Run make.\n",
        ".claude/commands/tag.md": "Tag the release.\n",
        ".claude/rules/tabs.md": "Use tabs.\n",
        ".claude/agents/counter.md": "---\nname: counter\ndescription: Counts crates.\n---\n\nCount.\n",
    }
    assert Sandbox(skill("tidy") | files).findings() == []


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({".skills-bto.json": "{}"}, {}),
        (skill("bto"), {}),
        (several("ash elm oak", "Overview", "Anti-Patterns") | MODULES, {}),
        ({}, {"packs": {"checklist": "on"}}),
        ({}, {"preset": "strict"}),
        ({}, {"select": "checklist"}),
    ],
)
def test_every_item_is_live_where_it_is_followed_or_asked_for(files, settings):
    assert items(files, **settings) == WHOLE


def test_one_item_is_live_where_nearly_all_files_pass_it():
    assert items(several("ash elm oak", "Overview")) == {"SK-02"}
    assert items(several("ash elm", "Overview")) == set()
    assert items(several("ash elm oak", "Overview") | several("fir yew")) == set()


def test_a_hint_names_only_live_items_and_stays_in_an_older_baseline(tmp_path):
    write_files(tmp_path, skill("tidy") | several("ash elm oak", "Pitfalls"))
    (found,) = check_json(tmp_path)
    assert (found["rule"], found["message"]) == ("SK-03", "No Anti-Patterns section.")
    run_cli("check", "--select", "checklist", "--write-baseline", "all.json", cwd=tmp_path)
    assert check_json(tmp_path, "--baseline", "all.json") == []


def test_a_sibling_turns_an_item_on_and_off():
    sandbox = Sandbox(skill("tidy") | several("ash elm", "Overview"))
    sandbox.write(*skill("oak", "Overview").popitem())
    assert sandbox.rules(PLAIN) == ["SK-02"]
    sandbox.write(*skill("oak").popitem())
    assert sandbox.rules(PLAIN) == []


def test_the_score_counts_them_all_and_gives_each_its_message_and_line(tmp_path):
    write_files(tmp_path, skill("tidy", body="\nSee [it](gone.md).\n"))
    (card,) = json.loads(run_cli("score", "--format", "json", cwd=tmp_path).stdout)["scorecards"]
    failed = {each["rule"]: (each["line"], each["message"]) for each in card["failed"]}
    assert failed.keys() == WHOLE | {"U-07"}
    assert failed["SK-03"] == (6, "No Anti-Patterns section.")
    assert failed["U-07"][0] == 10 and "gone.md" in failed["U-07"][1]
    assert "fit to one template" in run_cli("score", cwd=tmp_path).stdout


async def test_one_action_turns_the_checklist_and_its_lens_on(tmp_path):
    async def has_grade():
        lenses = await editor.client.text_document_code_lens_async(
            types.CodeLensParams(editor.document(PLAIN))
        )
        return any("%" in lens.command.title for lens in lenses)

    async with editing(write_files(tmp_path, skill("tidy") | {".skill-lsp.yaml": "# Ours\n"})) as editor:
        editor.open(PLAIN)
        editor.open(".skill-lsp.yaml")
        await editor.ready()
        assert not await has_grade() and not await editor.actions(PLAIN, "Do it")
        editor.apply(
            (await editor.actions(PLAIN, "---"))["Turn on the whole checklist in this workspace"].edit
        )
        assert editor.text(".skill-lsp.yaml") == "# Ours\npacks:\n  checklist: on\n"
        await editor.diagnostics(PLAIN, having=["SK-02"])
        assert await has_grade() and not await editor.actions(PLAIN, "---", only=["source.turnOn"])


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\n## Style\n\n<!-- Filled in by a script. -->\n\n## Tests\n\nRun make.\n",
        "# Notes\n\nRun make.\n\n# keep this file short\n# ask before adding to it\n",
        "# Notes\n\n## Language: Go\n\n## Tests\n\nRun make.\n",
    ],
)
def test_a_comment_or_a_statement_is_no_empty_section(text):
    assert Sandbox({"CLAUDE.md": text}, select="U-05").rules() == []


def test_a_pasted_passage_is_one_finding():
    passage = "## Tests\n\nRun make.\n\n## Style\n\nUse tabs.\n\n## Commits\n\nSign them.\n\n"
    (found,) = Sandbox({"CLAUDE.md": f"# Notes\n\n{passage * 2}"}, select="U-12").findings()
    assert found.range.line == 14 and "a run of 3" in found.message


@pytest.mark.parametrize(
    "body",
    [
        "## Output\n\nA.\n\n## Output\n\nB.\n\n## Output\n\nC.\n",
        "1. The first finding\n2. The second\n\n...\n",
        "See [INSERT ON CONFLICT](https://example.org/insert).\n",
        "Use fragment tags such as <p> and <b>.\n",
        'Such as `{"apiKey": "sk-proj-real-looking-key-abc123"}`.\n',
    ],
)
def test_what_is_meant_gets_no_advice(body):
    assert Sandbox({"CLAUDE.md": f"# Notes\n\n{body}"}).findings() == []


def test_a_command_that_only_starts_its_skill_loses_nothing():
    steps = "Then sweep the floor.\n" * 40
    for text, expected in (
        ("Load the `tidy` skill.\n", []),
        (f"Load the `tidy` skill.\n{steps}", []),
        (steps, ["LD-08"]),
    ):
        assert Sandbox(skill("tidy") | {".claude/commands/tidy.md": text}).rules() == expected


def test_the_style_and_size_of_a_skills_other_files_are_template_items():
    files = skill("tidy", body="\nSee `references/words.md`.\n") | {
        ".claude/skills/tidy/references/words.md": "# Words\n\n### Old\n\nA word. \n" + "A word.\n" * 15_000
    }
    assert Sandbox(files).rules() == []
    assert {"U-06", "U-08", "U-09"} <= set(Sandbox(files, packs={"checklist": "on"}).rules())
