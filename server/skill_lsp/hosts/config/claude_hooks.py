"""Claude Code's hooks. Source: its documentation of 2026-08-22 (v2.1.240), and the changelog of 2.1.251."""

from __future__ import annotations

from skill_lsp.hosts.claude import builtins
from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.contents import Contents, Event, Hooks, Matched, MatcherSyntax
from skill_lsp.hosts.config.hook_shapes import hooks_shape
from skill_lsp.hosts.config.shorthand import (
    SCHEMA_KEY,
    choice,
    flag,
    number,
    one_of,
    table,
    text,
    text_map,
    texts,
)

_ASKS_A_MODEL = ("prompt", "agent")
_AT_START = (*_ASKS_A_MODEL, "http")


def _on(
    description: str, values: str, *, blocks: bool = False, lacks: tuple[str, ...] = _ASKS_A_MODEL
) -> Event:
    return Event(description, Matched.VALUE, tuple(values.split()), blocks, lacks)


def _plain(description: str, matched: Matched = Matched.NOTHING, *, blocks: bool = False) -> Event:
    """One on which no model can be asked."""
    return Event(description, matched, blocks=blocks, lacks=_ASKS_A_MODEL)


_EVENTS = {
    "PreToolUse": Event("Before a tool runs. Exit code 2 blocks the call.", Matched.TOOL, blocks=True),
    "PostToolUse": Event("After a tool has succeeded.", Matched.TOOL, comes_too_late=True),
    "PostToolUseFailure": Event("After a tool has failed.", Matched.TOOL),
    "PermissionRequest": Event(
        "When the user would be asked. Only a JSON decision denies.", Matched.TOOL, ignores_exit_two=True
    ),
    "PermissionDenied": Event("After auto mode has refused a call.", Matched.TOOL),
    "PostToolBatch": Event("After a batch of parallel calls has ended.", blocks=True),
    "UserPromptSubmit": Event("Before a prompt is sent. Its output reaches the model.", blocks=True),
    "UserPromptExpansion": Event("When a typed command becomes a prompt.", Matched.OTHER, blocks=True),
    "Stop": Event("When the model has finished. Exit code 2 makes it go on.", blocks=True),
    "SubagentStop": Event("When a subagent has finished.", Matched.OTHER, blocks=True),
    "TeammateIdle": Event("When a teammate is about to go idle.", blocks=True),
    "TaskCreated": Event("When a task is being created.", blocks=True),
    "TaskCompleted": Event("When a task is being marked as done.", blocks=True),
    "SessionStart": _on(
        "When a session starts. Its output reaches the model.",
        "startup resume clear compact fork",
        lacks=_AT_START,
    )._replace(ignores_exit_two=True),
    "Setup": _on("On a start with --init or --maintenance.", "init maintenance", lacks=_AT_START),
    "SessionEnd": _on("When a session ends.", "clear resume logout prompt_input_exit other"),
    "PreCompact": _on("Before the conversation is compacted.", "manual auto", blocks=True),
    "PostCompact": _on("After the conversation was compacted.", "manual auto"),
    "Notification": _on(
        "When the user is notified.",
        """permission_prompt idle_prompt auth_success agent_needs_input agent_completed elicitation_dialog
        elicitation_url_dialog elicitation_complete elicitation_response""",
    ),
    "ConfigChange": _on(
        "When a configuration file changes.",
        "user_settings project_settings local_settings policy_settings skills",
        blocks=True,
    ),
    "InstructionsLoaded": _on(
        "When a memory file or a rule is loaded.",
        "session_start nested_traversal path_glob_match include compact",
    ),
    "DirectoryAdded": _on("When a working folder is added.", "slash_command register_repo_root"),
    "SubagentStart": _plain("When a subagent starts.", Matched.OTHER)._replace(ignores_exit_two=True),
    "StopFailure": _plain("When a turn ends with an API error.", Matched.OTHER),
    "Elicitation": _plain("When an MCP server asks the user for input.", Matched.OTHER, blocks=True),
    "ElicitationResult": _plain("After the user has answered an MCP server.", Matched.OTHER, blocks=True),
    "FileChanged": _plain("When a watched file changes.", Matched.FILE_NAME),
    "CwdChanged": _plain("When the working folder changes."),
    "WorktreeCreate": _plain("Creates a worktree in place of git.", blocks=True),
    "WorktreeRemove": _plain("When a worktree is removed."),
    "MessageDisplay": _plain("While the model's text is shown."),
    "PreModelSwitch": Event("Before the model is changed.", Matched.OTHER, blocks=True),
    "PostModelSwitch": Event("After the model was changed.", Matched.OTHER),
}

_HANDLER = {
    "type": one_of("What kind of thing runs.", "command http mcp_tool prompt agent"),
    "command": text("The shell command. It gets the event as JSON on standard input.", nouns.COMMAND),
    "args": texts("With these there is no shell, and command is the program alone.", nouns.ARGUMENT),
    "timeout": number("In seconds. A hook that runs out of time blocks nothing."),
    "if": text("Runs only if this one permission rule matches. For tool events only.", nouns.PERMISSION_RULE),
    "async": flag("If true, it runs in the background and can block nothing."),
    "asyncRewake": flag("If true, it runs in the background, and exit code 2 wakes the model."),
    "shell": choice("The shell that runs the command.", "bash powershell"),
    "statusMessage": text("Shown while it runs."),
    "once": flag("If true, it runs once in a session. For skills only."),
    "url": text("For http: where the event is posted."),
    "headers": text_map("For http: a variable in a value is empty unless allowedEnvVars lists it."),
    "allowedEnvVars": texts("For http: the variables that headers may use."),
    "server": text("For mcp_tool: the server."),
    "tool": text("For mcp_tool: the tool to call."),
    "input": table("For mcp_tool: the tool's arguments."),
    "prompt": text("For prompt and agent: what the model is asked. $ARGUMENTS is the event."),
    "model": text("For prompt and agent: the model that answers.", nouns.MODEL),
}

HOOKS = Hooks(
    hooks_shape(_EVENTS, _HANDLER, builtins.TOOLS),
    _EVENTS,
    needs={
        "command": ("command",),
        "http": ("url",),
        "mcp_tool": ("server", "tool"),
        "prompt": ("prompt",),
        "agent": ("prompt",),
    },
    unit="seconds",
    matcher_syntax=MatcherSyntax.NAMES_OR_PATTERN,
    tools=builtins.TOOLS | builtins.FORMER_TOOLS,
    tools_of_others={
        "Shell": "Bash",
        "run_shell_command": "Bash",
        "write_file": "Write",
        "read_file": "Read",
        "apply_patch": "Edit",
    },
    events_of_others={"BeforeTool": "PreToolUse", "AfterTool": "PostToolUse", "PreCompress": "PreCompact"},
    mcp_prefix=builtins.MCP_TOOL_PREFIX,
    project_variables=("CLAUDE_PROJECT_DIR",),
    plugin_variables=("CLAUDE_PLUGIN_ROOT",),
    unset_variables=r"CLAUDE_FILE_PATHS?|CLAUDE_FILE|(?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS?)(?:_\w+)?",
    follows_cd=True,
    has_conditions=True,
)

FILE = Contents(
    table(
        "A plugin's hooks.",
        {"$schema": SCHEMA_KEY, "description": text("What these hooks are for."), "hooks": HOOKS.shape},
    ),
    hooks=HOOKS,
)
