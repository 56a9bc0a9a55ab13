"""Changes to files: splices, and the operations that a splice cannot express."""

from __future__ import annotations

from collections.abc import Iterable
from posixpath import commonprefix
from typing import NamedTuple

from skill_lsp.model.source import LEGACY, Source
from skill_lsp.model.text import LineIndex, Span


class Edit(NamedTuple):
    """Replaces a span of `Source.text`. Write LF: the file's own ending is put back."""

    span: Span
    text: str


class CreateFile(NamedTuple):
    path: str
    text: str


class CreateFolder(NamedTuple):
    path: str


class Move(NamedTuple):
    """Moves a file or a folder."""

    path: str
    to: str


class Reencode(NamedTuple):
    """Saves a file as UTF-8 with no BOM."""

    path: str
    read_as: str = LEGACY
    """The encoding that the user chose for a file that does not show its own."""


Operation = CreateFile | CreateFolder | Move | Reencode


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...] = ()
    """In the file that has the finding."""
    operations: tuple[Operation, ...] = ()
    safe: bool = False
    manual: bool = False
    """Offered in the editor but never applied in bulk, because only the author can choose it."""


def insert(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def newline_at(lines: LineIndex, line: int) -> str:
    """The ending of a line of raw text, or of the line before the last one."""
    line = min(line, len(lines) - 2)
    return lines.text[lines.line_span(line).end : lines.starts[line + 1]] if line >= 0 else "\n"


def apply_edits(source: Source, edits: Iterable[Edit]) -> Source:
    """Splice edits that do not overlap, leaving every other byte as it was saved."""
    lines, raw_lines = LineIndex(source.text), LineIndex(source.raw)
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        place = lines.range(edit.span)
        start, end = raw_lines.span(place)
        pieces += [source.raw[position:start], edit.text.replace("\n", newline_at(raw_lines, place.line))]
        position = end
    return source.with_raw("".join(pieces) + source.raw[position:])


def keeps_other_bytes(source: Source, edits: Iterable[Edit]) -> bool:
    """Whether edits mean the same in whichever encoding a file that is not UTF-8 really has."""
    if source.encoding != LEGACY:
        return True
    for span, text in edits:
        if not (text + span.of(source.text)).isascii():
            return False
        # In Shift-JIS and GBK, the second byte of a character may look like a letter or a backslash.
        follows_stray_byte = not source.text[max(0, span.start - 1) : span.start].isascii()
        if follows_stray_byte and source.text[span.start : span.start + 1] >= "0":
            return False
    return True


def edits_between(old: str, new: str) -> list[Edit]:
    """Small splices that turn one text into another, so that an editor keeps its cursor and marks."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    if len(old_lines) != len(new_lines):
        return [_difference(old, new, 0)]
    starts = LineIndex(old).starts
    return [
        _difference(before, after, start)
        for before, after, start in zip(old_lines, new_lines, starts, strict=True)
        if before != after
    ]


def _difference(old: str, new: str, offset: int) -> Edit:
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    return Edit(Span(offset + head, offset + len(old) - tail), new[head : len(new) - tail])
