"""The workspace as some moves and edits would leave it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

from skill_lsp.db.database import Database
from skill_lsp.db.facts import FactStore, FactTable
from skill_lsp.db.tree import Scopes
from skill_lsp.db.view import View
from skill_lsp.index.bundles import BUNDLE_USERS
from skill_lsp.index.names import NAMES, NAMESPACES, name_facts
from skill_lsp.index.roles import REACHED, placed_role
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, apply_edits
from skill_lsp.model.files import FOLDER, Listing, Overlay
from skill_lsp.model.source import Source
from skill_lsp.model.text import Span
from skill_lsp.refactor.moves import moved_path
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference


class ChangedView(View):
    """Knows names, bundles and what is imported, which is all that the resolver asks of the index."""

    def __init__(
        self,
        before: View,
        moves: Mapping[str, str],
        edits: Mapping[str, list[Edit]],
        renaming: Collection[str],
    ) -> None:
        """`edits` are sorted. `renaming` are the files whose names may change. Both go by the paths before."""
        self._before, self._moves = before, moves
        self._edits = {path: list(splices) for path, splices in edits.items()}
        self._growth: dict[str, list[int]] = {}
        self._files = _MovedFiles(before, moves)
        self._edited = Overlay(self._files)
        for path, splices in edits.items():
            self._edited.sources[self._moved(path)] = apply_edits(before.document(path).source, splices)
        database = Database(self._edited, before.conventions.is_expected_to_be_ignored)
        database.tree.set_scopes(Scopes(*(frozenset(map(self._moved, each)) for each in before.scopes())))
        for _ in database.tree.walk():
            pass
        bundles = {name: self._moved(folder) for name, folder in before.settings.bundles.items()}
        super().__init__(database, before.settings._replace(bundles=bundles), before.conventions)
        self._carry_facts(database.facts, set(renaming))

    def _moved(self, path: str) -> str:
        return moved_path(path, self._moves)

    def _carry_facts(self, store: FactStore, renaming: set[str]) -> None:
        by_path: tuple[FactTable[Any], ...] = (BUNDLE_USERS, REACHED)
        for table in by_path:
            for subject, facts in self._before.all_facts_so_far(table).items():
                for source, fact in facts.items():
                    store.add(source, table.entry(self._moved(subject), fact))
        by_name: tuple[FactTable[Any], ...] = (NAMES, NAMESPACES)
        for table in by_name:
            for subject, facts in self._before.all_facts_so_far(table).items():
                for source in facts.keys() - renaming:
                    store.add(source, table.entry(subject, facts[source]))
        for path in map(self._moved, renaming):
            store.add(path, name_facts(self, placed_role(self, path)))

    def document(self, path: str) -> Document:
        """What has not changed is not parsed again."""
        entry = self.entry(path)
        if entry and not entry.outside and entry.path not in self._edited.sources:
            origin = self._files.origin(entry.path)
            if paths.suffix(origin) == paths.suffix(entry.path):
                return self._before.document(origin)
        return super().document(path)

    def shifted(self, path: str, reference: Reference) -> Reference:
        """A reference of the file that was at `path`, at its offsets in the edited text."""
        if not (edits := self._edits.get(path)):
            return reference
        if path not in self._growth:
            each = (len(text) - (span.end - span.start) for span, text in edits)
            self._growth[path] = list(accumulate(each, initial=0))
        start, end = (
            offset + self._growth[path][bisect_left(edits, offset + 1, key=lambda edit: edit.span.end)]
            for offset in reference.span
        )
        return reference._replace(span=Span(start, end))


class _MovedFiles:
    """A view's files after moves. It lists through the view, so the disk's change detection is left alone."""

    def __init__(self, view: View, moves: Mapping[str, str]) -> None:
        self.name = view.root_name
        self._view, self._moves = view, moves
        self._origins = {new: old for old, new in moves.items()}
        self._links = view.symlinks()
        self._arrivals: dict[str, Listing] = {}
        self._left = {paths.parent(old) for old in moves}
        for old, path in moves.items():
            flags = view.listing(paths.parent(old)).get(paths.name(old), 0)
            for folder in paths.ancestors(path):
                self._arrivals.setdefault(folder, {})[paths.name(path)] = flags
                path, flags = folder, FOLDER

    def origin(self, path: str) -> str:
        return moved_path(path, self._origins)

    def listing(self, folder: str) -> Listing | str:
        origin = self.origin(folder)
        entries = self._view.listing(origin) if moved_path(origin, self._moves) == folder else {}
        if origin in self._left:
            entries = {
                name: entries[name] for name in entries if paths.child(origin, name) not in self._moves
            }
        if arrivals := self._arrivals.get(folder):
            return arrivals | entries
        return entries

    def read(self, path: str) -> Source:
        return self._view.document(self.origin(path)).source

    def size(self, path: str) -> int:
        return self._view.size(self.origin(path))

    def link_target(self, path: str) -> str | None:
        """Links are taken to be relative, so one that moves leads to the same place from its new folder."""
        origin = self.origin(path)
        if (target := self._links.get(origin)) is None:
            return None
        return paths.join(paths.parent(path), paths.relative(target, paths.parent(origin)))

    def is_ignored(self, path: str) -> bool:
        return self._view.is_ignored(path)

    def is_executable(self, path: str) -> bool | None:
        return self._view.is_executable(self.origin(path))

    def was_never_committed(self, path: str) -> bool:
        return self._view.was_never_committed(path)
