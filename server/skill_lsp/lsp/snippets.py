"""A completion's text, for clients with and without snippets."""

from __future__ import annotations

import re

from skill_lsp.rules.completion import STOP


def as_snippet(text: str) -> str:
    """The cursor ends at the last stop."""
    first, *others = (re.sub(r"[$}\\]", r"\\\g<0>", piece) for piece in text.split(STOP))
    numbers = [*range(1, len(others)), 0]
    return first + "".join(f"${{{number}}}{piece}" for number, piece in zip(numbers, others, strict=False))


def as_plain_text(text: str) -> str:
    """On one line, as only a snippet is indented to fit its place."""
    return re.sub(r"\n\t*", "", text.replace(",\n", ", \n")).replace(STOP, "")
