"""The part of the import graph that starts, or ends, at some files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import Step, walk
from skill_lsp.loading.imports import direct_imports, hop_limit, importers_of
from skill_lsp.loading.search import breadth_first
from skill_lsp.model.kinds import Kind


class Graph(NamedTuple):
    view: View
    roots: list[str]
    reverse: bool

    def onward(self, path: str) -> list[str]:
        return importers_of(self.view, path) if self.reverse else direct_imports(self.view, path)

    def steps(self, root: str) -> Iterator[Step]:
        return walk(root, self.onward, None if self.reverse else hop_limit(self.view, root))

    def files(self) -> list[str]:
        return sorted(breadth_first(self.roots, self.onward))

    def edges(self) -> list[tuple[str, str]]:
        """From the importer to the imported, whichever way the graph was walked."""
        pairs = [(path, other) for path in self.files() for other in self.onward(path)]
        return sorted((other, path) for path, other in pairs) if self.reverse else pairs


def graph_of_folder(view: View, files: Sequence[str], reverse: bool) -> Graph:
    """Forward, from entry files and whatever else imports; in reverse, from every imported file."""
    if reverse:
        return Graph(view, [path for path in files if importers_of(view, path)], reverse)
    graph = Graph(view, [path for path in files if role_of(view, path).kind.is_entry], reverse)
    shown = set(graph.files())
    for path in sorted(files, key=lambda each: bool(importers_of(view, each))):
        if path not in shown and role_of(view, path).kind is not Kind.OTHER and graph.onward(path):
            graph.roots.append(path)
            shown.update(breadth_first([path], lambda each: () if each in shown else graph.onward(each)))
    graph.roots.sort()
    return graph
