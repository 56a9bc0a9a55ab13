"""GitHub Copilot. Source: its documentation and that of VS Code, read on 2026-08-22."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from skill_lsp.hosts.agent_skills import SpecificationHost
from skill_lsp.hosts.api import Location, RuleEnding, Where
from skill_lsp.hosts.frontmatter import ARGUMENT_HINT, METADATA, SWITCH, Schema
from skill_lsp.hosts.globs import COPILOT_APPLY_TO
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.settings import Threshold
from skill_lsp.schema.shape import ANY, LIST, SCALAR, SCALAR_OR_LIST, Shape
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.entries import Mention
    from skill_lsp.hosts.session import Session

_READ_ON = "2026-08-22"
_AGENT_CHARACTERS = Threshold(
    "copilot-agent-characters", 30_000, "the most characters in a Copilot agent's body"
)
_TOOLS = Shape(SCALAR_OR_LIST, "The tools that it may use. Unknown ones are ignored.")
_MODEL = Shape(SCALAR_OR_LIST, "The model to use, in place of the one that is picked.")
_FURTHER_AGENT_FIELDS = (
    "model-policy", "advancedOptions", "deferred-tool-loading", "strict-tools-list", "include-custom-instructions",
    "github",
)  # fmt: skip

_INSTRUCTIONS = Schema(
    "Copilot",
    "instructions file",
    "GitHub Copilot documentation, custom instructions",
    _READ_ON,
    {
        "applyTo": Shape(
            SCALAR_OR_LIST, "Applies it to files that match these comma-separated globs, from the root."
        ),
        "name": Shape(SCALAR, "The name shown; the file's name by default."),
        "description": Shape(SCALAR, "Says what the instructions are for."),
        "excludeAgent": Shape(
            SCALAR_OR_LIST,
            "Keeps it from this agent.",
            ("code-review", "cloud-agent", "coding-agent"),
            is_open=True,
        ),
    },
)
_PROMPT = Schema(
    "Copilot",
    "prompt file",
    "VS Code documentation, prompt files",
    _READ_ON,
    {
        "name": Shape(SCALAR, "The slash command; the file's name by default."),
        "description": Shape(SCALAR, "Shown beside the slash command."),
        "argument-hint": ARGUMENT_HINT,
        "agent": Shape(
            SCALAR, "The agent that runs it: built in, or your own.", ("ask", "edit", "agent"), is_open=True
        ),
        "mode": Shape(SCALAR, "The earlier name of agent.", is_documented=False),
        "model": _MODEL,
        "tools": _TOOLS,
    },
)
_AGENT = Schema(
    "Copilot",
    "agent",
    "GitHub Copilot documentation, custom agents",
    _READ_ON,
    {
        "name": Shape(SCALAR, "The name shown; the file's name by default."),
        "description": Shape(SCALAR, "Says what the agent is for.", required=True),
        "target": Shape(SCALAR, "Limits it to one environment.", ("vscode", "github-copilot")),
        "tools": _TOOLS,
        "model": _MODEL,
        "disable-model-invocation": Shape(SWITCH, "If true, the model never chooses it by itself."),
        "user-invocable": Shape(SWITCH, "If false, the user cannot pick it."),
        "infer": Shape(
            SWITCH, "Retired in favour of disable-model-invocation and user-invocable.", is_documented=False
        ),
        "mcp-servers": Shape(ANY, "Further MCP servers for it to use."),
        "metadata": METADATA,
        "argument-hint": ARGUMENT_HINT,
        "handoffs": Shape(LIST, "In an IDE, offers these next agents once it has answered."),
        "agents": Shape(SCALAR_OR_LIST, "In an IDE, the agents that it may run as subagents."),
        "hooks": Shape(ANY, "Hooks, by event, that run while it is active."),
        "skills": Shape(SCALAR_OR_LIST, "Skills that it is given."),
        "reasoning-effort": Shape(SCALAR, "Sets how hard the model thinks."),
        **dict.fromkeys(
            _FURTHER_AGENT_FIELDS, Shape(ANY, "Named in VS Code's reference of agents.", is_documented=False)
        ),
    },
)
_ENDINGS = {Kind.RULE: ".instructions.md", Kind.COMMAND: ".prompt.md"}
"""Other Markdown in those folders of `.github/` is not Copilot's."""


class Copilot(SpecificationHost):
    id = "copilot"
    name = "Copilot"
    folders = (".github", ".copilot")
    is_modelled = True
    signs = tuple(
        f".github/{name}"
        for name in ("copilot-instructions.md", "instructions", "prompts", "agents", "skills")
    )
    rule_globs = COPILOT_APPLY_TO
    locations = (
        Location(Where.FILE, "copilot-instructions.md", Kind.MEMORY),
        Location(Where.LOOSE_ENDING, _ENDINGS[Kind.RULE], Kind.RULE, _INSTRUCTIONS),
        Location(Where.OWN_ENDING, _ENDINGS[Kind.COMMAND], Kind.COMMAND, _PROMPT),
        Location(Where.LOOSE_ENDING, ".agent.md", Kind.AGENT, _AGENT),
        Location(Where.LOOSE_ENDING, ".chatmode.md", Kind.AGENT),
        *SpecificationHost.locations,
    )
    thresholds = (_AGENT_CHARACTERS,)
    skips_nameless_skills = False
    names_commands_by_field = True
    rule_ending = RuleEnding(
        _ENDINGS[Kind.RULE],
        f"Copilot applies only files that end in {_ENDINGS[Kind.RULE]}.",
        lambda document: bool(document.fields.get("applyTo")),
    )

    def schema_for(self, role: Role) -> Schema | None:
        has_fields = role.seen_as.endswith(_ENDINGS.get(role.kind, "")) and not role.path.endswith(
            ".chatmode.md"
        )
        return super().schema_for(role) if has_fields else None

    def oversize(self, document: Document, kind: Kind, limit: Callable[[Threshold], float]) -> str | None:
        body = len(document.text) - document.body_start
        if kind is Kind.AGENT and body > (most := limit(_AGENT_CHARACTERS)):
            return f"This agent's body has {body:,} characters, and Copilot accepts {most:,g}."
        return None

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.copilot.session import CopilotSession

        return CopilotSession(self.name, view, folder)

    def expands_imports_in(self, path: str, kind: Kind) -> bool:
        return kind is not Kind.RULE and not f"/{path}".endswith("/GEMINI.md")

    def mentions(self, document: Document) -> Iterable[Mention]:
        from skill_lsp.hosts.copilot.imports import mentions

        return mentions(document)


HOSTS = (Copilot(),)
