"""References and rename through the protocol."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import PROFILES, editing
from support.renames import prompt
from support.wire import serving
from support.workspaces import read_files, write_files

FILES = {
    ".git/HEAD": "",
    "CLAUDE.md": "# Orchard\n\né😀 @docs/guide.md, then ask @bug-finder.\n",
    "README.md": "\ufeffé😀 [Guide](docs/guide.md#dates)\r\nThe bug-finder helps.\r\n",
    "docs/guide.md": "# Guide\n\n## Dates\n\n[Back](../README.md)\n",
    "docs/other.md": "# Other\n",
    ".claude/agents/bug-finder.md": prompt("bug-finder"),
}


def rename(editor, path, needle, name):
    return editor.client.text_document_rename_async(
        types.RenameParams(**editor.at(path, needle), new_name=name)
    )


def will_rename(editor, moves):
    files = [types.FileRename(editor.uri(old), editor.uri(new)) for old, new in moves.items()]
    return editor.client.workspace_will_rename_files_async(types.RenameFilesParams(files))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_references_wait_for_the_index(tmp_path, encoding):
    many = {f".claude/commands/c{number}.md": "@docs/guide.md\n" for number in range(200)}
    async with editing(write_files(tmp_path, FILES | many), encoding=encoding) as editor:
        editor.open("CLAUDE.md")
        params = types.ReferenceParams(types.ReferenceContext(False), **editor.at("CLAUDE.md", "guide"))
        found = await editor.client.text_document_references_async(params)
        by_uri = {location.uri: location.range for location in found}
        assert set(by_uri) == set(map(editor.uri, [*many, "CLAUDE.md", "README.md"]))
        assert editor.text_at("CLAUDE.md", by_uri[editor.uri("CLAUDE.md")]) == "@docs/guide.md"
        assert editor.text_at("README.md", by_uri[editor.uri("README.md")]) == "docs/guide.md#dates"


@pytest.mark.parametrize("profile", PROFILES)
async def test_renaming_an_agent_edits_buffers_and_closed_files(tmp_path, profile):
    async with editing(write_files(tmp_path, FILES), profile) as editor:
        editor.open("CLAUDE.md")
        editor.change("CLAUDE.md", "Unsaved é😀 @bug-finder\n")
        prepared = await editor.client.text_document_prepare_rename_async(
            types.PrepareRenameParams(**editor.at("CLAUDE.md", "finder"))
        )
        assert editor.text_at("CLAUDE.md", prepared.range) == prepared.placeholder == "bug-finder"
        editor.apply(await rename(editor, "CLAUDE.md", "finder", "fixer"))
        assert editor.text("CLAUDE.md") == "Unsaved é😀 @fixer\n"
        assert editor.text("README.md").endswith("\r\nThe fixer helps.\r\n")
        assert read_files(tmp_path / ".claude") == {"agents/fixer.md": prompt("fixer").encode()}


async def test_a_clash_is_refused_and_prose_cannot_be_renamed(tmp_path):
    async with editing(write_files(tmp_path, FILES)) as editor:
        editor.open("CLAUDE.md")
        with pytest.raises(JsonRpcException, match=r"docs/other\.md already exists"):
            await rename(editor, "CLAUDE.md", "guide", "other.md")
        params = types.PrepareRenameParams(**editor.at("CLAUDE.md", "then", 2))
        assert await editor.client.text_document_prepare_rename_async(params) is None


async def test_moves_in_the_explorer_see_the_disk_as_it_is_now(tmp_path):
    async with editing(write_files(tmp_path, FILES)) as editor:
        assert editor.capabilities.workspace.file_operations.will_rename.filters
        await editor.ready()
        write_files(tmp_path, {"CLAUDE.md": "A new first line.\n\n@docs/guide.md\n"})
        editor.apply(await will_rename(editor, {"docs": "notes/all", "README.md": "ABOUT.md"}))
        assert editor.text("CLAUDE.md") == "A new first line.\n\n@notes/all/guide.md\n"
        assert editor.text("docs/guide.md").endswith("[Back](../../ABOUT.md)\n")
        assert await will_rename(editor, {"docs/guide.md": "../outside.md"}) is None


async def test_the_move_of_our_own_rename_is_not_followed_twice(tmp_path):
    # Read from its old place, the rewritten link would lead to the other README.
    files = {
        ".git/HEAD": "",
        "a/b/x.md": "Text\n\n[y](README.md)\n",
        "a/b/README.md": "",
        "a/b/b/README.md": "",
    }
    async with editing(write_files(tmp_path, files)) as editor:
        editor.open("a/b/x.md")
        edit = await rename(editor, "a/b/x.md", "Text", "../x.md")
        editor.apply(types.WorkspaceEdit(document_changes=edit.document_changes[:-1]))
        assert editor.text("a/b/x.md").endswith("[y](b/README.md)\n")
        assert await will_rename(editor, {"a/b/x.md": "a/x.md"}) is None


@pytest.mark.parametrize("method", ["textDocument/rename", "textDocument/prepareRename"])
def test_a_rename_is_refused_once_its_position_is_of_an_older_text(tmp_path, method):
    with serving(write_files(tmp_path, FILES | {"CLAUDE.md": "@docs/guide.md\n"})) as wire:
        wire.initialize(capabilities={"workspace": {"workspaceEdit": {"resourceOperations": ["rename"]}}})
        wire.open("CLAUDE.md")
        at = {"textDocument": wire.document("CLAUDE.md"), "position": {"line": 0, "character": 8}}
        request = {"id": 1, "method": method, "params": {**at, "newName": "manual.md"}}
        wire.send(request, wire.edit("CLAUDE.md", 2, "@docs/other.md\n@docs/guide.md\n"))
        assert "CLAUDE.md has changed" in wire.answer(1)["error"]["message"]
        wire.send(wire.edit("CLAUDE.md", 3, "@docs/guide.md\n"), {**request, "id": 2})
        assert "docs/guide.md" in str(wire.answer(2)["result"])


async def test_a_rename_edits_the_override_of_its_file(tmp_path):
    override = "overrides:\n  - files: [docs/guide.md]\n    rules: {REF-01: hint}\n"
    files = FILES | {".skill-lsp.yaml": override}
    async with editing(write_files(tmp_path, files)) as editor:
        editor.open("CLAUDE.md")
        editor.apply(await rename(editor, "CLAUDE.md", "guide", "manual.md"))
        assert editor.text(".skill-lsp.yaml") == override.replace("guide", "manual")
