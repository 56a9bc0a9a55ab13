"""Fences as their author meant them.

A template in a ``` fence often holds ``` fences of its own. CommonMark ends the template at the first
inner closer, so the rest of the sample looks like prose and the prose after it looks like code.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import TooComplexError
from skill_lsp.syntax.markdown.blocks import Fence

_FENCE_LINE = re.compile(r"^([ \t>]*+)(`{3,}+|~{3,}+)[ \t]*+([^`\n]*+)$", re.MULTILINE)
_TEMPLATE_LANGUAGES = frozenset({"", "markdown", "md", "mdx", "text", "txt", "xml", "yaml", "plaintext"})
_MOST_INNER_LINES = 400
_MOST_UNMATCHED = 500


class Nest(NamedTuple):
    """The markers of an outer fence, and of those inside it that end it early."""

    opener: Span
    closer: Span
    inner: tuple[Span, ...]


class _Line(NamedTuple):
    marker: Span
    indent: int
    info: str


def find_nests(text: str, fences: list[Fence]) -> list[Nest]:
    suspect = next((fence for fence in fences if _ends_early(text, fence)), None)
    if not suspect:
        return []
    lines = [
        _Line(Span(*match.span(2)), len(match[1]), match[3].strip())
        for match in _FENCE_LINE.finditer(text, suspect.span.start)
    ]
    nests: list[Nest] = []
    at = unmatched = 0
    while at < len(lines):
        rivals = _up_to_intended_closer(text, lines[at], _rivals(text, lines, at))
        if len(rivals) > 1:
            nests.append(
                Nest(lines[at].marker, rivals[-1].marker, tuple(line.marker for line in rivals[:-1]))
            )
        elif not rivals and (unmatched := unmatched + 1) > _MOST_UNMATCHED:
            raise TooComplexError
        closer = (
            rivals[-1] if rivals else next((line for line in _rivals(text, lines, at) if not line.info), None)
        )
        at = bisect_left(lines, closer) + 1 if closer else at + 1
    return nests


def _rivals(text: str, lines: list[_Line], at: int) -> Iterator[_Line]:
    """The later markers that are long enough to close this one."""
    marker = lines[at].marker.of(text)
    return (
        line for line in lines[at + 1 : at + _MOST_INNER_LINES] if text.startswith(marker, line.marker.start)
    )


def hide_inner_markers(text: str, nests: list[Nest]) -> str:
    """The same text, of the same length, in which inner markers close nothing."""
    pieces, position = [], 0
    for start, end in (marker for nest in nests for marker in nest.inner):
        pieces += [text[position:start], "'" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def _ends_early(text: str, fence: Fence) -> bool:
    if not fence.marker:
        return False
    if _language(fence.language) in ("markdown", "md") and _introduces_code(text, fence.body.end + 1):
        return True
    if text.find(fence.marker, *fence.body) < 0:
        return False
    return any(
        line[3] and line[2].startswith(fence.marker) for line in _FENCE_LINE.finditer(text, *fence.body)
    )


def _up_to_intended_closer(text: str, opener: _Line, rivals: Iterator[_Line]) -> list[_Line]:
    """A marker with a language can only open; a bare one closes, unless it evidently starts a block."""
    is_markdown = _language(opener.info) in ("markdown", "md")
    holds_markdown = [_language(opener.info) in _TEMPLATE_LANGUAGES]
    passed = [opener]
    for line in rivals:
        passed.append(line)
        if line.info:
            if not holds_markdown[-1] and not _in_string(text, passed[-2], line):
                return []
            holds_markdown.append(_language(line.info) in ("markdown", "md"))
        elif len(holds_markdown) == 1 and (
            line.indent >= opener.indent + 4 or (is_markdown and _introduces_code(text, line.marker.start))
        ):
            holds_markdown.append(False)
        else:
            holds_markdown.pop()
            if not holds_markdown:
                return passed[1:]
    return []


def _language(info: str) -> str:
    """Without a title, or the file's name of `markdown:docs/plan.md`."""
    return info.lower().partition(" ")[0].partition(":")[0]


def _in_string(text: str, previous: _Line, line: _Line) -> bool:
    """Code holds a fence only inside a string or a heredoc; otherwise its own closer was forgotten."""
    return bool(re.search(r"\"\"\"|'''|`|<<|\|\n", text[previous.marker.end : line.marker.start]))


def _introduces_code(text: str, offset: int) -> bool:
    """A bare marker after a lead-in, a heading or a blank line, with text right under it, opens a block."""
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    if end < 0 or not text[end + 1 : end + 200].partition("\n")[0].strip() or text[end + 1] == "<":
        return False
    above = text[max(0, start - 200) : start]
    return above[:-1].rpartition("\n")[2].startswith("##") or above.endswith(
        ("\n\n", ":\n", ":**\n", "**:\n")
    )
