"""Where a fix would be a guess, or would change more than the fault, `--fix --unsafe-fixes` holds back."""

import pytest

from skill_lsp.engine.suppressing import suppressions_in
from skill_lsp.model.edits import apply_edits
from support.workspaces import Sandbox, check_json, run_cli, write_files

SKILL = ".claude/skills/notes/SKILL.md"
RULES = "# Rules\n\nUse pnpm, never npm.\n"


def prompt(*fields, description="Drafts notes. Use for a release.", body="Draft them."):
    return "\n".join(("---", "name: notes", f"description: {description}", *fields, "---", "", body, ""))


def assert_reported_and_left(rule, files):
    sandbox = Sandbox(files, rule)
    before = sandbox.texts()
    assert rule in sandbox.rules()
    sandbox.fix(unsafe=True)
    assert sandbox.texts() == before


@pytest.mark.parametrize(
    "text",
    [
        prompt("hooks:", "  Stop:", "    - hooks: [{type: command, command: cut -d --- log}]"),
        prompt(description="Splits a file as `csplit --- x` does. Use for long files."),
    ],
)
def test_dashes_in_a_command_keep_their_number(text):
    assert_reported_and_left("HL-09", {SKILL: text})


def test_no_importer_is_made_for_a_file_that_is_read_on_request():
    files = {
        "CLAUDE.md": "# Orchard\n\nBefore changing a package, read its AGENTS.md.\n",
        "web/AGENTS.md": RULES,
    }
    assert_reported_and_left("HL-02", files)


def test_a_tool_that_the_agent_is_refused_is_not_added():
    agent = prompt("tools: Read", "disallowedTools: Skill", body="Invoke the `notes` skill first.")
    assert_reported_and_left("LD-17", {".claude/agents/writer.md": agent, SKILL: prompt()})


def test_a_second_frontmatter_is_no_draft_for_a_description():
    text = "---\nname: notes\n---\n\n---\nname: notes\ndescription: Drafts notes.\n---\n\nDraft them.\n"
    assert_reported_and_left("LD-05", {SKILL: text})


def test_a_line_that_leads_into_a_list_is_no_draft_for_a_description():
    assert_reported_and_left(
        "LD-05", {".claude/agents/checks.md": "# Checks\n\nEach agent must pass:\n\n- Lint\n"}
    )


def test_a_path_in_a_sample_of_code_is_not_sent_to_a_namesake():
    text = prompt(body='The form `#[doc = include_str!("../README.md")]` pulls in a file.')
    sandbox = Sandbox({SKILL: text, "README.md": "# Kiln\n"})
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[SKILL] == text


def test_an_unread_symlink_is_called_by_its_own_name(tmp_path):
    write_files(tmp_path, {"docs/rules.md": RULES, ".codex/config.toml": "", ".git/HEAD": ""})
    (tmp_path / "AGENT.md").symlink_to("docs/rules.md")
    (finding,) = check_json(tmp_path, "--select", "HL-03")
    assert "reads a file named AGENT.md." in finding["message"]
    assert not finding["fix"]


def test_a_description_in_another_language_is_not_asked_for_english_words():
    text = prompt(description="Erstellt Rechnungen. Verwenden, wenn eine Rechnung gebraucht wird.")
    assert Sandbox({SKILL: text}, "DS").rules() == []
    assert Sandbox({SKILL: prompt(description="Creates invoices.")}, "DS").rules() == ["DS-02"]


def suppressed(files, rule):
    """The first file's text after each suppression that is offered."""
    sandbox, path = Sandbox(files, rule), next(iter(files))
    source = sandbox.view.document(path).source
    fixes = suppressions_in(sandbox.view, sandbox.findings(path)[0])
    return [apply_edits(source, fix.edits).raw for fix in fixes]


def test_no_comment_is_put_after_a_links_definition():
    text = "See [the guide][g].\n\n[g]: guide.md\n"
    assert suppressed({"CLAUDE.md": text}, "REF-02") == [f"<!-- skill-lsp: ignore-file REF-02 -->\n{text}"]


def test_no_comment_is_put_in_a_symlink_that_was_checked_out_as_text():
    assert suppressed({"CLAUDE.md": "AGENTS.md", "AGENTS.md": RULES}, "LD-15") == []


def test_a_command_keeps_the_first_line_that_describes_it():
    path, text = ".claude/commands/ship.md", "Ships it.\n\nRead [this](guide.md).\n"
    after = suppressed({path: text}, "REF-02")[-1]
    assert after.startswith(text) and Sandbox({path: after}, "REF-02").findings() == []


def test_no_dot_file_is_made_to_load():
    assert_reported_and_left("HL-01", {"GEMINI.md": "The keys are in @.env.\n", ".env": "KEY=1\n"})


def test_a_file_that_must_not_be_read_is_no_failed_import():
    assert Sandbox({"GEMINI.md": "Never read @keys.md!\n", "keys.md": "# Keys\n"}, "HL-01").rules() == []


@pytest.mark.parametrize(("word", "taken"), [("skill", ".claude/commands/notes.md"), ("command", SKILL)])
def test_nothing_new_is_made_that_hides_a_namesake(tmp_path, word, taken):
    write_files(tmp_path, {taken: prompt(), ".git/HEAD": ""})
    run = run_cli("new", word, "notes", cwd=tmp_path)
    assert run.returncode == 2 and f"{taken} is already called notes" in run.stderr
