"""Claude Code's `.mcp.json` and `.lsp.json`. Source: its documentation of 2026-08-22 (v2.1.240)."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Contents, Servers, Variables
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    anything,
    choice,
    flag,
    named,
    number,
    table,
    text,
    text_map,
    texts,
)
from skill_lsp.schema.shape import MAP, Shape

_SERVER = table(
    "An MCP server. Its tools are named mcp__<server>__<tool>.",
    {
        "type": choice(
            "How it is reached; stdio by default. A url needs one.",
            "stdio http sse ws",
            also="streamable-http sdk",
        ),
        "command": text("For stdio: the program to start, without its arguments.", nouns.PROGRAM),
        "args": texts("For stdio: the program's arguments.", nouns.ARGUMENT),
        "env": text_map("For stdio: variables for the program. ${NAME} and ${NAME:-default} are expanded."),
        "url": text("For http, sse and ws: the address."),
        "headers": text_map("Sent with each request. ${NAME} and ${NAME:-default} are expanded."),
        "headersHelper": text("A command that prints more headers as JSON.", nouns.COMMAND),
        "oauth": anything("The OAuth client to sign in with."),
        "timeout": number("For a tool call, in milliseconds. A value under 1000 is ignored."),
        "alwaysLoad": flag("If true, its tools are loaded at the start rather than searched for."),
    },
    nouns.SERVER,
)
SERVERS = named("MCP servers, by name.", _SERVER)
"""A plugin's file may hold this map alone."""

MCP = Contents(
    table("The MCP servers of a project or a plugin.", {"$schema": SCHEMA_KEY, "mcpServers": SERVERS}),
    servers=Servers(
        "mcpServers",
        Variables(
            "${NAME}",
            r"\$?\{env:(?P<name>\w+)\}|\$\{(?:input:[\w.-]+|workspaceFolder|userHome)\}|(?<![\w$])\$(?P<plain>[A-Z][A-Z0-9]*_[A-Z0-9_]+)\b",
        ),
        unit="milliseconds",
        remote_type="http",
        reserved_names=("workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser"),
        unset_outside_plugins=("CLAUDE_PROJECT_DIR",),
    ),
    values_of_others={"local": "stdio", "remote": "http", "url": "http", "streamableHttp": "http"},
    keys_of_others={
        **dict.fromkeys(("servers", "mcp_servers", "mcp"), "mcpServers"),
        **dict.fromkeys(("serverUrl", "httpUrl"), "url"),
        "environment": "env",
        "http_headers": "headers",
    },
)

_LANGUAGE_SERVER = table(
    "A language server.",
    {
        "command": text("The program to start, without its arguments.", nouns.PROGRAM, required=True),
        "extensionToLanguage": Shape(
            MAP,
            "The language of each file extension, such as .go.",
            each=text("A language ID."),
            required=True,
        ),
        "args": texts("The program's arguments.", nouns.ARGUMENT),
        "transport": choice("How it is spoken to; stdio by default.", "stdio socket"),
        "env": text_map("Variables for the program."),
        "initializationOptions": anything("Sent when it starts."),
        "settings": anything("Sent as its configuration."),
        "workspaceFolder": text("The folder that it works on."),
        "startupTimeout": number("How long it may take to start, in milliseconds."),
        "shutdownTimeout": number("How long it may take to stop, in milliseconds."),
        "restartOnCrash": flag("If true, it is started again after a crash."),
        "maxRestarts": number("How often it is started again."),
        "diagnostics": flag("If false, its diagnostics are kept from the model."),
    },
)
LSP = Contents(named("A plugin's language servers, by name.", _LANGUAGE_SERVER))
