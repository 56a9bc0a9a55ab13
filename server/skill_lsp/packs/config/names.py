"""Names that must agree with another file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.config import claude_permissions as host
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.config.permissions import written_rules
from skill_lsp.packs.config.reading import configs_in, near_miss, read_config, replacement, strings_in
from skill_lsp.packs.config.samples import SETTINGS, SETTINGS_DOCS, with_server
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean

_SERVER = with_server('"orchard-logs": {"command": "logs-server"}')
_SERVER_LISTS = {"enabledMcpjsonServers": "approves", "disabledMcpjsonServers": "refuses"}


def _project_servers(file: File) -> set[str] | None:
    """None where they are not known."""
    path = paths.child(file.role.project, ".mcp.json")
    config = read_config(file.view, role_of(file.view, path)) if file.view.is_file(path) else None
    return {name.text for name, _ in config.servers.pairs} if config and not config.fault else None


@rule(
    "CF-32",
    "unknown-mcp-server",
    kinds={Kind.SETTINGS},
    severity="warning",
    fix="unsafe",
    summary="Settings approve or refuse a server that `.mcp.json` does not define, or a rule misspells a server's name.",
    rationale="The server that was meant is not approved, refused or covered by the rule.",
    remedy="Use the name in `.mcp.json`, or remove the entry.",
    provenance=SETTINGS_DOCS,
    bad=Example(
        {SETTINGS: '{"enabledMcpjsonServers": ["«orchard_logs»"]}\n', **_SERVER},
        fixed={SETTINGS: '{"enabledMcpjsonServers": ["orchard-logs"]}\n'},
    ),
    good=Example({SETTINGS: '{"enabledMcpjsonServers": ["orchard-logs"]}\n', **_SERVER}),
)
def unknown_mcp_server(file: File) -> Iterator[Problem]:
    if (defined := _project_servers(file)) is None:
        return
    known = defined | set(file.settings.known_names)
    for config in configs_in(file):
        for key, verb in _SERVER_LISTS.items():
            nodes = strings_in(config.root.get(key))
            unlisted = defined - {node.text for node in nodes}
            for node in (node for node in nodes if node.text not in known):
                meant = near_miss(node.text, unlisted)
                message = f".mcp.json has no server {node.text}, so this {verb} nothing.{did_you_mean(meant)}"
                fixes = replacement(file.text, node.inner, node.text, meant) if meant else ()
                # A local file keeps the names of servers that are long gone.
                yield Problem(
                    node.inner, message, fixes, "info" if ".local." in file.path and not meant else "warning"
                )
    in_tool_names = {re.sub(r"[^\w-]", "_", name) for name in known}
    for written in written_rules(file):
        if not written.rule.tool.startswith(host.MCP_PREFIX):
            continue
        server = written.rule.tool.removeprefix(host.MCP_PREFIX).partition("__")[0]
        # Any other name may be a server of the user's own.
        if server not in in_tool_names and "*" not in server and (meant := near_miss(server, in_tool_names)):
            yield Problem(
                written.span, f".mcp.json names this server {meant}, so the rule does not cover its tools."
            )
