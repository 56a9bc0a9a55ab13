"""A change under trial: its moves and edits so far, and the workspace as they would leave it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from skill_lsp.db.tree import Scopes
from skill_lsp.db.view import View
from skill_lsp.index.bundles import BUNDLE_USERS
from skill_lsp.index.names import NAMES, NAMESPACES, name_facts
from skill_lsp.index.roles import REACHED, placed_role
from skill_lsp.index.territory import repository_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, apply_edits
from skill_lsp.model.files import FOLDER, MOUNT_PREFIX, Listing, Overlay
from skill_lsp.model.kinds import MANIFEST_FOLDER
from skill_lsp.model.source import Source
from skill_lsp.model.text import Span
from skill_lsp.refactor.moves import files_moved, moved_path
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference


class Stranded(NamedTuple):
    """A reference that no spelling keeps on its target."""

    path: str
    reference: Reference


class Trial:
    """Paths and spans are those before the change, except in `after`."""

    def __init__(self, view: View, moves: Mapping[str, str], subject: str | None = None) -> None:
        """`subject` is the file that changes, if nothing moves. Edits stay in its repository."""
        self.before = view
        self.subject = next(iter(moves), "") if subject is None else subject
        self.moves = {old: new for old, new in moves.items() if old != new}
        self.files = files_moved(view, self.moves)
        self.edits: dict[str, list[Edit]] = {}
        """Sorted, and never overlapping."""
        self.stranded: list[Stranded] = []
        self.renamed_plugins: set[str] = set()
        """The folders of plugins whose name is edited."""

    def moved(self, path: str) -> str:
        return moved_path(path, self.moves)

    def may_edit(self, path: str) -> bool:
        view = self.before
        if is_mounted(view, path) or repository_of(view, path) != repository_of(view, self.subject):
            return False
        if view.is_in_background(path):
            return view.background_around(path) == view.background_around(self.subject)
        return True

    def strand(self, path: str, reference: Reference) -> None:
        if self.may_edit(path):
            self.stranded.append(Stranded(path, reference))

    def obstacle(self) -> str | None:
        """Why the change would break something that no edit can mend."""
        before, after = self.before, self.after
        for old, new in self.moves.items():
            if repository := repository_of(before, new) or repository_of(before, old):
                return f"{repository} is another repository, so nothing is moved into or out of it."
        for path in self.files:
            if repository := repository_of(before, path):
                return f"{repository} is another repository. Move it with git."
        for link in sorted(before.symlinks()):
            entry, then = before.entry(link), after.entry(self.moved(link))
            if entry and not entry.outside and (not then or then.path != self.moved(entry.path)):
                return f"The symlink {link} leads to {entry.path}, and an editor cannot redirect it."
            if entry and entry.outside and self.moved(link).count("/") != link.count("/"):
                return f"The symlink {link} leads out of the workspace, and may not from its new place."
        for path, reference in self.stranded:
            line = before.document(path).lines.line_of(reference.span.start) + 1
            return (
                f"{reference.target} in {path}, line {line}, could no longer be written so that it leads to the "
                "same file. Choose another name or place."
            )
        return None

    def replace(self, path: str, span: Span, text: str) -> None:
        """Add an edit, unless it changes nothing or an earlier one has claimed the place."""
        if not self.may_edit(path) or span.of(self.before.document(path).text) == text:
            return
        edits = self.edits.setdefault(path, [])
        index = bisect_left(edits, (span,))
        if not any(edit.span.overlaps(span) for edit in edits[max(0, index - 1) : index + 1]):
            edits.insert(index, Edit(span, text))

    def look_again(self) -> None:
        """Have `after` show the edits added since it was made."""
        self.__dict__.pop("after", None)

    @cached_property
    def after(self) -> TrialView:
        return TrialView(self)

    @property
    def renaming(self) -> list[str]:
        """The files whose names may have changed."""
        scopes = {*self.renamed_plugins}
        for path in (*self.files, *self.files.values()):
            if paths.name(paths.parent(path)) == MANIFEST_FOLDER:
                scopes.add(paths.parent(paths.parent(path)))
        inside = (path for scope in scopes for path in self.before.files_under(scope))
        return sorted(filter(paths.is_markdown, {*self.files, *self.edits, *inside}))


def is_mounted(view: View, path: str) -> bool:
    """Whether a path lies in a bundle folder outside the workspace."""
    return path.startswith(MOUNT_PREFIX) and path.partition("/")[0] in view.settings.bundles.values()


class TrialView(View):
    """Knows names, bundles and what is imported, which is all that the resolver asks of the index."""

    def __init__(self, trial: Trial) -> None:
        before = self._before = trial.before
        self._files = _MovedFiles(before, trial.moves)
        self._overlay = Overlay(self._files)
        self._shifts: dict[str, tuple[list[int], list[int]]] = {}
        for path, edits in trial.edits.items():
            self._overlay.sources[trial.moved(path)] = apply_edits(before.document(path).source, edits)
            growth = [0]
            for span, text in edits:
                growth.append(growth[-1] + len(text) - (span.end - span.start))
            self._shifts[path] = [edit.span.end for edit in edits], growth
        bundles = {name: trial.moved(folder) for name, folder in before.settings.bundles.items()}
        super().__init__(self._overlay, before.settings._replace(bundles=bundles))
        self.tree.scopes = Scopes(*(frozenset(map(trial.moved, each)) for each in before.tree.scopes))
        for _ in self.tree.walk():
            pass
        self._carry_facts(trial)

    def _carry_facts(self, trial: Trial) -> None:
        renaming = set(trial.renaming)
        for key, facts in self._before.tables.items():
            table, _, subject = key.partition(":")
            if table in (BUNDLE_USERS.name, REACHED.name):
                self.tables[f"{table}:{trial.moved(subject)}"] = facts
            elif table in (NAMES.name, NAMESPACES.name):
                self.tables[key] = {path: fact for path, fact in facts.items() if path not in renaming}
        for path in map(trial.moved, renaming):
            for key, fact in name_facts(self, placed_role(self, path)).items():
                self.tables.setdefault(key, {})[path] = fact

    def unlogged_document(self, path: str) -> Document:
        origin = self._files.origin(path)
        if path in self._overlay.sources or paths.suffix(origin) != paths.suffix(path):
            return super().unlogged_document(path)
        return self._before.unlogged_document(origin)

    def shifted(self, path: str, reference: Reference) -> Reference:
        """A reference of the file that was at `path`, at its offsets in the edited text."""
        if path not in self._shifts:
            return reference
        ends, growth = self._shifts[path]
        start, end = (offset + growth[bisect_left(ends, offset + 1)] for offset in reference.span)
        return reference._replace(span=Span(start, end))


class _MovedFiles:
    """A view's files after moves. It lists through the view, so the disk's change detection is left alone."""

    def __init__(self, view: View, moves: Mapping[str, str]) -> None:
        self.name = view.root_name
        self._view, self._moves = view, moves
        self._origins = {new: old for old, new in moves.items()}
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
        if (target := self._view.tree.links.get(origin)) is None:
            return None
        return paths.join(paths.parent(path), paths.relative(target, paths.parent(origin)))

    def is_ignored(self, path: str) -> bool:
        return self._view.is_ignored(path)
