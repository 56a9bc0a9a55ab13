import pytest
from lsprotocol import types

from support.editor import PROFILES, editing
from support.workspaces import write_files

GUIDE = {"docs/guide.md": "# Guide\n\n## Dates\n\nYear first.\n"}
TEMPLATE = {".skills-bto.json": "{}"}
BROKEN = "# Orchard\n\n@docs/gide.md\n"


@pytest.mark.parametrize("profile", PROFILES)
async def test_a_buffer_and_the_files_that_depend_on_it(tmp_path, profile):
    write_files(
        tmp_path, {"CLAUDE.md": "# Orchard\n\nSee [dates](docs/guide.md#dates).\n", **GUIDE, **TEMPLATE}
    )
    async with editing(tmp_path, profile) as editor:
        editor.open("docs/guide.md")
        assert await editor.diagnostics("docs/guide.md") == []
        editor.change("docs/guide.md", "# Guide\n\n## Times\n")
        closed = await editor.diagnostics("CLAUDE.md", having=["REF-03"])
        assert [(found.code, editor.text_at("CLAUDE.md", found.range)) for found in closed] == [
            ("REF-03", "#dates")
        ]

        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["REF-03", "U-08"])
        editor.close("docs/guide.md")
        await editor.diagnostics("CLAUDE.md", having=["U-08"], lacking=["REF-03"])
        editor.close("CLAUDE.md")
        assert await editor.diagnostics("CLAUDE.md") == []


@pytest.mark.parametrize("profile", PROFILES)
async def test_files_created_moved_and_deleted_on_disk(tmp_path, profile):
    write_files(tmp_path, {"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n"})
    async with editing(tmp_path, profile) as editor:
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        write_files(tmp_path, GUIDE)
        await editor.diagnostics("CLAUDE.md", lacking=["REF-01"])
        editor.open("docs/guide.md")
        await editor.diagnostics("docs/guide.md")
        (tmp_path / "docs").rename(tmp_path / "notes")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        (tmp_path / "CLAUDE.md").unlink()
        assert await editor.diagnostics("CLAUDE.md", lacking=["REF-01"]) == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
async def test_positions_in_each_encoding(tmp_path, encoding, column):
    write_files(
        tmp_path, {"CLAUDE.md": "# A\x0cB\u2028C\r\n\r\né😀 @docs/gide.md 😀😀😀 @docs/guide.md\r\n", **GUIDE}
    )
    async with editing(tmp_path, encoding=encoding) as editor:
        editor.open("CLAUDE.md")
        found = next(
            each for each in await editor.diagnostics("CLAUDE.md", ["REF-01"]) if each.code == "REF-01"
        )
        assert found.range == types.Range(types.Position(2, column), types.Position(2, column + 13))
        params = types.DefinitionParams(**editor.at("CLAUDE.md", "@docs/guide.md"))
        assert (await editor.client.text_document_definition_async(params))[0].target_uri == editor.uri(
            "docs/guide.md"
        )


async def test_several_folders_and_a_file_outside_them(tmp_path):
    write_files(tmp_path, {f"{name}/CLAUDE.md": BROKEN for name in ("one", "two", "three", "loose")})
    async with editing(tmp_path, folders=["one", "two"]) as editor:
        for name in ("one", "two"):
            await editor.diagnostics(f"{name}/CLAUDE.md", having=["REF-01"])
        added, removed = ([types.WorkspaceFolder(editor.uri(name), name)] for name in ("three", "one"))
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        await editor.diagnostics("three/CLAUDE.md", having=["REF-01"])
        await editor.diagnostics("one/CLAUDE.md", lacking=["REF-01"])
        editor.open("loose/CLAUDE.md")
        await editor.diagnostics("loose/CLAUDE.md", having=["REF-01"])


async def test_a_file_opened_just_after_it_changed_on_disk(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": BROKEN, **GUIDE})
    async with editing(tmp_path) as editor:
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        write_files(tmp_path, {"CLAUDE.md": BROKEN.replace("gide", "guide")})
        editor.open("CLAUDE.md")
        assert "REF-01" not in [found.code for found in await editor.diagnostics("CLAUDE.md")]


async def test_a_single_unsaved_file_with_no_folder(tmp_path):
    write_files(tmp_path, GUIDE)
    async with editing(tmp_path, folders=[]) as editor:
        editor.open("CLAUDE.md", BROKEN)
        found = await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        assert any("Did you mean docs/guide.md?" in each.message for each in found)
        editor.close("CLAUDE.md")
        assert await editor.diagnostics("CLAUDE.md") == []


async def test_test_data_is_checked_only_when_opened(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": BROKEN, "fixtures/bad/CLAUDE.md": BROKEN})
    async with editing(tmp_path) as editor:
        await editor.ready()
        assert list(editor.published) == [editor.uri("CLAUDE.md")]
        editor.open("fixtures/bad/CLAUDE.md")
        await editor.diagnostics("fixtures/bad/CLAUDE.md", having=["REF-01"])


async def test_indexing_shows_progress_answers_rightly_and_reports_nothing_false(tmp_path):
    body = "# Step\n\n" + "- Count the `crates` in each [barn](#step).\n" * 60
    files = {f"commands/step-{number}.md": body for number in range(500)}
    text = "# Run\n\nUse /farm:step-7, /farm:step-499 and @~/.claude/kit/a.md\n"
    write_files(
        tmp_path,
        {
            **files,
            "commands/run.md": text,
            "kit/a.md": "# A\n",
            ".claude-plugin/plugin.json": '{"name": "farm"}',
        },
    )
    async with editing(tmp_path) as editor:
        editor.open("commands/run.md")
        params = types.DefinitionParams(**editor.at("commands/run.md", "step-499"))
        answer = await editor.client.text_document_definition_async(params)
        assert answer[0].target_uri == editor.uri("commands/step-499.md")
        assert editor.status["state"] == "indexing"
        assert not [
            each for each in await editor.diagnostics("commands/run.md") if each.code.startswith("REF")
        ]
        await editor.ready()
        (reports,) = editor.client.progress_reports.values()
        await editor.until(lambda: reports[-1]["kind"] == "end")
        assert reports[0]["kind"] == "begin"


async def test_configuration_is_live_and_a_mistake_keeps_the_last_good_one(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": BROKEN, **TEMPLATE})
    async with editing(tmp_path, settings={"skill-lsp": {"rules": {"broken-import": "warning"}}}) as editor:
        assert [each.severity for each in await editor.diagnostics("CLAUDE.md", ["REF-01"])] == [2]
        write_files(tmp_path, {".skill-lsp.yaml": "rules:\n  REF-01: off\n"})
        await editor.diagnostics("CLAUDE.md", lacking=["REF-01"])

        editor.open(".skill-lsp.yaml")
        editor.change(".skill-lsp.yaml", "preset: default\nrulse:\n  REF-01: error\n")
        (mistake,) = await editor.diagnostics(".skill-lsp.yaml", having=["configuration"])
        assert (mistake.range.start.line, mistake.message) == (
            1,
            '"rulse" is no setting. Did you mean rules?',
        )
        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["U-08"], lacking=["REF-01"])

        change = types.DidChangeConfigurationParams(
            {"skill-lsp": {"rules": {"U-08": "off", "REF-01": "error"}}}
        )
        editor.client.workspace_did_change_configuration(change)
        await editor.diagnostics("CLAUDE.md", lacking=["U-08", "REF-01"])


async def test_a_bundle_outside_the_workspace_named_by_the_users_settings(tmp_path):
    text = "@~/.claude/kit/flows/count.md\n@~/.claude/kit/flows/weigh.md\n"
    write_files(
        tmp_path, {"project/.claude/commands/stock.md": text, "elsewhere/flows/count.md": "# Count\n"}
    )
    settings = {"bundles": {"kit": str(tmp_path / "elsewhere")}}
    async with editing(tmp_path, folders=["project"], settings=settings) as editor:
        (found,) = await editor.diagnostics("project/.claude/commands/stock.md", having=["REF-01"])
        assert found.range.start.line == 1
        params = types.DefinitionParams(**editor.at("project/.claude/commands/stock.md", "count"))
        answer = await editor.client.text_document_definition_async(params)
        assert answer[0].target_uri == editor.uri("elsewhere/flows/count.md")
