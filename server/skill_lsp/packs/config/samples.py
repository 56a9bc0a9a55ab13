"""Pieces of the rules' examples."""

from __future__ import annotations

SETTINGS = ".claude/settings.json"
SETTINGS_DOCS = "Claude Code documentation, settings and permissions (v2.1.240)"
HOOK_DOCS = "The hooks references of Claude Code (v2.1.240), Codex, Gemini CLI and Cursor"
PLUGIN_DOCS = "Claude Code documentation, plugins reference and marketplaces (v2.1.240)"
SERVER_DOCS = "The MCP references of Claude Code (v2.1.240), Codex, Gemini CLI, Cursor, VS Code and OpenCode"


def with_hook(handler: str, event: str = "PreToolUse", matcher: str = "Bash") -> dict[str, str]:
    group = f'{{"matcher": "{matcher}", "hooks": [\n  {{{handler}}}\n]}}'
    return {SETTINGS: f'{{"hooks": {{"{event}": [{group}]}}}}\n'}


def running(command: str) -> str:
    return f'"type": "command", "command": "{command}"'


def with_permissions(lists: str) -> dict[str, str]:
    return {SETTINGS: f'{{"permissions": {{{lists}}}}}\n'}


def with_server(server: str) -> dict[str, str]:
    return {".mcp.json": f'{{"mcpServers": {{{server}}}}}\n'}


def with_manifest(fields: str) -> dict[str, str]:
    return {".claude-plugin/plugin.json": f'{{"name": "orchard", {fields}}}\n'}


def with_marketplace(entries: str) -> dict[str, str]:
    text = f'{{"name": "orchard", "owner": {{"name": "Orchard"}}, "plugins": [\n  {entries}\n]}}\n'
    return {".claude-plugin/marketplace.json": text}
