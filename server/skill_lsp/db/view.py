"""The one window onto the workspace. Every method logs its question, misses included.

When the workspace changes, the engine works out which questions now have another answer, and reruns exactly
the work that asked them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar

from skill_lsp.db import questions
from skill_lsp.db.database import Database
from skill_lsp.db.facts import Extract, FactTable, whole_table_key
from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.tree import Entry, Scopes
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, IGNORED, LINK, Listing
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Settings
from skill_lsp.model.source import unreadable
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.model.edits import Edit
    from skill_lsp.model.renames import Rename

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Conventions(Protocol):
    """What the packs know of files. They lie above the index, so the engine hands this down."""

    def kind_of(self, view: View, path: str, by_host: Kind) -> Kind:
        """A pack's own kind for a file, else the one that it has for the hosts."""

    def is_expected_to_be_ignored(self, name: str) -> bool:
        """Whether a file or folder of this name is checked even if git ignores it."""

    def edits_after_moves(self, view: View, path: str, moves: Mapping[str, str]) -> Iterable[Edit]:
        """What keeps a file's paths right, where only a pack can read them."""


class Earlier(Protocol):
    """The state that `check --since` compares with. It never changes, so no question about it is logged."""

    name: str
    view: View

    def origin_of(self, path: str) -> str | None:
        """Where a present file was then."""

    def rename_of(self, path: str) -> Rename | None:
        """Where a file or folder of that time has gone."""


class View:
    def __init__(self, database: Database, settings: Settings, conventions: Conventions) -> None:
        self._db = database
        self.settings = settings
        self.conventions = conventions
        self.root_name = database.tree.files.name
        self.earlier: Earlier | None = None

    # Files and folders

    def entry(self, path: str) -> Entry | None:
        entry, watched = self._db.tree.lookup(path)
        self._db.asked.update(watched)
        return entry

    def exists(self, path: str) -> bool:
        return self.entry(path) is not None

    def is_file(self, path: str) -> bool:
        return (entry := self.entry(path)) is not None and not entry.is_folder

    def is_folder(self, path: str) -> bool:
        return (entry := self.entry(path)) is not None and entry.is_folder

    def listing(self, folder: str) -> Listing:
        self._db.let_others_in()
        entry = self.entry(folder)
        if not entry or entry.outside or not entry.is_folder:
            return {}
        self._db.asked.add(questions.listing_key(entry.path))
        return self._db.tree.listing(entry.path)

    def files_under(self, folder: str) -> Iterator[str]:
        """Files at any depth, sorted, without symlinks or what is ignored or vendored."""
        tree = self._db.tree
        for name, flags in sorted(self.listing(folder).items()):
            path = paths.child(folder, name)
            if flags & (LINK | IGNORED) or tree.scopes.lie_under(folder):
                self._db.asked.add(questions.SCOPES_KEY)
            if tree.is_walkable(path, flags):
                yield from self.files_under(path) if flags & FOLDER else (path,)

    def named(self, name: str) -> Iterable[str]:
        """Files with this name in any letter case, anywhere, in no order."""
        self._db.asked.add(questions.name_key(name))
        return self._db.tree.named(name)

    def all_files(self) -> Collection[str]:
        """In no order. Any file that comes or goes then reruns the asker."""
        self._db.asked.add(questions.ALL_FILES_KEY)
        return self._db.tree.walked

    def all_folders(self) -> Collection[str]:
        self._db.asked.add(questions.ALL_FILES_KEY)
        return self._db.tree.walked_folders

    def in_other_case(self, path: str) -> str | None:
        """The path as it is really spelled, if only letter case is wrong."""
        found = ""
        for part in path.split("/"):
            if not self.exists(paths.child(found, part)):
                # That question is logged in one letter case, and so covers these names too.
                folder = self.entry(found)
                if not folder or folder.outside or not folder.is_folder:
                    return None
                matches = self._db.tree.in_any_case(folder.path, part)
                if len(matches) != 1:
                    return None
                part = matches[0]
            found = paths.child(found, part)
        return found if found != path else None

    def symlinks(self) -> dict[str, str | None]:
        """Those in walked folders, each with where it finally leads, or None if that is outside."""
        self._db.asked.add(questions.LINKS_KEY)
        tree = self._db.tree
        return {
            link: target for link, target in tree.links.items() if paths.parent(link) in tree.walked_folders
        }

    # What is left out

    def is_ignored(self, path: str) -> bool:
        self._db.asked.add(questions.IGNORE_RULES_KEY)
        return self._db.tree.files.is_ignored(path)

    def was_never_committed(self, path: str) -> bool:
        """Whether git's whole history is at hand, and no commit has this file or folder. It may start git."""
        self._db.asked.add(questions.IGNORE_RULES_KEY)  # Any news from git comes under this key.
        return self._db.tree.files.was_never_committed(path)

    def scopes(self) -> Scopes:
        self._db.asked.add(questions.SCOPES_KEY)
        return self._db.tree.scopes

    def background_around(self, path: str) -> str | None:
        """The ignored folder that holds a path, if that is indexed only because a file in it is open."""
        if not self._db.tree.scopes.hold(path):
            return None  # Entering a scope makes a file new to the index, so there is no question to log.
        scopes = self.scopes()
        if any(paths.is_within(path, scope) for scope in scopes.named):
            return None
        return min(scope for scope in scopes.background if paths.is_within(path, scope))

    def is_in_background(self, path: str) -> bool:
        """Whether a file is indexed for an open neighbour's sake, and is neither checked nor edited."""
        return self.background_around(path) is not None and path not in self.scopes().opened

    # Content

    def document(self, path: str) -> Document:
        """Any edit to that file then reruns the asker, so prefer facts where there is no finding."""
        entry = self.entry(path)
        if entry and entry.outside:
            return Document(unreadable("is outside the workspace"))
        if not entry or entry.is_folder:
            return Document(unreadable("does not exist"))
        self._db.asked.add(questions.content_key(entry.path))
        return self._db.document(entry.path)

    def extract(self, part: Extract[_T], path: str) -> _T:
        """A part of a document. Where the index has its checksum, edits elsewhere in the file rerun nothing."""
        entry, table = self.entry(path), part.checksums
        if entry and self.facts_so_far(table, entry.path) and self.has_finished(table.stage):
            return part.read(self._db.document(entry.path))
        return part.read(self.document(path))

    def size(self, path: str) -> int:
        """Bytes as saved."""
        entry = self.entry(path)
        if not entry or entry.outside or entry.is_folder:
            return 0
        self._db.asked.add(questions.content_key(entry.path))
        return self._db.tree.files.size(entry.path)

    def is_executable(self, path: str) -> bool | None:
        """By the disk's mode, or by git's where the disk has none. None if neither tells, or it is no file."""
        entry = self.entry(path)
        if not entry or entry.outside or entry.is_folder:
            return None
        self._db.asked.add(questions.content_key(entry.path))
        return self._db.tree.files.is_executable(entry.path)

    # Facts

    def facts(self, table: FactTable[_T], subject: str) -> Mapping[str, _T]:
        """By the file that gave each, in no order: sort before you choose or show."""
        self.require(table.stage)
        return self.facts_so_far(table, subject)

    def facts_so_far(self, table: FactTable[_T], subject: str) -> Mapping[str, _T]:
        self._db.let_others_in()
        self._db.asked.add(table.key(subject))
        return _loaded(table, self._db.facts.table(table.name).get(subject, {}))

    def fact(self, table: FactTable[_T], path: str) -> _T | None:
        """What a file has said of itself."""
        return self.facts(table, path).get(path)

    def all_facts_so_far(self, table: FactTable[_T]) -> dict[str, Mapping[str, _T]]:
        """By subject. Any change to the table then reruns the asker."""
        self._db.asked.add(whole_table_key(table.name))
        return {subject: _loaded(table, each) for subject, each in self._db.facts.table(table.name).items()}

    def has_finished(self, stage: int) -> bool:
        return self._db.building > stage

    def require(self, stage: int) -> None:
        if self._db.building <= stage:
            raise NotIndexedError


def _loaded(table: FactTable[_T], stored: Mapping[str, Any]) -> Mapping[str, _T]:
    load = table.load
    return {source: load(fact) for source, fact in stored.items()} if load else stored


def remembered(function: Callable[Concatenate[View, _P], _T]) -> Callable[Concatenate[View, _P], _T]:
    """Work a pure question out once, and log its questions again for each caller. Pass no keywords."""

    @wraps(function)
    def ask(view: View, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        answer: _T = view._db.recall(function, view, args)  # noqa: SLF001
        return answer

    return ask
