"""Code spans, comments and links, at their exact offsets.

markdown-it-py keeps no inline positions and takes seconds on long lines, so these three are scanned here
in linear time. A property test holds the result to markdown-it-py's.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skill_lsp.model.records import make_record
from skill_lsp.model.text import Span, span_of

_BACKTICKS = re.compile(r"`+")
_SINGLE_BACKTICKS = re.compile(r"`[^`]*+`")
_BRACKET = re.compile(r"\\.|[\[\]]", re.DOTALL)
_DESTINATION = r"""(?:<((?:[^<>\n\\]|\\.){0,1000}+)>|(?!<)((?:[^\s()\\]|\\.|\([^\s()]{0,200}+\)){0,1000}+))"""
_TITLE = r"""(?:\s++(?:"[^"]{0,500}+"|'[^']{0,500}+'|\([^()]{0,500}+\)))?"""
_INLINE_TAIL = re.compile(rf"\(\s*+{_DESTINATION}{_TITLE}\s*+\)")
_DEFINITION = re.compile(rf"[^\[]*\[((?:[^\]\\]|\\.)+)\]:\s*{_DESTINATION}")
_LABEL = re.compile(r"\[([^\[\]]{0,200})\]")


class CodeSpan(NamedTuple):
    span: Span
    content: Span


class Link(NamedTuple):
    span: Span
    label: Span
    destination: Span
    """Without angle brackets. For a use of a definition, this lies in the definition."""
    form: str
    """One of "inline", "definition" and "use"."""


def find_code_spans(text: str, block: Span) -> list[CodeSpan]:
    content = text[block.start : block.end]
    if "``" in content or "\\`" in content or text[block.start - 1 : block.start] == "\\":
        return _match_runs(text, block)
    spans = []
    for match in _SINGLE_BACKTICKS.finditer(text, *block):
        start, end = whole = match.span()
        spans.append(make_record(CodeSpan, (span_of(whole), span_of((start + 1, end - 1)))))
    return spans


def _match_runs(text: str, block: Span) -> list[CodeSpan]:
    runs = [match.span() for match in _BACKTICKS.finditer(text, *block)]
    later: dict[int, list[int]] = {}
    for index in range(len(runs) - 1, -1, -1):
        later.setdefault(runs[index][1] - runs[index][0], []).append(index)
    spans, resume = [], 0
    for index, (start, end) in enumerate(runs):
        if index < resume:
            continue
        if text[start - 1 : start] == "\\" and _is_escaped(text, start):
            start += 1
        closers = later.get(end - start, [])
        while closers and closers[-1] <= index:
            closers.pop()
        if closers:
            closer = runs[closers[-1]]
            spans.append(CodeSpan(Span(start, closer[1]), Span(end, closer[0])))
            resume = closers[-1] + 1
    return spans


def _is_escaped(text: str, offset: int) -> bool:
    start = offset
    while start and text[start - 1] == "\\":
        start -= 1
    return (offset - start) % 2 == 1


def find_comments(codeless: str) -> list[Span]:
    comments, position = [], 0
    while (start := codeless.find("<!--", position)) >= 0 and (end := codeless.find("-->", start + 2)) >= 0:
        comments.append(Span(start, position := end + 3))
    return comments


def find_definition(text: str, block: Span) -> Link | None:
    match = _DEFINITION.match(text, *block)
    if not match or match[1].startswith("^"):
        return None
    return Link(block, Span(*match.span(1)), Span(*match.span(match.lastindex or 0)), "definition")


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


def find_links(codeless: str, text: str, block: Span, definitions: dict[str, Link]) -> Iterator[Link]:
    """Links and images in a block. `codeless` is `text` with its code spans blanked."""
    openers: list[int] = []
    resume = 0
    for bracket in _BRACKET.finditer(codeless, *block):
        at = bracket.start()
        if at < resume:
            continue
        if bracket[0] == "[":
            openers.append(at)
        elif bracket[0] == "]" and openers:
            label = Span(openers.pop() + 1, at)
            if tail := _INLINE_TAIL.match(text, at + 1, block.end):
                resume = tail.end()
                yield Link(
                    Span(label.start - 1, resume), label, Span(*tail.span(tail.lastindex or 0)), "inline"
                )
            elif definitions and at - label.start < 1000:
                named = _LABEL.match(text, at + 1, block.end)
                if definition := definitions.get(
                    label_key(named[1] if named and named[1] else label.of(text))
                ):
                    resume = named.end() if named else at + 1
                    yield Link(Span(label.start - 1, resume), label, definition.destination, "use")


def blank(text: str, spans: Iterable[Span]) -> str:
    """The text with sorted spans turned to spaces. Offsets and lines stay."""
    pieces, position = [], 0
    for start, end in spans:
        if end <= position:
            continue
        start = max(start, position)
        pieces.append(text[position:start])
        if text.find("\n", start, end) < 0:
            pieces.append(" " * (end - start))
        else:
            pieces.append("\n".join([" " * len(line) for line in text[start:end].split("\n")]))
        position = end
    return "".join(pieces) + text[position:]
