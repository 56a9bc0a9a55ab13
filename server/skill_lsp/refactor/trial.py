"""A change under trial: its moves and edits so far, and the workspace as they would leave it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.territory import repository_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit
from skill_lsp.model.files import MOUNT_PREFIX
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import MANIFEST_FOLDER
from skill_lsp.model.text import Span
from skill_lsp.refactor.changed_view import ChangedView
from skill_lsp.refactor.moves import files_moved, moved_path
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

    @lazy
    def after(self) -> ChangedView:
        return ChangedView(self.before, self.moves, self.edits, self.renaming)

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
