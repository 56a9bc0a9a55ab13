"""One record's checks, counted. What was not assessed counts neither way."""

from __future__ import annotations

from skill_lsp.rules.api import Outcome
from skill_lsp.rules.messages import unassessed_entry, unassessed_line
from skill_lsp.rules.pack import Scorecard


def score(outcomes: list[Outcome]) -> Scorecard | None:
    own = [outcome for outcome in outcomes if outcome.rule.id.startswith("WF-")]
    if not own:
        return None
    # A rule that is only reported through another was not judged unless that one was.
    unjudged = {
        covered for outcome in own if outcome.status == "not assessed" for covered in outcome.rule.covers
    }
    failed = [outcome.rule for outcome in own if outcome.status == "failed"]
    skipped = [
        outcome.rule for outcome in own if outcome.status == "not assessed" or outcome.rule.id in unjudged
    ]
    assessed = len(own) - len(skipped)
    passed = assessed - len(failed)
    status = "FAIL" if failed else "PASS" if assessed else "NOT ASSESSED"
    headline = f"{status} ({passed} of {assessed} workflow checks)"
    lines = [f"Failed: {rule.id} {rule.name}" for rule in failed]
    lines += [f"Not assessed: {unassessed_line(rule)}" for rule in skipped]
    data = {
        "passed": passed,
        "assessed": assessed,
        "failed": [{"rule": rule.id, "name": rule.name} for rule in failed],
        "not_assessed": [unassessed_entry(rule) for rule in skipped],
    }
    return Scorecard("workflow", status, 100 * passed / assessed if assessed else None, headline, lines, data)
