"""`skill-lsp/context`, `skill-lsp/readers` and the lens, on the monorepo."""

import json
import shutil

import pytest

from support.wire import serving
from support.workspaces import REPOSITORY, write_files

SKILL = "---\nname: prune\ndescription: Use when a tree needs pruning.\n---\n# Prune\n"


@pytest.fixture
def wire(tmp_path):
    shutil.copytree(REPOSITORY / "fixtures/monorepo", tmp_path, dirs_exist_ok=True)
    with serving(tmp_path) as wire:
        wire.initialize(capabilities={"experimental": {"skill-lsp": {"changes": True}}})
        yield wire


def at_start(wire, path, host):
    entries = wire.ask("skill-lsp/context", **wire.document(path), host=host)["result"]["entries"]
    assert all(entry["uri"] == wire.document(entry["path"])["uri"] for entry in entries)
    return [entry["path"] for entry in entries if entry["loads"] == "start"]


def lens(wire, path):
    lenses = wire.ask("textDocument/codeLens", textDocument=wire.document(path))["result"]
    commands = [each["command"] for each in lenses]
    return next((each["title"] for each in commands if each["command"] == "skill-lsp.showReaders"), None)


def test_the_starting_folder_is_that_of_the_file(wire):
    assert at_start(wire, "CLAUDE.md", "codex") == ["AGENTS.md"]
    assert at_start(wire, "web", "codex") == ["AGENTS.md", "web/AGENTS.md"]
    assert at_start(wire, "api/orders.py", "codex") == ["AGENTS.md", "api/AGENTS.override.md"]
    inside = wire.ask("skill-lsp/context", **wire.document("web/.claude/skills/preview/SKILL.md"))["result"]
    assert (inside["host"], inside["folder"]) == ("claude", "web")
    assert wire.ask("skill-lsp/context")["result"]["folder"] == "."


def test_a_wrong_host_and_a_place_outside_are_refused(wire):
    assert "is no host. Choose from claude" in wire.ask("skill-lsp/context", host="clod")["error"]["message"]
    outside = wire.ask("skill-lsp/context", uri=wire.root.parent.as_uri())
    assert "of a workspace" in outside["error"]["message"]
    assert "is no file" in wire.ask("skill-lsp/readers", **wire.document("absent.md"))["error"]["message"]


def test_an_unsaved_edit_outdates_the_answer(wire):
    assert "docs/testing.md" not in at_start(wire, "", "claude")
    wire.open("CLAUDE.md")
    wire.send(wire.edit("CLAUDE.md", 2, "@docs/testing.md\n"))
    wire.until(lambda: '"context"' in json.dumps(wire.sent("skill-lsp/changed")[1:]))
    assert at_start(wire, "", "claude") == ["CLAUDE.md", "docs/testing.md"]
    assert "not Claude Code" in lens(wire, "AGENTS.md")


def test_the_lens_and_its_reasons(wire):
    assert lens(wire, "api/AGENTS.override.md").startswith("Codex; not Claude Code")
    assert lens(wire, "docs/style.md").startswith("Claude Code")
    assert lens(wire, "docs/testing.md") is None
    page = wire.ask("skill-lsp/readers", **wire.document("api/AGENTS.md"))["result"]
    assert "Codex: not loaded\n  api/AGENTS.override.md hides it." in page["text"]
    assert wire.document("api/AGENTS.override.md")["uri"] + "#L1" in [
        each["target"] for each in page["links"]
    ]


def test_a_plugins_skill_is_not_called_unread(tmp_path):
    files = {".claude-plugin/plugin.json": '{"name": "orchard"}', "skills/prune/SKILL.md": SKILL}
    with serving(write_files(tmp_path, files)) as wire:
        wire.initialize()
        assert not lens(wire, "skills/prune/SKILL.md").startswith("Not read")


def test_a_token_in_a_path_or_a_description_is_masked(tmp_path):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
    files = {
        "CLAUDE.md": f"@{token}.md\n",
        f"{token}.md": "# Notes\n",
        ".claude/skills/prune/SKILL.md": SKILL.replace("pruning.", token),
    }
    with serving(write_files(tmp_path, files)) as wire:
        wire.initialize()
        entries = wire.ask("skill-lsp/context")["result"]["entries"]
        page = wire.ask("skill-lsp/context", format="text")["result"]["text"]
    assert len(entries) == 3 and token not in page + json.dumps([each | {"uri": ""} for each in entries])
