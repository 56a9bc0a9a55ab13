"""Codex's configuration, hooks and agents. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import (
    Contents,
    Event,
    Hooks,
    Ignored,
    Matched,
    MatcherSyntax,
    Servers,
    Variables,
)
from skill_lsp.hosts.config.hook_shapes import hooks_shape
from skill_lsp.hosts.config.shorthand import (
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
from skill_lsp.schema.shape import Shape

_EVENTS = {
    "PreToolUse": Event("Before a tool runs. Exit code 2 blocks the call.", Matched.TOOL, blocks=True),
    "PostToolUse": Event("After a tool has run.", Matched.TOOL, blocks=True),
    "PermissionRequest": Event("Before the user is asked for approval.", Matched.TOOL, blocks=True),
    "PreCompact": Event("Before the conversation is compacted.", Matched.VALUE, ("manual", "auto")),
    "PostCompact": Event("After the conversation was compacted.", Matched.VALUE, ("manual", "auto")),
    "UserPromptSubmit": Event("Before a prompt is sent.", blocks=True),
    "SessionStart": Event("When a session starts.", Matched.VALUE, ("startup", "resume", "clear", "compact")),
    "SessionEnd": Event("When a session ends.", Matched.OTHER),
    "SubagentStart": Event("When a subagent starts.", Matched.OTHER),
    "SubagentStop": Event("When a subagent has finished.", Matched.OTHER, blocks=True),
    "Stop": Event("When a turn ends.", blocks=True),
}
_HANDLER = {
    "type": one_of("What kind of thing runs.", "command", also="prompt agent mcp_tool"),
    "command": text("The shell command. It gets the event as JSON on standard input.", nouns.COMMAND),
    "commandWindows": text("The command to run on Windows instead."),
    "command_windows": unlisted("The command to run on Windows instead."),
    "timeout": number("In seconds; 600 by default."),
    "statusMessage": text("Shown while it runs."),
}
_HOOKS = Hooks(
    hooks_shape(_EVENTS, _HANDLER, ("Bash", "apply_patch", "Edit", "Write")),
    _EVENTS,
    needs={"command": ("command",)},
    unit="seconds",
    matcher_syntax=MatcherSyntax.PATTERN,
    tools_of_others={"run_shell_command": "Bash"},
    events_of_others={"BeforeTool": "PreToolUse", "AfterTool": "PostToolUse"},
    skipped_types=("prompt", "agent"),
)
HOOKS_FILE = Contents(
    table("Codex's hooks.", {"description": text("What these hooks are for."), "hooks": _HOOKS.shape}), _HOOKS
)

_SERVER = table(
    "An MCP server.",
    {
        "command": text("The program to start, without its arguments.", nouns.PROGRAM),
        "args": texts("The program's arguments.", nouns.ARGUMENT),
        "env": text_map("Variables for the program, as they are written: nothing is expanded."),
        "env_vars": anything("The names of variables to pass on from the environment."),
        "cwd": text("The folder to start it in.", nouns.PATH),
        "url": text("The address of a remote server."),
        "bearer_token_env_var": text("The name of the variable that holds the token."),
        "http_headers": text_map("Sent with each request, as they are written."),
        "env_http_headers": text_map("Headers, each with the name of the variable that holds its value."),
        "startup_timeout_sec": number("How long it may take to start, in seconds."),
        "startup_timeout_ms": unlisted("How long it may take to start, in milliseconds."),
        "tool_timeout_sec": number("How long a call may take, in seconds."),
        "enabled": flag("If false, it is not started."),
        "required": flag("If true, Codex does not start without it."),
        "enabled_tools": texts("The only tools that are offered."),
        "disabled_tools": texts("Tools that are not offered."),
    },
    nouns.SERVER,
)
_ROLE = Shape(
    fields={
        "description": text("Tells the model when to use this role."),
        "config_file": text("The role's own settings, from this file's folder.", nouns.NEIGHBOUR),
    }
)
_USER_ONLY = ("model_provider", "model_providers", "profile", "profiles", "notify", "otel", "openai_base_url",
              "chatgpt_base_url")  # fmt: skip
_FIELDS = {
    "model": text("The model to use."),
    "review_model": text("The model for /review."),
    "model_reasoning_effort": choice("How hard the model thinks.", "none minimal low medium high xhigh"),
    "plan_mode_reasoning_effort": choice(
        "How hard it thinks in plan mode.", "none minimal low medium high xhigh"
    ),
    "model_reasoning_summary": choice("How its reasoning is summarised.", "auto concise detailed none"),
    "model_verbosity": choice("How long its answers are.", "low medium high"),
    "model_context_window": number("The size of the context, in tokens."),
    "model_auto_compact_token_limit": number("The tokens at which the conversation is compacted."),
    "model_instructions_file": text(
        "A file that replaces the built-in instructions, from this file's folder.", nouns.NEIGHBOUR
    ),
    "developer_instructions": text("More instructions for every session."),
    "compact_prompt": text("Replaces the prompt that compacts the conversation."),
    "personality": choice("The tone of its answers.", "none friendly pragmatic"),
    "approval_policy": Shape(
        STRING_OR_MAP, "When it asks before a command.", ("untrusted", "on-request", "never"), is_open=True
    ),
    "sandbox_mode": one_of("What commands may touch.", "read-only workspace-write danger-full-access"),
    "sandbox_workspace_write": table(
        "What workspace-write allows.",
        {
            "network_access": flag("If true, commands may use the network."),
            "writable_roots": texts("More folders that commands may write to."),
            "exclude_slash_tmp": flag("If true, /tmp is not writable."),
            "exclude_tmpdir_env_var": flag("If true, $TMPDIR is not writable."),
        },
    ),
    "default_permissions": text("The permission profile to use, by name."),
    "permissions": table("Permission profiles, by name."),
    "shell_environment_policy": table("Which variables commands get."),
    "web_search": choice("Where searches are answered from.", "cached live disabled"),
    "project_doc_max_bytes": number("The bytes of AGENTS.md files that are read in all."),
    "project_doc_fallback_filenames": texts("Names to read where a folder has no AGENTS.md."),
    "project_root_markers": texts("Names that mark a project's root."),
    "tool_output_token_limit": number("The tokens of a tool's output that are kept."),
    "mcp_servers": named("MCP servers, by name.", _SERVER),
    "hooks": _HOOKS.shape,
    "features": table("Features to turn on or off, by name."),
    "agents": named("Limits for subagents, and roles by name.", _ROLE),
    "skills": table("Skills to turn on or off."),
    "tools": table("Settings of the built-in tools."),
    "history": table("What is kept of past sessions."),
    "tui": table("The terminal interface."),
    **dict.fromkeys(_USER_ONLY, unlisted("Read only from ~/.codex/config.toml.")),
}
_OF_OTHERS = {"mcpServers": "mcp_servers", "headers": "http_headers", "environment": "env"}
_SERVERS = Servers(
    "mcp_servers", Variables("", r"\$?\{env:\w+\}|\$\{(?:input:[\w.-]+|\w+(?::-[^}]*)?)\}"), is_merged=True
)

CONFIG = Contents(
    table("Codex's configuration.", _FIELDS),
    hooks=_HOOKS,
    servers=_SERVERS,
    ignored=dict.fromkeys(
        _USER_ONLY, Ignored("is read only from ~/.codex/config.toml", is_read_in_home=True)
    ),
    keys_of_others=_OF_OTHERS,
)
AGENT = Contents(
    table(
        "A Codex agent. It also takes the keys of config.toml.",
        {
            **_FIELDS,
            "name": text("The name to delegate to."),
            "description": text("Tells the model when to delegate to this agent."),
            "developer_instructions": text("The agent's instructions.", required=True),
            "nickname_candidates": texts("Names to show for its instances."),
        },
    ),
    hooks=_HOOKS,
    keys_of_others=_OF_OTHERS,
)
