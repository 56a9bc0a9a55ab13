"""Inline suppressions: `<!-- skill-lsp: ignore REF-04 -->` and `<!-- skill-lsp: ignore-file U-03 -->`."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.limits import MOST_SUPPRESSED_RULES, MOST_SUPPRESSIONS

_DIRECTIVE = re.compile(r"(?:<!--|#|//)\s*skill-lsp:\s*([\w-]*)")
_REASON = re.compile(r"\s--\s|\s[-–—]\s|-->|[(:]")


class Suppression(NamedTuple):
    span: Span
    action: str
    """As written: "ignore" and "ignore-file" are the ones that exist."""
    rules: tuple[tuple[str, Span], ...]
    lines: range
    """The lines that "ignore" covers."""


def find_suppressions(document: Document) -> tuple[list[Suppression], Span | None]:
    """Those within the limits, and the first comment or rule name that is past them."""
    text = document.text
    if "skill-lsp:" not in text:
        return [], None
    found: list[Suppression] = []
    room = MOST_SUPPRESSED_RULES
    data_comments = _data_comments(document)
    entry_ends = _entry_ends(document) if data_comments else {}
    for comment in sorted([*document.comments, *data_comments]):
        if not (directive := _DIRECTIVE.match(text, *comment)):
            continue
        if len(found) == MOST_SUPPRESSIONS or not room:
            return found, comment
        reason = _REASON.search(text, directive.end(), comment.end)
        words = re.compile(r"[^\s,]+").finditer(
            text, directive.end(), reason.start() if reason else comment.end
        )
        rules = tuple((word[0], Span(*word.span())) for word in islice(words, room))
        lines = _covered_lines(document, comment)
        lines = range(lines.start, entry_ends.get(lines[-1], lines[-1]) + 1)
        found.append(Suppression(comment, directive[1], rules, lines))
        room -= len(rules)
        if unread := next(words, None):
            return found, Span(*unread.span())
    return found, None


def _data_comments(document: Document) -> list[Span]:
    """An HTML comment would break frontmatter and data, so there the directive is a comment of that format."""
    end = document.body_start if document.format == "markdown" else len(document.text)
    comments = re.compile(r"(?<!\S)(?:#|//) *skill-lsp:.*").finditer(document.text, 0, end)
    return [Span(*comment.span()) for comment in comments]


def data_of(document: Document) -> Node:
    """The frontmatter of Markdown, or all of any other file."""
    return document.fields if document.format == "markdown" else document.data.root


def _entry_ends(document: Document) -> dict[int, int]:
    """By the line on which a key or an item starts, the last line of its value. A comment covers all of it."""
    ends: dict[int, int] = {}
    line_of = document.lines.line_of

    def last_line(node: Node) -> int:
        entries = (*node.pairs, *((item, item) for item in node.items))
        last = line_of(node.span.start if entries else max(node.span.start, node.span.end - 1))
        for head, value in entries:
            first = line_of(head.span.start)
            ends[first] = max(last_line(value), ends.get(first, first))
            last = max(last, ends[first])
        return last

    last_line(data_of(document))
    return ends


def _covered_lines(document: Document, comment: Span) -> range:
    """Its own line or, when it stands alone, the next one with text (all of it, if that opens a fence)."""
    lines = document.lines
    first, last = lines.line_of(comment.start), lines.line_of(comment.end)
    around = (
        document.text[lines.starts[first] : comment.start]
        + document.text[comment.end : lines.line_span(last).end]
    )
    if around.strip(" \t>"):
        return range(first, last + 1)
    for line in range(last + 1, min(last + 50, len(lines))):
        text = lines.line_text(line).strip(" \t>")
        if text and not _DIRECTIVE.match(text):
            index = bisect_left(document.fences, ((lines.starts[line],),))
            opened = [
                fence
                for fence in document.fences[index : index + 1]
                if fence.span.start == lines.starts[line]
            ]
            return range(first, (lines.line_of(opened[0].span.end) if opened else line) + 1)
    return range(first, last + 1)
