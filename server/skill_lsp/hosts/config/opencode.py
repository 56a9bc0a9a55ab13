"""OpenCode's configuration, version 1. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Contents, Ignored, Servers, Variables
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    STRING_OR_MAP,
    anything,
    choice,
    flag,
    named,
    number,
    one_of,
    table,
    text,
    text_map,
    texts,
    unlisted,
)
from skill_lsp.schema.shape import STRING, Shape
from skill_lsp.syntax.data.nodes import Node

_ACTIONS = ("allow", "ask", "deny")


def _no_action(node: Node) -> str:
    is_wrong = node.type == "string" and node.text not in _ACTIONS and "{" not in node.text
    return "A permission is allow, ask or deny" if is_wrong else ""


def _permission(description: str, each: Shape) -> Shape:
    return Shape(STRING_OR_MAP, description, _ACTIONS, objection=_no_action, each=each)


_PERMISSION = _permission(
    "By tool, whether it is allowed, asked about or denied.",
    _permission(
        "An action, or one for each pattern. The last pattern that matches wins.",
        one_of("What happens on a match.", "allow ask deny"),
    ),
)
_SERVER = table(
    "An MCP server.",
    {
        "type": one_of("local starts a program; remote calls an address.", "local remote"),
        "command": texts("For local: the program and its arguments, as one list.", nouns.ARGUMENT),
        "environment": text_map("For local: variables for the program. {env:NAME} is expanded."),
        "url": text("For remote: the address."),
        "headers": text_map("For remote: sent with each request."),
        "oauth": anything("For remote: the OAuth client, or false."),
        "enabled": flag("If false, it is not started."),
        "timeout": number("For a request, in milliseconds."),
    },
    nouns.SERVER,
)
_TOOLS = named("Tools to turn on or off, by name. permission replaces it.", flag("false turns it off."))
_AGENT = table(
    "An agent.",
    {
        "description": text("Tells the model when to delegate to it."),
        "mode": one_of("Whether the user or another agent starts it.", "primary subagent all"),
        "model": text("Its model, as provider/id."),
        "prompt": text("Its instructions. {file:path} reads them from a file."),
        "temperature": number("How freely it words its answers."),
        "steps": number("How many steps it may take."),
        "permission": _PERMISSION,
        "tools": _TOOLS,
        "disable": flag("If true, it is not offered."),
        "hidden": flag("If true, it is left out of the @ menu."),
        "color": text("Its colour, as #rrggbb or a theme's colour."),
    },
)
_COMMAND = table(
    "A command.",
    {
        "template": Shape(STRING, "The prompt. $ARGUMENTS is filled in.", required=True),
        "description": text("Shown in the / menu."),
        "agent": text("The agent that runs it."),
        "model": text("Its model, as provider/id."),
        "subtask": flag("If true, it runs in a subagent."),
    },
)
_FIELDS = {
    "$schema": SCHEMA_KEY,
    "model": anything("The model, as provider/id."),
    "small_model": text("The model for small jobs, such as titles."),
    "provider": table("Providers and their models, by ID."),
    "enabled_providers": texts("The only providers that are loaded."),
    "disabled_providers": texts("Providers that are not loaded."),
    "instructions": texts("More instruction files: paths, globs or addresses.", nouns.PATH),
    "permission": _PERMISSION,
    "tools": _TOOLS,
    "mcp": named("MCP servers, by name.", _SERVER),
    "agent": named("Agents, by name.", _AGENT),
    "default_agent": text("The agent that a session starts with."),
    "command": named("Commands, by name.", _COMMAND),
    "skills": anything("More places to find skills in."),
    "plugin": anything("Plugins to load. They take the place of hooks."),
    "formatter": anything("Formatters by name, or false for none."),
    "lsp": anything("Language servers by name, or false for none."),
    "compaction": table("When and how the conversation is compacted."),
    "watcher": table("Files that are not watched."),
    "share": choice("Whether sessions are shared.", "manual auto disabled"),
    "autoupdate": anything("Whether it updates itself: true, false or notify."),
    "snapshot": flag("If false, edits cannot be undone."),
    "server": table("The address that its server listens on."),
    "username": text("The name shown for the user."),
    "logLevel": choice("How much is logged.", "DEBUG INFO WARN ERROR"),
    "experimental": table("Features that may still change."),
    "mode": unlisted("The former name of agent."),
    "autoshare": unlisted("The former way to set share."),
    "layout": unlisted("Accepted, and without effect."),
}

CONFIG = Contents(
    table("OpenCode's configuration.", _FIELDS),
    servers=Servers(
        "mcp",
        Variables(
            "{env:NAME}", r"\$\{(?:env:)?(?P<name>[A-Z_][A-Z0-9_]*)\}|\$\{(?:input:[\w.-]+|workspaceFolder)\}"
        ),
        unit="milliseconds",
        remote_type="remote",
        local_type="local",
        is_merged=True,
    ),
    ignored={"hooks": Ignored("is no setting of OpenCode, whose hooks are plugins")},
    keys_of_others={
        "mcpServers": "mcp",
        "mcp_servers": "mcp",
        "permissions": "permission",
        "env": "environment",
    },
    values_of_others={"stdio": "local", "http": "remote", "sse": "remote"},
    rejects_unknown_keys=True,
    keyed_by_path=(("permission", "read"), ("permission", "edit")),
)
