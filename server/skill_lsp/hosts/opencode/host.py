"""OpenCode."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skill_lsp.hosts.api import Host

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.session import Session


class OpenCode(Host):
    id = "opencode"
    name = "OpenCode"
    folders = (".opencode",)
    is_modelled = True
    signs = (".opencode", "opencode.json", "opencode.jsonc")

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.opencode.session import OpenCodeSession

        return OpenCodeSession(self.name, view, folder)


HOSTS = (OpenCode(),)
