"""Codex. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from skill_lsp.hosts.agent_skills import SpecificationHost
from skill_lsp.hosts.api import Location, Where
from skill_lsp.hosts.codex.limits import MEMORY_BYTES
from skill_lsp.hosts.codex.policy import MANUAL_POLICY, POLICY_FILE
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.session import Session


class Codex(SpecificationHost):
    id = "codex"
    name = "Codex"
    folders = (".codex",)
    is_modelled = True
    signs = (".codex", "AGENTS.override.md")
    imports_from_own_folder = True
    locations = (
        Location(Where.FILE, "AGENTS.md", Kind.MEMORY),
        Location(Where.FILE, "AGENTS.override.md", Kind.MEMORY, is_private=True),
        Location(Where.FILE, "AGENTS.local.md", Kind.MEMORY),
        Location(Where.ROOT_FILE, "AGENT.md", Kind.MEMORY),
        *SpecificationHost.locations,
    )
    thresholds = (MEMORY_BYTES,)
    manual_skill_file = (POLICY_FILE, MANUAL_POLICY)

    def oversize(self, document: Document, kind: Kind, limit: Callable[[Threshold], float]) -> str | None:
        if kind is Kind.MEMORY and document.size > (most := limit(MEMORY_BYTES)):
            return f"This file has {document.size:,} bytes, and Codex reads only the first {most:,g}."
        return None

    def started_in(self, view: View, folder: str) -> Session:
        from skill_lsp.hosts.codex.session import CodexSession

        return CodexSession(self.name, view, folder)


HOSTS = (Codex(),)
