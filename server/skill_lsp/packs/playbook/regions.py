"""Asking many times whether an offset lies in any of many spans."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from skill_lsp.model.text import Span


class Regions:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._outermost: list[Span] = []
        for span in sorted(spans):
            if not self._outermost or span.end > self._outermost[-1].end:
                self._outermost.append(span)

    def hold(self, span: Span) -> bool:
        index = bisect_right(self._outermost, span.start, key=lambda each: each.start)
        return index > 0 and self._outermost[index - 1].holds(span.start)
