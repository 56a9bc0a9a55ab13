"""Gathering one file's facts, so that a crash in one source of them stops no other."""

from __future__ import annotations

from skill_lsp.db.view import DECLARE, LINK_UP, Facts, FactTable, View
from skill_lsp.engine.checking import describe_crash
from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind
from skill_lsp.resolve.referrers import declared_facts, linked_facts
from skill_lsp.rules.api import File
from skill_lsp.rules.registry import packs

_IS_CHECKED = "checked:"
_CRASHES = {DECLARE: FactTable("crashed-declaring", DECLARE), LINK_UP: FactTable("crashed-linking", LINK_UP)}
"""By path: what failed, one a line. An exception's own words are left out, as they may quote the file."""


def facts_of(view: View, stage: int, path: str) -> Facts:
    """For `DECLARE` or `LINK_UP`."""
    facts: Facts = {}
    crashes: list[str] = []
    try:
        if stage == DECLARE:
            facts = declared_facts(view, path)
        elif role_of(view, path).kind is not Kind.OTHER:
            file = File(view, path)
            facts = _pack_facts(file, crashes)
            if not view.is_in_background(path):
                facts[_IS_CHECKED] = ""
            facts |= linked_facts(view, file.role)
    except Exception as error:
        crashes.append(describe_crash("Indexing names" if stage == DECLARE else "Indexing references", error))
    return facts | {_CRASHES[stage].key(path): "\n".join(crashes)} if crashes else facts


def is_to_be_checked(linked: Facts, path: str) -> bool:
    return _IS_CHECKED in linked or _CRASHES[LINK_UP].key(path) in linked


def _pack_facts(file: File, crashes: list[str]) -> Facts:
    facts: Facts = {}
    for pack in packs():
        try:
            facts |= pack.facts(file) if pack.facts else {}
        except Exception as error:
            crashes.append(describe_crash(f"Indexing for the {pack.name} pack", error))
    return facts


def crashes_of(view: View, path: str) -> list[str]:
    told = (view.facts_so_far(table, path).get(path, "") for table in _CRASHES.values())
    return [message for messages in told for message in messages.splitlines()]
