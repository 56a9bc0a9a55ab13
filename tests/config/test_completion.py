"""Completion in half-typed configuration files. In a text, ‸ is the cursor or a stop."""

import json
import tomllib

import pytest

from skill_lsp.engine.configuration_shape import configuration_shape
from skill_lsp.ide.completion import complete
from skill_lsp.ide.own_settings import complete_setting
from skill_lsp.lsp.snippets import as_plain_text, as_snippet
from skill_lsp.rules.completion import STOP
from support.configuration import MANIFEST, MARKETPLACE, SETTINGS, checked, manifest, marketplace, server

CODEX, OWN, AGENT = ".codex/config.toml", ".skill-lsp.yaml", ".claude/agents/picker.md"
WORKSPACE = {
    ".claude/hooks/guard.sh": "",
    ".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\n",
    ".claude/commands/ship.md": "Ship it.\n",
    ".claude/output-styles/terse.md": "---\nname: Terse\n---\n",
    ".codex/agents/picker.toml": "",
    "keys/private.pem": "",
    "plugins/press/scripts/note.sh": "",
    "plugins/press/crew/a.md": "",
    **server(command="logs"),
    **manifest("plugins/press", name="press", mcpServers={"db": {"command": "db"}}),
    **marketplace({"name": "press", "source": "./plugins/press"}),
}
IN_HOOK = '{"hooks": {"PreToolUse": [{%s}]}}'
IN_DENY = '{"permissions": {"deny": [%s]}}'
IN_FRONTMATTER = "---\nname: picker\nhooks:\n  PreToolUse:\n    - %s\n---\n"


def completed(path, text):
    view, offset = checked({**WORKSPACE, path: text.replace("‸", "")}).view, text.index("‸")
    return (
        complete_setting(view, offset, configuration_shape(False))
        if path == OWN
        else complete(view, path, offset)
    )


def labels(path, text):
    found = completed(path, text)
    return [item.label for item in found.items] if found else []


def accepted(path, text, label):
    """On one line, with a ‸ at each stop."""
    found, plain = completed(path, text), text.replace("‸", "")
    (item,) = (item for item in found.items if item.label == label)
    inserted = as_plain_text((item.insertion or item.label + item.suffix).replace(STOP, "‸"))
    return plain[: found.span.start] + inserted + plain[found.span.end + item.overwrites :]


@pytest.mark.parametrize(
    ("path", "text", "label", "expected"),
    [
        (SETTINGS, "‸", "{ }", "{‸}"),
        (SETTINGS, "{‸}", "permissions", '{"permissions": {‸}}'),
        (SETTINGS, "{perm‸}", "permissions", '{"permissions": {‸}}'),
        (SETTINGS, '{"perm‸"}', "permissions", '{"permissions": {‸}}'),
        (SETTINGS, '{\n"perm‸\n}', "permissions", '{\n"permissions": {‸}\n}'),
        (SETTINGS, '{"mo‸dl": "opus"}', "model", '{"model": "opus"}'),
        (SETTINGS, '{‸\n"verbose": true}', "model", '{"model": "‸",\n"verbose": true}'),
        (SETTINGS, '{"verbose": ‸}', "true", '{"verbose": true}'),
        (SETTINGS, '{"model": ‸}', "opus", '{"model": "opus"}'),
        (SETTINGS, "{‸}", "statusLine", '{"statusLine": {"type": "command", "command": "‸"}}'),
        (SETTINGS, '{"agent": "‸"}', "reviewer", '{"agent": "reviewer"}'),
        (SETTINGS, '{"outputStyle": "‸"}', "Terse", '{"outputStyle": "Terse"}'),
        (SETTINGS, '{"enabledMcpjsonServers": [‸]}', "logs", '{"enabledMcpjsonServers": ["logs"]}'),
        (SETTINGS, '{"enabledPlugins": {"‸"}}', "press@farm", '{"enabledPlugins": {"press@farm": ‸}}'),
        (SETTINGS, IN_DENY % "‸", "Bash(…)", IN_DENY % '"Bash(‸)"'),
        (SETTINGS, IN_DENY % '"mcp‸"', "mcp__logs", IN_DENY % '"mcp__logs"'),
        (SETTINGS, IN_DENY % '"Bash(git p‸)"', "git push *", IN_DENY % '"Bash(git push *)"'),
        (SETTINGS, IN_DENY % '"Read(ke‸)"', "./keys/", IN_DENY % '"Read(./keys/)"'),
        (SETTINGS, IN_DENY % '"Read(/keys/‸"', "/keys/**", IN_DENY % '"Read(/keys/**)"'),
        (SETTINGS, IN_DENY % '"Skill(‸)"', "ship", IN_DENY % '"Skill(ship)"'),
        (SETTINGS, IN_HOOK % '"matcher": "Edit|Wr‸"', "Write", IN_HOOK % '"matcher": "Edit|Write"'),
        (SETTINGS, IN_HOOK % '"matcher": "‸"', "mcp__logs__.*", IN_HOOK % '"matcher": "mcp__logs__.*"'),
        (SETTINGS, IN_HOOK % '"hooks": [‸]', "http hook", IN_HOOK % '"hooks": [{"type": "http", "url": "‸"}]'),
        (
            SETTINGS,
            IN_HOOK % '"hooks": [{"command": "sh gua‸"}]',
            ".claude/hooks/guard.sh",
            IN_HOOK % r'"hooks": [{"command": "sh \"${CLAUDE_PROJECT_DIR}\"/.claude/hooks/guard.sh"}]',
        ),
        (
            "plugins/press/hooks/hooks.json",
            IN_HOOK % '"hooks": [{"command": "${CLAUDE_PLUGIN_ROOT}/scripts/‸"}]',
            "scripts/note.sh",
            IN_HOOK % '"hooks": [{"command": "${CLAUDE_PLUGIN_ROOT}/scripts/note.sh"}]',
        ),
        (".cursor/hooks.json", '{"hooks": {‸}}', "stop", '{"hooks": {"stop": [{"command": "‸"}]}}'),
        (".mcp.json", '{"mcpServers": {"a": ‸}}', "remote server", '{"mcpServers": {"a": {"type": "http", "url": "‸"}}}'),
        ("opencode.jsonc", '{"mcp": {"a": ‸}}', "local server", '{"mcp": {"a": {"type": "local", "command": ["‸"]}}}'),
        (".vscode/mcp.json", "{ // Ours\n‸}", "servers", '{ // Ours\n"servers": {‸}}'),
        (f"plugins/press/{MANIFEST}", '{"agents": ["cr‸"]}', "./crew/", '{"agents": ["./crew/"]}'),
        (MARKETPLACE, '{"plugins": [‸]}', "{ }", '{"plugins": [{"name": "‸", "source": ‸}]}'),
        (CODEX, "sandbox_m‸\n", "sandbox_mode", 'sandbox_mode = "‸"\n'),
        (CODEX, "sandbox_mode = ‸\n", "read-only", 'sandbox_mode = "read-only"\n'),
        (CODEX, "[mcp‸]\n", "mcp_servers", "[mcp_servers]\n"),
        (CODEX, '[mcp_servers.a]\ncommand = "a"\n‸', "args", '[mcp_servers.a]\ncommand = "a"\nargs = [‸]'),
        (CODEX, "[agents.a]\nconfig_file = 'agents/‸'", "agents/picker.toml", "[agents.a]\nconfig_file = 'agents/picker.toml'"),
        (".gemini/commands/a.toml", "‸", "prompt", 'prompt = "‸"'),
        (AGENT, IN_FRONTMATTER % "mat‸", "matcher", IN_FRONTMATTER % "matcher: "),
        (AGENT, IN_FRONTMATTER % "matcher: Ba‸", "Bash", IN_FRONTMATTER % "matcher: Bash"),
        (OWN, "‸", "preset", "preset: "),
        (OWN, "preset: ‸\n", "strict", "preset: strict\n"),
        (OWN, "rules:\n  CF-2‸\n", "CF-21", "rules:\n  CF-21: \n"),
        (OWN, "rules:\n  CF-21: o‸\n", "off", "rules:\n  CF-21: off\n"),
        (OWN, "hosts: [claude, co‸\n", "codex", "hosts: [claude, codex\n"),
        (OWN, "hosts:\n  - ‸\n", "cursor", "hosts:\n  - cursor\n"),
        (OWN, "overrides:\n  - files: ke‸\n", "keys/", "overrides:\n  - files: keys/\n"),
        (OWN, "overrides:\n  - files: a\n    pa‸\n", "packs", "overrides:\n  - files: a\n    packs:\n"),
    ],
)  # fmt: skip
def test_what_an_item_leaves(path, text, label, expected):
    assert accepted(path, text, label) == expected


@pytest.mark.parametrize(
    ("path", "text", "offered", "left_out"),
    [
        (SETTINGS, '{"model": "opus", ‸}', "hooks", ["model", "mcpServers", "autoMode"]),
        (".gemini/settings.json", '{"hooks": {‸}}', "BeforeTool", ["PreToolUse"]),
        (SETTINGS, '{"hooks": {"SessionStart": [{"matcher": "‸"}]}}', "startup", ["Bash"]),
        (SETTINGS, '{"hooks": {"SessionStart": [{"hooks": [‸]}]}}', "command hook", ["prompt hook"]),
        (SETTINGS, '{"hooks": {"Stop": [{‸}]}}', "hooks", ["matcher"]),
        (SETTINGS, IN_DENY % '"WebFetch", ‸', "Read(…)", ["WebFetch", "Write(…)"]),
        (f"plugins/press/{MANIFEST}", '{"hooks": {"Stop": [{‸}]}}', "hooks", ["name"]),
        (
            "plugins/press/hooks/hooks.json",
            IN_HOOK % '"matcher": "‸"',
            "mcp__plugin_press_db__.*",
            ["mcp__db__.*"],
        ),
        (MARKETPLACE, '{"plugins": [{"source": "./plugins/press", "agents": "‸"}]}', "./crew/", ["./keys/"]),
        ("plugins/press/.lsp.json", '{"go": {‸}}', "extensionToLanguage", []),
        (CODEX, "[‸]", "hooks", ["model"]),
    ],
)
def test_only_what_works_there_is_offered(path, text, offered, left_out):
    found = labels(path, text)
    assert offered in found and not set(left_out) & set(found)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("opencode.jsonc", "{ // A ‸note\n}"),
        (CODEX, "# A ‸note\n"),
        (OWN, "# A ‸note\n"),
        (SETTINGS, '{"language": "Eng‸"}'),
        (SETTINGS, '{"unknown": {‸}}'),
        (".gemini/commands/a.toml", 'prompt = """\nRead ‸\n"""'),
        ("package.json", "{‸}"),
    ],
)
def test_nothing_is_offered(path, text):
    assert labels(path, text) == []


@pytest.mark.parametrize(
    ("path", "text", "parse"),
    [
        (SETTINGS, '{"hooks": {‸}}', json.loads),
        (".gemini/settings.json", '{"hooks": {‸}}', json.loads),
        (".cursor/hooks.json", '{"hooks": {‸}}', json.loads),
        (CODEX, "[hooks]\n‸", tomllib.loads),
    ],
)
def test_the_outline_of_every_event_is_a_hook_that_its_host_takes(path, text, parse):
    for event in labels(path, text):
        written = accepted(path, text, event).replace("‸", "")
        assert event in parse(written)["hooks"]
        assert checked({path: written}).rules() == []


def test_a_snippet_escapes_the_workspaces_text_and_ends_at_its_last_stop():
    assert as_snippet(f'"{STOP}" \\"${{A}}\\" {STOP}1') == r'"${1}" \\"\${A\}\\" ${0}1'
