"""What a file and its imports cost, and who loads it: the content of inlay hints and code lenses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import Cost, about_tokens, cost_of, cost_within
from skill_lsp.loading.expansion import expansion_from, loading_importers
from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Location, Span
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.resolve.resolver import resolved_references

MAX_VISITS = 20_000
"""Files counted for one request's hints. Many imports that each load many files would take quadratic time."""
_FILES_LOCATED = 50
_ONLY_IMPORTED = (Kind.BUNDLE_FILE, Kind.IMPORTED)


class Hint(NamedTuple):
    span: Span
    """The import that it follows."""
    label: str
    tooltip: str


class Users(NamedTuple):
    title: str
    locations: list[Location]


def describe_cost(cost: Cost) -> str:
    own = about_tokens(cost.own)
    return f"{own}, ~{cost.total:,} with {count(len(cost.loads), 'import')}" if cost.loads else own


def import_hints(view: View, path: str, within: Span) -> Iterator[Hint]:
    if role_of(view, path).kind is Kind.OTHER:
        return
    expansion = expansion_from(view, path)
    # The import itself is the first hop.
    onward = expansion._replace(hop_limit=expansion.hop_limit and expansion.hop_limit - 1)
    costs: dict[str, Cost] = {}
    visited = 0
    for found in expansion.imports(path):
        span, target = found.span, found.target
        if found.loads and target and within.touches(span.end) and not view.document(target).source.fault:
            if target not in costs:
                if visited > MAX_VISITS:
                    return
                costs[target] = cost_within(onward, target)
                visited += len(costs[target].loads)
            cost = costs[target]
            yield Hint(span, about_tokens(cost.total), f"Estimated: {describe_cost(cost)}")


def cost_title(view: View, path: str) -> str | None:
    is_prompt = role_of(view, path).kind in PROMPTS and not view.document(path).source.fault
    return describe_cost(cost_of(view, path)) if is_prompt else None


def users_of(view: View, path: str) -> list[Users]:
    """Those that import a file, and those that only link to it or name it. It needs the whole index."""
    kind = role_of(view, path).kind
    if kind not in PROMPTS:
        return []
    importers = set(loading_importers(view, path)) - {path}
    referrers = view.facts(REFERRERS, path).keys() - importers
    users = []
    if importers or (kind in _ONLY_IMPORTED and not referrers):
        users.append(Users(f"loaded by {len(importers):,}", _locate(view, path, importers, loads=True)))
    if referrers:
        users.append(Users(f"referenced by {len(referrers):,}", _locate(view, path, referrers, loads=False)))
    return users


def _locate(view: View, target: str, files: set[str], loads: bool) -> list[Location]:
    """A place needs its file parsed, so past the first few the top of the file stands for it."""
    locations = []
    for index, path in enumerate(sorted(files)):
        found = resolved_references(view, path) if index < _FILES_LOCATED else []
        spans = [
            each.reference.span for each in found if each.resolution.target == target and each.loads == loads
        ]
        locations += [Location(path, view.document(path).lines.range(span)) for span in spans] or [
            Location(path)
        ]
    return locations
