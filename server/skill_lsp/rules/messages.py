"""Pieces of the messages and scorecards of several packs."""

from __future__ import annotations

from collections.abc import Sequence

from skill_lsp.rules.api import Rule


def listed(words: Sequence[str], last: str = "and") -> str:
    """For example "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def did_you_mean(*candidates: str | None) -> str:
    """A sentence to append to a message, or nothing."""
    meant = [candidate for candidate in candidates if candidate]
    return f" Did you mean {listed(meant, 'or')}?" if meant else ""


def unassessed_line(rule: Rule) -> str:
    return f"{rule.id:5} {rule.name}" + " (needs review)" * rule.review


def unassessed_entry(rule: Rule) -> dict[str, str | bool]:
    return {"rule": rule.id, "name": rule.name, "review": rule.review}
