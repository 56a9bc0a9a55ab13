"""Two repositories side by side, both folders of the editor's workspace."""

import pytest
from lsprotocol import types

from support.editor import editing
from support.workspaces import write_files

MEMORY, STYLE = "shop/CLAUDE.md", "shared/docs/style.md"
TEXT = "# Shop\n\n@../shared/docs/style.md\n\nRead [the dates](../shared/docs/style.md#dates).\n"
FILES = {
    "shop/.git/HEAD": "",
    "shared/.git/HEAD": "",
    "shared/.gitignore": "build/\n",
    MEMORY: TEXT,
    STYLE: "# Style\n\n## Dates\n\n" + "Year first. " * 100,
    "private/notes.md": "# Notes\n",
}
BOTH = ("shop", "shared")


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, FILES)


async def definition(editor, needle):
    params = types.DefinitionParams(**editor.at(MEMORY, needle))
    return await editor.client.text_document_definition_async(params)


async def costs(editor):
    whole = types.Range(types.Position(0, 0), types.Position(9, 0))
    document = editor.document(MEMORY)
    hints = await editor.client.text_document_inlay_hint_async(types.InlayHintParams(document, whole))
    lenses = await editor.client.text_document_code_lens_async(types.CodeLensParams(document))
    (lens,) = [each.command.title for each in lenses if each.command.command == "skill-lsp.showPrompt"]
    return [hint.label for hint in hints], lens


async def test_definition_links_hover_and_cost(folder):
    async with editing(folder, folders=BOTH) as editor:
        editor.open(MEMORY)
        (link,) = await definition(editor, "#dates")
        assert (link.target_uri, editor.text_at(STYLE, link.target_range)) == (editor.uri(STYLE), "Dates")
        params = types.DocumentLinkParams(editor.document(MEMORY))
        links = await editor.client.text_document_document_link_async(params)
        assert [each.target for each in links] == [editor.uri(STYLE), editor.uri(STYLE) + "#L3"]
        hover = await editor.client.text_document_hover_async(types.HoverParams(**editor.at(MEMORY, "style")))
        assert "Year first." in hover.contents.value

        (before,), lens = await costs(editor)
        assert lens.endswith("with 1 import")
        editor.open(STYLE, "Be brief.\n")
        (after,), _ = await costs(editor)
        assert int(after.split()[0][1:]) < 10 < int(before.split()[0][1:])


async def test_findings_follow_the_other_folder_and_have_a_fix(folder):
    async with editing(folder, folders=BOTH) as editor:
        editor.open(MEMORY, TEXT.replace("style", "stlye", 1))
        found = await editor.diagnostics(MEMORY, having=["REF-01"], lacking=["REF-02", "REF-03"])
        assert any("../shared/docs/stlye.md does not exist" in each.message for each in found)
        editor.apply((await editor.actions(MEMORY, "stlye"))["Change to ../shared/docs/style.md"].edit)
        assert editor.text(MEMORY) == TEXT
        await editor.diagnostics(MEMORY, lacking=["REF-01"])

        editor.open(STYLE, "# Style\n")
        await editor.diagnostics(MEMORY, having=["REF-03"])
        editor.close(STYLE)
        (folder / STYLE).unlink()
        await editor.diagnostics(MEMORY, having=["REF-01", "REF-02"])


async def test_what_need_not_exist_is_not_reported(folder):
    lines = [
        "@../shared/build/api.md",
        "@../shared/{name}.md",
        "@../shared/gone.md <!-- skill-lsp: ignore REF-01 -->",
        "@../private/gone.md",
        "`@../shared/gone.md`",
        "[The last](../shared/last.md)",
    ]
    async with editing(folder, folders=BOTH) as editor:
        editor.open(MEMORY, "\n\n".join(lines))
        await editor.diagnostics(MEMORY, having=["REF-02"], lacking=["REF-01"])


async def test_a_folder_that_is_not_in_the_workspace_is_not_read(folder):
    (folder / "shared/link.md").symlink_to(folder / "private/notes.md")
    async with editing(folder, folders=BOTH) as editor:
        editor.open("private/notes.md")
        editor.open(MEMORY, "@../private/notes.md\n\n@../shared/link.md\n")
        assert not await definition(editor, "notes") and not await definition(editor, "link")
        assert (await costs(editor))[0] == []


async def test_a_suppression_is_not_called_unused(folder):
    lines = [f"{text} <!-- skill-lsp: ignore REF-01 -->" for text in ("@../shared/gone.md", "Text")]
    async with editing(folder, folders=BOTH) as editor:
        editor.open(MEMORY, "\n\n".join(lines))
        found = await editor.diagnostics(MEMORY, having=["LS-02"], lacking=["REF-01"])
        assert [each.range.start.line for each in found if each.code == "LS-02"] == [2]


@pytest.mark.parametrize(
    ("configuration", "codes"),
    [
        ("packs: {core: off}", []),
        ("overrides: [{files: [CLAUDE.md], packs: {core: off}}]", []),
        ("packs: {core: off}\nrules: {REF-02: hint}", ["REF-02"]),
        ("", ["REF-01", "REF-02"]),
    ],
)
async def test_the_settings_apply(folder, configuration, codes):
    async with editing(write_files(folder, {"shop/.skill-lsp.yaml": configuration}), folders=BOTH) as editor:
        editor.open(MEMORY, TEXT.replace("style", "gone"))
        assert [each.code for each in await editor.diagnostics(MEMORY) if "REF" in each.code] == codes
