"""The part of the import graph that starts, or ends, at some files."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import Step, walk
from skill_lsp.loading.expansion import Expansion, expansion_from, loading_importers
from skill_lsp.loading.imports import importers_of
from skill_lsp.loading.search import breadth_first
from skill_lsp.model.kinds import Kind


class Graph(NamedTuple):
    view: View
    roots: list[str]
    reverse: bool
    host: Host | None = None
    """By default, for each root the one whose file it is."""

    def onward(self, root: str) -> Callable[[str], list[str]]:
        """The step from one file to the next, on the way from a root."""
        if self.reverse:
            return lambda path: loading_importers(self.view, path, self.host)
        return expansion_from(self.view, root, self.host).onward

    def leads_on(self, root: str) -> bool:
        return bool(self.onward(root)(root))

    def steps(self, root: str) -> Iterator[Step]:
        limit = None if self.reverse else expansion_from(self.view, root, self.host).hop_limit
        return walk(root, self.onward(root), limit)

    def files(self) -> list[str]:
        return sorted({*self.roots, *(other for _, other in self._steps_taken())})

    def edges(self) -> list[tuple[str, str]]:
        """From the importer to the imported, whichever way the graph was walked."""
        pairs = sorted(self._steps_taken(), key=lambda pair: pair[0])
        return sorted((other, path) for path, other in pairs) if self.reverse else pairs

    def _steps_taken(self) -> list[tuple[str, str]]:
        """Roots that a host expands alike are searched together, so that each file is entered once for them."""
        alike: dict[Expansion | None, list[str]] = {}
        for root in self.roots:
            alike.setdefault(None if self.reverse else expansion_from(self.view, root, self.host), []).append(
                root
            )
        pairs = []
        for roots in alike.values():
            onward = self.onward(roots[0])
            pairs += [(path, other) for path in breadth_first(roots, onward) for other in onward(path)]
        return list(dict.fromkeys(pairs))


def graph_of_folder(view: View, files: Sequence[str], reverse: bool, host: Host | None = None) -> Graph:
    """Forward, from entry files and whatever else imports; in reverse, from every imported file."""
    if reverse:
        return Graph(view, [path for path in files if loading_importers(view, path, host)], reverse, host)
    graph = Graph(view, [path for path in files if role_of(view, path).kind.is_entry], reverse, host)
    shown = set(graph.files())
    for path in sorted(files, key=lambda each: bool(importers_of(view, each))):
        if path not in shown and role_of(view, path).kind is not Kind.OTHER and graph.leads_on(path):
            graph.roots.append(path)
            shown.update(_reached_anew(graph, path, shown))
    graph.roots.sort()
    return graph


def _reached_anew(graph: Graph, root: str, shown: set[str]) -> list[str]:
    onward = graph.onward(root)
    return list(breadth_first([root], lambda each: () if each in shown else onward(each)))
