"""The files of the checklist's research pipeline."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.model.kinds import Kind, declare_kind

RESEARCH = declare_kind("research file")


def research_kind(_: View, path: str) -> Kind | None:
    *folders, name = path.split("/")
    return RESEARCH if "researches" in folders and name.endswith(".md") and name[0].isdecimal() else None
