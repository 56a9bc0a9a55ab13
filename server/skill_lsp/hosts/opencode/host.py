"""OpenCode 1. Source: its documentation, and its source at 01e729a."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skill_lsp.hosts.api import Host, Location, Where, usual_collections
from skill_lsp.hosts.opencode.values import AGENT_MODES
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.syntax.data.nodes import Node

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.session import Session


class OpenCode(Host):
    id = "opencode"
    name = "OpenCode"
    folders = (".opencode",)
    is_modelled = True
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    locations = (
        *usual_collections(),
        Location(Where.COLLECTION, "skill", Kind.SKILL),
        Location(Where.COLLECTION, "command", Kind.COMMAND),
        Location(Where.COLLECTION, "agent", Kind.AGENT),
    )

    def claims(self, role: Role, fields: Node) -> bool:
        tools = fields.get("tools")
        has_own_form = fields.string("mode") in AGENT_MODES or (tools is not None and tools.type == "map")
        return role.kind is Kind.AGENT and has_own_form

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.opencode.session import OpenCodeSession

        return OpenCodeSession(self.name, view, folder)


HOSTS = (OpenCode(),)
