"""Every finding can be suppressed."""

import pytest

from skill_lsp.engine.configuration import Configuration, read_configuration
from skill_lsp.engine.configuration_edits import turn_off_for_file
from skill_lsp.engine.suppressing import suppression_fixes
from skill_lsp.model.edits import apply_edits
from skill_lsp.model.source import from_text
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.suppressions import data_of
from support.editor import editing
from support.workspaces import Sandbox, write_files

AGENT = "---\nname: pruner\ndescription: Prunes trees. Use when one is overgrown.\n{}\n---\n\nPrune.\n"
AGENT_FILE = ".claude/agents/pruner.md"


@pytest.mark.parametrize(
    ("path", "text", "comment"),
    [
        (AGENT_FILE, AGENT.format("tools:\n  - Read\n  - Grepp"), "  - Read\n  # skill-lsp"),
        (AGENT_FILE, AGENT.format("tools:\n- Read\n- Grepp"), "- Read\n# skill-lsp"),
        (AGENT_FILE, AGENT.format("tools: >\n  Read,\n  Grepp"), "overgrown.\n# skill-lsp"),
        (AGENT_FILE, AGENT.format("tools: [Read,\n  Grepp]"), "Read,\n  # skill-lsp"),
        (".codex/config.toml", '[mcp_servers.a]\ncommand = "a"\nargss = []\n', '"a"\n# skill-lsp'),
        ("opencode.jsonc", '{\n  "permision": {}\n}\n', "{\n  // skill-lsp"),
    ],
)
def test_here_silences_it_and_changes_no_value(path, text, comment):
    sandbox = Sandbox({path: text}, select="LD,CF")
    (finding,) = sandbox.findings()
    document = sandbox.view.document(path)
    here, in_file = suppression_fixes(document, finding)
    assert comment in apply_edits(document.source, here.edits).text
    for fix in (here, in_file):
        sandbox.write(path, apply_edits(document.source, fix.edits).text)
        assert sandbox.findings() == []
        assert data_of(sandbox.view.document(path)).plain() == data_of(document).plain()


def test_a_comment_covers_its_entry_and_no_more():
    text = AGENT.format("# skill-lsp: ignore LD-07\ntools:\n  - Grepp\ndisallowedTools:\n  - Grepp")
    assert [each.range.line for each in Sandbox({AGENT_FILE: text}, select="LD,LS").findings()] == [7]


def test_a_prefix_that_was_meant_as_an_id_is_pointed_out():
    sandbox = Sandbox({"CLAUDE.md": "# Orchard\n\n@docs/a.md <!-- skill-lsp: ignore REF-1 -->\n"})
    assert any(each.rule == "LS-02" and "Did you mean REF-01?" in each.message for each in sandbox.findings())


ADDED = '{files: ["/a[*].json"], rules: {CF-01: off}}'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours", f"# Ours\noverrides:\n  - {ADDED}\n"),
        ("overrides: []\n", f"overrides: [{ADDED}]\n"),
        (
            "overrides:\n- files: [a] # why\n  rules:\n    U-03: info\npreset: strict\n",
            f"overrides:\n- files: [a] # why\n  rules:\n    U-03: info\n- {ADDED}\npreset: strict\n",
        ),
    ],
)
def test_an_override_is_appended(before, after):
    source = from_text(before)
    assert apply_edits(source, [turn_off_for_file(Document(source, "yaml"), "CF-01", "a*.json")]).raw == after


async def test_json_is_silenced_through_the_configuration(tmp_path):
    path = ".claude/settings.json"
    write_files(tmp_path, {path: '{"hooks": {"PreTooluse": []}}', ".skill-lsp.yaml": "preset: default\n"})
    async with editing(tmp_path) as editor:
        editor.open(path)
        editor.open(".skill-lsp.yaml")
        (found,) = await editor.diagnostics(path)
        editor.apply((await editor.actions(path, "PreTool"))[f"Turn off {found.code} in this file"].edit)
        await editor.diagnostics(path, lacking=[found.code])


@pytest.mark.parametrize("path", ["a\\b.json", "a.json ", "[^a]?.json", "!a/#b.json", "é😀.json", "a.json\t"])
def test_the_override_is_for_that_very_file(path):
    source = from_text("")
    edited = apply_edits(source, [turn_off_for_file(Document(source, "yaml"), "CF-01", path)])
    settings = read_configuration(Document(edited, "yaml"))[0].over(Configuration())
    assert settings.for_file(path).rules == {"CF-01": "off"}
    assert not settings.for_file("a.json").rules and not settings.for_file("ab.json").rules
