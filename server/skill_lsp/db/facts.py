"""Facts: what one file tells the others.

A fact holds no position, so that typing prose seldom changes one. It holds none of a file's words beyond names
and paths, because facts are cached on disk.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar
from zlib import crc32

from skill_lsp.syntax.document import Document

_T = TypeVar("_T")

Facts = dict[str, Any]
"""One file's facts, as `FactTable.entry` makes them. Join them with `|`."""


class FactTable(Generic[_T]):
    """Facts of one type. Each is about a subject, such as a path or a name, and comes from one file."""

    def __init__(self, name: str, stage: int, load: Callable[[Any], _T] | None = None) -> None:
        """`stage` fills it. A table of records needs `load`, to make one from its fields as JSON has them."""
        self.name, self.stage, self.load = name, stage, load

    def key(self, subject: str) -> str:
        return f"{self.name}:{subject}"

    def entry(self, subject: str, fact: _T) -> Facts:
        return {self.key(subject): _as_json(fact) if self.load else fact}

    def entries(self, subjects: Iterable[str], fact: _T) -> Facts:
        return dict.fromkeys(map(self.key, subjects), _as_json(fact))


def _as_json(fact: object) -> object:
    """So that a fact equals itself after a round through the cache."""
    return [_as_json(part) for part in fact] if isinstance(fact, tuple | list) else fact


class Extract(Generic[_T]):
    """A part of a document that many files depend on. Only its checksum is a fact, so it may hold any words."""

    def __init__(
        self,
        name: str,
        stage: int,
        read: Callable[[Document], _T],
        cheaper: Callable[[Document], object] | None = None,
    ) -> None:
        """`cheaper` may stand in for `read` in the checksum, if its result changes whenever that one's does."""
        self.checksums = FactTable[int](name, stage)
        self.read = read
        self._summarise = cheaper or read

    def entry(self, path: str, document: Document) -> Facts:
        return self.checksums.entry(path, crc32(ascii(self._summarise(document)).encode()))


def whole_table_key(name: str) -> str:
    return f"table:{name}"


class FactStore:
    """By table, then by subject, then by the file that gave the fact."""

    def __init__(self) -> None:
        self._tables: dict[str, dict[str, dict[str, Any]]] = {}

    def table(self, name: str) -> Mapping[str, Mapping[str, Any]]:
        return self._tables.get(name, {})

    def add(self, source: str, facts: Facts) -> None:
        for key, fact in facts.items():
            name, _, subject = key.partition(":")
            self._tables.setdefault(name, {}).setdefault(subject, {})[source] = fact

    def replace(self, source: str, old: Facts, new: Facts) -> set[str]:
        """Returns the questions that now have another answer."""
        gone = old.keys() - new.keys()
        for key in gone:
            name, _, subject = key.partition(":")
            del self._tables[name][subject][source]
            if not self._tables[name][subject]:
                del self._tables[name][subject]
        changed = {key: fact for key, fact in new.items() if key not in old or old[key] != fact}
        self.add(source, changed)
        keys = gone | changed.keys()
        return keys | set(map(whole_table_key, {key.partition(":")[0] for key in keys}))
