"""Which paths are a host's configuration, and what the host does with a broken one."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from skill_lsp.hosts.registry import hosts
from skill_lsp.model.findings import Severity

if TYPE_CHECKING:
    from skill_lsp.hosts.config.contents import Contents

Dialect = Literal["json", "json-with-comments", "jsonc", "toml"]
"""`jsonc` allows trailing commas as well as comments."""


class ConfigFile(NamedTuple):
    host: str
    dialect: Dialect
    source: str
    """Where its `Contents` lie, as `module.NAME` in this package."""
    if_unreadable: str
    """What follows from bad syntax, worded to follow "so"."""
    if_invalid: str
    """Likewise, from a value that the host rejects."""
    severity: Severity = "error"
    """Of such a value. A warning where the host goes on, or where we have not seen what it does."""
    shown_host: str = ""
    rejects_empty_file: bool = False
    rejects_bom: bool = False
    belongs_at: str = ""
    """For a file that lies where the host does not look: the right one, from the project's folder."""

    @property
    def host_name(self) -> str:
        return self.shown_host or hosts()[self.host].name

    @property
    def contents(self) -> Contents:
        module, _, name = self.source.partition(".")
        contents: Contents = getattr(import_module(f"{__package__}.{module}"), name)
        return contents


_FILE_SKIPPED = "Claude Code skips the whole file, deny rules included"
_NO_HOOKS = "none of the hooks in this file run"
_NO_SERVERS = "none of the servers in this file start"
_NO_PLUGIN = "the plugin does not load"
_SERVER_FAILS = "this server may not start"
_CODEX_FAILS = "Codex cannot load this file"
_NO_AGENT = "Codex skips this agent"
_NO_COMMAND = "Gemini CLI skips this command"
_OPENCODE_STOPS = "OpenCode refuses to start"

SETTINGS = ConfigFile("claude", "json", "claude_settings.SHARED", _FILE_SKIPPED, _FILE_SKIPPED)
PLUGIN_SETTINGS = ConfigFile(
    "claude", "json", "claude_settings.PLUGIN", "none of its settings apply", "it does not apply", "warning"
)
PLUGIN_HOOKS = ConfigFile("claude", "json", "claude_hooks.FILE", _NO_HOOKS, _NO_HOOKS)
INLINE_HOOKS = ConfigFile("claude", "json", "claude_hooks.FILE", "", "these hooks do not run", "warning")
"""Stands for the hooks in frontmatter or in a manifest."""
MCP_SERVERS = ConfigFile(
    "claude",
    "json",
    "claude_servers.MCP",
    _NO_SERVERS,
    "Claude Code does not start this server",
    rejects_empty_file=True,
)
LSP_SERVERS = ConfigFile(
    "claude", "json", "claude_servers.LSP", _NO_SERVERS, "Claude Code does not start this server"
)
PLUGIN_MANIFEST = ConfigFile("claude", "json", "claude_plugins.PLUGIN", _NO_PLUGIN, _NO_PLUGIN)
MARKETPLACE = ConfigFile(
    "claude",
    "json",
    "claude_plugins.MARKETPLACE",
    "none of its plugins can be installed",
    "Claude Code cannot install what it describes",
)
_OPENCODE = ConfigFile("opencode", "jsonc", "opencode.CONFIG", _OPENCODE_STOPS, _OPENCODE_STOPS)
_STRAY_HOOKS = PLUGIN_HOOKS._replace(belongs_at=".claude/settings.json")
_STRAY_SERVERS = MCP_SERVERS._replace(belongs_at=".mcp.json")

_BY_ENDING = {
    ".claude/settings.json": SETTINGS,
    ".claude/settings.local.json": SETTINGS._replace(source="claude_settings.LOCAL"),
    ".claude/hooks.json": _STRAY_HOOKS,
    ".claude/hooks/hooks.json": _STRAY_HOOKS,
    ".claude/.mcp.json": _STRAY_SERVERS,
    ".claude/mcp.json": _STRAY_SERVERS,
    ".mcp.json": MCP_SERVERS,
    ".lsp.json": LSP_SERVERS,
    ".codex/config.toml": ConfigFile("codex", "toml", "codex.CONFIG", _CODEX_FAILS, _CODEX_FAILS),
    ".codex/hooks.json": ConfigFile("codex", "json", "codex.HOOKS_FILE", _NO_HOOKS, _NO_HOOKS),
    ".gemini/settings.json": ConfigFile(
        "gemini",
        "json-with-comments",
        "gemini.SETTINGS",
        "Gemini CLI refuses to start",
        "Gemini CLI warns at each start and may not apply it",
        "warning",
        rejects_empty_file=True,
        rejects_bom=True,
    ),
    # Cursor does not say which JSON it reads. Its editor takes comments, so they are not reported.
    ".cursor/hooks.json": ConfigFile(
        "cursor", "jsonc", "cursor.HOOKS_FILE", _NO_HOOKS, "Cursor may not run these hooks", "warning"
    ),
    ".cursor/mcp.json": ConfigFile("cursor", "jsonc", "cursor.MCP", _NO_SERVERS, _SERVER_FAILS, "warning"),
    ".vscode/mcp.json": ConfigFile(
        "copilot", "jsonc", "vscode.MCP", _NO_SERVERS, _SERVER_FAILS, "warning", shown_host="VS Code"
    ),
    "opencode.json": _OPENCODE,
    "opencode.jsonc": _OPENCODE,
}
"""By the last parts of a path. The longest wins."""
_TOML_FOLDERS = {
    "/.codex/agents/": ConfigFile("codex", "toml", "codex.AGENT", _NO_AGENT, _NO_AGENT),
    "/.gemini/commands/": ConfigFile("gemini", "toml", "gemini.COMMAND", _NO_COMMAND, _NO_COMMAND),
}
_NAMES = frozenset(ending.rpartition("/")[2] for ending in _BY_ENDING)

FILES_OF_HOOKS = (
    ".claude/settings.json", ".claude/settings.local.json", "hooks/hooks.json", ".claude-plugin/plugin.json",
    ".codex/hooks.json", ".codex/config.toml", ".cursor/hooks.json",
)  # fmt: skip
"""Those whose scripts are read, from the folder of a project or a plugin."""
PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "workspaceFolder")
"""In one host or another, each stands for the project's folder."""
PLUGIN_VARIABLES = ("CLAUDE_PLUGIN_ROOT",)
GUARDS = ("deny", "ask", "denyRead", "denyWrite")
"""In one host or another, each names a list or an action that holds the agent back."""
GRANTS = ("allow", "allowRead", "allowWrite", "additionalDirectories")
KEPT_IN_HOME = ("history.jsonl", "auth.json", "statsig", "shell-snapshots", "installation_id")
"""A host writes these only into the user's own folder."""
SUFFIXES = (".json", ".jsonc", ".toml")
OTHER_PLUGIN_MARKS = (".codex-plugin", ".cursor-plugin", ".plugin", "plugin.json", "gemini-extension.json")
"""Beside one of these, a `.mcp.json` may be another host's, which has other rules."""


def config_file_at(path: str) -> ConfigFile | None:
    """By its place alone. Begin the path with the workspace's own name, as that may be the host's folder."""
    parts = path.rsplit("/", 3)
    if parts[-1] in _NAMES:
        endings = ("/".join(parts[-count:]) for count in (3, 2, 1))
        if found := next((_BY_ENDING[ending] for ending in endings if ending in _BY_ENDING), None):
            return found
    if path.endswith(".toml"):
        return next((found for folder, found in _TOML_FOLDERS.items() if folder in f"/{path}"), None)
    return None
