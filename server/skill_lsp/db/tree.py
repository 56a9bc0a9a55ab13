"""The workspace's folders and files, listed on demand."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, IGNORED, LINK, Files, Listing
from skill_lsp.model.lazy import lazy

_NEVER_WALKED = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__", "site-packages", ".venv"})


class Entry(NamedTuple):
    path: str
    """After following symlinks."""
    is_folder: bool
    outside: bool = False
    """Behind a symlink that leaves the workspace: taken to exist, and never read."""


class Scopes(NamedTuple):
    """Files and folders that are walked although they are ignored, vendored or test data."""

    named: frozenset[str] = frozenset()
    """Around what the user named. All in them is checked."""
    background: frozenset[str] = frozenset()
    """Around open files. They are indexed so that those resolve, and only those are checked."""
    opened: frozenset[str] = frozenset()
    """The open files in `background`."""

    @property
    def is_empty(self) -> bool:
        return not self.named and not self.background

    def hold(self, path: str) -> bool:
        if not (self.named or self.background):
            return False
        return any(paths.is_within(path, scope) for scope in (*self.named, *self.background))

    def lie_under(self, folder: str) -> bool:
        if not (self.named or self.background):
            return False
        return any(paths.is_within(scope, folder) for scope in (*self.named, *self.background))


class StoredTree(NamedTuple):
    listings: dict[str, Listing]
    unreadable: dict[str, str]
    links: dict[str, str | None]
    walked_folders: list[str]
    walked: str
    """Joined, as a run that finds no change never needs them apart."""


class Tree:
    """The walk leaves out ignored and vendored folders, but a lookup finds what is in them."""

    def __init__(self, files: Files, is_expected_to_be_ignored: Callable[[str], bool]) -> None:
        self._is_expected_to_be_ignored = is_expected_to_be_ignored
        self.files = files
        self.listings: dict[str, Listing] = {}
        self.unreadable: dict[str, str] = {}
        self.links: dict[str, str | None] = {}
        self._stored_files = ""
        self.walked_folders: set[str] = set()
        self.scopes = Scopes()
        self._by_name: dict[str, set[str]] | None = None
        self._lookups: dict[str, tuple[Entry | None, tuple[str, ...]]] = {}

    @lazy
    def walked(self) -> set[str]:
        """Every file that the walk has met, symlinks aside."""
        stored, self._stored_files = self._stored_files, ""
        return set(stored.split("\0")) if stored else set()

    def store(self) -> StoredTree:
        return StoredTree(
            self.listings, self.unreadable, self.links, sorted(self.walked_folders), "\0".join(self.walked)
        )

    def restore(self, stored: StoredTree) -> None:
        self.listings, self.unreadable, self.links = stored.listings, stored.unreadable, stored.links
        self.walked_folders, self._stored_files = set(stored.walked_folders), stored.walked
        self._lookups, self._by_name = {}, None
        vars(self).pop("walked", None)

    def listing(self, folder: str) -> Listing:
        if (entries := self.listings.get(folder)) is None:
            listed = self.files.listing(folder)
            self.unreadable.pop(folder, None)
            if isinstance(listed, str):
                self.unreadable[folder] = listed
            entries = self.listings[folder] = {} if isinstance(listed, str) else listed
            for name, flags in entries.items():
                if flags & LINK:
                    path = paths.child(folder, name)
                    self.links[path] = self.files.link_target(path)
        return entries

    def walk(self, folder: str = "") -> Iterator[list[str]]:
        """Walk what has not been walked below a folder, yielding each folder's new files."""
        pending = [folder]
        while pending:
            folder = pending.pop()
            self.walked_folders.add(folder)
            prefix = f"{folder}/" if folder else ""
            found = []
            is_passage = self._is_passage(folder)
            for name, flags in self.listing(folder).items():
                path = prefix + name
                if (flags or is_passage) and not self.is_walkable(path, flags):
                    continue
                if flags & FOLDER:
                    if path not in self.walked_folders:
                        pending.append(path)
                elif path not in self.walked:
                    self.walked.add(path)
                    found.append(path)
            self._index_names(found)
            yield found

    def is_hidden(self, path: str, flags: int) -> bool:
        """Whether an entry is vendored, or ignored without a host or a pack expecting that."""
        if flags & FOLDER and paths.name(path) in _NEVER_WALKED:
            return True
        return bool(flags & IGNORED) and not any(map(self._is_expected_to_be_ignored, path.split("/")[-2:]))

    def is_walkable(self, path: str, flags: int) -> bool:
        """Whether the walk goes on to an entry of a folder that it has reached."""
        if flags & LINK:
            return False
        if self.scopes.is_empty:
            return not self.is_hidden(path, flags)
        if self.scopes.lie_under(path):
            return True
        if self.scopes.hold(path):
            return not (flags & FOLDER and paths.name(path) in _NEVER_WALKED)
        return not self.is_hidden(path, flags) and not self._is_passage(paths.parent(path))

    def _is_passage(self, folder: str) -> bool:
        """Whether a folder is walked only on the way to a scope."""
        return self.scopes.lie_under(folder) and self.outermost_hidden(folder) is not None

    def outermost_hidden(self, path: str) -> str | None:
        """The first part of a path that the walk would leave out if there were no scopes."""
        for part in paths.descent(path):
            flags = self.listing(paths.parent(part)).get(paths.name(part))
            if flags is None or flags & LINK:
                return None
            if self.is_hidden(part, flags):
                return part
        return None

    def set_scopes(self, scopes: Scopes) -> list[str]:
        """Returns the walked files that are now left out. The caller walks again for those that come in."""
        before, self.scopes = self.scopes, scopes
        gone = [path for path in self.walked if before.hold(path) and not self._is_reachable(path)]
        for path in gone:
            self._remove_file(path)
        return gone

    def _is_reachable(self, path: str) -> bool:
        return all(
            self.is_walkable(part, self.listing(paths.parent(part)).get(paths.name(part), LINK))
            for part in paths.descent(path)
        )

    def relist(self, folder: str) -> tuple[list[str], list[str]]:
        """List a folder again. Returns every path that differs, and the walked files that are gone."""
        if (old := self.listings.pop(folder, None)) is None:
            return [], []
        old_links = {
            name: self.links.pop(paths.child(folder, name), None) for name in old if old[name] & LINK
        }
        old_fault = self.unreadable.get(folder)
        new = self.listing(folder)
        names = {name for name, _ in old.items() ^ new.items()}
        names |= {
            name for name, target in old_links.items() if self.links.get(paths.child(folder, name)) != target
        }
        changed = [folder] if old_fault != self.unreadable.get(folder) else []
        gone: list[str] = []
        for name in names:
            self._forget(paths.child(folder, name), changed, gone)
        if changed:
            self._lookups.clear()
        return changed, gone

    def _forget(self, top: str, changed: list[str], gone: list[str]) -> None:
        pending = [top]
        while pending:
            changed.append(path := pending.pop())
            self.walked_folders.discard(path)
            self.unreadable.pop(path, None)
            if path != top:
                self.links.pop(path, None)
            if path in self.walked:
                self._remove_file(path)
                gone.append(path)
            pending += (f"{path}/{name}" for name in self.listings.pop(path, ()))

    def in_any_case(self, folder: str, name: str) -> list[str]:
        """The names in a folder that differ from this one at most in letter case or in how accents are written."""
        entries, wanted = self.listing(folder), paths.fold(name)
        if (joined := "/".join(entries)).isascii() and wanted not in joined.lower():
            return []
        return [other for other in entries if paths.fold(other) == wanted]

    def named(self, name: str) -> Iterable[str]:
        if self._by_name is None:
            self._by_name = {}
            self._index_names(self.walked)
        return self._by_name.get(paths.fold(name), ())

    def _index_names(self, files: Iterable[str]) -> None:
        if (by_name := self._by_name) is None:
            return
        for path in files:
            if (name := paths.fold(path.rpartition("/")[2])) in by_name:
                by_name[name].add(path)
            else:
                by_name[name] = {path}

    def _remove_file(self, path: str) -> None:
        self.walked.remove(path)
        if self._by_name is not None:
            self._by_name[paths.fold(paths.name(path))].remove(path)

    def lookup(self, path: str) -> tuple[Entry | None, tuple[str, ...]]:
        """What is at a path, and the paths whose change could change that."""
        if known := self._lookups.get(path):
            return known
        if not path:
            return Entry("", True), ()
        folder, _, name = path.rpartition("/")
        above, watched = self.lookup(folder) if path.count("/") < 200 else (None, ())
        if above and above.outside:
            known = Entry(path, False, True), watched
        elif above and above.is_folder:
            # A change to a real folder is reported for all below it, so only symlinks above need watching.
            known = self._step(above.path, name, watched if above.path != folder else ())
        else:
            known = None, watched
        self._lookups[path] = known
        return known

    def _step(self, folder: str, name: str, watched: tuple[str, ...]) -> tuple[Entry | None, tuple[str, ...]]:
        entries = self.listing(folder)
        if name not in entries and not name.isascii():
            composed = unicodedata.normalize("NFC", name)
            name = next((other for other in entries if unicodedata.normalize("NFC", other) == composed), name)
        path = paths.child(folder, name)
        watched = (*watched, paths.fold(path))
        if (flags := entries.get(name)) is None:
            # The folder too: it may go, and come back with this path in it.
            return (Entry(path, False, True) if folder in self.unreadable else None), (
                *watched,
                paths.fold(folder),
            )
        if not flags & LINK:
            return Entry(path, bool(flags & FOLDER)), watched
        if (target := self.links.get(path)) is None:
            return Entry(path, bool(flags & FOLDER), True), watched
        if paths.is_within(target, path):
            return None, watched
        self._lookups[path] = None, watched  # Ends a loop of symlinks.
        entry, further = self.lookup(target)
        del self._lookups[path]
        return entry, watched + further

    def forget_lookups(self) -> None:
        self._lookups.clear()
