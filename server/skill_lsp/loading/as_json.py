"""A load plan as JSON, for the command line and the editors."""

from __future__ import annotations

from typing import Any

from skill_lsp.hosts.entries import Budget, Entry, Loads
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line, printable

VERSION = 1
_KIND_WORDS = {Kind.MEMORY: "memory", Kind.IMPORTED: "import", Kind.STYLE: "style", Kind.STRAY: "skill"}


def kind_word(kind: Kind) -> str:
    return _KIND_WORDS.get(kind, str(kind))


def plan_as_json(plan: LoadPlan) -> dict[str, Any]:
    touching = {"touching": plan.touching} if plan.touching else {}
    return {
        "version": VERSION,
        "host": plan.host.id,
        "folder": plan.folder or ".",
        **touching,
        "tokens": plan.tokens,
        "entries": list(map(entry_as_json, plan.entries)),
        "budgets": list(map(_budget_as_json, plan.budgets)),
    }


def entry_as_json(entry: Entry) -> dict[str, Any]:
    """Keys that would be empty are left out, but a listed entry always has its description."""
    reason = entry.reason
    always = {
        "path": entry.path,
        "kind": kind_word(entry.kind),
        "loads": entry.loads.value,
        "tokens": entry.tokens,
        "size": entry.size,
        "why": one_line(reason.text),
        "cause": reason.cause.value,
    }
    if entry.loads is Loads.LISTED or entry.description:
        always["description"] = printable(entry.description)
    optional = {
        "name": one_line(entry.name),
        "remedy": one_line(reason.remedy),
        "unconfirmed": not reason.is_confirmed,
        "through": entry.seen_as if entry.seen_as != entry.path else "",
        "importer": entry.importer,
        "touched": entry.is_touched,
        "cut": entry.cut and {"offset": entry.cut.offset, "line": entry.cut.line, "why": entry.cut.text},
    }
    return always | {key: value for key, value in optional.items() if value}


def _budget_as_json(budget: Budget) -> dict[str, Any]:
    cut = {"cut": budget.first_cut} if budget.first_cut else {}
    return {"name": budget.name, "unit": budget.unit, "limit": budget.limit, "used": budget.used, **cut}
