"""Names of plugins, and of the MCP servers that they bring."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from skill_lsp.hosts.config.claude_permissions import FRONTMATTER_LISTS, MCP_PREFIX
from skill_lsp.hosts.config.claude_plugins import DEFAULT_HOOKS, in_tool_names, scoped_server
from skill_lsp.hosts.config.files import SETTINGS as SETTINGS_FILE
from skill_lsp.index.plugins import MANIFEST, plugin_at
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.config.handlers import entries_in, handlers_in
from skill_lsp.packs.config.places import plugin_of
from skill_lsp.packs.config.plugins import home_of, marketplace_around, marketplaces, servers_of_plugin
from skill_lsp.packs.config.reading import configs_in, near_name, replacement
from skill_lsp.packs.config.samples import (
    PLUGIN_DOCS,
    SETTINGS,
    running,
    with_hook,
    with_marketplace,
    with_server,
)
from skill_lsp.packs.config.written_names import SERVER_IN_TOOL
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node


def _values_that_name_tools(file: File) -> Iterator[Node]:
    if file.kind in INVOCABLE and file.role.host == SETTINGS_FILE.host:
        yield from filter(None, map(file.doc.fields.get, FRONTMATTER_LISTS))
    yield from filter(None, (entry.node.get("matcher") for entry in entries_in(file)))
    yield from filter(None, (handler.node.get("if") for handler in handlers_in(file)))


def _unscoped_tools(file: File, value: Node, plugin: str, servers: Collection[str]) -> Iterator[Problem]:
    scoped = {in_tool_names(server): scoped_server(plugin, server) for server in servers}
    places: dict[str, list[Span]] = {}
    for found in SERVER_IN_TOOL.finditer(file.text, *value.span):
        places.setdefault(found[1], []).append(Span(*found.span(1)))
    for written, spans in places.items():
        meant = scoped.get(written) or near_name(written, scoped.values())
        # Beside the scoped name, the plain one is for a server that the user has added by hand.
        if meant and written not in scoped.values() and f"{MCP_PREFIX}{meant}" not in file.text:
            message = f"The tools of this plugin's server begin with {MCP_PREFIX}{meant}__, so this names none of them."
            # It would approve tools or start a hook, or take a guard off the user's server of that name.
            fix = Fix(f"Change to {meant}", tuple(Edit(span, meant) for span in spans), manual=True)
            yield Problem(spans[0], message, (fix,))


def _unknown_servers(file: File, plugin: str, servers: Collection[str]) -> Iterator[Problem]:
    for handler in handlers_in(file):
        if handler.type == "mcp_tool" and (node := handler.node.get("server")) and node.text in servers:
            meant = f"plugin:{plugin}:{node.text}"
            message = f"This plugin's server is called {meant}, so this hook does not find it."
            yield Problem(
                node.inner, message, replacement(file.text, node.inner, node.text, meant, manual=True)
            )
    channels = file.doc.data.root.get("channels") if file.kind is Kind.PLUGIN else None
    for channel in channels.items if channels else ():
        if (node := channel.get("server")) and node.text not in servers:
            hint = did_you_mean(near_name(node.text, servers))
            yield Problem(node.inner, f"This plugin has no server {node.text}, so the channel is dead.{hint}")


def _hooks_matching(matcher: str) -> dict[str, str]:
    return {DEFAULT_HOOKS: with_hook(running("make audit"), matcher=matcher)[SETTINGS]}


_PLUGIN = {MANIFEST: '{"name": "orchard"}\n', **with_server('"logs": {"command": "logs-server"}')}


@rule(
    "CF-33",
    "unscoped-plugin-server",
    kinds=INVOCABLE | {Kind.HOOKS, Kind.PLUGIN},
    severity="warning",
    fix="unsafe",
    applies=lambda file: plugin_of(file.role) is not None,
    summary="A plugin names its own MCP server, or that server's tools, without the plugin's prefix.",
    rationale="Once installed, the tools are called `mcp__plugin_<plugin>_<server>__<tool>`, so the hook or rule misses them.",
    remedy="Write the prefix. A hook's `server` takes `plugin:<plugin>:<server>`.",
    provenance=PLUGIN_DOCS,
    bad=Example({**_hooks_matching("mcp__«logs»__.*"), **_PLUGIN}),
    good=Example({**_hooks_matching("mcp__plugin_orchard_logs__.*"), **_PLUGIN}),
)
def unscoped_plugin_server(file: File) -> Iterator[Problem]:
    if not any(word in file.text for word in (MCP_PREFIX, "mcp_tool", '"channels"')):
        return
    plugin = plugin_at(file.view, file.role.plugin or "")
    if plugin and (servers := servers_of_plugin(file.view, plugin.folder)):
        for value in _values_that_name_tools(file):
            yield from _unscoped_tools(file, value, plugin.name, servers)
        yield from _unknown_servers(file, plugin.name, servers)


def _unknown_enabled(file: File, root: Node, key: Node) -> Problem | None:
    plugin, at, market = key.text.rpartition("@")
    if not at:
        return Problem(key.inner, "A plugin is enabled as plugin@marketplace, so this enables nothing.")
    own = [each for each in marketplaces(file.view) if each.name == market]
    offered = {name for each in own for name in each.plugins}
    if own and plugin not in offered and not any(each.root.get("renames", plugin) for each in own):
        reason, meant = f"The marketplace {market} has no plugin {plugin}", near_name(plugin, offered)
        whole = meant and f"{meant}@{market}"
    else:
        declared = {name.text for name, _ in (root.get("extraKnownMarketplaces") or EMPTY_MAP).pairs}
        # Any other marketplace may be one that the user has added.
        if own or market in declared or not (meant := near_name(market, declared)):
            return None
        reason, whole = f"extraKnownMarketplaces has no {market}", f"{plugin}@{meant}"
    fixes = replacement(file.text, key.inner, key.text, whole, manual=True) if whole else ()
    return Problem(key.inner, f"{reason}, so this enables nothing.{did_you_mean(whole)}", fixes)


def _unknown_dependencies(file: File) -> Iterator[Problem]:
    needed, folder = file.doc.data.root.get("dependencies"), home_of(file.path)
    marketplace = marketplace_around(file.view, folder) if needed else None
    if not needed or not marketplace or all(each.folder != folder for each in marketplace.listings):
        return
    for item in needed.items:
        node = item.get("name") or item
        is_ours = node.type == "string" and "@" not in node.text and not item.get("marketplace")
        if is_ours and node.text not in marketplace.plugins and node.text not in file.settings.known_names:
            hint = did_you_mean(near_name(node.text, marketplace.plugins))
            message = f"The marketplace has no plugin {node.text}, so this one cannot be enabled.{hint}"
            yield Problem(node.inner, message)


_MARKETPLACE = with_marketplace('{"name": "press", "source": {"source": "github", "repo": "orchard/press"}}')


@rule(
    "CF-34",
    "unknown-plugin",
    kinds={Kind.SETTINGS, Kind.PLUGIN},
    severity="warning",
    summary="Settings enable, or a manifest depends on, a plugin that its marketplace in this workspace does not list.",
    rationale="The plugin is not loaded, and neither is one that depends on it.",
    remedy="Write `plugin@marketplace`, with both names as in `marketplace.json`.",
    provenance=PLUGIN_DOCS,
    bad=Example({SETTINGS: '{"enabledPlugins": {"«cider@orchard»": true}}\n', **_MARKETPLACE}),
    good=Example({SETTINGS: '{"enabledPlugins": {"press@orchard": true}}\n', **_MARKETPLACE}),
)
def unknown_plugin(file: File) -> Iterator[Problem]:
    if file.kind is Kind.PLUGIN:
        yield from _unknown_dependencies(file)
        return
    for config in configs_in(file):
        for key, value in (config.root.get("enabledPlugins") or EMPTY_MAP).pairs:
            is_judged = (
                value.text == "true" and key.text[:1].isalnum() and key.text not in file.settings.known_names
            )
            if is_judged and (problem := _unknown_enabled(file, config.root, key)):
                yield problem
