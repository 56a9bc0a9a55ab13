"""Layouts and wordings that look like faults, and are none."""

import pytest

from support.workspaces import Sandbox

SKILL = ".claude/skills/notes/SKILL.md"
ABOUT = "description: Drafts release notes. Use when preparing a release."


def prompt(*fields, body="Draft them."):
    return "\n".join(("---", *fields, "---", "", body, ""))


def counter(body):
    return prompt("name: counter", ABOUT, "tools: Read", body=body)


@pytest.mark.parametrize(
    "files",
    [
        {
            "SKILL.md": prompt("name: kiln", "description: Fires a kiln. Use when firing."),
            SKILL: prompt(ABOUT),
        },
        {
            SKILL: prompt(ABOUT),
            ".claude/agents/counter.md": counter("Load the `notes` skill from `.claude/skills/`."),
        },
        {
            SKILL: prompt(
                ABOUT, body="`BASE_DIR` = the user's folder.\n\n```sh\nsh $BASE_DIR/hooks/ring.sh\n```"
            )
        },
        {SKILL: prompt(ABOUT, body="`baseDir` is the source root. Read `{baseDir}/mocks/node.ts`.")},
        {SKILL: prompt(ABOUT, body="| Town | State |\n|-|-|\n| Aldby | TODO |")},
        {SKILL: prompt(ABOUT, body="See `references/YYYYMMDD-plan.md` and `references/script_name.md`.")},
        {SKILL: prompt(ABOUT, body="See what took the place of the deleted `references/tone.md`.")},
        {
            "commands/tag.md": prompt(ABOUT),
            **dict.fromkeys(("docs/context/a.md", "docs/prompts/b.md"), "[a](gone.md)\n"),
        },
        {SKILL: prompt(ABOUT, body="Run `${CLAUDE_SKILL_DIR}/scripts/SCRIPT.py`.")},
        {SKILL: prompt(ABOUT, body="Price $ARGUMENTS. A pallet is $49.99.")},
        {"skills/template-skill/SKILL.md": prompt("description: Replace with description of the skill.")},
    ],
)
def test_silence(files):
    assert Sandbox(files).rules() == []


def test_a_repository_that_is_one_skill_keeps_its_own_commands():
    files = {"SKILL.md": prompt("name: kiln", ABOUT), ".claude/commands/tag.md": "See [it](gone.md).\n"}
    assert Sandbox(files).rules() == ["REF-02"]


def test_a_column_of_old_names_is_no_fault():
    table = "| Old command | New command |\n|-|-|\n| `/kit:spike` | `/kit:probe` |\n"
    sandbox = Sandbox(
        {".claude-plugin/plugin.json": '{"name": "kit"}', "commands/help.md": prompt(ABOUT, body=table)}
    )
    assert [sandbox.flagged(each) for each in sandbox.findings()] == ["/kit:probe"]


@pytest.mark.parametrize(
    "path",
    [
        ".claude/skills/notes/evals/run.md",
        "tools/fixtures-broken/skills/notes/SKILL.md",
        "examples/team/agents/writer/first-try/result.md",
    ],
)
def test_records_of_tests_are_summed_up_with_others_files(path):
    files = {
        SKILL: prompt(ABOUT),
        "examples/team/skills/a.txt": "",
        path: prompt(ABOUT, "name: notes", body="```"),
    }
    found = [each for each in Sandbox(files).findings() if each.path == path]
    assert found
    assert all(each.vendored for each in found)


@pytest.mark.parametrize(("topic", "severity"), [("routing", "info"), ("the coding rules", "warning")])
def test_a_pointer_to_one_topic_of_a_hidden_file_is_advice(topic, severity):
    own = "Keep each function short, and name it for what it returns.\n" * 20
    files = {
        "CLAUDE.md": f"# Kiln\n\n{own}\nSee `AGENTS.md` for {topic}.\n",
        "AGENTS.md": "# Rules\n\nUse pnpm.\n",
    }
    assert [(each.rule, each.severity) for each in Sandbox(files).findings()] == [("HL-02", severity)]
