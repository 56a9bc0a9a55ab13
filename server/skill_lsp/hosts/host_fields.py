"""Each host's frontmatter fields, by kind of file. A host's release should change only this data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from skill_lsp.hosts.claude import builtins
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role

ValueType = Literal["string", "boolean", "number", "string or list", "list", "map", "any"]


class Field(NamedTuple):
    name: str
    type: ValueType
    description: str
    """One line of plain text: what the host does with it."""
    values: tuple[str, ...] = ()
    """The allowed values; for a field of `names`, the built-in ones."""
    required: bool = False
    is_open: bool = False
    """`values` are the known ones, and others may work."""
    names: Literal["tool", "model", "skill", "agent", "hook event"] | None = None
    """What its value, each of its items or each key of its map is the name of."""
    is_documented: bool = True
    """False for a field that is accepted but not worth suggesting."""


class Schema(NamedTuple):
    host: str
    """As people write it."""
    noun: str
    """The host's own word for this kind of file."""
    source: str
    date: str
    """When the source was read."""
    fields: Mapping[str, Field]
    is_complete: bool = True
    """Whether the host reads no other field."""


def _schema(host: str, noun: str, source: str, *fields: Field, is_complete: bool = True) -> Schema:
    return Schema(host, noun, source, READ_ON, {field.name: field for field in fields}, is_complete)


def _tools(name: str, description: str) -> Field:
    tools = tuple(sorted(builtins.TOOLS))
    return Field(name, "string or list", description, tools, is_open=True, names="tool")


def _model(description: str) -> Field:
    return Field("model", "string", description, tuple(sorted(builtins.MODELS)), is_open=True, names="model")


def _hooks(description: str) -> Field:
    events = tuple(sorted(builtins.HOOK_EVENTS))
    return Field("hooks", "map", description, events, is_open=True, names="hook event")


READ_ON = "2026-08-22"
CLAUDE_CODE = "Claude Code"

# fmt: off
_EFFORT = Field("effort", "string", "Sets how hard the model thinks.", ("low", "medium", "high", "xhigh", "max"))
_LICENSE = Field("license", "string", "Names the licence, or the file that holds it.")
_COMPATIBILITY = Field("compatibility", "string", "Says what it needs from its environment, in up to 500 characters.")
_METADATA = Field("metadata", "map", "Holds your own keys, which the host leaves alone.")
_ARGUMENT_HINT = Field("argument-hint", "string or list", "Shown after the name while the user types the arguments.")

_INVOCATION = (
    Field("description", "string", "Tells the model when to use it. Without one, the first paragraph is used."),
    Field("when_to_use", "string", "Added to the description in the listing; the two are cut at 1,536 characters."),
    _ARGUMENT_HINT,
    Field("arguments", "string or list", "Names the arguments in order, so that the body can use $name."),
    Field("disable-model-invocation", "boolean", "If true, only the user can invoke it, and no agent can preload it."),
    Field("user-invocable", "boolean", "If false, it is hidden from the / menu and only the model can invoke it."),
    _tools("allowed-tools", "Approves these tools in advance. It does not restrict the others."),
    _tools("disallowed-tools", "Takes these tools away while it is active."),
    _model("The model to use while it is active: an alias, a full ID or inherit."),
    _EFFORT,
    Field("context", "string", "With fork, it runs in a subagent that does not see the conversation.", ("fork",)),
    Field(
        "agent", "string", "With context: fork, the agent that runs it; general-purpose by default.",
        tuple(sorted(builtins.AGENTS)), is_open=True, names="agent",
    ),
    Field("background", "boolean", "With context: fork, false makes the conversation wait for the result."),
    _hooks("Registers hooks, by event, when it is invoked."),
    Field("shell", "string", "The shell that runs its injected commands; bash by default.", ("bash", "powershell")),
    _METADATA, _LICENSE, _COMPATIBILITY,
    *(
        Field(name, "any", "Named in the changelog of 2.1.186, but not documented.", is_documented=False)
        for name in (
            "display-name", "display_name", "displayName", "default-enabled", "default_enabled", "defaultEnabled",
            "fallback",
        )
    ),
)

CLAUDE_SKILL = _schema(
    CLAUDE_CODE, "skill", "Claude Code documentation, skills (v2.1.240)",
    Field("name", "string", "Labels the skill. In a plugin it is the name to invoke; elsewhere the folder's is."),
    *_INVOCATION,
    Field("paths", "string or list", "Globs: the model loads it by itself only for files that match."),
)
CLAUDE_COMMAND = _schema(
    CLAUDE_CODE, "command", "Claude Code documentation, skills (v2.1.240)",
    *_INVOCATION,
    Field("name", "string", "Ignored in a command: the file's name is the command's.", is_documented=False),
    Field("paths", "string or list", "Ignored in a command; it limits a skill to some files.", is_documented=False),
)
CLAUDE_AGENT = _schema(
    CLAUDE_CODE, "agent", "Claude Code documentation, subagents (v2.1.240)",
    Field("name", "string", "The name to delegate to. The file's name counts only in a plugin.", required=True),
    Field("description", "string", "Tells the model when to delegate to this agent.", required=True),
    _tools("tools", "The only tools that it may use. Without this field it inherits them all."),
    _tools("disallowedTools", "Takes these tools away from it."),
    _model("The model that runs it: an alias, a full ID, or inherit, which is the default."),
    Field(
        "permissionMode", "string", "How it asks for permission. Ignored in a plugin.",
        ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
    ),
    Field("maxTurns", "number", "Stops it after this many turns."),
    Field("skills", "string or list", "Loads the whole text of these skills when it starts.", names="skill"),
    Field("mcpServers", "any", "The MCP servers that it may use, by name or inline. Ignored in a plugin."),
    _hooks("Hooks, by event, that run while it is active. Ignored in a plugin."),
    Field("memory", "string", "Gives it a memory that lasts, in this scope.", ("user", "project", "local")),
    Field("background", "boolean", "If true, it always runs in the background."),
    _EFFORT,
    Field("isolation", "string", "With worktree, it works in a temporary git worktree.", ("worktree",)),
    Field(
        "color", "string", "Its colour in the interface.",
        ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"), is_open=True,
    ),
    Field("initialPrompt", "string", "Sent as the first turn when it runs as the main agent."),
)
CLAUDE_RULE = _schema(
    CLAUDE_CODE, "rule", "Claude Code documentation, memory files (v2.1.240)",
    Field("paths", "string or list", "Globs: the rule loads only for files that match. Without them it always loads."),
)
CLAUDE_STYLE = _schema(
    CLAUDE_CODE, "output style", "Claude Code documentation, output styles (v2.1.240)",
    Field("name", "string", "The name in the picker; the file's name by default."),
    Field("description", "string", "Shown in the picker."),
    Field("keep-coding-instructions", "boolean", "If true, the built-in instructions on coding stay in force."),
    Field("force-for-plugin", "boolean", "If true, the style applies whenever its plugin is enabled."),
)

# Each host that follows the specification adds fields of its own.
AGENT_SKILL = _schema(
    "Agent Skills", "skill", "The Agent Skills specification",
    Field("name", "string", "The folder's name: up to 64 lower-case letters, digits and single hyphens.", required=True),
    Field("description", "string", "Tells the model when to use it, in up to 1,024 characters.", required=True),
    _LICENSE, _COMPATIBILITY, _METADATA,
    Field("allowed-tools", "string or list", "Approves these tools in advance, where the host supports it."),
    is_complete=False,
)

CURSOR_RULE = _schema(
    "Cursor", "rule", "Cursor documentation, rules",
    Field("description", "string", "Lets the model choose the rule, where there are no globs."),
    Field("globs", "string or list", "Attaches the rule to files that match these comma-separated globs."),
    Field("alwaysApply", "boolean", "If true, the rule is in every conversation, whatever its globs."),
)

_COPILOT_TOOLS = Field("tools", "string or list", "The tools that it may use. Unknown ones are ignored.")
_COPILOT_MODEL = Field("model", "string or list", "The model to use, in place of the one that is picked.")
COPILOT_INSTRUCTIONS = _schema(
    "Copilot", "instructions file", "GitHub Copilot documentation, custom instructions",
    Field("applyTo", "string or list", "Applies it to files that match these comma-separated globs, from the root."),
    Field("name", "string", "The name shown; the file's name by default."),
    Field("description", "string", "Says what the instructions are for."),
    Field(
        "excludeAgent", "string or list", "Keeps it from this agent.",
        ("code-review", "cloud-agent", "coding-agent"), is_open=True,
    ),
)
COPILOT_PROMPT = _schema(
    "Copilot", "prompt file", "VS Code documentation, prompt files",
    Field("name", "string", "The slash command; the file's name by default."),
    Field("description", "string", "Shown beside the slash command."),
    _ARGUMENT_HINT,
    Field("agent", "string", "The agent that runs it: built in, or your own.", ("ask", "edit", "agent"), is_open=True),
    Field("mode", "string", "The earlier name of agent.", is_documented=False),
    _COPILOT_MODEL, _COPILOT_TOOLS,
)
COPILOT_AGENT = _schema(
    "Copilot", "agent", "GitHub Copilot documentation, custom agents",
    Field("name", "string", "The name shown; the file's name by default."),
    Field("description", "string", "Says what the agent is for.", required=True),
    Field("target", "string", "Limits it to one environment.", ("vscode", "github-copilot")),
    _COPILOT_TOOLS, _COPILOT_MODEL,
    Field("disable-model-invocation", "boolean", "If true, the model never chooses it by itself."),
    Field("user-invocable", "boolean", "If false, the user cannot pick it."),
    Field("infer", "boolean", "Retired in favour of disable-model-invocation and user-invocable.", is_documented=False),
    Field("mcp-servers", "any", "Further MCP servers for it to use."),
    _METADATA, _ARGUMENT_HINT,
    Field("handoffs", "list", "In an IDE, offers these next agents once it has answered."),
    Field("agents", "string or list", "In an IDE, the agents that it may run as subagents."),
)
# fmt: on

SCHEMAS: Mapping[tuple[str, Kind], Schema] = {
    ("claude", Kind.SKILL): CLAUDE_SKILL,
    ("claude", Kind.COMMAND): CLAUDE_COMMAND,
    ("claude", Kind.AGENT): CLAUDE_AGENT,
    ("claude", Kind.RULE): CLAUDE_RULE,
    ("claude", Kind.STYLE): CLAUDE_STYLE,
    ("agents", Kind.SKILL): AGENT_SKILL,
    ("codex", Kind.SKILL): AGENT_SKILL,
    ("cursor", Kind.SKILL): AGENT_SKILL,
    ("copilot", Kind.SKILL): AGENT_SKILL,
    ("cursor", Kind.RULE): CURSOR_RULE,
    ("copilot", Kind.RULE): COPILOT_INSTRUCTIONS,
    ("copilot", Kind.COMMAND): COPILOT_PROMPT,
    ("copilot", Kind.AGENT): COPILOT_AGENT,
}
COPILOT_ENDINGS = {Kind.RULE: ".instructions.md", Kind.COMMAND: ".prompt.md"}
"""Other Markdown in those folders of `.github/` is not Copilot's."""


def schema_for(role: Role) -> Schema | None:
    """None where the host reads no frontmatter in such a file, or we do not know its fields."""
    ending = COPILOT_ENDINGS.get(role.kind, "") if role.host == "copilot" else ""
    if not role.seen_as.endswith(ending) or role.path.endswith((".chatmode.md", ".cursorrules")):
        return None
    return SCHEMAS.get((role.host, role.kind))


def field_for(role: Role, key: str) -> Field | None:
    return schema.fields.get(key) if (schema := schema_for(role)) else None
