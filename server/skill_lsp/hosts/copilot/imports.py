"""The imports of Copilot's command line. Source: observations of 1.0.102.

Only fences and code spans protect text. An import may follow anything but a part of a word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.entries import Mention
from skill_lsp.hosts.mentions import IN_CODE, LONGEST_PATH, Regions, at_signs, bad_lead
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

_PATH = re.compile(rf"[^\s<>`]{{0,{LONGEST_PATH}}}")
_PART_OF_A_WORD = re.compile(r"[A-Za-z0-9_]")
_SENTENCE_PUNCTUATION = ".,;:!?)]}\"'"


def mentions(document: Document) -> Iterator[Mention]:
    text = document.text
    if "@" not in text:
        return
    fences = [fence.span for fence in document.strict_fences if fence.marker]
    code = Regions([*fences, *(each.span for each in document.code_spans)])
    for at in at_signs(text):
        match = _PATH.match(text, at + 1)
        path = match[0].rstrip(_SENTENCE_PUNCTUATION) if match else ""
        span = Span(at, at + 1 + len(path))
        if at in code:
            yield Mention(span, path, IN_CODE)
        elif at and _PART_OF_A_WORD.match(text, at - 1):
            yield Mention(span, path, bad_lead(text[at - 1]))
        elif path:
            yield Mention(span, path)
