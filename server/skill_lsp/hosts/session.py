"""A host started in one folder. Each modelled host has a subclass that says what it does its own way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.collections import Collection, Searched
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads, Reason, Trigger
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

OFFERED = Reason(Cause.OFFERED, "Listed, so that the model can choose it.")


class Found(NamedTuple):
    """A file in a place where the host looks."""

    entry: Entry
    document: Document
    owner: str
    """The folder that holds its `.claude/` or the like."""
    inner: str
    """Its path inside its collection."""
    collection: Collection

    @property
    def name_by_place(self) -> str:
        if self.entry.kind is Kind.SKILL:
            return paths.name(paths.parent(self.entry.seen_as))
        return self.inner.removesuffix(self.collection.ending)

    def loads(self, loads: Loads, reason: Reason) -> Entry:
        return self.entry._replace(loads=loads, reason=reason)

    def listed(self, name: str, description: str) -> Entry:
        return self.loads(Loads.LISTED, OFFERED)._replace(name=name, description=description)

    def manual(self, name: str, why: str, remedy: str = "") -> Entry:
        return self.loads(Loads.MANUAL, Reason(Cause.BY_REQUEST, why, remedy))._replace(name=name)

    def refused(self, reason: Reason) -> Entry:
        return self.entry.refused(reason)


def place_name(folder: str) -> str:
    return folder or "the root"


def waits_for(entry: Entry, trigger: Trigger) -> Entry:
    """An entry that arrives once a file is read."""
    if not trigger.patterns:
        reason = Reason(Cause.BELOW, f"Once the agent reads a file in {trigger.folder}.")
    else:
        within = f" in {trigger.folder}" if trigger.folder else ""
        matching = ", ".join(trigger.patterns)
        reason = Reason(Cause.PATH_SCOPED, f"Once the agent reads a file{within} that matches {matching}.")
    return entry._replace(loads=Loads.ON_DEMAND, reason=reason, trigger=trigger)


class Session:
    """Make one for each question: it keeps what it has read, which would hide the reading from the next asker."""

    memory_names: ClassVar[tuple[str, ...]] = ()
    """From the folder that each governs, in the order of loading."""
    finds_memory_below: ClassVar[bool] = True
    collections: ClassVar[tuple[Collection, ...]] = ()
    """Between two files of one name in one folder, the earlier collection wins."""
    sends_copies_once: ClassVar[bool] = False
    """Whether memory files with the same text count as one."""

    def __init__(self, host_name: str, view: View, folder: str) -> None:
        self.host_name, self.view, self.folder = host_name, view, folder
        self.way = self._way_down()
        """The folders from the outermost that the host reads down to the starting one."""

    def _way_down(self) -> list[str]:
        way = []
        for folder in (self.folder, *paths.ancestors(self.folder)):
            way.append(folder)
            if folder and self.ends_search(folder):
                break
        return way[::-1]

    # What hosts do their own way

    def ends_search(self, folder: str) -> bool:
        """Whether the host looks no higher. The workspace's root is taken to be a repository's."""
        return self.view.exists(f"{folder}/.git")

    def all_memory_names(self) -> Sequence[str]:
        """With those that settings add."""
        return self.memory_names

    def all_collections(self) -> Sequence[Collection]:
        return self.collections

    def memory_refusal(self, path: str, owner: str, name: str) -> Reason | None:
        """Why a memory file in the right place is passed over."""
        return None

    def read(self, found: Found) -> Entry:
        """What the host makes of a file in one of its collections."""
        raise NotImplementedError

    def elsewhere(self, role: Role, entry: Entry) -> Entry:
        """For a file in none of the usual places."""
        if entry.kind is Kind.MEMORY:
            name = paths.name(entry.seen_as)
            return entry.refused(
                Reason(Cause.FOREIGN, f"{self.host_name} does not read {name}.", self.memory_remedy(entry))
            )
        layouts = [each.layout for each in self.all_collections() if each.kind is entry.kind]
        remedy = f"Put it at {layouts[0]}." if layouts else ""
        if not role.is_loaded or role.in_plugin:
            where = "a plugin" if role.in_plugin else "no host's folder"
            return entry.refused(
                Reason(Cause.NOT_INSTALLED, f"It lies in {where}, so it has to be installed first.", remedy)
            )
        collection = paths.relative(role.collection or paths.parent(role.path), role.project)
        return entry.refused(
            Reason(Cause.FOREIGN, f"{self.host_name} does not look in {collection}.", remedy)
        )

    def memory_remedy(self, entry: Entry) -> str:
        return f"Move its text to {self.memory_names[0]}."

    def exclusion(self, path: str) -> Reason | None:
        """The setting that keeps a memory file, a rule or an import out."""
        return None

    def left_out(self, document: Document) -> list[Span]:
        """The parts of a memory file, a rule or an import that are kept from the model, in order."""
        return []

    def listing_line(self, entry: Entry) -> str:
        return f"- {entry.name}: {entry.description}\n"

    def within_budgets(self, entries: list[Entry]) -> tuple[list[Entry], list[Budget]]:
        """The same entries, cut where a budget ends."""
        return entries, []

    # Finding files

    def instruction_files(self) -> Iterator[str]:
        """Memory files and rules on the way, in the order of loading."""
        for folder in self.way:
            named = [paths.child(folder, name) for name in self.all_memory_names()]
            found = [path for path in named if self.view.is_file(path)]
            for collection in self.all_collections():
                if collection.kind not in INVOCABLE:
                    found += collection.files(self.view, folder)
            yield from sorted(found, key=lambda path: path.endswith(".local.md"))

    def invocable_files(self) -> Iterator[str]:
        """Skills, commands and agents on the way."""
        for collection in self.all_collections():
            if collection.kind in INVOCABLE:
                for folder in self.way:
                    yield from collection.files(self.view, folder)

    def first_file(self, folders: Sequence[str], names: Sequence[str]) -> str | None:
        candidates = (paths.child(folder, name) for folder in folders for name in names)
        return next(filter(self.view.is_file, candidates), None)

    # Judging one

    def judge(self, role: Role) -> Entry:
        """By the path `role.seen_as`, apart from imports, budgets and clashes of name."""
        unread = Reason(Cause.FOREIGN, f"{self.host_name} does not read it.")
        entry = Entry(role.path, role.kind, Loads.NEVER, unread, role.seen_as)
        # In a workspace that is `~/.claude` itself, paths lack that folder.
        path = f"{self.view.root_name}/{role.seen_as}" if role.host_folder == "" else role.seen_as
        for collection in self.all_collections():
            split = collection.split(path)
            if split and (role.kind is not Kind.MEMORY or collection.takes(split[1])):
                found = Found(
                    entry._replace(kind=collection.kind), self.view.document(role.path), *split, collection
                )
                return self.judge_found(found)
        for name in sorted(self.all_memory_names(), key=len, reverse=True):
            if f"/{path}".endswith(f"/{name}"):
                return self._judge_memory(
                    entry._replace(kind=Kind.MEMORY), path[: -len(name)].rstrip("/"), name
                )
        return self._misspelt_memory(entry) or self.elsewhere(role, entry)

    def _misspelt_memory(self, entry: Entry) -> Entry | None:
        written = paths.name(entry.seen_as)
        for name in self.all_memory_names():
            if entry.kind is Kind.MEMORY and paths.name(name).lower() == written.lower():
                text = f"{self.host_name} reads it only as {name}."
                return entry.refused(Reason(Cause.MISPLACED, text, f"Move it to {name}."))
        return None

    def _judge_memory(self, entry: Entry, owner: str, name: str) -> Entry:
        is_below = self.finds_memory_below and paths.is_within(owner, self.folder)
        if owner not in self.way and not is_below:
            return entry.refused(self._from_another_folder(owner))
        if refusal := self.memory_refusal(entry.seen_as, owner, name):
            return entry.refused(refusal)
        if owner not in self.way:
            return waits_for(entry, Trigger(owner))
        where = "In the starting folder." if owner == self.folder else f"In a folder above {self.folder}."
        return entry._replace(loads=Loads.START, reason=Reason(Cause.ON_THE_WAY, where))

    def judge_found(self, found: Found) -> Entry:
        collection, owner = found.collection, found.owner
        if not collection.takes(found.inner):
            text = f"{self.host_name} looks only for {collection.layout}."
            return found.refused(Reason(Cause.MISPLACED, text, f"Move it to {collection.layout}."))
        is_searched = owner in self.searched_folders(collection)
        is_below = collection.is_found_below and paths.is_within(owner, self.folder)
        if not is_searched and not is_below:
            return found.refused(self._from_another_folder(owner, collection))
        if fault := found.document.source.fault:
            text = f"The file {fault}, so skill-lsp cannot tell."
            return found.refused(Reason(Cause.UNREADABLE, text, is_confirmed=False))
        entry = self.read(found)
        if not is_searched and entry.loads in (Loads.START, Loads.LISTED):
            return waits_for(entry, Trigger(owner))
        return entry

    def searched_folders(self, collection: Collection) -> Sequence[str]:
        if collection.searched is Searched.ALL:
            return self.way
        return [self.folder] if collection.searched is Searched.START else [self.way[0], self.folder]

    def _from_another_folder(self, owner: str, collection: Collection | None = None) -> Reason:
        if collection and owner in self.way:
            where = (
                "the starting folder"
                if collection.searched is Searched.START
                else "the root and the starting folder"
            )
            text = f"{self.host_name} reads {collection.folder} only in {where}."
        elif paths.is_within(owner, self.folder):
            text = f"{self.host_name} does not look for it below the starting folder."
        elif paths.is_within(self.folder, owner):
            text = f"{self.host_name} looks no higher than {self.way[0]}, which is a repository of its own."
        else:
            text = f"It belongs to {owner}, which is not on the way to {self.folder}."
        return Reason(Cause.OTHER_FOLDER, text, f"Start {self.host_name} in {place_name(owner)}.")

    def nearest_wins(self, found: Found) -> tuple[int, ...]:
        """A precedence: the folder nearest to the start, then the earlier collection."""
        return -len(found.owner), self.all_collections().index(found.collection)
