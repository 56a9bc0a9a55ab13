"""The runs of plain text in Markdown, as a parser that knows HTML blocks hands them on.

`Document` reads a file as its author meant it, with HTML blocks off. A host that parses Markdown does not.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown import inline

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

NotText = Literal["frontmatter", "code", "comment", "html", "markup"]

_ESCAPE = r"\\[!-/:-@\[-`{-~]"
_VALUE = r"""(?:"[^"]{0,500}"|'[^']{0,500}'|[^\s"'=<>`]++)"""
_ATTRIBUTE = rf"\s++[A-Za-z_:][\w.:-]*+(?:\s*+=\s*+{_VALUE})?"
_TAG = rf"</?[A-Za-z][A-Za-z0-9-]*+(?:{_ATTRIBUTE})*+\s*+/?>"
_AUTOLINK = r"<[A-Za-z][\w+.-]{1,31}:[^\s<>]*+>"
_ESCAPE_OR_TAG = re.compile(f"{_ESCAPE}|{_TAG}|{_AUTOLINK}")
_CONTAINER_MARKS = re.compile(r"^(?:[ \t]*+>)++", re.MULTILINE)
_BLOCK_TAG = re.compile(r"^[ \t>*+\d.)-]*+<", re.MULTILINE)


class _Part(NamedTuple):
    span: Span
    kind: NotText


class TextRuns:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._blocks = _opaque_blocks(document)
        self._inline: dict[Span, list[_Part]] = {}

    def around(self, offset: int) -> Span | NotText:
        """The run of text that holds an offset, or what stands there instead."""
        if offset < self._document.body_start:
            return "frontmatter"
        if block := _part_at(self._blocks, offset):
            return self._in_opaque_block(block, offset)
        paragraph = self._paragraph_at(offset)
        if paragraph not in self._inline:
            self._inline[paragraph] = _inline_parts(self._document.text, paragraph)
        return _run_among(self._inline[paragraph], paragraph, offset)

    def _paragraph_at(self, offset: int) -> Span:
        paragraph = self._document.block_at(offset)
        index = bisect_right(self._blocks, offset, key=lambda part: part.span.start)
        start = self._blocks[index - 1].span.end if index else 0
        end = self._blocks[index].span.start if index < len(self._blocks) else paragraph.end
        return Span(max(paragraph.start, start), min(paragraph.end, end))

    def _in_opaque_block(self, block: _Part, offset: int) -> Span | NotText:
        """A block that starts with a comment goes on to the end of that line, and the rest is text."""
        if block.kind != "comment":
            return block.kind
        if block.span not in self._inline:
            comments = inline.find_comments(block.span.of(self._document.text))
            start = block.span.start
            found = [_Part(Span(start + each.start, start + each.end), "comment") for each in comments]
            self._inline[block.span] = found or [block]
        return _run_among(self._inline[block.span], block.span, offset)


def _part_at(parts: list[_Part], offset: int) -> _Part | None:
    index = bisect_right(parts, offset, key=lambda part: part.span.start)
    return parts[index - 1] if index and offset < parts[index - 1].span.end else None


def _run_among(parts: list[_Part], whole: Span, offset: int) -> Span | NotText:
    if part := _part_at(parts, offset):
        return part.kind
    index = bisect_left(parts, offset, key=lambda part: part.span.start)
    start = parts[index - 1].span.end if index else whole.start
    return Span(start, parts[index].span.start if index < len(parts) else whole.end)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100})


def _opaque_blocks(document: Document) -> list[_Part]:
    """Code and HTML blocks, in order. Without a tag at a line's start, the document's own parse has them."""
    text, start = document.text, document.body_start
    if not _BLOCK_TAG.search(text, start):
        return [_Part(fence.span, "code") for fence in document.strict_fences]
    from markdown_it.token import Token

    tokens: list[Token] = []
    _parser().block.parse(text[start:], _parser(), {}, tokens)
    skipped = document.lines.line_of(start)
    parts = []
    for token in tokens:
        if token.map and token.type in ("fence", "code_block", "html_block"):
            first, last = (
                document.lines.line_span(skipped + line) for line in (token.map[0], token.map[1] - 1)
            )
            kind: NotText = "code"
            if token.type == "html_block":
                kind = "comment" if token.content.lstrip().startswith("<!--") else "html"
            parts.append(_Part(Span(first.start, last.end), kind))
    return parts


def _inline_parts(text: str, paragraph: Span) -> list[_Part]:
    """All that is not plain text, in order. Each step sees the text with the earlier steps' parts masked."""
    own = paragraph.of(text)
    whole = Span(0, len(own))
    parts: list[_Part] = []
    masked = own

    def take(kind: NotText, spans: Iterator[Span] | list[Span]) -> None:
        nonlocal masked
        found = sorted(spans)
        parts.extend(_Part(span, kind) for span in found)
        masked = _masked(masked, found)

    take("markup", (Span(*match.span()) for match in _CONTAINER_MARKS.finditer(masked)))
    take("code", (code.span for code in inline.find_code_spans(masked, whole)))
    take("comment", inline.find_comments(masked))
    take("markup", (Span(*match.span()) for match in _ESCAPE_OR_TAG.finditer(masked)))
    take("markup", _link_marks(masked))
    take("markup", _emphasis_marks(masked))
    shift = paragraph.start
    return [_Part(Span(span.start + shift, span.end + shift), kind) for span, kind in _outermost(parts)]


def _masked(text: str, spans: list[Span]) -> str:
    """With punctuation that means nothing, so that emphasis beside a span is read as before."""
    pieces, position = [], 0
    for start, end in spans:
        if start >= position:
            pieces += [text[position:start], "%" * (end - start)]
            position = end
    return "".join(pieces) + text[position:]


def _outermost(parts: list[_Part]) -> Iterator[_Part]:
    position = 0
    for part in sorted(parts, key=lambda part: (part.span.start, -part.span.end)):
        if part.span.start >= position:
            position = part.span.end
            yield part


def _link_marks(text: str) -> Iterator[Span]:
    for link in inline.find_links(text, text, Span(0, len(text)), {}):
        yield Span(link.span.start, link.label.start)
        yield Span(link.label.end, link.span.end)


def _emphasis_marks(text: str) -> Iterator[Span]:
    """Runs of `*` and `_` that pair up, by CommonMark's rules on what flanks them."""
    openers: dict[str, list[Span]] = {"*": [], "_": []}
    for match in re.finditer(r"\*+|_+", text):
        mark, span = match[0][0], Span(*match.span())
        before, after = text[span.start - 1 : span.start] or " ", text[span.end : span.end + 1] or " "
        can_open, can_close = _flanks(after, before), _flanks(before, after)
        if mark == "_":
            can_open, can_close = can_open and not before.isalnum(), can_close and not after.isalnum()
        if can_close and openers[mark]:
            yield openers[mark].pop()
            yield span
        elif can_open:
            openers[mark].append(span)


def _flanks(inside: str, outside: str) -> bool:
    return not inside.isspace() and (inside.isalnum() or not outside.isalnum())
