"""Diagrams of folders, drawn with branches as `tree` does, or by indentation alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown.blocks import Fence
from skill_lsp.syntax.markdown.commands import PLAIN_LANGUAGES, SHELL_LANGUAGES
from skill_lsp.syntax.markdown.scannable import Scannable

_MOST_LINES = 1_000
_BRANCH = r"[├└┣┗╰][─━-]*|[|`+\\]-{2,}"
_LINE = re.compile(
    rf"""(?P<indent> [\s│┃|]*? ) (?P<branch> {_BRANCH} )? [ \t\xa0]*
         (?: [📁📂📄📦📜] [ ]* )?
         (?P<name> [^\s│┃|├└┣┗╰─━#（：←→—]++ ) (?P<note> .* )""",
    re.VERBOSE,
)


class Entry(NamedTuple):
    name: str
    span: Span
    folder: str
    """The way to it from the top of its diagram, without the root."""
    note: str
    """The rest of its line."""

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}".strip("/")


class Diagram(NamedTuple):
    root: Entry | None
    """The line above the first branch. It may be a path, or only the project's name."""
    entries: tuple[Entry, ...]

    def entry_at(self, span: Span) -> Entry:
        return next(entry for entry in self.entries if entry.span == span)

    def has_children(self, entry: Entry) -> bool:
        return any(other.folder == entry.path for other in self.entries)


def find_diagrams(document: Scannable) -> list[Diagram]:
    text = document.text
    fences = (fence for fence in document.fences if _holds_diagram(text, fence))
    return [diagram for fence in fences for diagram in _diagrams_in(text, fence.body) if diagram.entries]


def _holds_diagram(text: str, fence: Fence) -> bool:
    body = fence.body.of(text)
    if body.count("\n") > _MOST_LINES or "┌" in body:  # That corner belongs to a box.
        return False
    if fence.language not in {*PLAIN_LANGUAGES, *SHELL_LANGUAGES, "tree"}:
        return False
    if re.search(r"[├└┣┗]|[|`+]-- ", body):
        return True
    return bool(re.search(r"(?m)^( *)[\w./-]+/(?: .*)?\n\1 +[\w.]", body))


def _diagrams_in(text: str, body: Span) -> Iterator[Diagram]:
    root: Entry | None = None
    entries: list[Entry] = []
    above: list[tuple[int, Entry]] = []
    """The entries that the next line may lie in, each with its column."""
    margin = None
    has_branches = re.search("[├└┣┗]", body.of(text)) is not None
    for line in re.compile(r"[^\n]+").finditer(text, *body):
        if not (match := _LINE.fullmatch(text, *line.span())):
            continue
        column = (match.start("branch") if match["branch"] else match.start("name")) - line.start()
        margin = column if margin is None else min(margin, column)
        entry = Entry(match["name"], Span(*match.span("name")), "", match["note"].strip())
        if not match["branch"] and column == margin:
            yield Diagram(root, tuple(entries))
            root, entries, above = entry, [], []
            continue
        if not match["branch"] and (has_branches or _starts_under_the_last_note(text, entries, column)):
            continue  # A note runs on.
        above = [(start, folder) for start, folder in above if start < column]
        entries.append(entry._replace(folder=above[-1][1].path if above else ""))
        above.append((column, entries[-1]))
    yield Diagram(root, tuple(entries))


def _starts_under_the_last_note(text: str, entries: list[Entry], column: int) -> bool:
    if not entries or not entries[-1].note:
        return False
    last = entries[-1]
    line_start = text.rfind("\n", 0, last.span.start) + 1
    return column >= text.index(last.note, last.span.end) - line_start
