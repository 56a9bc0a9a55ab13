"""Permission rules, settings and MCP servers."""

import pytest

from support.configuration import SETTINGS, assert_flags, checked, fixed, hook, manifest, permissions, server

ADDRESS = "https://logs.example.com/mcp"
CODEX = ".codex/config.toml"
REVIEWER = {".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\n"}


def command(tools):
    return {".claude/commands/ship.md": f"---\ndescription: Ships.\nallowed-tools: {tools}\n---\n"}


def denying(*rules):
    return permissions(deny=list(rules))


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("CF-20", command("«Bash(git add:*, Read»")),
        ("CF-20", denying("«Bash (rm *)»", "«Bash(rm *)x»", "«Read, Edit»", "«Bash()»")),
        ("CF-20", {SETTINGS: hook(**{"if": "«Bash(git *»"})}),
        ("CF-21", denying("«Write(.env)»", "«MultiEdit(a/**)»", "«NotebookEdit(*.ipynb)»", "«Glob(b/**)»")),
        ("CF-21", denying("«Read(/etc/passwd)»", "«Bash(git:* push)»", "«WebFetch(https://a.example)»")),
        ("CF-21", denying("«bash(rm *)»", "«mcp__logs__.*»", "«Bash(command:rm *)»", "«WebSearch(apples)»")),
        ("CF-21", permissions(allow=["«*»", "«mcp__*»"])),
        ("CF-21", command("«Bash(git add:*, git commit:*)»")),
        ("CF-22", permissions(allow=["«Read(./keys/public.pem)»"], deny=["Read(./keys/**)"])),
        ("CF-22", permissions(allow=["«mcp__logs__tail»"], ask=["mcp__logs"])),
        (
            "CF-22",
            denying("Bash(git:*)")
            | {".claude/settings.local.json": {"permissions": {"allow": ["«Bash(git log)»"]}}},
        ),
        ("CF-03", {"opencode.jsonc": '{"«permisions»": {}}'}),
        ("CF-03", {"opencode.json": '{"«mcpServers»": {}}'}),
        ("CF-03", server(".vscode/mcp.json", "«mcpServers»", command="logs")),
        ("CF-03", server(key="«servers»", logs=None) | {"CLAUDE.md": "# Logs\n"}),
        ("CF-03", {CODEX: '[«mcpServers».logs]\ncommand = "logs"\n'}),
        ("CF-04", {SETTINGS: '{«"mcpServers"»: {"logs": {}}, «"autoMode"»: {"a": 1}}'}),
        ("CF-04", {SETTINGS: '{"permissions": {«"defaultMode"»: "auto"}}'}),
        ("CF-04", {CODEX: '«model_provider» = "local"\n'}),
        ("CF-02", {CODEX: 'sandbox_mode = "«workspace_write»"\n'}),
        ("CF-02", {".codex/agents/a.toml": '«name = "a"»\n'}),
        ("CF-02", {".gemini/commands/a.toml": '«description = "Reviews."»\n'}),
        ("CF-02", {"opencode.json": '{"mcp": {"a": {"type": "local", "command": «"logs --all"»}}}'}),
        ("CF-02", manifest() | {".lsp.json": '{"go": «{»"command": "gopls"}}'}),
        ("CF-14", {".mcp.json": '{"mcpServers": {"logs": {"command": "logs", "timeout": «30»}}}'}),
        (
            "CF-30",
            {".mcp.json": '{"mcpServers": {«"workspace"»: {"command": "a"}, «"b"»: {"type": "http"}}}'},
        ),
        ("CF-30", {".mcp.json": '{"mcpServers": {"logs": {"command": «"npx -y logs"»}}}'}),
        ("CF-31", server(command="«${CLAUDE_PROJECT_DIR}»/bin/logs")),
        ("CF-31", server(".cursor/mcp.json", command="logs", env={"A": "«{env:A}»"})),
        ("CF-31", server(".vscode/mcp.json", "servers", command="logs", env={"A": "«${input:token}»"})),
        ("CF-31", server("opencode.json", "mcp", type="remote", url=ADDRESS, headers={"A": "«${TOKEN}»"})),
        ("CF-31", {CODEX: '[mcp_servers.logs]\ncommand = "logs"\nenv = { A = "«${TOKEN}»" }\n'}),
        ("CF-32", denying("«mcp__orchard_logs»") | server(name="orchard-logs", command="logs")),
        ("CF-36", {SETTINGS: {"agent": "«reviwer»"}} | REVIEWER),
        (
            "CF-36",
            denying("Agent(«reviwer»)", "Agent(«explore»)", "Skill(«shipp» *)") | REVIEWER | command("Read"),
        ),
    ],
)
def test_faults(rule, files):
    assert_flags(rule, files)


@pytest.mark.parametrize(
    "files",
    [
        denying(
            "Bash(git push:*)", "Read(//etc/**)", "Read(/src/**)", "WebFetch(domain:*.a.example)", "mcp__*"
        ),
        denying(
            "Bash(echo (a) ))", "Agent(model:opus)", "Write", "Bash(npm run test:* --watch)", "NewerTool"
        ),
        denying("Write(.env)", "Edit(.env)", "// Keys"),
        {".claude/settings.local.json": {"permissions": {"allow": ["Read(/Users/ann/**)"]}}},
        denying("Read(/tmp/**)") | {"tmp/a": ""},
        permissions(allow=["Bash(git *)", "Read(./keys.md)"], deny=["Bash(git push *)", "Read(./keys/**)"]),
        command("Bash(git add:*), Read Grep"),
        command("[Read, Bash(a, b)]"),
        {SETTINGS: {"newerSetting": 1, "effortLevel": "newer", "_comment": "a"}},
        {SETTINGS: {"agent": "installed-by-the-user", "permissions": {"deny": ["Agent(reviewer)"]}}}
        | REVIEWER,
        server(type="streamable-http", url=ADDRESS, headers={"A": "Bearer ${TOKEN:-none}"}),
        server(command="sh", args=["-c", "logs $LOGS_HOME"]),
        server(url=ADDRESS, disabled=True),
        server(".cursor/mcp.json", url=ADDRESS),
        server("opencode.json", "mcp", enabled=True),
        manifest() | {".mcp.json": {"logs": {"command": "${CLAUDE_PLUGIN_ROOT}/logs"}}},
        {CODEX: 'model_provider = "local"\n', ".zshrc": ""},
        {CODEX: 'model_provider = "local"\n', ".codex/history.jsonl": ""},
    ],
)
def test_what_works_gets_no_warning(files):
    assert_flags(None, files)


def test_a_bulk_fix_mends_a_deny_rule_and_never_makes_an_allow_rule_allow():
    files = permissions(allow=["Write(docs/**)"], deny=["Write(.env)", "Read(/etc/passwd)"])
    assert fixed(files)["permissions"] == {
        "allow": ["Write(docs/**)"],
        "deny": ["Edit(.env)", "Read(//etc/passwd)"],
    }


def test_known_names_accept_what_is_newer():
    files = {SETTINGS: {"permissions": {"defaultMode": "careful"}}}
    assert checked(files).rules() == ["CF-02"]
    assert checked(files, known_names=("careful",)).rules() == []


def test_another_hosts_notation_in_allowed_tools_is_advice():
    assert [found.severity for found in checked(command('["stitch*:*"]')).findings()] == ["info"]


def test_no_rule_is_suggested_that_would_be_as_dead():
    (found,) = checked(command("Write(*:*)")).findings()
    assert "Did you mean" not in found.message and not found.fix
