"""Where the checklist's items apply, and how few findings they make."""

import pytest

from skill_lsp.rules.registry import rules_of
from support.workspaces import Sandbox

SKILL = ".claude/skills/notes/SKILL.md"
HEAD = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n"
PLAIN = f"{HEAD}# Notes\n\n" + "List each change that a user would notice.\n" * 60


def test_the_checklist_is_whole():
    sizes = {"U": 12, "SK": 16, "CM": 11, "RL": 9, "AT": 10, "RA": 13}
    rules = rules_of("checklist")
    assert [rule.id for rule in rules] == [
        f"{kind}-{n:02}" for kind, size in sizes.items() for n in range(1, size + 1)
    ]
    assert [rule.id for rule in rules if rule.review] == ["RA-07", "RA-09", "RA-13"]


def test_under_the_template_a_skill_gets_two_short_hints_on_its_title():
    sandbox = Sandbox({SKILL: PLAIN}, select="SK")
    assert [(sandbox.flagged(found), found.severity, found.message) for found in sandbox.findings()] == [
        ("# Notes", "hint", "No Overview, Anti-Patterns, Dependencies or Usage section."),
        ("# Notes", "hint", "No modules/, references/ or examples/ folder."),
    ]


def test_a_shared_hint_names_and_fixes_only_what_is_wanted():
    sandbox = Sandbox({SKILL: PLAIN}, select="SK-09")
    assert [found.message for found in sandbox.findings()] == ["No examples/ folder."]
    sandbox.fix(unsafe=True)
    assert sorted(sandbox.view.listing(".claude/skills/notes")) == ["SKILL.md", "examples"]
    findings = Sandbox(
        {SKILL: PLAIN, ".skills-bto.json": "{}"}, rules={"SK-05": "off", "SK-09": "off"}
    ).findings()
    assert (findings[-1].rule, findings[-1].message) == ("SK-07", "No references/ folder.")


def test_one_oversize_file_is_one_finding():
    [finding] = Sandbox({SKILL: PLAIN + "List more.\n" * 11_000}, select="U-08,SZ-01,SK-13").findings()
    assert (finding.rule, finding.severity, set(finding.also)) == ("SK-13", "warning", {"U-08", "SZ-01"})


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/_base/steps.md": "# Steps\n"},
        {".claude/skills/shared/steps.md": "# Steps\n"},
        {".claude/skills/writing/about.md": "# About\n", ".claude/skills/writing/notes/SKILL.md": PLAIN},
        {".claude/skills/house/tone.md": "# Tone\n", SKILL: PLAIN + "See [tone](../house/tone.md).\n"},
        {".claude/skills/notes/skill.md": PLAIN},
    ],
)
def test_shared_material_and_groups_are_no_skill(files):
    assert Sandbox(files, select="SK-01").findings() == []


def test_a_folder_without_its_entry_is_reported_once():
    files = {".claude/skills/notes/steps.md": "# Steps\n", ".claude/skills/notes/a/tone.md": "# Tone\n"}
    assert Sandbox(files).loud() == [("SK-01", ".claude/skills/notes/steps.md")]


@pytest.mark.parametrize(
    ("folder", "title"),
    [
        ("tdd", "Test-Driven Development"),
        ("code-reviewer", "Reviewing"),
        ("nextjs", "Next.js"),
        ("go", "Go tips"),
    ],
)
def test_a_title_need_only_resemble_the_folder(folder, title):
    assert (
        Sandbox({f"skills/{folder}/SKILL.md": f"{HEAD}# {title}\n\nDo it.\n"}, select="SK-11").findings()
        == []
    )


@pytest.mark.parametrize(
    ("sign", "is_on"),
    [({}, False), ({"researches/": ""}, True), ({".claude/rules/checkpoint-protocol.md": "# Stops\n"}, True)],
)
def test_pipeline_items_need_the_pipeline(sign, is_on):
    sandbox = Sandbox({".claude/commands/tag.md": "# Tag\n\nTag it.\n", **sign})
    assert ("CM-03" in sandbox.rules()) == is_on


def test_a_thin_gradient_command_gets_no_command_item():
    files = {
        ".claude-plugin/plugin.json": '{"name": "orchard"}',
        "commands/tag.md": "@./orchard/prompts/tag.md\n",
        "orchard/prompts/tag.md": "# Tag\n",
        "orchard/spec/tag-spec.md": "# Spec\n",
        "researches/": "",
    }
    assert Sandbox(files, select="checklist").findings("commands/tag.md") == []


def test_an_exclusive_claim_follows_the_other_agent():
    claimer, other = ".claude/agents/packer.md", ".claude/agents/editor.md"
    sandbox = Sandbox(
        {claimer: "You are the sole writer of `out/crates/`.\n", other: "Read `out/crates/a.md`.\n"}, "AT-07"
    )
    assert sandbox.findings() == []
    sandbox.write(other, "Append to `out/crates/a.md`.\n")
    assert sandbox.rules(claimer) == ["AT-07"]
    sandbox.write(claimer, "You have no exclusive access to `out/crates/`.\n")
    assert sandbox.findings() == []
