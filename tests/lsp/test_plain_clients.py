"""A client gets only what it has declared."""

import pytest

from skill_lsp.lsp.plain_text import plain_text
from skill_lsp.model.quoting import markdown_block, markdown_code, markdown_text
from support.wire import serving
from support.workspaces import write_files

FILES = {"CLAUDE.md": "\ufeff@docs/gide.md\n", "docs/guide.md": "# Guide\n"}
POSITION = {"line": 0, "character": 3}


def actions(wire):
    where = {"textDocument": wire.document("CLAUDE.md"), "range": {"start": POSITION, "end": POSITION}}
    found = wire.ask("textDocument/codeAction", **where, context={"diagnostics": []})["result"]
    assert all(action.keys() == {"title", "command", "arguments"} for action in found)
    return {action.pop("title"): action for action in found}


def test_no_capabilities_means_no_literals_and_no_markdown(tmp_path):
    with serving(write_files(tmp_path, FILES)) as wire:
        assert wire.initialize()["capabilities"]["codeActionProvider"] is True
        wire.open("CLAUDE.md")
        wire.until_shown("CLAUDE.md", "REF-01")
        assert {action["command"] for action in actions(wire).values()} == {"skill-lsp.fixOnDisk"}
        hover = wire.ask("textDocument/hover", textDocument=wire.document("CLAUDE.md"), position=POSITION)
        contents = hover["result"]["contents"]
        assert contents["kind"] == "plaintext" and "REF-01 broken-import" in contents["value"]
        assert not any(mark in contents["value"] for mark in ("**", "```", "### "))


def test_a_fix_is_a_command_that_asks_the_client_to_edit(tmp_path):
    with serving(write_files(tmp_path, FILES | {"CLAUDE.md": "@docs/gide.md\n"})) as wire:
        wire.initialize(capabilities={"workspace": {"applyEdit": True}})
        wire.open("CLAUDE.md")
        wire.until_shown("CLAUDE.md", "REF-01")
        offered = actions(wire)
        wire.send(
            {"id": 1, "method": "workspace/executeCommand", "params": offered["Change to docs/guide.md"]}
        )
        (asked,) = wire.until(lambda: wire.sent("workspace/applyEdit"))
        (edit,) = asked["edit"]["changes"][wire.document("CLAUDE.md")["uri"]]
        assert "guide" in edit["newText"]

        wire.send(wire.edit("CLAUDE.md", 2, "# Orchard\n\n@docs/gide.md\n"))
        refusal = wire.ask("workspace/executeCommand", **offered["Suppress REF-01 here"])["error"]
        assert "has changed" in refusal["message"]


@pytest.mark.parametrize("text", ["a_b **c** [d](e) \\ # f", "`x` and ``y``", "```"])
def test_quoted_text_comes_out_as_it_went_in(text):
    assert plain_text(f"### {markdown_text(text)}") == text
    assert plain_text(f"**Bad:** {markdown_code(text)}") == f"Bad: {text}"
    assert plain_text(markdown_block(text, "markdown")) == f"    {text}"
