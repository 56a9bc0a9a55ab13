"""A program that runs what a manifest defines by name, such as npm or make."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown.commands import Word


class Definition(NamedTuple):
    name: str
    manifest: str
    span: Span
    body: str
    """What it runs."""


class Offer(NamedTuple):
    """All that can be run from one manifest, with what it includes."""

    named: dict[str, Definition]
    patterns: tuple[Definition, ...] = ()
    """Their names hold `*`."""
    is_complete: bool = True
    """False where a part is computed, fetched or unreadable."""

    def find(self, name: str) -> Definition | None:
        matching = (each for each in self.patterns if fnmatchcase(name, each.name))
        return self.named.get(name) or next(matching, None)


class Call(NamedTuple):
    """One name that a command asks for."""

    name: Word
    folder: str = ""
    """As an option gives it, such as `-C`."""
    manifest: str = ""
    """As an option gives it, such as `-f`."""
    packages: tuple[str, ...] = ()
    """The members of a workspace that it selects, by name, folder or pattern."""
    may_be_a_program: bool = False
    """The runner falls back on the programs of dependencies."""


class Runner(ABC):
    programs: tuple[str, ...]
    noun: Literal["script", "target"]
    manifest_names: tuple[str, ...]
    verbs: tuple[str, ...] = ()
    """Its own words that lead up to a name."""

    @abstractmethod
    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        """None for a built-in command."""

    @abstractmethod
    def offer(self, view: View, manifest: str) -> Offer: ...

    def is_provided_otherwise(self, view: View, manifest: str, call: Call) -> bool:
        """Whether the call works from there without a definition."""
        return False

    def package_name(self, view: View, manifest: str) -> str:
        return ""


class Arguments(NamedTuple):
    plain: list[Word]
    options: list[tuple[str, str]]
    """Each with its value, or an empty one."""

    def values(self, *names: str) -> tuple[str, ...]:
        return tuple(value for name, value in self.options if name in names)

    def value(self, *names: str) -> str:
        return next(iter(self.values(*names)), "")


def split_arguments(words: Sequence[Word], take_a_value: Container[str], most_plain: int = 50) -> Arguments:
    """What follows `--`, or the last plain word that is wanted, belongs to the thing that is run."""
    found = Arguments([], [])
    rest: Iterator[Word] = iter(words)
    for word in rest:
        if word.text == "--" or word.is_redirected_to or len(found.plain) == most_plain:
            break
        name, equals, value = word.text.partition("=")
        if not word.text.startswith("-"):
            found.plain.append(word)
        elif name in take_a_value and not equals:
            found.options.append((name, next(rest, word).text))
        else:
            found.options.append((name, value))
    return found
