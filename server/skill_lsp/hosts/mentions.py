"""What the hosts' grammars of imports have in common."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from skill_lsp.hosts.entries import Cause, Reason
from skill_lsp.model.text import Span

IN_CODE = Reason(Cause.IN_CODE, "It stands in code.", "Move it out of the code.")
MOST_MENTIONS = 20_000
LONGEST_PATH = 500


class Regions:
    """Spans that may overlap, to ask whether any holds an offset."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._merged: list[Span] = []
        for span in sorted(spans):
            if self._merged and span.start <= self._merged[-1].end:
                self._merged[-1] = Span(self._merged[-1].start, max(span.end, self._merged[-1].end))
            else:
                self._merged.append(span)

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._merged, offset, key=lambda span: span.start)
        return index > 0 and offset < self._merged[index - 1].end


def at_signs(text: str) -> Iterator[int]:
    """Where an `@` has something directly after it."""
    for count, match in enumerate(re.finditer(r"@(?=\S)", text)):
        if count == MOST_MENTIONS:
            return
        yield match.start()


def bad_lead(character: str) -> Reason:
    return Reason(Cause.BAD_LEAD, f"The @ directly follows {character}.", "Put a space before the @.")


def bad_start(path: str) -> Reason:
    return Reason(Cause.BAD_START, f"The path starts with {path[:1]}.", "Put ./ before the path.")
