"""The one search of the import graph, forwards or backwards."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Visit(NamedTuple):
    hops: int
    previous: str
    """The file before it on a shortest way. For a start, itself."""
    start: str


def breadth_first(
    starts: Iterable[str], onward: Callable[[str], Iterable[str]], most_hops: int | None = None
) -> dict[str, Visit]:
    """The starts, then every file that they lead to within the limit: once each, nearest first."""
    visits = {path: Visit(0, path, path) for path in starts}
    queue = deque(visits)
    while queue:
        path = queue.popleft()
        hops, _, start = visits[path]
        if hops == most_hops:
            continue
        for target in onward(path):
            if target not in visits:
                visits[target] = Visit(hops + 1, path, start)
                queue.append(target)
    return visits
