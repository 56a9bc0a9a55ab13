"""The scenario scorecard: four parts, each with its own minimum."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.rules.api import Outcome
from skill_lsp.rules.messages import unassessed_entry, unassessed_line
from skill_lsp.rules.pack import Scorecard


class _Part(NamedTuple):
    key: str
    prefix: str
    total: int
    minimum: int
    """What Good needs."""


_PARTS = (
    _Part("completeness", "SC-1.", 7, 6),
    _Part("quality", "SC-2.", 7, 5),
    _Part("mistakes_avoided", "SC-3.", 7, 7),
    _Part("practices", "SC-4.", 4, 2),
)


def _grade(scores: list[int]) -> str:
    pairs = list(zip(scores, _PARTS, strict=True))
    if all(score == part.total for score, part in pairs):
        return "Excellent"
    return "Good" if all(score >= part.minimum for score, part in pairs) else "Needs Work"


def _tally(items: list[Outcome], status: str) -> list[int]:
    return [
        sum(item.status == status and item.rule.id.startswith(part.prefix) for item in items)
        for part in _PARTS
    ]


def scorecard(outcomes: list[Outcome]) -> Scorecard | None:
    items = [outcome for outcome in outcomes if outcome.rule.id.startswith("SC-")]
    if not items:
        return None
    items.sort(key=lambda item: item.rule.id)
    passed, failed = _tally(items, "passed"), _tally(items, "failed")
    # What was not assessed, or is turned off, could go either way.
    at_best = [part.total - failures for part, failures in zip(_PARTS, failed, strict=True)]
    lowest, highest = _grade(passed), _grade(at_best)
    status = lowest if lowest == highest else f"{lowest} to {highest}"
    assessed = sum(passed) + sum(failed)
    gaps = [item for item in items if item.status == "failed"]
    skipped = [item.rule for item in items if item.status == "not assessed"]

    lines, parts = [], {}
    for part, least, most in zip(_PARTS, passed, at_best, strict=True):
        name = part.key.replace("_", " ").capitalize() + ":"
        still_open = f", {most - least} not assessed" if most > least else ""
        lines.append(f"{name:17} {least}/{part.total}{still_open} (Good needs {part.minimum})")
        parts[part.key] = {
            "passed": least,
            "not_assessed": most - least,
            "total": part.total,
            "minimum": part.minimum,
        }
    lines += ["Gaps:"] * bool(gaps) + [f"  {gap.rule.id} {gap.rule.summary}" for gap in gaps]
    lines += ["Not assessed:"] * bool(skipped)
    lines += [f"  {unassessed_line(rule)}" for rule in skipped]
    lines.append(f"{'Status:':17} {status}")
    data = {
        **parts,
        "range": {"lowest": lowest, "highest": highest},
        "gaps": [{"rule": gap.rule.id, "name": gap.rule.name, "summary": gap.rule.summary} for gap in gaps],
        "not_assessed": [unassessed_entry(rule) for rule in skipped],
    }
    scores = ", ".join(f"{score}/{part.total}" for score, part in zip(passed, _PARTS, strict=True))
    percent = 1000 * sum(passed) // assessed / 10 if assessed else None
    return Scorecard("scenario", status, percent, f"{status} ({scores})", lines, data)
