"""The import graph: what loads what, how deep, and at what cost."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from skill_lsp.db.view import LINK_UP, REACH, Facts, FactTable, View, remembered
from skill_lsp.index.roles import REACHED, role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import PROMPTS, Kind, Role
from skill_lsp.resolve.bases import imports_strictly
from skill_lsp.resolve.resolver import resolved_references

IMPORTS = FactTable("imports", LINK_UP)
"""By path: the files that it imports, in order. Also all together under "", for `reach_facts`."""
IMPORTERS = FactTable("importers", LINK_UP)
"""By target: the files that import it."""
WEIGHT = FactTable("weight", LINK_UP)
"""By path: estimated tokens, rounded so that a keystroke seldom changes it."""

HOP_LIMITS = {"claude": 4, "codex": 4, "gemini": 5}
_ROUNDING = 100


def import_facts(view: View, role: Role) -> Facts:
    if not paths.is_markdown(role.path):
        return {}
    targets = resolved_imports(view, role.path)
    facts = {WEIGHT.key(role.path): str(_rounded(view.document(role.path).tokens))}
    if targets:
        is_memory = role.kind in (Kind.MEMORY, Kind.RULE) and imports_strictly(view, role)
        is_start = role.kind in PROMPTS and role.kind is not Kind.IMPORTED
        start = role.host if is_memory else "prompt" if is_start else ""
        facts[IMPORTS.key(role.path)] = "\n".join(targets)
        facts[IMPORTS.key("")] = "\n".join([start, *targets])
        facts |= {IMPORTERS.key(target): "" for target in targets}
    return facts


def resolved_imports(view: View, path: str) -> list[str]:
    loaded = (found.resolution.target for found in resolved_references(view, path) if found.loads)
    return [
        target for target in dict.fromkeys(loaded) if target and "\n" not in target and view.is_file(target)
    ]


def reach_facts(view: View) -> Facts:
    """Every imported file; and for those that a memory file loads, the hops left and that file.

    This walks forward from the agent files, so files that only import each other stay out.
    """
    edges = {path: fact.split("\n") for path, fact in view.facts_so_far(IMPORTS, "").items()}
    starts = sorted(path for path, (start, *_) in edges.items() if start)
    reached: dict[str, str] = {}

    def targets_of(path: str) -> list[str]:
        # Reading ahead into a file that is not linked up yet spares a whole round for each hop of a chain.
        if path not in edges and paths.is_markdown(path) and not view.facts_so_far(WEIGHT, path):
            edges[path] = ["", *resolved_imports(view, path)]
        return edges.get(path, [""])[1:]

    for limit in sorted(set(HOP_LIMITS.values()), reverse=True):
        queue = deque((path, limit, path) for path in starts if HOP_LIMITS.get(edges[path][0]) == limit)
        while queue:
            path, hops_left, memory = queue.popleft()
            for target in targets_of(path):
                if target not in reached or int(reached[target].partition("\t")[0]) < hops_left - 1:
                    reached[target] = f"{hops_left - 1}\t{memory}"
                    queue.append((target, hops_left - 1, memory))
    pending = starts
    while pending:
        targets = {target for path in pending for target in targets_of(path)}
        pending = [target for target in targets if target not in reached]
        reached |= dict.fromkeys(pending, "")
    return {REACHED.key(path): fact for path, fact in reached.items()}


def hop_limit(view: View, path: str) -> int | None:
    """How many imports deep the host goes from this file, where it documents a limit."""
    role = role_of(view, path)
    return HOP_LIMITS.get(role.host) if role.kind in (Kind.MEMORY, Kind.RULE) else None


def hops_left(view: View, path: str) -> tuple[int, str] | None:
    """How many more imports the host follows from here, and from which memory file. Negative: not loaded."""
    view.require(REACH)
    if (limit := hop_limit(view, path)) is not None:
        return limit, path
    hops, _, memory = view.facts(REACHED, path).get("", "").partition("\t")
    return (int(hops), memory) if hops else None


def imports_of(view: View, path: str) -> list[str]:
    view.require(REACH)
    fact = view.fact(IMPORTS, path)
    return fact.split("\n") if fact else []


def importers_of(view: View, path: str) -> list[str]:
    view.require(REACH)
    return sorted(view.facts(IMPORTERS, path))


def loaded_by(view: View, path: str) -> Iterator[str]:
    """Every file that a file loads, directly or not: once each, nearest first."""
    seen, queue = {path}, deque([path])
    while queue:
        for target in imports_of(view, queue.popleft()):
            if target not in seen:
                seen.add(target)
                queue.append(target)
                yield target


def weight_of(view: View, path: str) -> int:
    """Estimated tokens to the nearest hundred."""
    fact = view.fact(WEIGHT, path)
    return int(fact) if fact is not None else _rounded(view.document(path).tokens)


def _rounded(tokens: int) -> int:
    return round(tokens / _ROUNDING) * _ROUNDING


@remembered
def _next_steps_to(view: View, path: str) -> dict[str, str]:
    """For each file that loads `path`, its first step on a shortest way there."""
    steps: dict[str, str] = {}
    queue = deque([path])
    while queue:
        for importer in importers_of(view, current := queue.popleft()):
            if importer not in steps:
                steps[importer] = current
                queue.append(importer)
    return steps


def cycle_through(view: View, path: str, target: str) -> list[str] | None:
    """The shortest cycle that the import of `target` by `path` lies on, from `path` back to `path`."""
    if target != path and not (imports_of(view, target) and target in _next_steps_to(view, path)):
        return None
    chain = [path, target]
    while chain[-1] != path:
        chain.append(_next_steps_to(view, path)[chain[-1]])
    return chain
