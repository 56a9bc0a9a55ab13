"""Claude Code's plugin manifests and marketplaces.

Source: its documentation of 2026-08-22 (v2.1.240); the forms of paths from SchemaStore 3b6446a.
"""

from __future__ import annotations

import re

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Contents
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    STRING_OR_LIST,
    STRING_OR_MAP,
    anything,
    flag,
    named,
    number,
    one_of,
    table,
    text,
    texts,
    unlisted,
)
from skill_lsp.schema.shape import ANY, LIST, MAP, STRING, Shape, ValueType
from skill_lsp.syntax.data.nodes import Node

DEFAULT_HOOKS = "hooks/hooks.json"
DEFAULT_SERVERS = ".mcp.json"
ENDINGS = {
    "agents": (".md",),
    "hooks": (".json",),
    "lspServers": (".json",),
    "mcpServers": (".json", ".mcpb", ".dxt"),
}
"""The fields that take files only."""
RESERVED_MARKETPLACES = frozenset({
    "claude-code-marketplace", "claude-code-plugins", "claude-plugins-official", "claude-plugins-community",
    "claude-community", "anthropic-marketplace", "anthropic-plugins", "agent-skills", "anthropic-agent-skills",
    "knowledge-work-plugins", "life-sciences", "claude-for-legal", "claude-for-financial-services",
    "financial-services-plugins", "first-party-plugins", "healthcare",
})  # fmt: skip
RESERVED_FOR = "anthropic"

_PATHS_OR_MAP = ValueType(
    "path, list or map",
    "a path, a list or a map",
    lambda node: node.type in ("string", "list", "map"),
    holds_many=True,
)
_SOURCE_NEEDS = {
    "github": ("repo",),
    "url": ("url",),
    "git-subdir": ("url", "path"),
    "npm": ("package",),
    "archive": ("url",),
    "command": ("command",),
}


def in_tool_names(name: str) -> str:
    """A server's or a plugin's name, as it stands in the names of MCP tools."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def scoped_server(plugin: str, server: str) -> str:
    return in_tool_names(f"plugin_{plugin}_{server}")


def _name(description: str) -> Shape:
    def has_spaces(node: Node) -> str:
        return "A name cannot hold spaces" if " " in node.text else ""

    return Shape(STRING, description, objection=has_spaces, required=True)


def _person(description: str, *, required: bool = False) -> Shape:
    fields = {
        "name": text("A person or a team.", required=True),
        "email": text("Where to write to."),
        "url": text("A website or a profile."),
    }
    return Shape(MAP, description, fields=fields, required=required)


def _paths(description: str) -> Shape:
    return Shape(STRING_OR_LIST, description, each=text(description, nouns.COMPONENT), noun=nouns.COMPONENT)


def _paths_or_map(description: str) -> Shape:
    """Hooks and servers in the map are read as a configuration of their own."""
    each = Shape(ANY, description, noun=nouns.COMPONENT)
    return Shape(_PATHS_OR_MAP, description, each=each, noun=nouns.COMPONENT)


def _incomplete_source(node: Node) -> str:
    kind = node.string("source")
    missing = next((key for key in _SOURCE_NEEDS.get(kind, ()) if not node.string(key)), None)
    return f"A source of the kind {kind} needs a {missing}" if missing else ""


_OPTION = table(
    "A value that the user is asked for. ${user_config.KEY} gives it to servers and to hooks with args.",
    {
        "type": Shape(
            STRING, "What it holds.", ("string", "number", "boolean", "directory", "file"), required=True
        ),
        "title": text("Its label in the dialog.", required=True),
        "description": text("Shown under the label.", required=True),
        "sensitive": flag("If true, it is hidden and kept in the keychain."),
        "required": flag("If true, it may not be empty."),
        "default": anything("Used if the user gives none."),
        "multiple": flag("If true, it is a list of texts."),
        "min": number("The lowest number."),
        "max": number("The highest number."),
    },
)
_OPTIONS = named("Values that the user is asked for on enabling the plugin, by key.", _OPTION)
_CHANNEL = table(
    "A channel of messages.",
    {
        "server": text("One of the plugin's MCP servers.", nouns.SERVER_NAME, required=True),
        "userConfig": _OPTIONS,
    },
)
COMPONENTS = {
    "skills": _paths("More folders of skills, besides skills/."),
    "commands": _paths_or_map("Files or folders of commands, in place of commands/."),
    "agents": _paths("The agents' .md files, in place of agents/. No folders."),
    "workflows": _paths("Files or folders of workflows, in place of workflows/."),
    "outputStyles": _paths("Files or folders of output styles, in place of output-styles/."),
    "hooks": _paths_or_map("More hooks, as files or inline. hooks/hooks.json is loaded without being named."),
    "mcpServers": _paths_or_map("MCP servers, as files or inline, besides .mcp.json."),
    "lspServers": _paths_or_map("Language servers, as files or inline, besides .lsp.json."),
}
_PLUGIN_FIELDS = {
    "name": _name("Stands before the names of its skills, commands and agents."),
    "displayName": text("The name that people see. It may hold spaces."),
    "version": text("Users get no update until this changes. Without it, each commit is an update."),
    "description": text("What the plugin is for."),
    "author": _person("Who wrote it."),
    "homepage": text("The address of its documentation."),
    "repository": text("The address of its source."),
    "license": text("Its licence, as an SPDX identifier."),
    "keywords": texts("Words to find it by."),
    "defaultEnabled": flag("If false, it is installed switched off."),
    **COMPONENTS,
    "userConfig": _OPTIONS,
    "channels": Shape(LIST, "Channels of messages, each through an MCP server.", each=_CHANNEL),
    "dependencies": Shape(
        LIST,
        "Plugins that it needs.",
        each=Shape(STRING_OR_MAP, "A name, or a map with name and version.", noun=nouns.DEPENDENCY),
    ),
    "experimental": anything("The paths of themes and monitors."),
    "metadata": anything("Data of your own, which is not read."),
    "$schema": SCHEMA_KEY,
}
_SOURCE = Shape(
    STRING_OR_MAP,
    "Where the plugin lies: a path that starts with ./, or a map for another repository or a package.",
    objection=_incomplete_source,
    fields={
        "source": Shape(STRING, "Its kind.", tuple(_SOURCE_NEEDS), also_accepts=("pip",), required=True),
        "repo": text("For github: owner/name."),
        "url": text("For url, git-subdir and archive: the address."),
        "path": text("For git-subdir: the plugin's folder."),
        "ref": text("A branch or a tag."),
        "sha": text("A commit, in full."),
        "sha256": text("For archive: its digest."),
        "package": text("For npm: the package."),
        "version": text("For npm: a version or a range."),
        "registry": text("For npm: another registry."),
        "command": text("For command: it prints the plugin's folder."),
        "timeout": number("For command: in seconds."),
        "mode": one_of("For command: whether the folder is copied.", "copy link"),
    },
    noun=nouns.PLUGIN_SOURCE,
    required=True,
)
_ENTRY = table(
    "A plugin. It also takes the keys of plugin.json.",
    {
        **_PLUGIN_FIELDS,
        "name": _name("What users install and enable it by."),
        "source": _SOURCE,
        "version": text("Counts only if plugin.json has no version."),
        "category": text("The heading that it is listed under."),
        "tags": texts("Words to find it by."),
        "strict": flag(
            "If false, this entry is the whole definition, and plugin.json may name no components."
        ),
        "relevance": anything("When it is suggested."),
        "$schema": unlisted("Not read here."),
    },
)

PLUGIN = Contents(table("A plugin's manifest.", _PLUGIN_FIELDS))
MARKETPLACE = Contents(
    table(
        "A marketplace of plugins.",
        {
            "name": _name("Stands after the @ when users install a plugin."),
            "owner": _person("Who keeps it.", required=True),
            "plugins": Shape(LIST, "The plugins on offer.", each=_ENTRY),
            "description": text("What it offers."),
            "version": text("The version of this list."),
            "metadata": table(
                "More about it.",
                {
                    "pluginRoot": text("The folder in which a source without a slash is looked for."),
                    "description": text("What it offers."),
                    "version": text("The version of this list."),
                },
            ),
            "renames": table("Former names of plugins, each with its new name or null."),
            "allowCrossMarketplaceDependenciesOn": texts(
                "Other marketplaces that its plugins may depend on."
            ),
            "$schema": SCHEMA_KEY,
        },
    )
)
