"""CLAUDE.md as a symlink to AGENTS.md, with both open."""

from lsprotocol import types

from support.editor import editing
from support.workspaces import write_files

TEXT = "# Orchard\n\nSee [the guide](docs/gide.md).\n"
TABS = ("CLAUDE.md", "AGENTS.md")
FIX = "Change to docs/guide.md"


def linked(root):
    write_files(root, {"AGENTS.md": TEXT, "docs/guide.md": "# Guide\n"})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    return root


async def test_both_tabs_get_findings_and_their_own_fixes(tmp_path):
    async with editing(linked(tmp_path)) as editor:
        for tab in TABS:
            editor.open(tab)
        for tab in TABS:
            await editor.diagnostics(tab, having=["REF-02"])
            (change,) = (await editor.actions(tab, "gide"))[FIX].edit.document_changes
            assert change.text_document.uri == editor.uri(tab)
        await editor.ready()
        assert editor.status["errors"] == 1

        write_files(tmp_path, {"docs/gide.md": "# Gide\n"})
        for tab in TABS:
            await editor.diagnostics(tab, lacking=["REF-02"])


async def test_tabs_whose_texts_differ_are_each_answered_for_their_own(tmp_path):
    async with editing(linked(tmp_path)) as editor:
        for tab in TABS:
            editor.open(tab)
            await editor.diagnostics(tab, having=["REF-02"])
        editor.change("CLAUDE.md", TEXT.replace("See", "Prune in winter.\n\nAlso see"))
        for tab in (*TABS, *TABS):
            found = await editor.diagnostics(tab, having=["REF-02"])
            (broken,) = (each for each in found if each.code == "REF-02")
            assert editor.text_at(tab, broken.range) == "docs/gide.md"
            hover = await editor.client.text_document_hover_async(types.HoverParams(**editor.at(tab, "gide")))
            assert editor.text_at(tab, hover.range) == "docs/gide.md"

        editor.close("AGENTS.md")
        await editor.until(lambda: not editor.published[editor.uri("AGENTS.md")].diagnostics)
        editor.apply((await editor.actions("CLAUDE.md", "gide"))[FIX].edit)
        assert "Also see [the guide](docs/guide.md)" in editor.text("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", lacking=["REF-02"])
