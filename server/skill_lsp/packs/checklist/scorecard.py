"""The checklist's scorecard: items passed of those that apply and could be assessed."""

from __future__ import annotations

from typing import Any

from skill_lsp.loading.imports import cycle_through, imports_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.packs.checklist.source import PROVENANCE
from skill_lsp.rules.api import File, Outcome, Problem
from skill_lsp.rules.messages import unassessed_entry, unassessed_line
from skill_lsp.rules.pack import Scorecard

_WHAT_IT_MEASURES = (
    "This measures the fit to one template, skills-bto, and not whether the instructions work."
)
_GRADES = (
    (90, "EXCELLENT", "proceed to evaluation"),
    (80, "PASS", "proceed to evaluation"),
    (60, "CONDITIONAL", "fix and check again"),
    (0, "FAIL", "back to building"),
)


def scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    items = [outcome for outcome in outcomes if outcome.rule.provenance == PROVENANCE]
    if file.kind is Kind.SKILL:
        items = [_with_parts(file, item) for item in items]
    items.sort(key=lambda item: (not _is_universal(item), item.rule.id))
    assessed = [item for item in items if item.status != "not assessed"]
    if not assessed:
        return None
    universal = _tally([item for item in assessed if _is_universal(item)])
    specific = _tally([item for item in assessed if not _is_universal(item)])
    passed = universal["passed"] + specific["passed"]
    # Rounded down, so that the number shown never reaches a grade that the file missed.
    percent = 1000 * passed // len(assessed) / 10
    status, verdict = next((status, verdict) for least, status, verdict in _GRADES if percent >= least)
    failed = [_failure(file, item, outcomes) for item in items if item.status == "failed"]
    skipped = [item.rule for item in items if item.status == "not assessed"]
    lines = [
        _WHAT_IT_MEASURES,
        f"Universal:     {universal['passed']} of {universal['applicable']}",
        f"Type-specific: {specific['passed']} of {specific['applicable']} ({file.kind})",
        f"Pass rate:     {percent:g}%",
        *(["Failed:"] if failed else []),
        *(f"  {_failure_line(failure)}" for failure in failed),
        *(["Not assessed:"] if skipped else []),
        *(f"  {unassessed_line(rule)}" for rule in skipped),
        f"Status:        {status}: {verdict}",
    ]
    data = {
        "artifact": str(file.kind),
        "measures": _WHAT_IT_MEASURES,
        "verdict": verdict,
        "universal": universal,
        "type_specific": specific,
        "failed": failed,
        "not_assessed": [unassessed_entry(rule) for rule in skipped],
    }
    return Scorecard(
        "checklist",
        status,
        percent,
        f"Checklist {int(percent)}% {status} ({passed} of {len(assessed)})",
        lines,
        data,
    )


def _with_parts(skill: File, item: Outcome) -> Outcome:
    """Two items speak of every file of a skill, and their findings sit in those files."""
    if item.rule.id not in ("SK-15", "SK-16"):
        return item
    view = skill.view
    parts = [
        File(view, path) for path in view.files_under(paths.parent(skill.path)) if paths.is_markdown(path)
    ]
    parts = [part for part in parts if part.role.skill == skill.role.skill]
    if item.rule.check:
        # The spans are another file's, so the message names that file.
        problems = [
            problem._replace(span=skill.doc.head, message=f"{part.path}: {problem.message}")
            for part in parts
            for problem in item.rule.check(part)
        ]
        return item._replace(status="failed", problems=problems) if problems else item
    edges = ((part.path, target) for part in parts for target in imports_of(view, part.path))
    return item._replace(status="failed") if any(cycle_through(view, *edge) for edge in edges) else item


def _is_universal(item: Outcome) -> bool:
    return item.rule.id.startswith("U-")


def _tally(items: list[Outcome]) -> dict[str, int]:
    return {"passed": sum(item.status == "passed" for item in items), "applicable": len(items)}


def _failure(file: File, item: Outcome, outcomes: list[Outcome]) -> dict[str, Any]:
    """An item counts as fixable where each of its problems has a fix, whichever rule reports them."""
    rule = item.rule
    problems = item.problems or [
        problem for outcome in outcomes for problem in outcome.problems if rule.id in problem.also
    ]
    fixes = [problem.fixes[0] for problem in problems if problem.fixes and (rule.fix or not rule.check)]
    fix = (
        None
        if not fixes or len(fixes) < len(problems)
        else "safe"
        if all(fix.safe for fix in fixes)
        else "unsafe"
    )
    first = min(problems, key=lambda problem: problem.span, default=Problem(file.doc.head, rule.summary))
    return {
        "rule": rule.id,
        "name": rule.name,
        "summary": rule.summary,
        "fix": fix,
        "message": one_line(first.message),
        "line": file.doc.lines.line_of(first.span.start) + 1,
        "count": max(1, len(problems)),
    }


def _failure_line(failure: dict[str, Any]) -> str:
    more = f" ({failure['count'] - 1:,} more)" if failure["count"] > 1 else ""
    fix = f" [{failure['fix']} fix]" if failure["fix"] else ""
    return f"{failure['rule']:5} line {failure['line']}: {failure['message']}{more}{fix}"
