"""The one window onto other files. It logs every question, misses included.

A question is logged as a key. When the workspace changes, the engine works out which keys now have
another answer and reruns exactly the work that asked them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from skill_lsp.db.tree import Entry, Tree, fold
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, IGNORED, LINK, Files, Listing
from skill_lsp.model.settings import Settings
from skill_lsp.model.source import unreadable
from skill_lsp.syntax.document import Document, Format

# The stages of indexing. Each finishes for all files before the next begins.
DECLARE, LINK_UP, REACH, CHECK = range(4)

IGNORE_RULES_KEY = "ignore"
LINKS_KEY = "links"
INCLUDED_KEY = "included"

Facts = dict[str, str]
"""What one file tells the others, by `FactTable.key`. Never positions, and never a file's own words
beyond names and paths: facts are cached on disk."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


class FactTable(NamedTuple):
    name: str
    stage: int
    """The stage that fills it."""

    def key(self, key: str) -> str:
        return f"{self.name}:{key}"


class NotIndexedError(Exception):
    """The answer needs a part of the index that is still being built."""


def entry_keys(path: str) -> tuple[str, ...]:
    """The questions whose answer changes when a path appears or goes."""
    return fold(path), f"list:{paths.parent(path)}", f"named:{fold(paths.name(path))}", content_key(path)


def content_key(path: str) -> str:
    return f"text:{path}"


def layout_key(path: str) -> str:
    return f"layout:{path}"


def format_of(path: str) -> Format:
    if paths.is_markdown(path):
        return "markdown"
    return "json" if path.endswith(".json") else "yaml" if path.endswith((".yaml", ".yml")) else "text"


class View:
    def __init__(self, files: Files, settings: Settings) -> None:
        self.tree = Tree(files)
        self.settings = settings
        self.root_name = files.name
        self.asked: set[str] = set()
        self.building = CHECK
        """The first stage that is not complete."""
        self.tables: dict[str, dict[str, str]] = {}
        self.layouts: dict[str, int] = {}
        """By manifest: the checksum that stands behind its `layout_key`."""
        self._documents: dict[str, Document] = {}
        self._held_text = 0
        self._remembered: dict[tuple[Any, ...], tuple[Any, set[str]]] = {}

    def entry(self, path: str) -> Entry | None:
        entry, watched = self.tree.lookup(path)
        self.asked.update(watched)
        return entry

    def exists(self, path: str) -> bool:
        return self.entry(path) is not None

    def is_file(self, path: str) -> bool:
        return (entry := self.entry(path)) is not None and not entry.is_folder

    def is_folder(self, path: str) -> bool:
        return (entry := self.entry(path)) is not None and entry.is_folder

    def listing(self, folder: str) -> Listing:
        entry = self.entry(folder)
        if not entry or entry.outside or not entry.is_folder:
            return {}
        self.asked.add(f"list:{entry.path}")
        return self.tree.listing(entry.path)

    def files_under(self, folder: str) -> Iterator[str]:
        """Files at any depth, sorted, without symlinks or what is ignored or vendored."""
        for name, flags in sorted(self.listing(folder).items()):
            path = paths.child(folder, name)
            if flags & (LINK | IGNORED) or self.tree.scopes.lie_under(folder):
                self.asked.add(INCLUDED_KEY)
            if self.tree.is_walkable(path, flags):
                yield from self.files_under(path) if flags & FOLDER else (path,)

    def named(self, name: str) -> Iterable[str]:
        """Files with this name in any letter case, anywhere, in no order."""
        self.asked.add(f"named:{fold(name)}")
        return self.tree.named(name)

    def in_other_case(self, path: str) -> str | None:
        """The path as it is really spelled, if only letter case is wrong."""
        found = ""
        for part in path.split("/"):
            if not self.exists(paths.child(found, part)):
                folder = self.entry(found)
                names = (
                    self.tree.listing(folder.path)
                    if folder and folder.is_folder and not folder.outside
                    else ()
                )
                matches = [name for name in names if fold(name) == fold(part)]
                if len(matches) != 1:
                    return None
                part = matches[0]
            found = paths.child(found, part)
        return found if found != path else None

    def is_ignored(self, path: str) -> bool:
        self.asked.add(IGNORE_RULES_KEY)
        return self.tree.files.is_ignored(path)

    def is_included(self, path: str) -> bool:
        self.asked.add(INCLUDED_KEY)
        return self.tree.scopes.hold(path)

    def background_around(self, path: str) -> str | None:
        """The ignored folder that holds a path, if that is indexed only because a file in it is open."""
        scopes = self.tree.scopes
        if not scopes.hold(path):
            return None  # Entering a scope makes a file new to the index, so there is no question to log.
        self.asked.add(INCLUDED_KEY)
        if any(paths.is_within(path, scope) for scope in scopes.named):
            return None
        return min(scope for scope in scopes.background if paths.is_within(path, scope))

    def is_in_background(self, path: str) -> bool:
        """Whether a file is indexed for an open neighbour's sake, and is neither checked nor edited."""
        return self.background_around(path) is not None and path not in self.tree.scopes.opened

    def symlinks(self) -> Mapping[str, str | None]:
        self.asked.add(LINKS_KEY)
        return self.tree.links

    def document(self, path: str) -> Document:
        """Any edit to that file then reruns the asker, so prefer facts where there is no finding."""
        entry = self.entry(path)
        if not entry or entry.outside or entry.is_folder:
            return Document(
                unreadable("is outside the workspace" if entry and entry.outside else "does not exist")
            )
        self.asked.add(content_key(entry.path))
        return self.unlogged_document(entry.path)

    def unlogged_document(self, path: str) -> Document:
        """For a caller that has logged a fact that covers all it will read."""
        if (document := self._documents.get(path)) is None:
            document = self._documents[path] = Document(self.tree.files.read(path), format_of(path))
            self._held_text += len(document.text)
        return document

    def size(self, path: str) -> int:
        """Bytes as saved."""
        entry = self.entry(path)
        if not entry or entry.outside or entry.is_folder:
            return 0
        self.asked.add(content_key(entry.path))
        return self.tree.files.size(entry.path)

    def facts(self, table: FactTable, key: str) -> Mapping[str, str]:
        """What each file has put under a key, in no order: sort before you choose or show."""
        self.require(table.stage)
        return self.facts_so_far(table, key)

    def facts_so_far(self, table: FactTable, key: str) -> Mapping[str, str]:
        self.asked.add(key := table.key(key))
        return self.tables.get(key, {})

    def fact(self, table: FactTable, path: str) -> str | None:
        """What a file has put under its own path."""
        return self.facts(table, path).get(path)

    def require(self, stage: int) -> None:
        if self.building <= stage:
            raise NotIndexedError

    def forget(self, keys: set[str]) -> None:
        """Drop what was worked out from these questions."""
        self._remembered = {key: kept for key, kept in self._remembered.items() if kept[1].isdisjoint(keys)}
        for key in keys:
            if key.startswith("text:"):
                self._documents.pop(key[5:], None)

    def trim(self, characters: int) -> None:
        """Bound memory: once this much text is held, drop all that can be worked out again."""
        if self._held_text > characters or len(self._remembered) > characters // 200:
            self._documents, self._remembered, self._held_text = {}, {}, 0
            self.tree.forget_lookups()


def remembered(function: Callable[Concatenate[View, _P], _T]) -> Callable[Concatenate[View, _P], _T]:
    """Work a pure question out once, and log its questions again for each caller. Pass no keywords."""

    @wraps(function)
    def ask(view: View, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        key = (function, *args)
        if (known := view._remembered.get(key)) is None:
            outer, view.asked = view.asked, set()
            try:
                known = view._remembered[key] = function(view, *args, **kwargs), view.asked
            finally:
                outer |= view.asked
                view.asked = outer
        else:
            view.asked |= known[1]
        answer: _T = known[0]
        return answer

    return ask
