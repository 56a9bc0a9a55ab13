import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import PROFILES, editing
from support.workspaces import write_files

SKILL = "skills/notes/SKILL.md"
TEXT = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n# Notes\n\nList the changes.\n"


async def score_lenses(editor, path):
    lenses = await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.document(path)))
    commands = (lens.command for lens in lenses if lens.command.command == "skill-lsp.showScorecard")
    return [(command.title, list(command.arguments)) for command in commands]


async def test_the_lens_follows_the_buffer_and_opens_the_scorecard(tmp_path):
    async with editing(
        write_files(tmp_path, {SKILL: TEXT, ".skills-bto.json": "{}", "README.md": "# Orchard\n"})
    ) as editor:
        uri = editor.uri(SKILL)
        editor.open(SKILL)
        assert await score_lenses(editor, SKILL) == [("Checklist 62% CONDITIONAL (15 of 24)", [uri])]
        assert "SK-03" in (await editor.request("skill-lsp/scorecard", uri=uri)).text

        editor.change(SKILL, TEXT + "\n## Pitfalls\n\nPasting commit messages.\n")
        assert await score_lenses(editor, SKILL) == [("Checklist 66% CONDITIONAL (16 of 24)", [uri])]
        assert "SK-03" not in (await editor.request("skill-lsp/scorecard", uri=uri)).text

        assert await score_lenses(editor, "README.md") == []
        with pytest.raises(JsonRpcException, match="has no scorecard"):
            await editor.request("skill-lsp/scorecard", uri=editor.uri("README.md"))


@pytest.mark.parametrize("profile", PROFILES)
async def test_checklist_fixes_create_and_rename_from_the_editor(tmp_path, profile):
    research = "researches/cider/03_market.md"
    files = {
        SKILL: TEXT,
        ".skills-bto.json": "{}",
        research: "# Phase 2: Market\n\nx\n",
        "CLAUDE.md": f"# Orchard\n\n[Market]({research})\n",
    }
    async with editing(write_files(tmp_path, files), profile) as editor:
        editor.open(SKILL)
        await editor.ready()
        command = (await editor.actions(SKILL, "# Notes"))["Create examples/"].command
        params = types.ExecuteCommandParams(command.command, command.arguments)
        await editor.client.workspace_execute_command_async(params)
        assert (tmp_path / "skills/notes/examples").is_dir()
        await editor.diagnostics(SKILL, having=["SK-10"])

        editor.open(research)
        editor.apply((await editor.actions(research, "# Phase"))["Rename to 02_market.md"].edit)
        assert (tmp_path / "researches/cider/02_market.md").exists()
        assert "(researches/cider/02_market.md)" in editor.text("CLAUDE.md")


async def test_a_failed_item_links_to_its_line(tmp_path):
    text = TEXT + "\nRead [the cuts](cuts.md).\n"
    async with editing(write_files(tmp_path, {SKILL: text})) as editor:
        card = await editor.request("skill-lsp/scorecard", uri=editor.uri(SKILL))
        lines, targets = card.text.split("\n"), {}
        for link in card.links:
            start, end = link.range
            targets[lines[start.line][start.character : end.character]] = link.target
        assert targets["U-07"] == f"{editor.uri(SKILL)}#L10"
        assert "SK-03" in targets
