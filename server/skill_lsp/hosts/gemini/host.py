"""Gemini CLI. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skill_lsp.hosts.api import Host, Location, Where, usual_collections
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.entries import Mention
    from skill_lsp.hosts.session import Session


class Gemini(Host):
    id = "gemini"
    name = "Gemini CLI"
    folders = (".gemini",)
    is_modelled = True
    signs = ("GEMINI.md", ".gemini/settings.json", ".gemini/commands", ".gemini/skills", ".gemini/agents")
    imports_from_own_folder = True
    locations = (Location(Where.FILE, "GEMINI.md", Kind.MEMORY), *usual_collections())
    hop_limit = 5
    escapes_spaces = False

    def claims(self, role: Role, fields: Node) -> bool:
        tools = fields.get("tools")
        has_own_tools = tools is not None and any(each.text == "run_shell_command" for each in tools.items)
        return role.kind is Kind.AGENT and (has_own_tools or fields.string("model").startswith("gemini-"))

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.gemini.session import GeminiSession

        return GeminiSession(self.name, view, folder)

    def expands_imports_in(self, path: str, kind: Kind) -> bool:
        return True

    def mentions(self, document: Document) -> Iterable[Mention]:
        from skill_lsp.hosts.gemini.imports import mentions

        return mentions(document)


HOSTS = (Gemini(),)
