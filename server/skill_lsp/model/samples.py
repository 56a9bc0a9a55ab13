"""Telling a made-up token from a real one."""

from __future__ import annotations

import re
from itertools import pairwise

from skill_lsp.model.text import Span

_SAMPLE_WORDS = (
    "example sample placeholder redacted dummy fake your changeme replace insert secret token test xxxx"
)
_SAMPLE_WORD = "|".join(
    spelling for word in _SAMPLE_WORDS.split() for spelling in (word, word.upper(), word.title())
)
# The subject of the token in nearly every text about them, "1234567890", as its payload encodes it.
_SAMPLE_SUBJECT = "eyJzdWIiOiIxMjM0NTY3ODkw"
_WORDS_IN_A_ROW = r"(?:[-_][a-z]{3,}){4}[-_]"
_JUDGED_LENGTH = 200


def is_evident_sample(text: str, span: Span) -> bool:
    """Whether a token was typed by hand: real ones are random."""
    token = span.of(text)[:_JUDGED_LENGTH].strip()
    if _SAMPLE_SUBJECT in token or text.startswith(("...", "…"), span.end) or re.search(_SAMPLE_WORD, token):
        return True
    body = re.sub(r"^(?:AKIA|(?:[a-z]{2,10}\d{0,2}[-_]){1,3})", "", token)
    if "..." in token or re.fullmatch(r"[a-z_-]*", body) or re.search(_WORDS_IN_A_ROW, token):
        return True
    return _is_counting(body.lower()) or len(set(body)) < 6


def _is_counting(body: str) -> bool:
    """As in `abcdef123456`, and in `a1b2c3d4` and `abc123def456`, where letters and digits count apart."""
    apart = re.sub(r"[^a-z]", "", body) + re.sub(r"\D", "", body)
    steps = [ord(second) - ord(first) for first, second in pairwise(body)]
    steps_apart = [ord(second) - ord(first) for first, second in pairwise(apart)]
    return sum(step in (0, 1) for step in steps) > 0.6 * len(steps) or (
        steps_apart.count(1) > 0.6 * len(steps_apart)
    )
