"""A completion's text, for clients with and without snippets."""

from __future__ import annotations

import itertools
import re

from skill_lsp.hosts.starters import GAP
from skill_lsp.rules.completion import STOP


def as_snippet(text: str) -> str:
    """The cursor ends at the last stop."""
    first, *others = map(_escaped, text.split(STOP))
    numbers = [*range(1, len(others)), 0]
    return first + "".join(f"${{{number}}}{piece}" for number, piece in zip(numbers, others, strict=False))


def as_plain_text(text: str) -> str:
    """On one line, as only a snippet is indented to fit its place."""
    return re.sub(r"\n\t*", "", text.replace(",\n", ", \n")).replace(STOP, "")


def with_gaps_selected(new_file: str) -> str:
    """With a tab stop on each part that is left to write."""
    stops = itertools.count(1)
    return re.sub(GAP, lambda gap: f"${{{next(stops)}:{gap[0]}}}", _escaped(new_file))


def _escaped(text: str) -> str:
    return re.sub(r"[$}\\]", r"\\\g<0>", text)
