"""Places in a text: offsets, lines and the column units that editors count in."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate, repeat
from operator import add
from typing import NamedTuple

BYTES_IN_A_TOKEN = 4

_LINE_END = re.compile(r"\r\n?|\n")


class Span(NamedTuple):
    """Offsets in code points, with an exclusive end."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def touches(self, offset: int) -> bool:
        """A cursor just after the last character still means this span."""
        return self.start <= offset <= self.end

    def overlaps(self, other: Span) -> bool:
        return self.start == other.start or (self.start < other.end and other.start < self.end)


span_of: Callable[[tuple[int, int]], Span] = partial(tuple.__new__, Span)
"""A span from a pair, twice as fast as the constructor: parsing makes one for every block."""


class Range(NamedTuple):
    """Zero-based lines and code-point columns: the same whatever the file's line endings."""

    line: int
    column: int
    end_line: int
    end_column: int


FILE_START = Range(0, 0, 0, 0)


class Location(NamedTuple):
    path: str
    range: Range = FILE_START


class LineIndex:
    """Splits at LF, CRLF and CR only, as the protocol does and `str.splitlines` does not."""

    __slots__ = ("starts", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        if "\r" in text:
            self.starts = [0, *[match.end() for match in _LINE_END.finditer(text)]]
        else:
            self.starts = list(accumulate(map(add, map(len, text.split("\n")[:-1]), repeat(1)), initial=0))

    def __len__(self) -> int:
        return len(self.starts)

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def line_span(self, line: int) -> Span:
        """A line without its ending. Lines past the last are empty."""
        if line + 1 >= len(self.starts):
            return Span(self.starts[line] if line < len(self.starts) else len(self.text), len(self.text))
        start, end = self.starts[line], self.starts[line + 1] - 1
        if end > start and self.text[end - 1] == "\r":
            end -= 1
        return Span(start, end)

    def line_at(self, offset: int) -> Span:
        return self.line_span(self.line_of(offset))

    def line_text(self, line: int) -> str:
        return self.line_span(line).of(self.text)

    def offset(self, line: int, column: int) -> int:
        start, end = self.line_span(line)
        return min(start + column, end)

    def range(self, span: Span) -> Range:
        first, last = self.line_of(span.start), self.line_of(span.end)
        return Range(first, span.start - self.starts[first], last, span.end - self.starts[last])

    def span(self, place: Range) -> Span:
        return Span(self.offset(place.line, place.column), self.offset(place.end_line, place.end_column))


def to_units(line: str, column: int, encoding: str) -> int:
    """A code-point column in the units of "utf-8", "utf-16" or "utf-32"."""
    before = line[:column]
    if encoding == "utf-32" or before.isascii():
        return len(before)
    if encoding == "utf-8":
        return len(before.encode("utf-8", "surrogatepass"))
    return len(before.encode("utf-16-le", "surrogatepass")) // 2


def from_units(line: str, units: int, encoding: str) -> int:
    """The inverse of `to_units`. A position inside a character means its start."""
    columns = range(min(units, len(line)) + 1)
    return max(0, bisect_right(columns, units, key=lambda column: to_units(line, column, encoding)) - 1)


def estimate_tokens(text: str) -> int:
    """Four bytes of UTF-8 to a token: a rule of thumb, as hosts do not publish their tokenisers."""
    return -(-utf8_size(text) // BYTES_IN_A_TOKEN)


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))
