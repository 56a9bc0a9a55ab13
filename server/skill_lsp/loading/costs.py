"""What a host loads with a file, in which order, and at what cost. Each file is loaded once."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from skill_lsp.db.view import LINK_UP, View
from skill_lsp.loading.imports import IMPORTS, WEIGHT, hop_limit, resolved_imports
from skill_lsp.model.spelling import count

Arrival = Literal["loaded", "repeat", "cycle", "too deep"]


class Step(NamedTuple):
    path: str
    depth: int
    arrival: Arrival
    is_last: bool
    """Whether it is the last step from its parent."""


class Cost(NamedTuple):
    """Estimated tokens."""

    own: int
    loads: dict[str, int]
    """Of each other file that is loaded with it, nearest first."""

    @property
    def total(self) -> int:
        return self.own + sum(self.loads.values())


def direct_imports(view: View, path: str) -> list[str]:
    """From the index where it has the file. It lacks ignored files, which a host loads all the same."""
    if view.building > LINK_UP and view.fact(WEIGHT, path) is not None:
        fact = view.fact(IMPORTS, path)
        return fact.split("\n") if fact else []
    document = view.document(path)
    if document.format != "markdown" or "@" not in document.text:
        return []
    return resolved_imports(view, path)


def distances(start: str, onward: Callable[[str], Sequence[str]], limit: int | None) -> dict[str, int]:
    """The fewest hops to each file within the limit, nearest first."""
    hops, queue = {start: 0}, deque([start])
    while queue:
        path = queue.popleft()
        for target in onward(path) if hops[path] != limit else ():
            if target not in hops:
                hops[target] = hops[path] + 1
                queue.append(target)
    return hops


def loaded_files(view: View, path: str) -> dict[str, int]:
    """The file itself and all that it loads, each with its distance."""
    return distances(path, lambda each: direct_imports(view, each), hop_limit(view, path))


def cost_of(view: View, path: str) -> Cost:
    tokens = {each: view.document(each).tokens for each in loaded_files(view, path)}
    return Cost(tokens.pop(path), tokens)


def walk(start: str, onward: Callable[[str], Sequence[str]], limit: int | None = None) -> Iterator[Step]:
    """Depth first, entering each file once, so a graph that doubles at each level stays linear."""
    within = distances(start, onward, limit)
    seen: set[str] = set()
    chain: dict[str, None] = {}
    pending = [Step(start, 0, "loaded", True)]
    while pending:
        step = pending.pop()
        while len(chain) > step.depth:
            chain.popitem()
        if step.path in seen:
            yield step._replace(arrival="cycle" if step.path in chain else "repeat")
        elif step.path not in within:
            yield step._replace(arrival="too deep")
        else:
            yield step
            seen.add(step.path)
            chain[step.path] = None
            targets = enumerate(reversed(onward(step.path)))
            pending += [Step(target, step.depth + 1, "loaded", index == 0) for index, target in targets]


def about_tokens(tokens: int) -> str:
    """A count of tokens, marked as the estimate that it is."""
    return f"~{count(tokens, 'token')}"
