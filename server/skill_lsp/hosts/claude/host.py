"""Claude Code. Source: its documentation of 2026-08-22 (v2.1.240)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skill_lsp.hosts.api import BuiltIns, Consequence, Host, Location, Where
from skill_lsp.hosts.claude import builtins
from skill_lsp.hosts.claude import fields as schemas
from skill_lsp.hosts.frontmatter import has_reserved_start
from skill_lsp.hosts.globs import CLAUDE_PATHS
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import Role
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.entries import Mention, Reason
    from skill_lsp.hosts.session import Session


class ClaudeCode(Host):
    id = "claude"
    name = "Claude Code"
    folders = (".claude",)
    is_modelled = True
    signs = ("CLAUDE.md", "CLAUDE.local.md", ".claude", ".claude-plugin")
    rule_globs = CLAUDE_PATHS
    imports_from_own_folder = True
    locations = (
        Location(Where.FILE, "CLAUDE.md", Kind.MEMORY, may_differ_in_case=True),
        Location(Where.FILE, "CLAUDE.local.md", Kind.MEMORY, is_private=True),
        Location(Where.COLLECTION, "skills", Kind.SKILL, schemas.SKILL),
        Location(Where.COLLECTION, "commands", Kind.COMMAND, schemas.COMMAND),
        Location(Where.COLLECTION, "agents", Kind.AGENT, schemas.AGENT),
        Location(Where.COLLECTION, "rules", Kind.RULE, schemas.RULE),
        Location(Where.COLLECTION, "output-styles", Kind.STYLE, schemas.STYLE),
        Location(Where.OWN_FILE, "settings.json", Kind.SETTINGS),
        Location(Where.OWN_FILE, "settings.local.json", Kind.SETTINGS, is_private=True),
    )
    built_ins = BuiltIns(
        builtins.COMMANDS, builtins.SKILLS, builtins.AGENTS, builtins.HOOK_EVENTS, builtins.MCP_TOOL_PREFIX
    )

    hop_limit = 4
    imports_from_home = True
    drops_comments = True
    expands_prompts = True
    preloads_skills = True
    repairs_yaml = True
    ends_frontmatter_at_any_dashes = True
    cuts_descriptions = True
    needs_unique_names = True
    needs_flat_skills = True

    def tolerates(self, kind: Kind, key: str, value: str) -> bool:
        if value[0] in "|>" or not value.isprintable():
            return False
        if value[0] in "\"'":
            from skill_lsp.hosts.claude.reading import is_repaired

            return key in ("argument-hint", "allowed-tools") and is_repaired(value)
        if key == "argument-hint" and value[0] == "[":
            return True
        return ": " in value and (value[0] not in "[{" or has_reserved_start(value))

    def without_frontmatter(self, role: Role) -> Consequence:
        if role.kind not in INVOCABLE:
            return super().without_frontmatter(role)
        if role.kind is not Kind.AGENT:
            return Consequence("error", f"Claude Code loads the {role.kind} without any of its fields")
        if role.in_plugin:
            return Consequence(
                "error", "Claude Code loads the agent under its file's name, without any of its fields"
            )
        return Consequence("error", "Claude Code skips the agent")

    def without_field(self, role: Role, fields: Node, name: str) -> Consequence | None:
        if name == "name" and (role.kind is Kind.SKILL or role.in_plugin):
            return None
        if role.kind is Kind.SKILL:
            is_listed = not fields.is_true("disable-model-invocation") and not fields.string("when_to_use")
            severity: Severity = "warning" if is_listed and not role.is_unloaded_copy else "info"
            return Consequence(severity, "the model has only the first paragraph to choose it by")
        if role.in_plugin:
            return Consequence("warning", "the model cannot tell when to delegate to it")
        if not role.is_loaded:
            # A source tree may be written for another host, which names an agent after its file.
            return Consequence(
                "warning" if fields.get("name") else "info", "Claude Code would skip it once installed"
            )
        if not any(key.text in schemas.AGENT.fields for key, _ in fields.pairs):
            return Consequence("warning", "Claude Code takes it for documentation")
        return Consequence("error", "Claude Code skips it")

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.claude.session import ClaudeSession

        return ClaudeSession(self.name, view, folder)

    def expands_imports_in(self, path: str, kind: Kind) -> bool:
        return kind is not Kind.STYLE

    def mentions(self, document: Document) -> Iterable[Mention]:
        from skill_lsp.hosts.claude.imports import mentions

        return mentions(document)

    def target_refusal(self, written: str) -> Reason | None:
        from skill_lsp.hosts.claude.imports import target_refusal

        return target_refusal(written)


HOSTS = (ClaudeCode(),)
