"""Hooks that look active and do nothing, in each host."""

import os

import pytest

from support.configuration import SETTINGS, as_texts, assert_flags, checked, fixed, hook, manifest, server
from support.git import git
from support.workspaces import check_json, write_files

GEMINI, CODEX, CURSOR = ".gemini/settings.json", ".codex/hooks.json", ".cursor/hooks.json"
LOCAL = ".claude/settings.local.json"
GUARD = ".claude/hooks/guard.sh"
RUNS_GUARD = f'sh "$CLAUDE_PROJECT_DIR"/{GUARD}'
REFUSAL = 'echo "Blocked: no forced pushes" >&2\n'


def in_frontmatter(matcher, command="make lint"):
    hooks = f"hooks:\n  PreToolUse:\n    - matcher: {matcher}\n      hooks:\n        - type: command\n"
    return {
        ".claude/agents/a.md": f"---\nname: a\ndescription: Picks.\n{hooks}          command: {command}\n---\n"
    }


def cursor(event="preToolUse", **handler):
    return {CURSOR: {"version": 1, "hooks": {event: [{"command": "make lint", **handler}]}}}


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("CF-02", {SETTINGS: '{"hooks": {"Stop": [{"matcher": «["Edit"]», "hooks": []}]}}'}),
        ("CF-02", {SETTINGS: hook(type="«shell»")}),
        ("CF-02", {SETTINGS: '{"hooks": {"Stop": «"make lint"»}}'}),
        ("CF-06", {".claude/hooks.json": '«{"hooks": {"Stop": [{"hooks": []}]}}»'}),
        ("CF-06", {".claude/hooks/hooks.json": '«{"hooks": {"Stop": [{"hooks": []}]}}»'}),
        ("CF-10", {SETTINGS: '{"hooks": {"Stop": [{«"type"»: "command", "command": "make"}]}}'}),
        ("CF-10", {CODEX: '{"hooks": {"Stop": [{"hooks": [{«"type"»: "command"}]}]}}'}),
        ("CF-10", {CURSOR: '{"hooks": {"stop": [{«"hooks"»: []}]}}'}),
        ("CF-11", cursor("«PreToolUse»")),
        ("CF-11", {".codex/config.toml": '[[hooks.«PreToolUs»]]\nmatcher = "Bash"\n'}),
        *(
            ("CF-12", {SETTINGS: hook(matcher=matcher)})
            for matcher in (
                "«bash»",
                "«Bash(git *)»",
                "«*.ts»",
                "«mcp__logs»",
                "Edit|«Wirte»",
                "«Edit|(Write»",
            )
        ),
        ("CF-12", {SETTINGS: hook(event="SessionStart", matcher="«start»")}),
        ("CF-12", {SETTINGS: hook(event="Stop", matcher="«Edit»")}),
        ("CF-12", {SETTINGS: hook(event="FileChanged", matcher="«*.env»")}),
        ("CF-12", {GEMINI: hook(event="BeforeTool", matcher="«Bash»")}),
        ("CF-12", cursor(matcher="«Bash»")),
        ("CF-12", in_frontmatter("«bash»")),
        ("CF-12", manifest(**hook(matcher="«bash»"))),
        ("CF-13", {SETTINGS: hook(event="SessionStart", type="«prompt»", prompt="Is it tidy?")}),
        ("CF-13", manifest(**hook("notify «${user_config.channel}»"))),
        ("CF-13", {CODEX: hook(type="«agent»")}),
        ("CF-13", {SETTINGS: hook(type="http", url="https://a.example", headers={"A": "«$TOKEN»"})}),
        ("CF-14", {GEMINI: as_texts({"": hook(event="BeforeTool", timeout=30)})[""].replace("30", "«30»")}),
        ("CF-15", {SETTINGS: hook("${CLAUDE_PROJECT_DIR:-.}/«scripts/gone.sh»")}),
        ("CF-15", {CODEX: hook('python3 "$(git rev-parse --show-toplevel)/«scripts/gone.py»"')}),
        ("CF-15", in_frontmatter("Bash", "«./scripts/gone.sh»")),
        ("CF-15", {SETTINGS: hook("uv run «gone.py»")}),
        ("CF-15", {SETTINGS: hook("cat <<-EOF\nIt's here\n\tEOF\nbun run «scripts/gone.ts»")}),
        ("CF-18", {SETTINGS: hook('source .venv/bin/activate; ruff format "$«CLAUDE_FILE_PATH»"')}),
        ("CF-19", {SETTINGS: hook(RUNS_GUARD), GUARD: "cd web || exit 2\n" + REFUSAL + "«exit 1»\n"}),
        ("CF-17", manifest() | {"hooks/hooks.json": hook("sh «scripts/a.sh»"), "scripts/a.sh": ""}),
        ("CF-18", {SETTINGS: hook('prettier --write "$«CLAUDE_FILE_PATHS»"', "PostToolUse")}),
        ("CF-18", {SETTINGS: hook(RUNS_GUARD), GUARD: 'grep -q secret "$«TOOL_INPUT»"\n'}),
        ("CF-19", {SETTINGS: hook(RUNS_GUARD), GUARD: REFUSAL + "«exit 1»\n"}),
        ("CF-19", {SETTINGS: hook("echo Blocked >&2; «exit 1»")}),
    ],
)
def test_faults(rule, files):
    assert_flags(rule, files)


@pytest.mark.parametrize(
    "files",
    [{SETTINGS: hook(RUNS_GUARD, **{"async": True})}, {SETTINGS: hook(RUNS_GUARD, "PermissionRequest")}],
)
def test_exit_code_two_where_it_blocks_nothing(files):
    assert checked(files | {GUARD: REFUSAL + "exit 2\n"}).rules() == ["CF-19"]


@pytest.mark.parametrize(("event", "severity"), [("SessionStart", "warning"), ("PostToolUse", "info")])
def test_a_refusal_on_an_event_that_cannot_block(event, severity):
    (found,) = checked({SETTINGS: hook(RUNS_GUARD, event), GUARD: REFUSAL + "exit 2\n"}).findings()
    assert (found.rule, found.severity) == ("CF-19", severity)


def test_a_script_that_serves_several_events_is_no_guard_on_each():
    hooks = hook(f"{RUNS_GUARD} note", "PermissionRequest")["hooks"] | hook(f"{RUNS_GUARD} guard")["hooks"]
    assert checked({SETTINGS: {"hooks": hooks}, GUARD: REFUSAL + "exit 2\n"}).rules() == []


@pytest.mark.parametrize(
    "files",
    [
        *(
            {SETTINGS: hook(matcher=matcher)}
            for matcher in ("", "*", "Edit|Write", "Edit, Write", "mcp__logs__.*", "Notebook.*", "NewerTool")
        ),
        {SETTINGS: hook(timeout=1800)},
        {SETTINGS: hook("[ -f scripts/a.sh ] && sh scripts/a.sh")},
        {SETTINGS: hook("sh scripts/a.sh || true")},
        {SETTINGS: hook("node dist/hook.js")},
        {SETTINGS: hook("~/bin/notify.sh")},
        {f"templates/app/{SETTINGS}": hook("bun scripts/audit.ts")},
        {f"web/{SETTINGS}": hook("bun scripts/audit.ts"), "scripts/audit.ts": ""},
        {SETTINGS: hook(RUNS_GUARD), GUARD: 'TOOL_INPUT=$(cat)\necho "$TOOL_INPUT"\n'},
        {SETTINGS: hook(RUNS_GUARD), GUARD: 'command -v jq || { echo "jq is missing"; exit 1; }\n'},
        {SETTINGS: hook(RUNS_GUARD, "PostToolUse"), GUARD: REFUSAL + "exit 1\n"},
        {GEMINI: hook(event="BeforeTool", matcher="write_file|replace", timeout=5000)},
        cursor("beforeShellExecution", matcher="git push"),
    ],
)
def test_what_works_gets_no_warning(files):
    assert_flags(None, files)


def test_a_wrong_type_says_what_is_lost_and_its_fix_keeps_the_tools():
    files = {SETTINGS: '{"hooks": {"PreToolUse": [{"matcher": ["Edit", "Write"], "hooks": []}]}}'}
    assert "skips the whole file, deny rules included" in checked(files).findings()[0].message
    assert fixed(files)["hooks"]["PreToolUse"][0]["matcher"] == "Edit|Write"


def test_a_permission_rule_as_a_matcher_is_told_so_even_where_it_is_no_pattern():
    (found,) = checked({SETTINGS: hook(matcher="Write(docs/**)")}).findings()
    assert "the tool's name alone" in found.message


def test_an_edit_to_the_settings_rechecks_the_script():
    sandbox = checked({SETTINGS: hook(RUNS_GUARD, "PostToolUse"), GUARD: REFUSAL + "exit 1\n"})
    sandbox.write(SETTINGS, as_texts({"": hook(RUNS_GUARD)})[""])
    assert sandbox.loud() == [("CF-19", GUARD)]


@pytest.mark.skipif(os.name == "nt", reason="It sets the mode on disk too")
def test_gits_mode_counts_where_the_disk_has_none(tmp_path):
    write_files(tmp_path, as_texts({SETTINGS: hook(RUNS_GUARD.removeprefix("sh ")), GUARD: "date\n"}))
    git(tmp_path, "init")
    git(tmp_path, "config", "core.fileMode", "false")
    git(tmp_path, "add", ".")
    (tmp_path / GUARD).chmod(0o755)
    assert [found["rule"] for found in check_json(tmp_path, "--select", "CF")] == ["CF-16"]
    (tmp_path / GUARD).chmod(0o644)
    git(tmp_path, "update-index", "--chmod=+x", GUARD)
    assert check_json(tmp_path, "--select", "CF") == []


@pytest.mark.skipif(os.name == "nt", reason="It sets the mode on disk")
@pytest.mark.parametrize(
    ("files", "mode_of_neighbour", "severity"),
    [
        (server(command="cmd", args=["/c", "npx", "logs"]), 0o644, "info"),
        ({LOCAL: {"permissions": {"allow": ["Bash(C:\\Tools\\lint.exe *)"]}}}, 0o644, "info"),
        (server(command="cmd", args=["/c", "npx", "logs"]), 0o755, "warning"),
        ({LOCAL: {"permissions": {"deny": ["Bash(powershell *)"]}}}, 0o644, "warning"),
        (server(type="http", url="https://logs.example.com/c/cmd"), 0o644, "warning"),
        ({"install.sh": "date\n", "commands/sort.md": "Sort.\n"}, 0o755, "warning"),
    ],
)
def test_a_missing_mode_is_advice_in_a_project_for_windows(tmp_path, files, mode_of_neighbour, severity):
    scripts = {GUARD: "date\n", ".claude/hooks/other.sh": "date\n"}
    write_files(tmp_path, as_texts({SETTINGS: hook(RUNS_GUARD.removeprefix("sh ")), **scripts, **files}))
    (tmp_path / ".claude/hooks/other.sh").chmod(mode_of_neighbour)
    assert [found["severity"] for found in check_json(tmp_path, "--select", "CF-16")] == [severity]


@pytest.mark.parametrize(
    ("event", "matcher", "code", "severity"),
    [
        ("Stop", "end_turn", "date\n", "info"),
        ("UserPromptSubmit", "^/rename ", 'grep -q "/rename" || exit 0\n', "info"),
        ("UserPromptSubmit", "^/rename ", "# For /rename\ndate\n", "warning"),
        ("UserPromptSubmit", "deploy|release", "grep -q deploy || exit 0\n", "warning"),
    ],
)
def test_an_ignored_matcher_is_advice_where_it_changes_nothing(event, matcher, code, severity):
    (found,) = checked({SETTINGS: hook(RUNS_GUARD, event, matcher), GUARD: code}).findings()
    assert (found.rule, found.severity) == ("CF-12", severity)


@pytest.mark.skipif(os.name == "nt", reason="It sets the mode on disk")
@pytest.mark.parametrize(("script", "severity"), [("install.sh", "info"), ("lint.sh", "warning")])
def test_a_missing_mode_is_advice_in_a_plugin_with_an_installer(tmp_path, script, severity):
    plugin = {
        ".claude-plugin/plugin.json": {"name": "orchard"},
        "hooks/hooks.json": hook("${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"),
        "hooks/guard.sh": "date\n",
        "commands/sort.md": "Sort.\n",
    }
    write_files(tmp_path, as_texts(plugin | {script: "date\n"}))
    assert [found["severity"] for found in check_json(tmp_path, "--select", "CF-16")] == [severity]
