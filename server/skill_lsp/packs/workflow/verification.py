"""Verification logs: V1a to V1c. The template's shape and the validator's both pass."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.findings import Related
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.declaring import Outline, Part, workflow_rule
from skill_lsp.packs.workflow.files import STATE_KIND
from skill_lsp.packs.workflow.plan import Plan
from skill_lsp.packs.workflow.progress import missing_logs
from skill_lsp.packs.workflow.records import LOG_BYTES
from skill_lsp.packs.workflow.samples import VERIFICATION, cut, edited, rewritten, sample
from skill_lsp.rules.api import File, Problem
from skill_lsp.syntax.document import Document

_GOOD = sample(VERIFICATION)
# In capitals anything may follow. In other cases it must stand alone, or "Fail fast" would be a result.
_WORD = r"(?:(?:PASS|FAIL)(?:ED)?\b|(?i:pass|fail)(?i:ed)?(?=[^\w\n]{0,9}(?:$|[→>(—])))"
_STATUS = rf"(?m)[^\w\n{{]{{0,9}}(?:{_WORD}[^\w\n]{{0,6}}[→>][^\w\n]{{0,6}}){{0,20}}({_WORD})(?! ?[/|] ?(?:PASS|FAIL))"
_OVERALL = r"(?:(?:overall|total|final|verification|종합|최종) ?(?:results?|verdict|status|결과|판정)?|result|verdict)"
_OVERALL_LABEL = (
    rf"(?im)^[^\w\n]{{0,12}}(?:[0-9]{{1,2}}\. )?{_OVERALL}[*_ ]{{0,4}}(?:[:|—-]|$)[*_]{{0,2}}\n{{0,2}}"
)


class Result(NamedTuple):
    span: Span
    passed: bool
    name: str
    """Of a criterion, or "" for the overall result."""


def _result_at(document: Document, start: int, end: int, name: str) -> Result | None:
    if not (match := re.compile(_STATUS).match(document.text, start, end)):
        return None
    was_mended = name != "" and re.search(r"\bPASS", document.text[match.end() : end])
    return Result(Span(*match.span(1)), match[1][0] in "Pp" or bool(was_mended), name)


@remembered
def _results(view: View, path: str) -> list[Result]:
    document = view.document(path)
    text = document.text
    found: list[Result | None] = []
    labelled = [
        (match, result)
        for match in re.finditer(_OVERALL_LABEL, document.prose)
        if (result := _result_at(document, match.end(), document.lines.line_at(match.end()).end, ""))
    ]
    for match, result in labelled:
        # Where each criterion has a section with a `- Result:` of its own, only the last can be the whole's.
        heading = document.heading_above(match.start())
        is_partial = match is not labelled[-1][0] and re.match(r"(?i)\s*[-*+] [*_]*result", match[0])
        found.append(result._replace(name=heading.text) if heading and is_partial else result)
    for match in re.finditer(r"(?m)^[ \t]{0,12}(?:[-*+]|[0-9]{1,3}[.)]) (.+)", document.prose):
        colons = (colon.end() + match.start(1) for colon in re.finditer(":", match[1][:400]))
        results = (_result_at(document, at, match.end(), text[match.start(1) : at]) for at in colons)
        found.append(next(filter(None, results), None))
    for table in document.blocks.tables:
        for row in table.rows(text)[1:]:
            name = " ".join(cell.text for cell in row[: 2 if row and row[0].text.isdigit() else 1]) or "?"
            results = (_result_at(document, *cell.span, name) for cell in row[1:])
            # A later column may hold a second attempt.
            statuses = list(filter(None, results))
            found.append(
                next((status for status in statuses if status.passed), statuses[0] if statuses else None)
            )
    by_place = {result.span: result for result in reversed(found) if result}
    return sorted(by_place.values())


def _is_due(plan: Plan | None, number: int) -> bool:
    return plan is None or (
        number in plan.steps
        and plan.steps[number].is_run_by_agents
        and bool(plan.steps[number].labelled("verification"))
    )


@workflow_rule(
    "V1a",
    "missing-verification",
    "verification state",
    thresholds=(LOG_BYTES,),
    summary="A finished step's verification log is missing, or has fewer than 100 bytes.",
    rationale="The log is the only evidence that the step's criteria were checked.",
    remedy="Verify the step and write `verification-logs/step-N-verify.md`.",
    bad=rewritten(_GOOD, "«# Verification of step 1»\n"),
    good=_GOOD,
)
def missing_verification(file: File) -> Iterator[Problem]:
    if file.kind is STATE_KIND:
        yield from missing_logs(file, "verification", "verify", _is_due)


def _lacks_criteria(file: File) -> str:
    return (
        ""
        if any(result.name for result in _results(file.view, file.path))
        else "a criterion marked PASS or FAIL"
    )


def _lacks_overall(file: File) -> str:
    return "" if any(not result.name for result in _results(file.view, file.path)) else "an overall result"


_OUTLINE = Outline(
    "verification", "log", V1b=Part(_lacks_criteria, "criteria"), V1c=Part(_lacks_overall, "result")
)

no_criterion_results = _OUTLINE.rule(
    "V1b",
    "no-criterion-results",
    summary="A verification log marks no criterion PASS or FAIL.",
    rationale="An overall result says nothing about what was checked.",
    remedy="Give each criterion a table row with its status, or a bullet such as `- Every plot is listed: PASS`.",
    bad=cut(_GOOD, " PASS |"),
    good=_GOOD,
)


@workflow_rule(
    "V1c",
    "verification-result",
    "verification",
    summary="A verification log has no overall result, or passes although a criterion failed.",
    rationale="The run goes on or retries by this one word.",
    remedy="End with `## Result: PASS` or `FAIL`. Mark a criterion that passed on a retry `FAIL→PASS`.",
    bad=edited(_GOOD, "| PASS |", "| FAIL |", "Result: PASS", "Result: «PASS»"),
    good=edited(_GOOD, "| PASS |", "| FAIL→PASS |"),
)
def verification_result(file: File) -> Iterator[Problem]:
    yield from _OUTLINE.check(file, "V1c")
    results = _results(file.view, file.path)
    overall = [result for result in results if not result.name]
    if not overall or not overall[-1].passed:
        return
    # A log may hold several attempts, of which the last counts.
    since = max((result.span.start for result in overall if not result.passed), default=0)
    latest = {result.name: result for result in results if result.name and result.span.start > since}
    if failed := [result for result in latest.values() if not result.passed]:
        related = (
            Related(file.path, file.doc.lines.range(result.span), "This criterion failed.")
            for result in failed[:10]
        )
        line = file.doc.lines.line_of(failed[0].span.start) + 1
        yield Problem(
            overall[-1].span,
            f"The result is PASS, but the criterion on line {line} failed.",
            related=tuple(related),
        )
