"""The globs that scope a rule, and the files that each matches in its host's dialect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.globs import expand_braces
from skill_lsp.hosts.registry import host_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

_MOST_PATTERNS = 200
_MOST_SPELLINGS = 50


class RuleGlob(NamedTuple):
    pattern: str
    span: Span

    @property
    def fixed_part(self) -> str:
        """The folders before its first wildcard, or all of it if it has none."""
        head, *rest = re.split(r"[*?\[{]", self.pattern.removeprefix("./").lstrip("/"), maxsplit=1)
        return paths.parent(head) if rest else head.rstrip("/")

    @property
    def fixed_span(self) -> Span:
        start = self.span.start + self.pattern.find(self.fixed_part)
        return Span(start, start + len(self.fixed_part))


def rule_globs(role: Role, document: Document) -> list[RuleGlob]:
    """Without those that exclude."""
    return [glob for glob in written_globs(role, document) if not glob.pattern.startswith("!")]


def written_globs(role: Role, document: Document) -> list[RuleGlob]:
    """Without those that are written with escapes."""
    dialect = host_of(role).rule_globs if role.kind is Kind.RULE else None
    value = document.fields.get(dialect.key) if dialect else None
    if not dialect or not value:
        return []
    found, position = [], value.span.start
    for pattern in dialect.patterns(document.fields)[:_MOST_PATTERNS]:
        start = document.text.find(pattern, position, value.span.end)
        if start >= 0:
            position = start + len(pattern)
            found.append(RuleGlob(pattern, Span(start, position)))
    return found


def matching_files(view: View, role: Role, pattern: str) -> Iterator[str]:
    """In order. A long literal of the pattern sieves the files first, for there may be very many."""
    if not (dialect := host_of(role).rule_globs):
        return
    literals = {_longest_literal(spelling) for spelling in expand_braces(pattern)}
    sieve = re.compile(
        "|".join(map(re.escape, literals)) if len(literals) <= _MOST_SPELLINGS else "", re.IGNORECASE
    )
    prefix = f"{role.project}/" if role.project else ""
    for path in filter(sieve.search, _sorted_files(view)):
        if path.startswith(prefix) and dialect.matches(pattern, path.removeprefix(prefix)):
            yield path


@remembered
def first_match(view: View, role: Role, pattern: str) -> str | None:
    return next(matching_files(view, role, pattern), None)


def _longest_literal(pattern: str) -> str:
    return max((part.strip("/") for part in re.split(r"[*?]|\[.*\]", pattern.removeprefix("./"))), key=len)


@remembered
def _sorted_files(view: View) -> list[str]:
    return sorted(view.all_files())
