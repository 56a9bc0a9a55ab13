"""Codex. Source: its documentation, read on 2026-08-22."""

from __future__ import annotations

from collections.abc import Callable

from skill_lsp.hosts.agent_skills import SpecificationHost
from skill_lsp.hosts.api import Location, Where
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.syntax.document import Document

_MEMORY_BYTES = Threshold("codex-bytes", 32 * 1024, "the bytes of `AGENTS.md` that Codex reads")


class Codex(SpecificationHost):
    id = "codex"
    name = "Codex"
    folders = (".codex",)
    locations = (
        Location(Where.FILE, "AGENTS.md", Kind.MEMORY),
        Location(Where.FILE, "AGENTS.override.md", Kind.MEMORY, is_private=True),
        Location(Where.FILE, "AGENTS.local.md", Kind.MEMORY),
        *SpecificationHost.locations,
    )
    thresholds = (_MEMORY_BYTES,)
    hop_limit = 4

    def oversize(self, document: Document, kind: Kind, limit: Callable[[Threshold], float]) -> str | None:
        if kind is Kind.MEMORY and document.size > (most := limit(_MEMORY_BYTES)):
            return f"This file has {document.size:,} bytes, and Codex reads only the first {most:,g}."
        return None


HOSTS = (Codex(),)
