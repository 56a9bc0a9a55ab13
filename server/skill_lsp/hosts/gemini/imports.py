"""Gemini CLI's imports. Sources: `memoryImportProcessor.ts` at 5411f11, and observations of 0.72.0.

It knows no Markdown but backticks. An import follows white space and runs to the next.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.entries import Mention
from skill_lsp.hosts.mentions import IN_CODE, LONGEST_PATH, Regions, at_signs, bad_lead, bad_start
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

_WHITE_SPACE = " \t\r\n"
_PATH = re.compile(rf"[^{_WHITE_SPACE}]{{1,{LONGEST_PATH}}}")
_FIRST_CHARACTER = re.compile(r"[A-Za-z./]")
_BACKTICKS = re.compile("`+")


def mentions(document: Document) -> Iterator[Mention]:
    text = document.text
    if "@" not in text:
        return
    code = Regions(_code_regions(text))
    for at in at_signs(text):
        match = _PATH.match(text, at + 1)
        path = match[0] if match else ""
        span = Span(at, at + 1 + len(path))
        if at in code:
            yield Mention(span, path, IN_CODE)
        elif at and text[at - 1] not in _WHITE_SPACE:
            yield Mention(span, path, bad_lead(text[at - 1]))
        elif not _FIRST_CHARACTER.match(path):
            yield Mention(span, path, bad_start(path))
        else:
            yield Mention(span, path)


def _code_regions(text: str) -> Iterator[Span]:
    """From some backticks to the next as many, across lines and paragraphs. Where none follow, fewer are tried."""
    position = 0
    unclosed = len(text)  # The fewest backticks in a row that are known not to come again.
    while opener := _BACKTICKS.search(text, position):
        position = opener.end()
        for length in range(min(len(opener[0]), unclosed - 1), 0, -1):
            closer = text.find("`" * length, opener.start() + length)
            if closer >= 0:
                position = closer + length
                yield Span(opener.start(), position)
                break
            unclosed = length
