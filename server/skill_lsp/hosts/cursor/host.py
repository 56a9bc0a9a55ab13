"""Cursor. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skill_lsp.hosts.agent_skills import SPECIFIED_SKILL, SpecificationHost
from skill_lsp.hosts.api import Location, RuleEnding, Where, usual_collections
from skill_lsp.hosts.frontmatter import SWITCH, Schema
from skill_lsp.hosts.globs import CURSOR_GLOBS
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.schema.shape import SCALAR, SCALAR_OR_LIST, Shape

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.session import Session

_RULE = Schema(
    "Cursor",
    "rule",
    "Cursor documentation, rules",
    "2026-08-22",
    {
        "description": Shape(SCALAR, "Lets the model choose the rule, where there are no globs."),
        "globs": Shape(SCALAR_OR_LIST, "Attaches the rule to files that match these comma-separated globs."),
        "alwaysApply": Shape(SWITCH, "If true, the rule is in every conversation, whatever its globs."),
    },
    is_read_by_line=True,  # Cursor writes unquoted globs itself.
)


class CursorEditor(SpecificationHost):
    id = "cursor"
    name = "Cursor"
    folders = (".cursor",)
    is_modelled = True
    signs = (".cursor", ".cursorrules")
    rule_globs = CURSOR_GLOBS
    locations = (
        Location(Where.FILE, ".cursorrules", Kind.MEMORY),
        Location(Where.ENDING, ".mdc", Kind.RULE, _RULE),
        *usual_collections({Kind.SKILL: SPECIFIED_SKILL, Kind.RULE: _RULE}),
    )
    skips_nameless_skills = False
    advises_short_rules = True
    rule_ending = RuleEnding(
        ".mdc",
        "Cursor ignores every rule that ends in .md.",
        lambda document: document.fields.is_true("alwaysApply") or bool(document.fields.get("globs")),
        fills_its_folder=True,
    )

    def schema_for(self, role: Role) -> Schema | None:
        return None if role.path.endswith(".cursorrules") else super().schema_for(role)

    def expands_imports_in(self, path: str, kind: Kind) -> bool:
        return kind is Kind.RULE

    def import_folders(self, role: Role) -> list[str]:
        """The documentation does not say from where."""
        return [*super().import_folders(role), role.project]

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.cursor.session import CursorSession

        return CursorSession(self.name, view, folder)


HOSTS = (CursorEditor(),)
