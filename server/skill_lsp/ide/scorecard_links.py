"""Where in its file each item that a scorecard lists has failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.rules.api import Outcome, Problem

_RULE_ID = re.compile(r"\b[A-Z][A-Z0-9]*-?[A-Z]?\d[\w.]*\b")


class CardLink(NamedTuple):
    line: int
    """Of the scorecard's text."""
    columns: Span
    problem: Problem


def card_links(text: str, outcomes: list[Outcome]) -> Iterator[CardLink]:
    """The ID of each failed rule leads to its first problem, whichever rule reports that."""
    first: dict[str, Problem] = {}
    found = [(problem, outcome.rule.id) for outcome in outcomes for problem in outcome.problems]
    for problem, rule in sorted(found, key=lambda each: each[0].span):
        for rule_id in (rule, *problem.also):
            first.setdefault(rule_id, problem)
    for number, line in enumerate(text.split("\n")):
        for word in _RULE_ID.finditer(line):
            if word[0] in first:
                yield CardLink(number, Span(*word.span()), first[word[0]])
