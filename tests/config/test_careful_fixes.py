"""Fixes and moves neither grant rights, nor lift a guard, nor half-rename anything."""

import pytest

from support.configuration import (
    SETTINGS,
    as_texts,
    checked,
    fixed,
    hook,
    manifest,
    marketplace,
    permissions,
    server,
)
from support.renames import moved
from support.workspaces import check_json, write_files

CODEX = ".codex/config.toml"
COMMAND = ".gemini/commands/review.toml"
MISPLACED = server(".claude/mcp.json", command="logs")
REFUSAL = 'echo "Blocked: no forced pushes" >&2\n'


def guard(suffix, code):
    program, script = "python3" if suffix == "py" else "sh", f".claude/hooks/guard.{suffix}"
    return {SETTINGS: hook(f"{program} $CLAUDE_PROJECT_DIR/{script}"), script: code}


@pytest.mark.parametrize(
    "files",
    [
        permissions(Allow=["Bash(*)"]),
        permissions(defaultMode="bypasspermissions"),
        permissions(defaultmode="bypassPermissions"),
        {SETTINGS: {"Permissions": {"allow": ["Bash(*)"]}}},
        {SETTINGS: {"disableAllHook": True}},
        {SETTINGS: {"enableAllProjectMcpServers": "true"}},
        {
            SETTINGS: {"enabledMcpjsonServers": ["orchard_logs"]},
            **server(name="orchard-logs", command="logs"),
        },
        {CODEX: 'sandbox_mode = "danger_full_access"\n'},
        {CODEX: '[mcp_server.logs]\ncommand = "logs"\n[mcp_server.logs.env]\nLEVEL = "all"\n'},
        {COMMAND: 'prompt = "Compare $ARGUMENTS[0] with $ARGUMENTS[1]."\n'},
        MISPLACED,
        {SETTINGS: {"hooks_": hook()["hooks"]}},
        {".mcp.json": {"xmcpServers": {}}},
        {".gemini/settings.json": hook(event="BeforeTool_")},
        permissions(deny=["Read(/private/**)"]),
        {SETTINGS: {"disabledMcpjsonServers": ["reader"]}, **server(name="leader", command="logs")},
        {**manifest(), **server(command="logs"), "hooks/hooks.json": hook(matcher="mcp__logs__.*")},
        {
            **manifest(),
            **server(command="logs"),
            "commands/a.md": "---\ndescription: Tails.\nallowed-tools: mcp__logs__tail\n---\n",
        },
        guard("sh", f'{REFUSAL}exit 1\nlog "$?"\n'),
        guard("sh", f"if ! (\n{REFUSAL}exit 1\n); then\n  exit 2\nfi\n"),
        *(
            marketplace({"name": "orchard", "source": "./orchard", "version": ours})
            | manifest("orchard", version=theirs)
            for ours, theirs in (("2.0.0", "2.0.0-beta"), ("2.0.0-rc.2", "2.0.0-rc.1"), ("2.0", "2.0-rc.1"))
        ),
        {
            **marketplace({"name": "orchard", "source": "./orchard", "version": "1.10.0"}),
            **manifest("orchard", version="1.9.0"),
        },
    ],
)
def test_it_is_reported_and_left_to_the_author(files):
    sandbox = checked(files)
    assert sandbox.loud()
    sandbox.fix(unsafe=True)
    assert sandbox.texts() == as_texts(files)


def test_a_guard_is_still_mended_in_bulk():
    denied = {"deny": ["WebFetch"]}
    assert fixed({SETTINGS: {"Permissions": denied}}) == {"permissions": denied}


def test_a_table_that_is_named_once_is_renamed():
    sandbox = checked({CODEX: '[mcp_server.logs]\ncommand = "logs"\n'})
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[CODEX].startswith("[mcp_servers.logs]")


@pytest.mark.parametrize(
    "files",
    [
        guard("sh", 'curl localhost || { echo "connection refused" >&2; exit 1; }\n'),
        guard("py", 'try:\n    log()\nexcept OSError:\n    print("Access denied")\n    sys.exit(1)\n'),
        guard("sh", f"(\n{REFUSAL}exit 1\n)\n[ $? -eq 1 ] && exit 2\n"),
        guard("sh", f"(\n{REFUSAL}exit 1\n) || exit 2\n"),
        guard("sh", f"trap '[ $? = 1 ] && exit 2' EXIT\n{REFUSAL}exit 1\n"),
        {SETTINGS: hook("(echo Blocked >&2; exit 1) || exit 2")},
        guard("sh", 'source "$(dirname "$0")/input.sh"\ngrep -q secret "$TOOL_INPUT"\n'),
        guard("sh", '[ -f input.sh ] && . ./input.sh\ngrep -q secret "$TOOL_INPUT"\n'),
        {SETTINGS: hook('. ~/input.sh; ruff format "$CLAUDE_FILE_PATH"')},
        {SETTINGS: hook("uv run python3.12 -m lint")},
        {SETTINGS: hook("bun run lint.fix")},
        {"opencode.json": {"mode": {"build": {}}, "autoshare": False, "layout": "stretch"}},
        permissions(allow=["Glob(docs/**)"]),
        {SETTINGS: hook("docker exec app ./scripts/lint.sh")},
        {SETTINGS: hook("bun run lint.ts")},
        {SETTINGS: hook("cat <<'EOF'\ndocs/style.md has the rules\nsh scripts/gone.sh\nEOF")},
        {SETTINGS: {"disabledMcpjsonServers": ["db-ro"]}, **server(name="db-ro", command="db")}
        | {".claude/settings.local.json": {"permissions": {"deny": ["mcp__db-rw"]}}},
        permissions(deny=["Write(.env)", "Edit(.env)"]),
        permissions(allow=["Edit(//tmp/**)"], deny=["Edit(/**)"]),
        permissions(allow=["Edit(../../a/**)"], deny=["Edit(../**)"]),
        server(command="nix", args=["develop", "--command", "logs $LOGS_HOME"]),
        server(command="su", args=["logs", "-c", "logs $LOGS_HOME"]),
        server(command="runner", args=["--command=logs $LOGS_HOME"]),
        {COMMAND: 'prompt = "Read $ARGUMENTS_FILE."\n'},
        {**MISPLACED, "package.json": {"scripts": {"ai": "claude --mcp-config .claude/mcp.json"}}},
        {**MISPLACED, "CLAUDE.md": "Start with `claude --mcp-config .claude/mcp.json`.\n"},
    ],
)
def test_what_works_is_not_reported(files):
    assert checked(files).rules() == []


@pytest.mark.parametrize(("path", "text"), [(".mcp.json", '{"mcpServers": {}}'), (CODEX, 'model = "o3"')])
def test_a_file_in_utf_16_is_unreadable(path, text):
    (finding,) = checked({path: text.encode("utf-16")}).findings()
    assert finding.rule == "CF-01" and "UTF-16" in finding.message


@pytest.mark.parametrize(
    ("rule", "moves", "after"),
    [
        ("Read(./.env)", {".env": ".env.example"}, ["Read(./.env)", "Read(./.env.example)"]),
        ("Read(web/.env)", {"web": "site"}, ["Read(site/.env)"]),
    ],
)
def test_the_name_of_a_dot_file_stays_guarded(rule, moves, after):
    files = {".env": "", "web/.env": "", **as_texts(permissions(deny=[rule]))}
    assert moved(files, moves)[SETTINGS] == as_texts(permissions(deny=after))[SETTINGS]


@pytest.mark.parametrize(
    "files",
    [
        server(command="ssh", args=["box", "sh", "tools/run.sh"]),
        server(command="/usr/bin/podman", args=["run", "logs", "sh", "tools/run.sh"]),
    ],
)
def test_a_path_on_another_machine_does_not_move(files):
    ((path, text),) = as_texts(files).items()
    assert moved({"tools/run.sh": "", path: text}, {"tools": "bin"})[path] == text


@pytest.mark.parametrize("written", ["db-rw", "db_rw", "dbRw"])
def test_a_short_word_in_a_name_is_no_typo(written):
    files = {SETTINGS: {"disabledMcpjsonServers": [written]}, **server(name="db-ro", command="db")}
    (finding,) = checked(files).findings()
    assert "Did you mean" not in finding.message
    assert fixed(files) == files[SETTINGS]


@pytest.mark.parametrize(("ignored", "rules"), [("private/", []), ("/private/*", []), ("*.pem", ["CF-21"])])
def test_an_ignored_folder_may_be_absent(tmp_path, ignored, rules):
    write_files(tmp_path, as_texts(permissions(deny=["Read(/private/a.pem)"]) | {".gitignore": ignored}))
    assert [found["rule"] for found in check_json(tmp_path, "--select", "CF")] == rules


def test_a_release_follows_its_own_preview():
    entry = {"name": "orchard", "source": "./orchard", "version": "2.0.0-beta"}
    assert (
        fixed(marketplace(entry) | manifest("orchard", version="2.0.0"))["plugins"][0]["version"] == "2.0.0"
    )
