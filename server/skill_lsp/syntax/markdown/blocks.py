"""The block structure of Markdown."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span


class Heading(NamedTuple):
    level: int
    text: str
    span: Span
    """Its whole line, and the underline of a setext heading."""
    text_span: Span


class Fence(NamedTuple):
    """A fenced code block, or an indented one, which has no marker."""

    span: Span
    body: Span
    marker: str
    info: str
    closed: bool

    @property
    def language(self) -> str:
        return self.info.lower().partition(" ")[0]


class ListItem(NamedTuple):
    span: Span
    """Whole lines, nested items included."""
    depth: int
    """0 in an outermost list."""
    ordered: bool
    list_start: int
    """Where its list begins, which tells lists apart."""


class Cell(NamedTuple):
    text: str
    span: Span


class Table(NamedTuple):
    span: Span

    def rows(self, text: str) -> list[list[Cell]]:
        """The header, then the data rows."""
        rows, start = [], self.span.start
        for number, line in enumerate(self.span.of(text).split("\n")):
            if number != 1:
                rows.append(_cells(line, start))
            start += len(line) + 1
        return rows


class Blocks(NamedTuple):
    headings: list[Heading]
    fences: list[Fence]
    items: list[ListItem]
    tables: list[Table]
    paragraphs: list[Span]
    """Whole lines, so with any list or quote marker."""
    definitions: list[Span]
    """Link reference definitions."""


def _cells(line: str, offset: int) -> list[Cell]:
    cells = []
    start = len(line) - len(line.lstrip(" \t>"))
    start += line.startswith("|", start)
    for end in [*(bar.start() for bar in re.finditer(r"(?<!\\)\|", line) if bar.start() >= start), len(line)]:
        raw = line[start:end]
        first = offset + end - len(raw.lstrip())
        if raw.strip() or end < len(line):
            cells.append(Cell(raw.strip(), Span(first, first + len(raw.strip()))))
        start = end + 1
    return cells
