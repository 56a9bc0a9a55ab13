"""Edits as an editor gets them."""

import os
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import editing
from support.neovim import run_in_neovim
from support.renames import prompt
from support.workspaces import read_files, run_cli, write_files

SKILL = ".claude/skills/tidy/SKILL.md"
FILES = {
    ".git/HEAD": "",
    "CLAUDE.md": "# Orchard\n\nRun /tidy and read @docs/guide.md\n",
    "docs/guide.md": "# Guide\n\nKeep it tidy, as `tidy` does.\n",
    SKILL: prompt("tidy"),
    "tools/run.py": 'import sys\n\nSKILL = "tidy"\n',
}


def rename(editor, path, needle, name):
    return editor.client.text_document_rename_async(
        types.RenameParams(**editor.at(path, needle), new_name=name)
    )


def will_rename(editor, old, new):
    files = [types.FileRename(editor.uri(old), editor.uri(new))]
    return editor.client.workspace_will_rename_files_async(types.RenameFilesParams(files))


def edited_uris(edit):
    return [change.text_document.uri for change in edit.document_changes if hasattr(change, "text_document")]


async def test_any_client_is_told_what_a_rename_left(tmp_path):
    async with editing(write_files(tmp_path, FILES)) as editor:
        editor.open("CLAUDE.md")
        await rename(editor, "CLAUDE.md", "tidy", "neat")
        (shown,) = await editor.until(lambda: editor.client.messages)
        assert shown.message.split("\n")[1:] == ["docs/guide.md:3", "tools/run.py:3"]


def test_neovim_lists_what_a_rename_left(tmp_path):
    run_in_neovim(
        write_files(tmp_path, FILES),
        """
        open('CLAUDE.md')
        go_to('tidy')
        vim.lsp.buf.rename('neat')
        wait_for('the list', function() return #vim.fn.getqflist() > 0 end)
        local found = vim.tbl_map(function(item)
          return vim.fs.basename(vim.fn.bufname(item.bufnr)) .. ':' .. item.lnum .. ':' .. item.col
        end, vim.fn.getqflist())
        assert(table.concat(found, ' ') == 'guide.md:3:19 run.py:3:10', vim.inspect(found))
        """,
    )


async def test_a_client_may_have_moved_files_edited_at_their_new_place_and_only_once(tmp_path):
    async with editing(write_files(tmp_path, FILES), offers=["editsAfterMoves"]) as editor:
        editor.open("CLAUDE.md")
        edit = await rename(editor, "CLAUDE.md", "tidy", "neat")
        assert edit.document_changes[0].kind == "rename"
        assert sorted(edited_uris(edit)) == [
            editor.uri(SKILL.replace("tidy", "neat")),
            editor.uri("CLAUDE.md"),
        ]
        assert await will_rename(editor, ".claude/skills/tidy", ".claude/skills/neat") is None


async def test_an_open_file_does_not_bring_in_its_ignored_folder(tmp_path):
    ignored = {f"scratch/commands/{name}.md": "Run /tidy and [see](gone.md).\n" for name in "ab"}
    root = write_files(tmp_path, {**FILES, ".gitignore": "scratch/\n", **ignored})
    async with editing(root) as editor:
        editor.open("CLAUDE.md")
        await editor.ready()
        editor.open("scratch/commands/a.md")
        editor.open("scratch/CLAUDE.md", "@gone.md\n")
        await editor.diagnostics("scratch/CLAUDE.md", having=["REF-01"])
        while_open = edited_uris(await rename(editor, "CLAUDE.md", "tidy", "neat"))
        assert editor.uri("scratch/commands/b.md") not in while_open
        editor.close("scratch/commands/a.md")
        editor.close("scratch/CLAUDE.md")
        afterwards = edited_uris(await rename(editor, "CLAUDE.md", "tidy", "neat"))
        assert sorted(afterwards) == [editor.uri(SKILL), editor.uri("CLAUDE.md")]
        await editor.until(lambda: list(Path(os.environ["SKILL_LSP_CACHE_DIR"]).glob("*-cache")))
        assert not [uri for uri, each in editor.published.items() if "scratch" in uri and each.diagnostics]


async def test_an_ignored_host_folder_is_renamed_in_from_its_own_files(tmp_path):
    files = {**FILES, ".gitignore": ".claude/\n", ".claude/commands/go.md": "Run /tidy.\n"}
    async with editing(write_files(tmp_path, files)) as editor:
        editor.open(SKILL)
        edit = await rename(editor, SKILL, "tidy", "neat")
        assert sorted(edited_uris(edit)) == [
            editor.uri(each) for each in (".claude/commands/go.md", SKILL, "CLAUDE.md")
        ]


LEGACY_README = "日本語の説明 [案内](docs/guide.md) です\n"


@pytest.mark.parametrize("codec", ["gbk", "cp932"])
def test_neovim_does_not_damage_a_closed_file_in_another_encoding(tmp_path, codec):
    root = write_files(tmp_path, {**FILES, "README.md": LEGACY_README.encode(codec)})
    before = read_files(root)
    run_in_neovim(
        root,
        """
        open('CLAUDE.md')
        go_to('guide')
        local client = vim.lsp.get_clients({ bufnr = 0 })[1]
        local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
        params.newName = 'manual.md'
        local answer = client:request_sync('textDocument/rename', params, 90000, 0)
        assert(answer.err and answer.err.message:find('README.md is not UTF-8', 1, true), vim.inspect(answer))
        """,
    )
    assert read_files(root) == before


@pytest.mark.parametrize("codec", ["gbk", "cp932"])
def test_neovim_edits_such_a_file_correctly_once_it_is_open(tmp_path, codec):
    root = write_files(tmp_path, {**FILES, "README.md": LEGACY_README.encode(codec)})
    run_in_neovim(
        root,
        """
        open('README.md')
        go_to('guide')
        vim.lsp.buf.rename('manual.md')
        wait_for('the edit', function() return buffer_text():find('manual', 1, true) end)
        vim.cmd('wall')
        """,
    )
    assert (root / "README.md").read_bytes() == LEGACY_README.replace("guide", "manual").encode(codec)


async def test_a_move_that_cannot_be_refused_lists_such_a_file_instead(tmp_path):
    async with editing(write_files(tmp_path, {**FILES, "README.md": LEGACY_README.encode("gbk")})) as editor:
        edit = await will_rename(editor, "docs/guide.md", "docs/manual.md")
        assert edited_uris(edit) == [editor.uri("CLAUDE.md")]
        (shown,) = await editor.until(lambda: editor.client.messages)
        assert shown.message.endswith("\nREADME.md:1")


async def test_a_file_with_lone_carriage_returns_is_not_edited(tmp_path):
    async with editing(write_files(tmp_path, {**FILES, "README.md": "A\r[b](docs/guide.md)\r"})) as editor:
        editor.open("CLAUDE.md")
        with pytest.raises(JsonRpcException, match="carriage return"):
            await rename(editor, "CLAUDE.md", "guide", "manual.md")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("# A \n\n### B\n\nText.\n\n##### C\n\n[x](docs/Guide.md) \n", id="needs several passes"),
        pytest.param("# A \n\n@docs/Loop.md\n", id="would make a cycle"),
    ],
)
async def test_fix_all_does_in_one_save_what_fix_does(tmp_path, text):
    root = write_files(tmp_path, {**FILES, "CLAUDE.md": text, "docs/loop.md": "@../CLAUDE.md\n"})
    async with editing(root) as editor:
        editor.open("CLAUDE.md")
        before = await editor.diagnostics("CLAUDE.md", having=["REF-06"])
        (action,) = (await editor.actions("CLAUDE.md", "# A", ["source.fixAll"])).values()
        assert {each.code for each in await editor.diagnostics("CLAUDE.md")} >= {each.code for each in before}
        editor.apply(action.edit)
        assert await editor.actions("CLAUDE.md", "# A", ["source.fixAll"]) == {}
        run_cli("check", "--fix", "CLAUDE.md", cwd=root)
        assert editor.text("CLAUDE.md") == (root / "CLAUDE.md").read_text() != text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nallow‸\n---\n", "---\nallowed-tools: \n---\n"),
        ("---\nallow‸ed-tool: Read\n---\n", "---\nallowed-tools: Read\n---\n"),
        ("---\nallowed-tools: Rea‸\n---\n", "---\nallowed-tools: Read\n---\n"),
        ("@docs/guide‸", "@docs/guide.md"),
        ("See @docs/gu‸ide.md.", "See @docs/guide.md."),
        ("See @do‸cs/guide.md.", "See @docs/guide.md."),
        ("[a](docs/g‸one.md#top)", "[a](docs/guide.md#top)"),
        ("Run /ti‸dy now", "Run /tidy now"),
        ("Run /‸then stop", "Run /tidythen stop"),
        ("见 @docs/gu‸的说明", "见 @docs/guide.md的说明"),
    ],
)
async def test_the_completion_that_an_editor_preselects(tmp_path, text, expected):
    path = ".claude/skills/tidy/SKILL.md" if text.startswith("---") else "CLAUDE.md"
    async with editing(write_files(tmp_path, {**FILES, "docs/a-guide.md": ""})) as editor:
        editor.open(path, text)
        place = editor.at(path, "‸")
        editor.change(path, text.replace("‸", ""))
        await editor.ready()
        items = (await editor.client.text_document_completion_async(types.CompletionParams(**place))).items
        typed = editor.text_at(path, types.Range(items[0].text_edit.range.start, place["position"]))
        # VS Code puts a filter text that is typed in full before the server's order.
        best = min(items, key=lambda item: (item.filter_text != typed, item.sort_text))
        editor.apply(types.WorkspaceEdit({editor.uri(path): [best.text_edit]}))
        assert editor.text(path) == expected
