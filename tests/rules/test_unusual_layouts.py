"""Layouts and wordings that look like faults, and are none."""

import pytest

from support.workspaces import Sandbox

SKILL = ".claude/skills/notes/SKILL.md"
MANIFEST = ".claude-plugin/plugin.json"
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
        {SKILL: prompt(ABOUT, body="**Future:**\n\n- `references/tone.md`")},
        {SKILL: prompt(ABOUT, body='A finding reads "No rules are found in `references/tone.md` at all".')},
        {"CLAUDE.md": '# Kiln\n\n`Takes paths (e.g., "a.js,docs/readme.md").`\n', "docs/README.md": ""},
        {
            MANIFEST: '{"name": "kit"}',
            "agents/counter.md": prompt("name: counter", ABOUT, "permissionMode: default"),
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
        ".claude/skills/openspec-apply/SKILL.md",
        ".cursor/rules/taskmaster/workflow.mdc",
        "tools/fixtures-broken/skills/notes/SKILL.md",
        "examples/team/agents/writer/first-try/result.md",
    ],
)
def test_records_of_tests_and_tools_files_are_summed_up_as_others(path):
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


def test_a_link_to_another_plugins_skill_is_advice():
    files = {f"{name}/{MANIFEST}": f'{{"name": "{name}"}}' for name in ("kit", "core")} | {
        "kit/commands/tag.md": prompt(ABOUT, body="As in [notes](../../core/skills/notes/SKILL.md)."),
        "core/skills/notes/SKILL.md": prompt(ABOUT),
    }
    assert [(each.rule, each.severity) for each in Sandbox(files).findings()] == [("REF-11", "info")]


def test_a_wrapper_around_language_servers_is_named():
    servers = '{"lspServers": {"go": {"command": "gopls", "extensionToLanguage": {".go": "go"}}}}'
    (finding,) = Sandbox({MANIFEST: '{"name": "kit"}', ".lsp.json": servers}).findings()
    assert finding.message.startswith("Servers stand at the top of this file.")


def test_a_nested_skill_in_lower_case_is_told_both_faults():
    (finding,) = Sandbox({".claude/skills/local/notes/skill.md": prompt(ABOUT)}).findings()
    assert "must also lie directly in .claude/skills/" in finding.message


def test_a_call_of_the_read_tool_is_no_sample():
    assert Sandbox({SKILL: prompt(ABOUT, body='See `Read("references/tone.md")`.')}).rules() == ["REF-04"]
