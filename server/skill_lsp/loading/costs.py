"""What a host loads with a file, in which order, and at what cost. Each file is loaded once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.loading.expansion import Expansion, expansion_from
from skill_lsp.loading.search import breadth_first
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


def loaded_files(expansion: Expansion, path: str) -> Collection[str]:
    """The file itself and all that it loads, nearest first."""
    return breadth_first([path], expansion.onward, expansion.hop_limit)


def cost_of(view: View, path: str, host: Host | None = None) -> Cost:
    """By default, for the host whose file it is."""
    return cost_within(expansion_from(view, path, host), path)


def cost_within(expansion: Expansion, path: str) -> Cost:
    tokens = {each: expansion.view.document(each).tokens for each in loaded_files(expansion, path)}
    return Cost(tokens.pop(path), tokens)


def walk(start: str, onward: Callable[[str], Sequence[str]], limit: int | None = None) -> Iterator[Step]:
    """Depth first, entering each file once, so a graph that doubles at each level stays linear."""
    within = breadth_first([start], onward, limit)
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
