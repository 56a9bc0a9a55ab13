"""A scorecard as a page, in which each failed item links to its line."""

from __future__ import annotations

import re

from skill_lsp.ide.pages import Page, PageLink
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, Outcome, Problem

_RULE_ID = re.compile(r"\b[A-Z][A-Z-]+\d[\w.]*\b")


def scorecard_page(file: File, text: str, outcomes: list[Outcome]) -> Page:
    page, problems = Page(), _first_problems(outcomes)
    for number, line in enumerate(text.split("\n")):
        page.add(line)
        for word in _RULE_ID.finditer(line):
            if problem := problems.get(word[0]):
                target = file.doc.lines.line_of(problem.span.start) + 1
                tooltip = one_line(f"Line {target}: {problem.message}")
                page.links.append(PageLink(number, Span(*word.span()), file.path, target, tooltip))
    return page


def _first_problems(outcomes: list[Outcome]) -> dict[str, Problem]:
    """By the ID of each failed rule, whichever rule reports its problems."""
    first: dict[str, Problem] = {}
    found = [(problem, outcome.rule.id) for outcome in outcomes for problem in outcome.problems]
    for problem, rule in sorted(found, key=lambda each: each[0].span):
        for rule_id in (rule, *problem.also):
            first.setdefault(rule_id, problem)
    return first
