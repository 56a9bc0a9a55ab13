"""Blocks that a tool writes into every project's instructions. Its next run overwrites a correction."""

from __future__ import annotations

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

_OPENERS_AND_CLOSERS = (
    ("<laravel-boost-guidelines>", "</laravel-boost-guidelines>"),
    ("<!-- BEGIN BEADS INTEGRATION", "<!-- END BEADS INTEGRATION"),
)


def is_a_tools_boilerplate(document: Document, span: Span) -> bool:
    for opener, closer in _OPENERS_AND_CLOSERS:
        start = document.text.rfind(opener, 0, span.start)
        if start >= 0 and document.text.find(closer, start) > span.start:
            return True
    return False
