"""The import graph: what loads what, how deep, and at what cost."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP, REACH
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import default_host, host_of
from skill_lsp.index.roles import REACHED, Reach, role_of
from skill_lsp.loading.search import Visit, breadth_first
from skill_lsp.model import paths
from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.model.roles import Role

_ROUNDING = 100


class Imports(NamedTuple):
    targets: list[str]
    """In order."""
    is_start: bool
    """Whether the importing file is loaded in its own right, and not only through an import."""
    hop_limit: int | None


IMPORTS = FactTable("imports", LINK_UP, lambda fields: Imports(*fields))
"""By path, for the files that import anything."""
IMPORTERS = FactTable[bool]("importers", LINK_UP)
"""By target: the files that import it."""
WEIGHT = FactTable[int]("weight", LINK_UP)
"""By path: estimated tokens, rounded so that a keystroke seldom changes it."""


def import_facts(view: View, role: Role) -> Facts:
    path = role.path
    if not paths.is_markdown(path):
        return {}
    facts = WEIGHT.entry(path, _rounded(view.document(path).tokens))
    if targets := _resolved_imports(view, path):
        is_start = role.kind in PROMPTS and role.kind is not Kind.IMPORTED
        facts |= IMPORTS.entry(path, Imports(targets, is_start, hop_limit(view, path)))
        facts |= IMPORTERS.entries(targets, True)
    return facts


def _resolved_imports(view: View, path: str) -> list[str]:
    from skill_lsp.resolve.resolver import resolved_references  # A warm check needs no resolver.

    loaded = (found.resolution.target for found in resolved_references(view, path) if found.loads)
    return [target for target in dict.fromkeys(loaded) if target and view.is_file(target)]


def reach_facts(view: View) -> Facts:
    """Every file that an agent file imports. Files that only import each other stay out.

    These facts feed back into `LINK_UP`: a reached file is indexed, and one reached from a memory file takes its
    imports from its own folder alone. That settles, on the same result from any earlier state. Being reached
    changes only a file's own imports, so after one round the files one hop from a start have their final
    imports, after two rounds those two hops away, and so on.
    """
    graph = {path: facts[path] for path, facts in view.all_facts_so_far(IMPORTS).items()}

    def onward(path: str) -> list[str]:
        if path in graph:
            return graph[path].targets
        # Reading ahead into a file that is not linked up yet spares a whole round for each hop of a chain.
        is_unindexed = paths.is_markdown(path) and not view.facts_so_far(WEIGHT, path)
        return _resolved_imports(view, path) if is_unindexed else []

    starts = sorted(path for path, imports in graph.items() if imports.is_start)
    reached = {path: Reach() for path, visit in breadth_first(starts, onward).items() if visit.hops}
    limits = {limit for path in starts if (limit := graph[path].hop_limit) is not None}
    for limit in sorted(limits, reverse=True):
        memory_files = [path for path in starts if graph[path].hop_limit == limit]
        for path, visit in breadth_first(memory_files, onward).items():
            known, reach = reached.get(path, Reach()), Reach(visit.start, limit - visit.hops)
            if visit.hops and (not known.memory_file or known.hops_left < reach.hops_left):
                reached[path] = reach
    facts: Facts = {}
    for path, reach in reached.items():
        facts |= REACHED.entry(path, reach)
    return facts


def hop_limit(view: View, path: str) -> int | None:
    """How many imports deep a host goes that starts from this file, where a limit is known.

    `AGENTS.md` is the file of a host without imports, but the default host reads it unless its own file hides it.
    """
    role = role_of(view, path)
    if role.kind not in (Kind.MEMORY, Kind.RULE):
        return None
    own, fallback = host_of(role), default_host()
    if own.hop_limit is not None or not own.imports_from_own_folder:
        return own.hop_limit
    entry = fallback.started_in(view, paths.parent(path)).judge(role)
    return fallback.hop_limit if entry.has_text_loaded else None


def reach_of(view: View, path: str) -> Reach | None:
    """None unless a memory file is, or leads to, this file."""
    view.require(REACH)
    if (limit := hop_limit(view, path)) is not None:
        return Reach(path, limit)
    return next((reach for reach in view.facts(REACHED, path).values() if reach.memory_file), None)


def imports_of(view: View, path: str) -> list[str]:
    view.require(REACH)
    imports = view.fact(IMPORTS, path)
    return imports.targets if imports else []


def direct_imports(view: View, path: str) -> list[str]:
    """Like `imports_of`, also while indexing and for an ignored file, which a host loads all the same."""
    if view.has_finished(LINK_UP) and view.fact(WEIGHT, path) is not None:
        imports = view.fact(IMPORTS, path)
        return imports.targets if imports else []
    document = view.document(path)
    return _resolved_imports(view, path) if document.format == "markdown" and "@" in document.text else []


def importers_of(view: View, path: str) -> list[str]:
    view.require(REACH)
    return sorted(view.facts(IMPORTERS, path))


def loaded_by(view: View, path: str) -> list[str]:
    """Every other file that a file loads, directly or not, nearest first."""
    return list(breadth_first([path], lambda each: imports_of(view, each)))[1:]


def weight_of(view: View, path: str) -> int:
    """Estimated tokens to the nearest hundred."""
    weight = view.fact(WEIGHT, path)
    return _rounded(view.document(path).tokens) if weight is None else weight


def _rounded(tokens: int) -> int:
    return round(tokens / _ROUNDING) * _ROUNDING


@remembered
def _ways_to(view: View, path: str) -> dict[str, Visit]:
    """Searched backwards, so each file's `previous` is its next step towards `path`."""
    return breadth_first([path], lambda each: importers_of(view, each))


def cycle_through(view: View, path: str, target: str) -> list[str] | None:
    """The shortest cycle that the import of `target` by `path` lies on, from `path` back to `path`."""
    if target != path and not (imports_of(view, target) and target in _ways_to(view, path)):
        return None
    chain = [path, target]
    while chain[-1] != path:
        chain.append(_ways_to(view, path)[chain[-1]].previous)
    return chain
