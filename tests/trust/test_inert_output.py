"""A workspace's text, file names included, stays text in every output, with its secrets masked."""

import json
import os
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support.outputs import command_outputs, server_outputs
from support.workspaces import read_files, run_cli, write_files

CONTROLS = "\x1b[31m\x07\x9b\u202e"
MARKUP = "`[x](command:marker)<img>![y](marker.png)"
TOKEN = "ghp_" + "Zq8Lm3Vx7Rt2" * 3
KEY_LINE = "Qm9ndXNLZXlMaW5l" * 4
KEY = f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE} \n{KEY_LINE} \n-----END PRIVATE KEY-----"


def holding(text, name):
    """A workspace with a text wherever a message, preview or report might quote it, and a file name likewise."""
    quoted = json.dumps(text)
    fields = f"name: {quoted}\ndescription: {quoted}\nmodel: {quoted}\n{quoted}: 1\ntools: [{quoted}]\n"
    body = f"# {text} \n\n@{text}\n\n[a](<{text}.md>)\n\n[b](#{text[:-1]})\n\n```{text}\n{text}\n```\n"
    hook = {"hooks": {text: [{"hooks": [{"type": "command", "command": f"./{text}.sh"}]}]}}
    return {
        ".git/HEAD": "",
        "CLAUDE.md": f"{body}\n@docs/guide.md\n\n[c](<docs/{name}.md>)\n\n[d](docs/guide.md#x)\n\n/{text}\n",
        "docs/guide.md": f"{body}\n````\n",
        f"docs/{name}.md": body,
        f"{name}/CLAUDE.md": body + "\n@../docs/guide.md\n",
        ".claude-plugin/plugin.json": json.dumps({"name": text, "commands": f"./{text}"}),
        ".claude/settings.json": json.dumps(hook),
        **dict.fromkeys(
            [f"skills/{name}/SKILL.md", f".claude/commands/{name}.md", ".claude/agents/pruner.md", "pear/spec/a-spec.md",
             f"pear/context/{name}.md", "pear/prompts/load.md"],
            f"---\n{fields}---\n{body}",
        ),
    }  # fmt: skip


OPENED = ["CLAUDE.md", ".claude/agents/pruner.md"]


def test_no_control_character_reaches_a_terminal_or_a_hover(tmp_path, capsys, monkeypatch):
    write_files(tmp_path, holding(f"a{CONTROLS}b", f"c{CONTROLS}\rd"))
    outputs = command_outputs(tmp_path, "CLAUDE.md", capsys, monkeypatch)
    outputs["hovers"] = "\n".join(server_outputs(tmp_path, OPENED)[0])
    for call in (["check", f"--{CONTROLS}"], ["check", CONTROLS], ["explain", CONTROLS], ["check", "--fix"]):
        outputs[repr(call)] = run_cli(*call, cwd=tmp_path).stderr
    assert all(outputs.values())
    assert [call for call, output in outputs.items() if re.search("[\x1b\x07\x9b\u202e\r]", output)] == []


def test_a_hover_holds_no_link_image_or_html_of_the_workspaces(tmp_path):
    hovers, _ = server_outputs(write_files(tmp_path, holding(MARKUP, MARKUP.replace("<img>", ""))), OPENED)
    assert any("command:marker" in hover for hover in hovers)
    for hover in hovers:
        targets = re.findall(r'<a href="([^"]*)"', html := MarkdownIt().render(hover))
        assert "<img" not in html and all(target.startswith("file:") for target in targets), hover


@pytest.mark.parametrize("form", ["github", "text"])
def test_no_workflow_command_can_be_smuggled_into_a_job_log(tmp_path, form, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    write_files(tmp_path, holding("::marker::%0A##[marker]", "::marker::a,line=9\n::marker::"))
    output = run_cli("check", "--format", form, "--show", "hint", cwd=tmp_path).stdout
    commands = set(re.findall(r"(?m)^\s*::(\w*)", output))
    assert "marker" in output and "##[" not in output
    assert commands == ({"error", "warning", "notice"} if form == "github" else set())
    assert form == "text" or ("%0A" not in output and ",line=9" not in output)


def test_sarif_messages_hold_no_link(tmp_path):
    run = run_cli(
        "check", "--format", "sarif", "--show", "hint", cwd=write_files(tmp_path, holding(MARKUP, "[a](1)"))
    )
    messages = [result["message"]["text"] for result in json.loads(run.stdout)["runs"][0]["results"]]
    assert any("command:marker" in message for message in messages)
    assert [message for message in messages if "[" in re.sub(r"\\.", "", message)] == []


def test_secrets_are_masked_in_every_output_and_in_the_cache(tmp_path, capsys, monkeypatch):
    files = holding(TOKEN, "plum")
    files["docs/guide.md"] += f"\n{KEY}\n"
    files["AGENTS.md"] = f"# Keys\n\n{KEY}\n\n{'long ' * 20}{TOKEN} {'x' * 200} \n"
    outputs = command_outputs(write_files(tmp_path, files), "CLAUDE.md", capsys, monkeypatch)
    hovers, session = server_outputs(tmp_path, OPENED)
    run_cli("check", "--write-baseline", "baseline.json", cwd=tmp_path)
    outputs |= {"server": session, "baseline": (tmp_path / "baseline.json").read_text()}
    outputs["cache"] = str(read_files(Path(os.environ["SKILL_LSP_CACHE_DIR"])))
    for output in (outputs["check --diff --unsafe-fixes"], outputs["cache"], "".join(hovers)):
        assert "ghp_***" in output
    secret = re.compile(f"{TOKEN[4:16]}|{KEY_LINE[4:20]}", re.IGNORECASE)
    leaks = {
        call: output[max(0, at.start() - 90) : at.end()]
        for call, output in outputs.items()
        if (at := secret.search(output))
    }
    assert leaks == {}


def test_a_token_shaped_path_is_masked_in_every_format_and_stays_accepted(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", f"{TOKEN}/CLAUDE.md": "# Orchard\n\n@gone.md\n"})
    for form in ("text", "json", "sarif", "github"):
        output = run_cli("check", "--format", form, cwd=tmp_path).stdout
        assert "/CLAUDE.md" in output and TOKEN[4:16] not in output, form
    run_cli("check", "--write-baseline", "baseline.json", cwd=tmp_path)
    assert run_cli("check", "--baseline", "baseline.json", cwd=tmp_path).returncode == 0
