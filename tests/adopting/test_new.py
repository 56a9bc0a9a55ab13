import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skill_lsp.hosts.starters import STARTERS
from skill_lsp.ide.new_files import KINDS
from support.editor import PROFILES, editing
from support.workspaces import check_json, read_files, run_cli, write_files

DESCRIPTION = "Drafts release notes from merged changes. Use when preparing a release."
EVERY_STARTER = [(host, word) for host in STARTERS for word, kind in KINDS.items() if kind in STARTERS[host]]


def made_by(root, *arguments, folder=""):
    before = read_files(root)
    run = run_cli("new", *arguments, cwd=root / folder)
    assert run.returncode == 0, run.stderr
    (path,) = read_files(root).keys() - before.keys()
    return path


@pytest.mark.parametrize(("host", "word"), EVERY_STARTER)
def test_it_passes_every_check_once_it_is_described(tmp_path, host, word):
    path = made_by(write_files(tmp_path, {".git/HEAD": ""}), word, "release-notes", "--host", host)
    if word == "skill":
        assert [each["rule"] for each in check_json(tmp_path)] == ["DS-01"]
    file = tmp_path / path
    file.write_text(re.sub(r'TODO[^"\n]*', DESCRIPTION, file.read_text()))
    assert check_json(tmp_path) == []
    assert "Checked 1 file" in run_cli("check", cwd=tmp_path).stdout


@pytest.mark.parametrize("host", STARTERS)
def test_its_host_lists_a_skill(tmp_path, host):
    description = 'Tags "v1": #1 of $steps. Use when releasing.'
    made_by(tmp_path, "skill", "404", "--host", host, "--description", description)
    listing = run_cli("context", "--host", host, "--format", "json", cwd=tmp_path).stdout
    assert '"loads": "listed"' in listing and '\\"v1\\": #1 of $steps.' in listing


@pytest.mark.parametrize(
    ("files", "folder", "word", "path"),
    [
        ({}, "", "skill", ".claude/skills/tidy/SKILL.md"),
        ({"src/a.py": ""}, "src", "agent", ".claude/agents/tidy.md"),
        ({"GEMINI.md": "", "opencode.json": "{}"}, "", "skill", ".agents/skills/tidy/SKILL.md"),
        ({".cursorrules": ""}, "", "rule", ".cursor/rules/tidy.mdc"),
        ({"kit/.claude-plugin/plugin.json": "{}", "kit/a/b": ""}, "kit/a", "command", "kit/commands/tidy.md"),
        ({"skills/a/SKILL.md": ""}, "", "skill", "skills/tidy/SKILL.md"),
        ({"plugins/README.md": ""}, "plugins", "plugin", "plugins/tidy/.claude-plugin/plugin.json"),
    ],
)
def test_its_place_follows_the_workspace(tmp_path, files, folder, word, path):
    assert made_by(write_files(tmp_path, {".git/HEAD": "", **files}), word, "tidy", folder=folder) == path


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["skill", "My Skill"], "such as my-skill"),
        (["skill", "../../up"], "lower-case"),
        (["command", "con"], "Windows"),
        (["command", "tag"], "Tag.md is already there"),
        (["command", "tidy", "--host", "codex"], "These do: claude"),
        (["skill", "tidy", "--host", "emacs"], "no model of the host"),
        (["skill", "tidy", "--host", "cursor"], "is a file"),
        (["agent", "tidy", "--host", "gemini"], "leads out"),
    ],
)
def test_refusals_write_nothing(tmp_path, arguments, cause):
    root = write_files(
        tmp_path / "root", {".git/HEAD": "", ".claude/commands/Tag.md": "Mine.\n", ".cursor": ""}
    )
    (tmp_path / "elsewhere").mkdir()
    (root / ".gemini").symlink_to(tmp_path / "elsewhere")
    before = read_files(tmp_path)
    run = run_cli("new", *arguments, cwd=root)
    assert run.returncode == 2 and cause in run.stderr
    assert read_files(tmp_path) == before


async def test_the_editor_makes_the_same_and_selects_the_description(tmp_path):
    path = ".claude/skills/tidy/SKILL.md"
    async with editing(tmp_path) as editor:
        made = await editor.request("skill-lsp/new", uri=editor.uri(""), kind="skill", name="tidy")
        assert made.uri == editor.uri(path) and editor.text_at(path, made.selection).startswith("TODO")
        await editor.diagnostics(path, having=["DS-01"])
        with pytest.raises(JsonRpcException, match="already there"):
            await editor.request("skill-lsp/new", uri=editor.uri(""), kind="skill", name="tidy")


@pytest.mark.parametrize("profile", PROFILES)
async def test_an_empty_file_offers_a_snippet(tmp_path, profile):
    path = ".claude/skills/tidy/SKILL.md"
    async with editing(write_files(tmp_path, {path: ""}), profile) as editor:
        editor.open(path)
        found = await editor.client.text_document_completion_async(
            types.CompletionParams(**editor.at(path, ""))
        )
        (item,) = found.items
        assert item.insert_text_format == types.InsertTextFormat.Snippet
        assert item.text_edit.new_text.startswith("---\nname: tidy\ndescription: ${1:TODO")


@pytest.mark.parametrize("is_noticed", [True, False])
async def test_the_editor_makes_a_file_that_was_deleted_while_open(tmp_path, is_noticed):
    path = ".claude/commands/tidy.md"
    async with editing(write_files(tmp_path, {path: "Old\n", "CLAUDE.md": f"@{path}\n"})) as editor:
        editor.open(path)
        await editor.ready()
        (tmp_path / path).unlink()
        if is_noticed:
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document(path)))
            await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        await editor.request("skill-lsp/new", uri=editor.uri(""), kind="command", name="tidy")
        assert "TODO" in (tmp_path / path).read_text()
