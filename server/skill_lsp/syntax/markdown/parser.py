"""Markdown blocks with their spans.

Block structure depends on how lines begin, not on their words. So a text is cut wherever a top-level block
must start, each piece is reduced to its markers, and markdown-it-py parses each distinct shape once. A
property test holds the result to a parse of the whole text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skill_lsp.model.records import make_record
from skill_lsp.model.text import LineIndex, Span
from skill_lsp.syntax.markdown.blocks import Blocks, Fence, Heading, ListItem, Table
from skill_lsp.syntax.markdown.commonmark import LineBlock, line_blocks
from skill_lsp.syntax.markdown.simple_shapes import simple_blocks

Piece = tuple[int, tuple[LineBlock, ...]]
"""Blocks, and the line from which their line numbers count."""

_OPENS_FENCE = r"`{3,}+(?![^\n]*`)|~{3,}+"
_SURE_START = rf"{_OPENS_FENCE}|#{{1,6}} |(?:[-*+]|1[.)]) +[^\s|]"
_BOUNDARY = re.compile(rf"\n(?:(?={_SURE_START})|\n(?=\S))")
_BOUNDARY_OR_NUMBER = re.compile(rf"\n(?:(?={_SURE_START}|\d{{1,9}}[.)] +[^\s|])|\n(?=\S))")
# Five pieces in six are one line, whose shape this gives in one step.
_ONE_LINE = re.compile(
    rf"""([-*+][ ] | [0-9]{{1,9}}[.)][ ] | \#{{1,6}}[ ])?+
         (?:\*\*|`)?+ (?:[^\s\-=*_+:|\#\d.)`~>\[] | \[(?!.*\]:))  # words, which are no further marker
         .*+ \n
         (?: (\n)(?=\S) | (?=(?-x:{_SURE_START})) | (?(1) (?=\d{{1,9}}[.)][ ]+[^\s|]) | (?!) ) )""",
    re.VERBOSE,
)
_FENCE = re.compile(rf" {{0,3}}({_OPENS_FENCE})")
_MARKERS = r"[ \t>]*+(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t][ \t>]*+)*+"
# A whole line with its ending, where every character counts; else its markers, which "x" will follow.
_LINE_SHAPE = re.compile(
    rf"({_MARKERS}(?:[-=*_+:|#0-9.)`~ \t]*+\n|(?:```|~~~).*\n))|({_MARKERS}(?:#{{1,6}}[ \t])?).*\n"
)
_CELL_TEXT = re.compile(r"[^|\\]+")
_ATX_TAIL = re.compile(r"(?:^|[ \t])#+$")
_LONGEST_KEPT_SHAPE = 60


def parse_blocks(text: str, lines: LineIndex, start: int) -> Blocks:
    """Parse from `start`, which is the start of a line. `lines` may index any text of the same shape."""
    return place_blocks(text, lines, _pieces(text, lines, start))


def _pieces(text: str, lines: LineIndex, start: int) -> Iterator[Piece]:
    line, starts, length = lines.line_of(start), lines.starts, len(text)
    while start < length:
        if one_line := _ONE_LINE.match(text, start):
            markers, blank_line = one_line.groups()
            count = 2 if blank_line else 1
            yield line, _one_line_blocks(markers, blank_line)
        elif text[start] == "\n":
            count = 1
        elif text[start] in "`~ " and (fence := _FENCE.match(text, start)):
            closer = _closer(fence[1]).search(text, fence.end())
            count = text.count("\n", start, closer.end() if closer else length - 1) + 1
            yield line, (make_record(LineBlock, ("fence", 0, count, fence[1], 0, 0, bool(closer))),)
        else:
            blocks, count = _next_piece(text, start, _BOUNDARY_OR_NUMBER)
            if blocks and not blocks[-1].depth:
                last = blocks[-1]
                if last.after == count and last.kind in ("paragraph", "definition"):
                    # A list that starts at 2 cannot interrupt a paragraph.
                    following = starts[line + count] if line + count < len(starts) else length
                    if text[following : following + 1].isdigit():
                        blocks, count = _next_piece(text, start, _BOUNDARY)
                        last = blocks[-1]
                if last.kind == "fence" and not last.closed and not last.depth and last.first:
                    blocks, count = blocks[:-1], last.first
            yield line, blocks
        line += count
        start = starts[line] if line < len(starts) else length


@lru_cache(maxsize=32)
def _closer(marker: str) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,3}}{marker[0]}{{{len(marker)},}}+[ \t]*+(?![^\n])")


def _next_piece(text: str, start: int, boundary: re.Pattern[str]) -> tuple[tuple[LineBlock, ...], int]:
    found = boundary.search(text, start)
    piece = text[start : found.end()] if found else text[start:]
    count = piece.count("\n")
    if "]:" in piece or piece[-1] != "\n":
        return line_blocks(piece), count + (piece[-1] != "\n")
    shape = _line_shapes(piece)
    return (_kept_blocks if count <= _LONGEST_KEPT_SHAPE else _blocks)(shape), count


def _line_shapes(piece: str) -> tuple[str, ...]:
    shapes = [whole or markers for whole, markers in _LINE_SHAPE.findall(piece)]
    if "|" in piece:
        for index, line in enumerate(piece.split("\n")):
            if "|" in line and shapes[index][-1:] != "\n":
                shapes[index] += _CELL_TEXT.sub("x", line[len(shapes[index]) :].rstrip()) + "\n"
    return tuple(shapes)


def _blocks(shape: tuple[str, ...]) -> tuple[LineBlock, ...]:
    text = "".join(line if line[-1:] == "\n" else f"{line}x\n" for line in shape)
    blocks = simple_blocks(text)
    return line_blocks(text) if blocks is None else blocks


@lru_cache(maxsize=256)
def _one_line_blocks(markers: str | None, blank_line: str | None) -> tuple[LineBlock, ...]:
    return _blocks((markers or "", "\n") if blank_line else (markers or "",))


_kept_blocks = lru_cache(maxsize=8192)(_blocks)


def place_blocks(text: str, lines: LineIndex, pieces: Iterable[Piece]) -> Blocks:
    starts = [*lines.starts, len(text) + 1, len(text) + 1]
    blocks = Blocks([], [], [], [], [], [])
    # The marker, start and end of the latest outermost list, which the next piece may continue.
    open_list = ("", 0, 0)
    for line, found in pieces:
        first_list = None
        for kind, first, after, markup, depth, list_line, closed in found:
            start, end = starts[line + first], starts[line + after] - 1
            span = make_record(Span, (start, end))
            if kind == "paragraph":
                blocks.paragraphs.append(span)
            elif kind == "item":
                if not first and not depth and markup == open_list[0] and text[start] != ">":
                    first_list = None if text[open_list[2] : start].strip(" \t\n") else open_list[1]
                list_start = (
                    starts[line + list_line] if list_line or depth or first_list is None else first_list
                )
                blocks.items.append(make_record(ListItem, (span, depth, markup in ".)", list_start)))
                if not depth and (text[start] == markup or text[start : start + 4].lstrip()[:1] != ">"):
                    open_list = markup, list_start, end
            elif kind == "heading":
                _add_heading(blocks, text, span, markup, after - first)
            elif kind == "fence":
                second = min(starts[line + first + 1], span.end + 1)
                info = text[text.find(markup, span.start) + len(markup) : second - 1].strip()
                body_start = min(second, span.end)
                body_end = max(body_start, starts[line + after - 1] - 1) if closed else span.end
                blocks.fences.append(Fence(span, Span(body_start, body_end), markup, info, closed))
            elif kind == "code":
                blocks.fences.append(Fence(span, span, "", "", True))
            elif kind == "table":
                blocks.tables.append(Table(span))
            else:
                blocks.definitions.append(span)
    return blocks


def _add_heading(blocks: Blocks, text: str, span: Span, markup: str, line_count: int) -> None:
    if markup[0] == "#":
        level, start = len(markup), text.find("#", span.start) + len(markup)
        raw = text[start : span.end].rstrip()
        raw = _ATX_TAIL.sub("", raw) if raw.endswith("#") else raw
    else:
        markers = re.compile(_MARKERS).match(text, span.start)
        level, start = 1 if markup == "=" else 2, markers.end() if markers else span.start
        raw = text[start : text.find("\n", start)]
        if line_count > 2 or re.match(r"[<@]|[\w-]+: ", raw):
            # A rule under a tag, an import, a field or a whole paragraph is meant as a rule.
            blocks.paragraphs.append(span)
            return
    content = raw.strip()
    start += len(raw) - len(raw.lstrip()) if content else 0
    blocks.headings.append(
        make_record(Heading, (level, content, span, make_record(Span, (start, start + len(content)))))
    )
