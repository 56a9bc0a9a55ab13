"""VS Code's `mcp.json`. Source: its reference page on MCP configuration, of 2026-11-04."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Contents, Servers, Variables
from skill_lsp.hosts.config.shorthand import SCHEMA_KEY, anything, choice, flag, named, table, text, texts
from skill_lsp.schema.shape import LIST, SCALAR, Shape

_VALUE = Shape(SCALAR, "${input:id}, ${env:NAME} and ${workspaceFolder} are expanded.")
_SERVER = table(
    "An MCP server.",
    {
        "type": choice("How it is reached.", "stdio http sse"),
        "command": text("The program to start.", nouns.PROGRAM),
        "args": texts("The program's arguments.", nouns.ARGUMENT),
        "cwd": text("The folder to start it in.", nouns.PATH),
        "env": named("Variables for the program.", _VALUE),
        "envFile": text("A file of more variables.", nouns.PATH),
        "url": text("The address of a remote server."),
        "headers": named("Sent with each request.", _VALUE),
        "dev": table("Watching and debugging, while the server is being written."),
        "sandboxEnabled": flag("If true, it runs in a sandbox."),
    },
    nouns.SERVER,
)
_INPUT = table(
    "A value that the user is asked for once.",
    {
        "id": text("Its name in ${input:id}.", required=True),
        "type": choice("How it is asked for.", "promptString pickString command"),
        "description": text("The question."),
        "password": flag("If true, what is typed is hidden."),
        "default": anything("The answer that is offered."),
    },
)
MCP = Contents(
    table(
        "VS Code's MCP servers.",
        {
            "$schema": SCHEMA_KEY,
            "servers": named("MCP servers, by name.", _SERVER),
            "inputs": Shape(LIST, "Values to ask the user for, such as tokens.", each=_INPUT),
            "sandbox": table("What sandboxed servers may reach."),
        },
    ),
    servers=Servers(
        "servers",
        Variables("${env:NAME}", r"(?<!\$)\{env:(?P<name>\w+)\}"),
        declares_inputs=True,
        splits_command=True,
    ),
    keys_of_others={"mcpServers": "servers", "mcp_servers": "servers", "environment": "env"},
)
