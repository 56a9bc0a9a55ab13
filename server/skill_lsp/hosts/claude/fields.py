"""Claude Code's frontmatter fields. A release of it should change only this data and `builtins.py`."""

from __future__ import annotations

from skill_lsp.hosts.claude import builtins
from skill_lsp.hosts.frontmatter import ARGUMENT_HINT, COMPATIBILITY, COUNT, LICENSE, METADATA, SWITCH, Schema
from skill_lsp.schema.shape import ANY, MAP, SCALAR, SCALAR_OR_LIST, Shape
from skill_lsp.syntax.data.nodes import Node


def _schema(noun: str, page: str, fields: dict[str, Shape]) -> Schema:
    return Schema("Claude Code", noun, f"Claude Code documentation, {page} (v2.1.240)", "2026-08-22", fields)


def _tools(description: str) -> Shape:
    tools, former = tuple(sorted(builtins.TOOLS)), tuple(builtins.FORMER_TOOLS)
    return Shape(SCALAR_OR_LIST, description, tools, also_accepts=former, is_open=True, noun="tool")


def _model(description: str) -> Shape:
    return Shape(SCALAR, description, tuple(sorted(builtins.MODELS)), is_open=True, noun="model")


def _hooks(description: str) -> Shape:
    return Shape(MAP, description, tuple(sorted(builtins.HOOK_EVENTS)), is_open=True, noun="hook event")


def _rejected_name(node: Node) -> str:
    is_rejected = ":" in node.text or node.text.startswith("-")
    return "Claude Code rejects an agent's name with a colon or a leading hyphen." if is_rejected else ""


_EFFORT = Shape(SCALAR, "Sets how hard the model thinks.", ("low", "medium", "high", "xhigh", "max"))
_UNDOCUMENTED = (
    "display-name", "display_name", "displayName", "default-enabled", "default_enabled", "defaultEnabled", "fallback",
)  # fmt: skip

_INVOCATION = {
    "description": Shape(SCALAR, "Tells the model when to use it. Without one, the first paragraph is used."),
    "when_to_use": Shape(
        SCALAR, "Added to the description in the listing; the two are cut at 1,536 characters."
    ),
    "argument-hint": ARGUMENT_HINT,
    "arguments": Shape(SCALAR_OR_LIST, "Names the arguments in order, so that the body can use $name."),
    "disable-model-invocation": Shape(
        SWITCH, "If true, only the user can invoke it, and no agent can preload it."
    ),
    "user-invocable": Shape(
        SWITCH, "If false, it is hidden from the / menu and only the model can invoke it."
    ),
    "allowed-tools": _tools("Approves these tools in advance. It does not restrict the others."),
    "disallowed-tools": _tools("Takes these tools away while it is active."),
    "model": _model("The model to use while it is active: an alias, a full ID or inherit."),
    "effort": _EFFORT,
    "context": Shape(
        SCALAR, "With fork, it runs in a subagent that does not see the conversation.", ("fork",)
    ),
    "agent": Shape(
        SCALAR,
        "With context: fork, the agent that runs it; general-purpose by default.",
        tuple(sorted(builtins.AGENTS)),
        is_open=True,
        noun="agent",
    ),
    "background": Shape(SWITCH, "With context: fork, false makes the conversation wait for the result."),
    "hooks": _hooks("Registers hooks, by event, when it is invoked."),
    "shell": Shape(
        SCALAR, "The shell that runs its injected commands; bash by default.", ("bash", "powershell")
    ),
    "metadata": METADATA,
    "license": LICENSE,
    "compatibility": COMPATIBILITY,
    **dict.fromkeys(
        _UNDOCUMENTED,
        Shape(ANY, "Named in the changelog of 2.1.186, but not documented.", is_documented=False),
    ),
}

SKILL = _schema(
    "skill",
    "skills",
    {
        "name": Shape(
            SCALAR, "Labels the skill and invokes it. Outside a plugin the folder's name invokes it too."
        ),
        **_INVOCATION,
        "paths": Shape(SCALAR_OR_LIST, "Globs: the model loads it by itself only for files that match."),
    },
)
COMMAND = _schema(
    "command",
    "skills",
    {
        **_INVOCATION,
        "name": Shape(SCALAR, "Ignored in a command: the file's name is the command's.", is_documented=False),
        "paths": Shape(
            SCALAR_OR_LIST, "Ignored in a command; it limits a skill to some files.", is_documented=False
        ),
    },
)
AGENT = _schema(
    "agent",
    "subagents",
    {
        "name": Shape(
            SCALAR,
            "The name to delegate to. The file's name counts only in a plugin.",
            objection=_rejected_name,
            required=True,
        ),
        "description": Shape(SCALAR, "Tells the model when to delegate to this agent.", required=True),
        "tools": _tools("The only tools that it may use. Without this field it inherits them all."),
        "disallowedTools": _tools("Takes these tools away from it."),
        "model": _model("The model that runs it: an alias, a full ID, or inherit, which is the default."),
        "permissionMode": Shape(
            SCALAR,
            "How it asks for permission. Ignored in a plugin.",
            ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
        ),
        "maxTurns": Shape(COUNT, "Stops it after this many turns."),
        "skills": Shape(SCALAR_OR_LIST, "Loads the whole text of these skills when it starts.", noun="skill"),
        "mcpServers": Shape(ANY, "The MCP servers that it may use, by name or inline. Ignored in a plugin."),
        "hooks": _hooks("Hooks, by event, that run while it is active. Ignored in a plugin."),
        "memory": Shape(SCALAR, "Gives it a memory that lasts, in this scope.", ("user", "project", "local")),
        "background": Shape(SWITCH, "If true, it always runs in the background."),
        "effort": _EFFORT,
        "isolation": Shape(SCALAR, "With worktree, it works in a temporary git worktree.", ("worktree",)),
        "color": Shape(
            SCALAR,
            "Its colour in the interface.",
            ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"),
            also_accepts=("magenta",),  # The host's own plugin guide uses it.
            is_open=True,
        ),
        "initialPrompt": Shape(SCALAR, "Sent as the first turn when it runs as the main agent."),
        "omitClaudeMd": Shape(SWITCH, "If true, it gets no memory files. From version 2.1.271."),
    },
)
RULE = _schema(
    "rule",
    "memory files",
    {
        "paths": Shape(
            SCALAR_OR_LIST, "Globs: the rule loads only for files that match. Without them it always loads."
        ),
    },
)
STYLE = _schema(
    "output style",
    "output styles",
    {
        "name": Shape(SCALAR, "The name in the picker; the file's name by default."),
        "description": Shape(SCALAR, "Shown in the picker."),
        "keep-coding-instructions": Shape(
            SWITCH, "If true, the built-in instructions on coding stay in force."
        ),
        "force-for-plugin": Shape(SWITCH, "If true, the style applies whenever its plugin is enabled."),
    },
)
