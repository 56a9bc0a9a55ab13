"""Credentials in configuration files: reported where they are shared, and masked everywhere."""

import json
import os
from hashlib import sha256
from pathlib import Path

import pytest

from skill_lsp.model.quoting import printable
from support.configuration import (
    SETTINGS,
    as_texts,
    assert_flags,
    checked,
    hook,
    manifest,
    permissions,
    server,
)
from support.outputs import command_outputs, server_outputs
from support.workspaces import Sandbox, check_json, read_files, run_cli, write_files

# In halves, so that no scanner takes this file for a leak.
SECRET = "7f3k9Qm2Vd" + "4Rb8Wn1Zc6"
TOKEN = "ghp_" + "Zq8Lm3Vx7Rt2" * 3
ADDRESS = "https://logs.example.com/mcp"


@pytest.mark.parametrize(
    "files",
    [
        server(command="logs", env={"«LOGS_API_KEY»": SECRET}),
        server(command="logs", args=["«--access-token»", SECRET]),
        server(command="logs", args=[f"«--api-key»={SECRET}"]),
        server(command="logs", args=[f"«postgres://app»:{SECRET}@db.example.com/app"]),
        server(type="http", url=f"{ADDRESS}?«apiKey»={SECRET}"),
        server(".cursor/mcp.json", url=ADDRESS, headers={"«Authorization»": f"Bearer {SECRET}"}),
        server(".vscode/mcp.json", "servers", command="logs", env={"«DB_PASSWORD»": "plum7Tree42"}),
        server(".gemini/settings.json", command="logs", env={"«LOGS_TOKEN»": SECRET}),
        {"opencode.jsonc": f'{{"provider": {{"a": {{"options": {{"«apiKey»": "{SECRET}"}}}}}}}}'},
        {
            ".codex/config.toml": f'[mcp_servers.logs]\ncommand = "logs"\nenv = {{ «LOGS_SECRET» = "{SECRET}" }}\n'
        },
        {SETTINGS: {"env": {"«ANTHROPIC_AUTH_TOKEN»": SECRET}}},
        permissions(allow=[f"Bash(«LOGS_TOKEN»={SECRET} make logs)"]),
        manifest(mcpServers={"logs": {"command": "logs", "env": {"«LOGS_TOKEN»": SECRET}}}),
    ],
)
def test_a_named_credential_is_reported_and_masked(files):
    assert_flags("CF-07", files)
    (text,) = as_texts(files).values()
    shown = printable(text := text.replace("«", "").replace("»", ""))
    assert len(shown) == len(text) and SECRET not in shown and "plum7" not in shown


@pytest.mark.parametrize("path", [".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"])
def test_a_token_of_a_known_shape_is_one_finding(path):
    assert_flags("SA001", server(path, command="logs", env={"GITHUB_TOKEN": f"«{TOKEN}»"}))


@pytest.mark.parametrize(
    "variables",
    [
        {"LOGS_TOKEN": "${LOGS_TOKEN}"},
        {"LOGS_API_KEY": "your-api-key-goes-here-2024"},
        {"LOGS_API_KEY": "A1B2C3D4E5F6G7H8I9J0"},
        {"LOGS_API_KEY": "/etc/logs/2f9a8c7d1e3b.key"},
        {"LOGS_PUBLIC_KEY": SECRET, "cacheKey": SECRET},
        {"DATABASE_URL": f"postgres://app:{SECRET}@localhost:5432/app"},
        {"DB_PASSWORD": "postgres"},
    ],
)
def test_what_is_no_secret_is_left_alone(variables):
    assert_flags(None, server(command="logs", env=variables))


@pytest.mark.parametrize(
    "sample",
    ["sk-" + "A1B2C3D4E5F6G7H8I9J0K1L2", "sk-" + "abc123def456ghi789jkl012", "AKIA" + "A1B2C3D4E5F6G7H8"],
)
def test_a_key_that_counts_is_an_example(sample):
    assert Sandbox({"CLAUDE.md": f"# Keys\n\nNever commit `{sample}`.\n"}, "SA001").rules() == []
    assert Sandbox({"CLAUDE.md": f"# Keys\n\nNever commit `{TOKEN}`.\n"}, "SA001").rules() == ["SA001"]


def test_a_file_that_is_not_shared_may_hold_credentials(tmp_path):
    assert checked({".claude/settings.local.json": {"env": {"A_TOKEN": SECRET, "B": TOKEN}}}).rules() == []
    files = as_texts(server(command="logs", env={"A_TOKEN": SECRET, "B": TOKEN}))
    write_files(tmp_path, {**files, ".git/HEAD": "", ".gitignore": ".mcp.json\n"})
    assert check_json(tmp_path, ".mcp.json") == []


def test_credentials_are_masked_in_every_output_and_in_the_cache(tmp_path, capsys, monkeypatch):
    rule = f"Bash(LOGS_TOKEN={SECRET} make logs)"
    settings = {**hook(f"curl -H 'Authorization: Bearer {SECRET}' {ADDRESS}", timeout=5000)}
    settings["permissions"] = {"allow": [rule, rule[:-1]], "deny": [rule]}
    files = as_texts({SETTINGS: settings, **server(url=ADDRESS, args=["--token", SECRET], env={"B": TOKEN})})
    write_files(tmp_path, {**files, ".git/HEAD": "", "CLAUDE.md": "# Logs\n\n@.mcp.json\n"})
    outputs = command_outputs(tmp_path, "CLAUDE.md", capsys, monkeypatch)
    outputs["context"] = run_cli("context", "--host", "claude", "--print", cwd=tmp_path).stdout
    outputs["server"] = server_outputs(tmp_path, [*files, "CLAUDE.md"])[1]
    outputs["cache"] = str(read_files(Path(os.environ["SKILL_LSP_CACHE_DIR"])))
    assert "LOGS_TOKEN=****" in outputs["check --show hint --format text"]
    assert "****" in outputs["check --diff --unsafe-fixes"]
    assert [call for call, output in outputs.items() if SECRET[4:] in output or TOKEN[4:] in output] == []


def test_a_baseline_from_before_named_credentials_were_masked_still_accepts(tmp_path):
    target = f"docs/a.md?token={SECRET}"
    write_files(tmp_path, {".git/HEAD": "", "CLAUDE.md": f"# Logs\n\nSee [the logs]({target}).\n"})
    (found,) = check_json(tmp_path, "--select", "REF-02")
    row = {"path": "CLAUDE.md", "rule": found["rule"], "count": 1}
    row["fingerprint"] = sha256(target.encode()).hexdigest()[:16]
    (tmp_path / "baseline.json").write_text(json.dumps({"version": 1, "findings": [row]}))
    assert check_json(tmp_path, "--select", "REF-02", "--baseline", "baseline.json") == []
