"""Gemini CLI's settings and commands. Source: google-gemini/gemini-cli 5411f11, of 2026-08-21."""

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
    STRING_OR_LIST,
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
)
from skill_lsp.hosts.gemini.tools import TOOLS
from skill_lsp.schema.shape import Shape

_EVENTS = {
    "BeforeTool": Event("Before a tool runs. Exit code 2 blocks the call.", Matched.TOOL, blocks=True),
    "AfterTool": Event("After a tool has run.", Matched.TOOL, blocks=True),
    "BeforeAgent": Event("After a prompt is sent, before the agent plans.", blocks=True),
    "AfterAgent": Event("When the agent has finished its turn.", blocks=True),
    "BeforeModel": Event("Before a request goes to the model.", blocks=True),
    "AfterModel": Event("After the model has answered.", blocks=True),
    "BeforeToolSelection": Event("Before the model chooses among tools."),
    "SessionStart": Event("When a session starts.", Matched.VALUE, ("startup", "resume", "clear")),
    "SessionEnd": Event(
        "When a session ends.", Matched.VALUE, ("exit", "clear", "logout", "prompt_input_exit", "other")
    ),
    "PreCompress": Event("Before the conversation is compressed.", Matched.VALUE, ("manual", "auto")),
    "Notification": Event("When the user is notified.", Matched.OTHER),
}
_HANDLER = {
    "type": one_of("What kind of thing runs.", "command"),
    "command": text("The shell command. It gets the event as JSON on standard input.", nouns.COMMAND),
    "name": text("Names it in logs and in /hooks."),
    "description": text("What it is for."),
    "timeout": number("In milliseconds; 60000 by default."),
    "env": text_map("Variables for the command."),
}
_HOOKS = Hooks(
    hooks_shape(_EVENTS, _HANDLER, TOOLS),
    _EVENTS,
    needs={"command": ("command",)},
    unit="milliseconds",
    matcher_syntax=MatcherSyntax.PATTERN_FOR_TOOLS,
    tools=TOOLS,
    tools_of_others={
        "Bash": "run_shell_command",
        "Shell": "run_shell_command",
        "Edit": "replace",
        "Write": "write_file",
        "Read": "read_file",
        "Grep": "grep_search",
    },
    events_of_others={
        "PreToolUse": "BeforeTool",
        "PostToolUse": "AfterTool",
        "UserPromptSubmit": "BeforeAgent",
        "Stop": "AfterAgent",
        "PreCompact": "PreCompress",
    },
    project_variables=("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
    only_exit_two_blocks=False,
    other_keys=("disabled",),
)

_SERVER = table(
    "An MCP server.",
    {
        "command": text("The program to start, without its arguments.", nouns.PROGRAM),
        "args": texts("The program's arguments.", nouns.ARGUMENT),
        "env": text_map("Variables for the program. $NAME and ${NAME} are expanded."),
        "cwd": text("The folder to start it in.", nouns.PATH),
        "url": text("The address of a remote server."),
        "httpUrl": text("The address of a remote server. url replaces it."),
        "tcp": text("The address of a WebSocket server."),
        "type": choice("How it is reached.", "stdio http sse"),
        "headers": text_map("Sent with each request."),
        "timeout": number("For a request, in milliseconds."),
        "trust": flag("If true, its tools run without asking."),
        "description": text("What it is for."),
        "includeTools": texts("The only tools that are offered."),
        "excludeTools": texts("Tools that are not offered."),
        "oauth": table("The OAuth client to sign in with."),
    },
    nouns.SERVER,
)
_FIELDS = {
    "$schema": SCHEMA_KEY,
    "mcpServers": named("MCP servers, by name.", _SERVER),
    "mcp": table(
        "Which MCP servers are used.",
        {"allowed": texts("The only servers to start."), "excluded": texts("Servers not to start.")},
    ),
    "hooks": _HOOKS.shape,
    "hooksConfig": table(
        "Turns hooks on and off.",
        {"enabled": flag("If false, no hook runs."), "disabled": texts("Hooks that do not run, by name.")},
    ),
    "context": table(
        "What the model is given.",
        {
            "fileName": Shape(STRING_OR_LIST, "The names of memory files; GEMINI.md by default."),
            "includeDirectories": texts("More folders in the workspace.", nouns.PATH),
            "loadMemoryFromIncludeDirectories": flag("If true, their memory files are loaded too."),
            "discoveryMaxDirs": number("How many folders are searched for memory files."),
            "fileFiltering": table("Which ignore files count."),
        },
    ),
    "tools": table(
        "Which tools there are, and which run without asking.",
        {
            "allowed": texts("Calls that run without asking, such as run_shell_command(git)."),
            "exclude": texts("Tools that are not offered."),
            "sandbox": anything("Whether, or in what, tools are sandboxed."),
            "shell": table("How shell commands run."),
        },
    ),
    "general": table(
        "General behaviour.",
        {
            "defaultApprovalMode": choice("How it asks for approval.", "default auto_edit plan"),
            "checkpointing": table("Whether edits can be restored."),
            "sessionRetention": table("How long sessions are kept."),
            "vimMode": flag("If true, the prompt takes Vim's keys."),
        },
    ),
    "model": anything("The model, under name, and the limits of a session."),
    "modelConfigs": table("Aliases and overrides of models' parameters."),
    "agents": table("Settings of subagents."),
    "skills": table("Skills to turn off."),
    "extensions": anything("Extensions to turn off."),
    "policyPaths": texts("More files or folders of policies.", nouns.PATH),
    "security": table("Sign-in, folder trust and what may be approved for good."),
    "privacy": table("Whether usage statistics are sent."),
    "telemetry": anything("Where traces and metrics go."),
    "output": table("The format of output without a terminal."),
    "ui": table("The terminal interface."),
    "ide": table("The link with an editor."),
    "advanced": table("Settings that are seldom needed."),
    "experimental": table("Features that may still change."),
}

SETTINGS = Contents(
    table("Gemini CLI's settings.", _FIELDS),
    hooks=_HOOKS,
    servers=Servers(
        "mcpServers",
        Variables("${NAME}", r"\$?\{env:(?P<name>\w+)\}|\$\{(?:input:[\w.-]+|workspaceFolder|userHome)\}"),
        unit="milliseconds",
        addresses=("url", "httpUrl", "tcp"),
    ),
    keys_of_others={
        "mcp_servers": "mcpServers",
        "servers": "mcpServers",
        "environment": "env",
        "serverUrl": "url",
    },
)
COMMAND = Contents(
    table(
        "A Gemini CLI command.",
        {
            "prompt": text(
                "Sent to the model. {{args}}, !{command} and @{path} are filled in.", required=True
            ),
            "description": text("Shown in the / menu."),
        },
    ),
    placeholders_of_others={"$ARGUMENTS": "{{args}}"},
)
