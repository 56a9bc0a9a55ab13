"""Names that must agree with another file."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.hosts.config import claude_permissions as host
from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.claude_plugins import DEFAULT_SERVERS, in_tool_names
from skill_lsp.index.names import all_names
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.config.permissions import written_rules
from skill_lsp.packs.config.plugins import servers_in
from skill_lsp.packs.config.reading import configs_in, is_same_name, near_name, replacement, strings_in
from skill_lsp.packs.config.samples import SETTINGS, SETTINGS_DOCS, with_server
from skill_lsp.packs.config.written_names import NAMED_KINDS, written_names
from skill_lsp.resolve.name_resolver import find_name
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean

_SERVER = with_server('"orchard-logs": {"command": "logs-server"}')
_SERVER_LISTS = {"enabledMcpjsonServers": "approves", "disabledMcpjsonServers": "refuses"}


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
        {SETTINGS: '{"disabledMcpjsonServers": ["«orchard_logs»"]}\n', **_SERVER},
        fixed={SETTINGS: '{"disabledMcpjsonServers": ["orchard-logs"]}\n'},
    ),
    good=Example({SETTINGS: '{"disabledMcpjsonServers": ["orchard-logs"]}\n', **_SERVER}),
)
def unknown_mcp_server(file: File) -> Iterator[Problem]:
    if (servers := servers_in(file.view, paths.child(file.role.project, DEFAULT_SERVERS))) is None:
        return
    defined = set(servers)
    known = defined | set(file.settings.known_names)
    for config in configs_in(file):
        for key, verb in _SERVER_LISTS.items():
            nodes = strings_in(config.root.get(key))
            unlisted = defined - {node.text for node in nodes}
            for node in (node for node in nodes if node.text not in known):
                meant = near_name(node.text, unlisted)
                message = f".mcp.json has no server {node.text}, so this {verb} nothing.{did_you_mean(meant)}"
                # Only the author may approve a server, or refuse one that merely has a similar name.
                is_manual = verb == "approves" or not is_same_name(node.text, meant or "")
                fixes = (
                    replacement(file.text, node.inner, node.text, meant, manual=is_manual) if meant else ()
                )
                # A local file keeps the names of servers that are long gone.
                yield Problem(
                    node.inner, message, fixes, "info" if ".local." in file.path and not meant else "warning"
                )
    spellings = set(map(in_tool_names, known))
    for written in written_rules(file):
        if not written.rule.tool.startswith(host.MCP_PREFIX):
            continue
        server = written.rule.tool.removeprefix(host.MCP_PREFIX).partition("__")[0]
        # Any other name may be a server of the user's own.
        if server not in spellings and "*" not in server and (meant := near_name(server, spellings)):
            yield Problem(
                written.span, f".mcp.json names this server {meant}, so the rule does not cover its tools."
            )


_REVIEWER = {".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews a change.\n---\n"}


@rule(
    "CF-36",
    "misspelt-name-in-settings",
    kinds={Kind.SETTINGS},
    severity="warning",
    fix="unsafe",
    summary="Settings name an agent or a skill by nearly the name that it has in this workspace.",
    rationale="The setting or the rule does not reach it. Other unknown names may be the user's own, and are left alone.",
    remedy="Use its exact name.",
    provenance=SETTINGS_DOCS,
    bad=Example(
        {SETTINGS: '{"agent": "«reviwer»"}\n', **_REVIEWER}, fixed={SETTINGS: '{"agent": "reviewer"}\n'}
    ),
    good=Example({SETTINGS: '{"agent": "reviewer"}\n', **_REVIEWER}),
)
def misspelt_name_in_settings(file: File) -> Iterator[Problem]:
    built_ins = file.host.built_ins
    for config in configs_in(file):
        for span, noun, is_allowed in written_names(file.text, config):
            written = span.of(file.text)
            if noun not in NAMED_KINDS or find_name(file.view, file.role, written, noun):
                continue
            known = {
                *(built_ins.agents if noun == nouns.AGENT else built_ins.skills),
                *file.settings.known_names,
            }
            known.update(name.qualified for name in all_names(file.view) if name.kind in NAMED_KINDS[noun])
            if written not in known and (meant := near_name(written, known)):
                fixes = replacement(file.text, span, written, meant, manual=is_allowed)
                yield Problem(
                    span, f"There is no {noun} {written}, so this has no effect.{did_you_mean(meant)}", fixes
                )
