"""Cursor's hooks and MCP servers. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import (
    Contents,
    Event,
    Hooks,
    Matched,
    MatcherSyntax,
    Servers,
    Variables,
)
from skill_lsp.hosts.config.hook_shapes import hooks_shape
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    choice,
    flag,
    named,
    number,
    one_of,
    table,
    text,
    texts,
)
from skill_lsp.schema.shape import SCALAR, Shape

_EVENTS = {
    "sessionStart": Event("When a conversation starts."),
    "sessionEnd": Event("When a conversation ends."),
    "preToolUse": Event("Before a tool runs. Exit code 2 blocks the call.", Matched.TOOL, blocks=True),
    "postToolUse": Event("After a tool has succeeded.", Matched.TOOL),
    "postToolUseFailure": Event("After a tool has failed.", Matched.TOOL),
    "subagentStart": Event("Before a subagent starts.", Matched.OTHER, blocks=True),
    "subagentStop": Event("When a subagent has finished.", Matched.OTHER),
    "beforeShellExecution": Event(
        "Before a command runs. The matcher sees its text.", Matched.OTHER, blocks=True
    ),
    "afterShellExecution": Event("After a command has run.", Matched.OTHER),
    "beforeMCPExecution": Event("Before an MCP tool runs.", Matched.OTHER, blocks=True),
    "afterMCPExecution": Event("After an MCP tool has run.", Matched.OTHER),
    "beforeReadFile": Event("Before the agent reads a file.", Matched.OTHER, blocks=True),
    "afterFileEdit": Event("After the agent has edited a file.", Matched.OTHER),
    "beforeSubmitPrompt": Event("Before a prompt is sent.", blocks=True),
    "preCompact": Event("Before the conversation is compacted."),
    "stop": Event("When the agent has finished."),
    "afterAgentResponse": Event("After each answer."),
    "afterAgentThought": Event("After each block of thinking."),
    "beforeTabFileRead": Event("Before Tab completion reads a file.", blocks=True),
    "afterTabFileEdit": Event("After Tab completion has edited a file."),
    "workspaceOpen": Event("When a workspace is opened."),
}
_HANDLER = {
    "command": text("The shell command, run from the project's root.", nouns.COMMAND),
    "type": one_of("What kind of thing runs; command by default.", "command prompt"),
    "prompt": text("For prompt: the condition that a model judges."),
    "model": text("For prompt: the model that judges."),
    "timeout": number("In seconds."),
    "failClosed": flag("If true, a hook that fails blocks the action."),
    "loop_limit": number("How many follow-ups a stop hook may cause."),
}
_HOOKS = Hooks(
    hooks_shape(_EVENTS, _HANDLER, ("Shell", "Read", "Write", "Grep", "Delete", "Task"), is_flat=True),
    _EVENTS,
    needs={"command": ("command",), "prompt": ("prompt",)},
    unit="seconds",
    matcher_syntax=MatcherSyntax.PATTERN,
    tools_of_others={"Bash": "Shell", "run_shell_command": "Shell"},
    events_of_others={"UserPromptSubmit": "beforeSubmitPrompt", "BeforeTool": "preToolUse"},
    is_flat=True,
    default_type="command",
    project_variables=("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
)
HOOKS_FILE = Contents(
    table(
        "Cursor's hooks.",
        {"$schema": SCHEMA_KEY, "version": number("The version of this format: 1."), "hooks": _HOOKS.shape},
    ),
    _HOOKS,
)

_VALUE = Shape(SCALAR, "${env:NAME} and ${workspaceFolder} are expanded.")
_SERVER = table(
    "An MCP server.",
    {
        "type": choice("How it is reached. A url needs none.", "stdio http sse", also="streamable-http"),
        "command": text("The program to start.", nouns.PROGRAM),
        "args": texts("The program's arguments.", nouns.ARGUMENT),
        "env": named("Variables for the program.", _VALUE),
        "envFile": text("A file of more variables.", nouns.PATH),
        "url": text("The address of a remote server."),
        "headers": named("Sent with each request.", _VALUE),
        "auth": table("The OAuth client to sign in with."),
    },
    nouns.SERVER,
)
MCP = Contents(
    table(
        "Cursor's MCP servers.",
        {"$schema": SCHEMA_KEY, "mcpServers": named("MCP servers, by name.", _SERVER)},
    ),
    # Whether a plain ${NAME} is expanded is not documented, so it is left alone.
    servers=Servers(
        "mcpServers", Variables("${env:NAME}", r"(?<!\$)\{env:(?P<name>\w+)\}"), splits_command=True
    ),
    keys_of_others={"servers": "mcpServers", "mcp_servers": "mcpServers", "environment": "env"},
)
