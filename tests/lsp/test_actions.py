import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import PROFILES, editing
from support.workspaces import write_files

GUIDE = {"docs/guide.md": "# Guide\n\n## Dates\n\nYear first.\n"}


async def hover_on(editor, needle):
    params = types.HoverParams(**editor.at("CLAUDE.md", needle))
    return (await editor.client.text_document_hover_async(params)).contents.value


async def test_a_findings_hover_is_short_and_has_its_real_severity(tmp_path):
    files = {"CLAUDE.md": "# Orchard\n\n@docs/gide.md\n\nSee REF-02.\n", **GUIDE}
    write_files(tmp_path, files | {".skill-lsp.yaml": "rules: {REF-01: info}\n"})
    async with editing(tmp_path) as editor:
        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        title, why, remedy = (await hover_on(editor, "gide")).split("\n\n")
        assert title == "**REF-01 broken-import** · info"
        assert why.startswith("**Why:**") and remedy.startswith("**Remedy:**")
        assert "unsafe" not in await hover_on(editor, "REF-02")


@pytest.mark.parametrize("profile", PROFILES)
async def test_hover_quick_fix_and_definition(tmp_path, profile):
    write_files(
        tmp_path, {"CLAUDE.md": "# Orchard\r\n\r\n😀 @docs/gide.md#dates, and see U-11.\r\n", **GUIDE}
    )
    async with editing(tmp_path, profile) as editor:
        editor.open("CLAUDE.md")
        assert "REF-01 broken-import" in await hover_on(editor, "gide")
        written = await hover_on(editor, "U-11")
        assert all(part in written for part in ("unclosed-fence", "Why:", "Bad:", "Good:", "Source:"))

        actions = await editor.actions("CLAUDE.md", "gide")
        assert list(actions)[:2] == ["Change to docs/guide.md", "Create docs/gide.md"]
        editor.apply(actions["Change to docs/guide.md"].edit)
        assert editor.text("CLAUDE.md") == "# Orchard\r\n\r\n😀 @docs/guide.md#dates, and see U-11.\r\n"
        await editor.diagnostics("CLAUDE.md", lacking=["REF-01"])

        params = types.DefinitionParams(**editor.at("CLAUDE.md", "guide"))
        (link,) = await editor.client.text_document_definition_async(params)
        assert (link.target_uri, editor.text_at("docs/guide.md", link.target_range)) == (
            editor.uri("docs/guide.md"),
            "Dates",
        )


@pytest.mark.parametrize("profile", PROFILES)
async def test_fix_all_applies_only_safe_fixes(tmp_path, profile):
    write_files(tmp_path, {"CLAUDE.md": "# Orchard \n\n### Docs\n\n@docs/Guide.md @docs/gide.md\n", **GUIDE})
    async with editing(tmp_path, profile) as editor:
        editor.open("CLAUDE.md")
        (action,) = (await editor.actions("CLAUDE.md", "Orchard", only=["source.fixAll"])).values()
        editor.apply(action.edit)
        assert editor.text("CLAUDE.md") == "# Orchard\n\n## Docs\n\n@docs/guide.md @docs/gide.md\n"


async def test_suppressing_here_and_in_the_file(tmp_path):
    text = "---\npaths: src/**\n---\n# Rule\n\n@../../docs/one.md\n"
    write_files(tmp_path, {".claude/rules/a.md": text})
    async with editing(tmp_path) as editor:
        editor.open(".claude/rules/a.md")
        for title in ("Suppress REF-01 here", "Suppress REF-01 in this file"):
            editor.change(".claude/rules/a.md", text)
            await editor.diagnostics(".claude/rules/a.md", having=["REF-01"])
            editor.apply((await editor.actions(".claude/rules/a.md", "one.md"))[title].edit)
            await editor.diagnostics(".claude/rules/a.md", lacking=["REF-01", "LS-02", "U-03"])
            assert editor.text(".claude/rules/a.md").startswith("---\npaths")


async def test_re_encoding_rewrites_the_file_unless_it_has_unsaved_changes(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "# Café\n\nRun make.\n".encode("cp1252")})
    async with editing(tmp_path) as editor:
        editor.open("CLAUDE.md", "# Caf\ufffd\n\nRun make.\n")
        command = (await editor.actions("CLAUDE.md", "Caf"))["Convert from Windows-1252 to UTF-8"].command
        params = types.ExecuteCommandParams(command.command, command.arguments)
        editor.change("CLAUDE.md", "# Café\n\nRun tox.\n")
        with pytest.raises(JsonRpcException, match="Save the file first"):
            await editor.client.workspace_execute_command_async(params)
        editor.change("CLAUDE.md", "# Café\n\nRun make.\n")
        await editor.client.workspace_execute_command_async(params)
        assert (tmp_path / "CLAUDE.md").read_text("utf-8") == "# Café\n\nRun make.\n"
        await editor.diagnostics("CLAUDE.md", lacking=["U-02"])


async def test_the_fix_of_the_worst_finding_comes_first_wherever_the_cursor_is(tmp_path):
    text = "# Orchard\n\nSee [the dates](docs/Guide.md) and @docs/gide.md\n"
    async with editing(write_files(tmp_path, {"CLAUDE.md": text, **GUIDE})) as editor:
        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        actions = await editor.client.text_document_code_action_async(
            types.CodeActionParams(
                editor.document("CLAUDE.md"),
                types.Range(*[editor.position("CLAUDE.md", "Guide.md")] * 2),
                types.CodeActionContext([], ["quickfix"]),
            )
        )
        fixes = [action for action in actions if action.title.startswith("Change to")]
        assert actions[0] == fixes[0]
        assert [fix.diagnostics[0].severity for fix in fixes] == [1, 2]
        assert not fixes[1].is_preferred
