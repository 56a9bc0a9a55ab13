"""The part of the import graph that starts, or ends, at some files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import Step, direct_imports, walk
from skill_lsp.loading.imports import hop_limit, importers_of
from skill_lsp.model.kinds import INVOCABLE, Kind

ENTRY_KINDS = INVOCABLE | {Kind.MEMORY, Kind.RULE, Kind.STYLE, Kind.PLAYBOOK}
"""What a host loads without being led there by another file."""


class Graph(NamedTuple):
    view: View
    roots: list[str]
    reverse: bool

    def onward(self, path: str) -> list[str]:
        return importers_of(self.view, path) if self.reverse else direct_imports(self.view, path)

    def steps(self, root: str) -> Iterator[Step]:
        return walk(root, self.onward, None if self.reverse else hop_limit(self.view, root))

    def files(self) -> list[str]:
        found: set[str] = set()
        for root in self.roots:
            self.gather(root, found)
        return sorted(found)

    def edges(self) -> list[tuple[str, str]]:
        """From the importer to the imported, whichever way the graph was walked."""
        pairs = [(path, other) for path in self.files() for other in self.onward(path)]
        return sorted((other, path) for path, other in pairs) if self.reverse else pairs

    def gather(self, start: str, found: set[str]) -> None:
        pending = [start]
        while pending:
            if (path := pending.pop()) not in found:
                found.add(path)
                pending += self.onward(path)


def graph_of_folder(view: View, files: Sequence[str], reverse: bool) -> Graph:
    """Forward, from entry files and whatever else imports; in reverse, from every imported file."""
    if reverse:
        return Graph(view, [path for path in files if importers_of(view, path)], reverse)
    graph = Graph(view, [path for path in files if role_of(view, path).kind in ENTRY_KINDS], reverse)
    shown = set(graph.files())
    for path in sorted(files, key=lambda each: bool(importers_of(view, each))):
        if path not in shown and role_of(view, path).kind is not Kind.OTHER and graph.onward(path):
            graph.roots.append(path)
            graph.gather(path, shown)
    graph.roots.sort()
    return graph
