"""How this workspace writes the path to a file: as its authors do, else as the host expects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.bundles import BUNDLE_USERS, bundle_name
from skill_lsp.loading.imports import IMPORTS
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.resolve.bases import bases_for, imports_strictly
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import resolve, resolved_references
from skill_lsp.rules.completion import Cursor, rank
from skill_lsp.syntax.markdown.references import Reference, ReferenceKind

_NEIGHBOURS_READ = 5


class _Style(NamedTuple):
    base: Base
    lead: str = ""
    """`./` where the path starts so, and `../` where it may leave the base."""


def draft(cursor: Cursor, kind: ReferenceKind, target: str) -> Reference:
    """A reference as if it stood at the cursor, to put to the resolver."""
    here = Span(cursor.offset, cursor.offset)
    return Reference(kind, here, target, here, "code" if kind == "path" else "prose")


def target_of(cursor: Cursor, kind: ReferenceKind, written: str) -> str | None:
    try:
        resolution = resolve(cursor.view, cursor.role, cursor.document, draft(cursor, kind, written))
    except NotIndexedError:
        return None
    return resolution.target if resolution.resolves else None


def rooted_bases(cursor: Cursor, kind: ReferenceKind) -> list[Base]:
    """The installed bundles and the variables that mean something in this file."""
    view, role = cursor.view, cursor.role
    folders = view.all_facts_so_far(BUNDLE_USERS)
    names = {*(bundle_name(view, folder) for folder in folders), *view.settings.bundles}
    prefixes = [f"~/.claude/{name}/" for name in sorted(names)]
    if host_of(role).expands_prompts and not imports_strictly(view, role):
        prefixes += ["${CLAUDE_SKILL_DIR}/", *["${CLAUDE_PLUGIN_ROOT}/"] * role.in_plugin]
    return [base for prefix in prefixes for base in bases_for(view, role, draft(cursor, kind, prefix + "x"))]


class Speller:
    def __init__(self, cursor: Cursor, kind: ReferenceKind) -> None:
        self._cursor, self._kind = cursor, kind
        self._styles = list(dict.fromkeys([*self._habits(), *self._defaults()]))

    def likeliest(self, candidates: Iterator[str], typed: str, limit: int) -> list[str]:
        """Where references are rooted in a bundle or the like, its files come before nearer ones."""
        favourite, here = self._styles[0].base, self._cursor.role.path
        favoured = favourite.folder if favourite.prefix else ""
        return nsmallest(
            limit,
            candidates,
            key=lambda path: (rank(typed, path), not paths.is_within(path, favoured), _distance(path, here)),
        )

    def spell(self, path: str) -> str | None:
        """In the first style that the resolver follows back to the same file."""
        for base, lead in self._styles:
            if lead == "../" or paths.is_within(path, base.folder):
                written = base.spell(path, like=lead + paths.name(path))
                if target_of(self._cursor, self._kind, written) == path:
                    return written
        return None

    def _habits(self) -> Iterator[_Style]:
        """This file's own, then for imports those of the nearest files that have any."""
        view, role = self._cursor.view, self._cursor.role
        yield from self._styles_in([role.path])
        if self._kind == "import" and not imports_strictly(view, role):
            importers = (path for path in view.all_facts_so_far(IMPORTS) if path != role.path)
            yield from self._styles_in(
                nsmallest(_NEIGHBOURS_READ, importers, key=lambda path: _distance(path, role.path))
            )

    def _styles_in(self, files: list[str]) -> Iterator[_Style]:
        view, role = self._cursor.view, self._cursor.role
        habits = Counter(
            (base.origin, base.prefix, next(filter(reference.target.startswith, ("./", "../", ""))))
            for path in files
            for reference, resolution in resolved_references(view, path)
            if reference.kind == self._kind and reference.zone == "prose" and reference.target
            if resolution.resolves and (base := resolution.base)
            if self._kind == "import" or base.prefix or base.origin is Origin.FILE
        )
        for (origin, prefix, lead), _ in habits.most_common():
            bases = bases_for(view, role, draft(self._cursor, self._kind, prefix + "x"))
            yield from (_Style(base, "" if prefix else lead) for base in bases if base.origin is origin)

    def _defaults(self) -> Iterator[_Style]:
        view, role = self._cursor.view, self._cursor.role
        if self._kind == "import" and not imports_strictly(view, role):
            yield from map(_Style, rooted_bases(self._cursor, self._kind))
            if role.kind in (Kind.COMMAND, Kind.SKILL, Kind.AGENT):
                yield _Style(Base(Origin.PROJECT, role.project))
        yield _Style(Base(Origin.FILE, paths.parent(role.path)), "../")


def _distance(path: str, here: str) -> tuple[int, int, str]:
    return -paths.shared_depth(path, here), path.count("/"), path
