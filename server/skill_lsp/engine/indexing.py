"""Gathering one file's facts, so that a crash in one source of them stops no other."""

from __future__ import annotations

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import DECLARE, LAY_OUT, LINK_UP, REACH
from skill_lsp.db.view import View
from skill_lsp.engine.checking import describe_crash
from skill_lsp.index.bundles import bundle_facts
from skill_lsp.index.names import name_facts
from skill_lsp.index.plugins import layout_facts
from skill_lsp.index.roles import placed_role, role_of
from skill_lsp.loading.imports import import_facts, reach_facts
from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.model.roles import Role
from skill_lsp.resolve.referrers import referrer_facts
from skill_lsp.rules.api import File
from skill_lsp.rules.registry import packs

_TO_BE_CHECKED = FactTable[bool]("checked", LINK_UP)
_CRASHES = {stage: FactTable(f"crashed-{stage}", stage, list[str]) for stage in (LAY_OUT, DECLARE, LINK_UP)}
"""By path: what failed. An exception's own words are left out, as they may quote the file."""
_INDEXING = {LAY_OUT: "Indexing plugins", DECLARE: "Indexing names", LINK_UP: "Indexing references"}


def facts_of(view: View, stage: int, path: str) -> Facts:
    """For any stage before `CHECK`."""
    if stage == REACH:
        return reach_facts(view)
    facts: Facts = {}
    crashes: list[str] = []
    try:
        if stage == LAY_OUT:
            facts = layout_facts(view, path)
        elif stage == DECLARE:
            facts = declared_facts(view, path)
        elif role_of(view, path).kind is not Kind.OTHER:
            file = File(view, path)
            facts = _pack_facts(file, crashes)
            if not view.is_in_background(path):
                facts |= _TO_BE_CHECKED.entry("", True)
            facts |= linked_facts(view, file.role)
    except Exception as error:
        crashes.append(describe_crash(_INDEXING[stage], error))
    return facts | _CRASHES[stage].entry(path, crashes) if crashes else facts


def declared_facts(view: View, path: str) -> Facts:
    """What follows from a file's place and frontmatter, without parsing its Markdown."""
    role = placed_role(view, path)
    return name_facts(view, role) | bundle_facts(view, path) if role.kind in PROMPTS else {}


def linked_facts(view: View, role: Role) -> Facts:
    return referrer_facts(view, role.path) | import_facts(view, role)


def _pack_facts(file: File, crashes: list[str]) -> Facts:
    facts: Facts = {}
    for pack in packs():
        try:
            facts |= pack.facts(file) if pack.facts else {}
        except Exception as error:
            crashes.append(describe_crash(f"Indexing for the {pack.name} pack", error))
    return facts


def is_to_be_checked(linked: Facts, path: str) -> bool:
    """By the facts of `LINK_UP`."""
    return _TO_BE_CHECKED.key("") in linked or _CRASHES[LINK_UP].key(path) in linked


def crashes_of(view: View, path: str) -> list[str]:
    return [
        message for table in _CRASHES.values() for message in view.facts_so_far(table, path).get(path, ())
    ]
