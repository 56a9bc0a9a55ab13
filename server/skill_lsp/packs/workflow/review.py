"""Review logs: R1 to R5, and WF-05 for the two scores."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.workflow.declaring import Outline, Part, fatal_fault_rule, workflow_rule
from skill_lsp.packs.workflow.progress import missing_logs
from skill_lsp.packs.workflow.records import LOG_BYTES
from skill_lsp.packs.workflow.samples import (
    PACS,
    REVIEW,
    STATE,
    TEXTS,
    WORKFLOW,
    cut,
    edited,
    marked,
    rewritten,
    sample,
)  # fmt: skip
from skill_lsp.packs.workflow.scores import scores_in
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.messages import listed
from skill_lsp.rules.wording import find_section, heading_words
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading

DELTA = Threshold("workflow-pacs-delta", 15, "the gap between reviewer and generator that needs reconciling")

_GOOD = sample(REVIEW)
_SECTIONS = {
    "Pre-mortem": "^pre ?mortem", "Issues Found": "^issues found", "Independent pACS": "^independent pacs",
    "Verdict": "^(?:final )?verdict",
}  # fmt: skip


def verdict_of(document: Document) -> tuple[str, Heading] | None:
    """ "pass" or "fail", from the last heading that gives one."""
    for heading in reversed(document.headings):
        if match := re.match(
            r"(?:final )?verdict (pass|fail)\b(?! (?:or )?(?:pass|fail))", heading_words(heading)
        ):
            return match[1], heading
    return None


@workflow_rule(
    "R1",
    "missing-review",
    "state",
    summary="A finished step whose Review field names a reviewer has no review log.",
    rationale="The workflow asked for a second opinion on this output, and nothing shows that it got one.",
    remedy="Run the reviewer and write `review-logs/step-N-review.md`, or set the step's Review to `none`.",
    bad=marked(sample(STATE, WORKFLOW, PACS, plus={"review-logs/.gitkeep": ""}), "step-1"),
    good=sample(STATE, WORKFLOW, REVIEW),
)
def missing_review(file: File) -> Iterator[Problem]:
    return missing_logs(
        file, "review", "review", lambda plan, step: plan is not None and plan.assigns(step, "review")
    )


short_review = fatal_fault_rule(
    "R2",
    "short-review",
    "review",
    thresholds=(LOG_BYTES,),
    summary="A review log has fewer than 100 bytes.",
    rationale="A verdict with nothing behind it is a rubber stamp.",
    remedy="Run the review again.",
    bad=rewritten(_GOOD, "«Looks good.»\n"),
    good=_GOOD,
)


def _lacks_sections(file: File) -> str:
    missing = [title for title, pattern in _SECTIONS.items() if not find_section(file.doc, pattern)]
    return f"the {'sections' if len(missing) > 1 else 'section'} {listed(missing)}" if missing else ""


def _lacks_verdict(file: File) -> str:
    if not find_section(file.doc, _SECTIONS["Verdict"]):
        raise NotAssessedError
    return "" if verdict_of(file.doc) else "PASS or FAIL in its Verdict heading"


def _lacks_issues(file: File) -> str:
    rows = (row for table in file.doc.blocks.tables for row in table.rows(file.text)[1:])
    if any(row and row[0].text.strip("*_#.").isdigit() for row in rows):
        return ""
    if not find_section(file.doc, _SECTIONS["Issues Found"]):
        raise NotAssessedError
    return "a numbered row in its table of issues"


_OUTLINE = Outline(
    "review", "review", R3=Part(_lacks_sections), R4=Part(_lacks_verdict, _SECTIONS["Verdict"]),
    R5=Part(_lacks_issues, _SECTIONS["Issues Found"]),
)  # fmt: skip

review_sections = _OUTLINE.rule(
    "R3",
    "review-sections",
    summary="A review lacks one of Pre-mortem, Issues Found, Independent pACS and Verdict.",
    rationale="Each section makes the reviewer look for faults in another way before it decides.",
    remedy="Add the missing section.",
    bad=cut(_GOOD, "## Pre-mortem\nThe flow may drop in summer.\n\n"),
    good=_GOOD,
)

no_verdict = _OUTLINE.rule(
    "R4",
    "no-review-verdict",
    summary="A review's Verdict heading says neither PASS nor FAIL.",
    rationale="The orchestrator reads the verdict from the heading itself.",
    remedy="Write `## Verdict: PASS` or `## Verdict: FAIL`.",
    bad=edited(_GOOD, "Verdict: PASS", "«Verdict: mostly fine»"),
    good=_GOOD,
)

no_issues = _OUTLINE.rule(
    "R5",
    "no-review-issues",
    summary="A review lists no issue.",
    rationale="The convention takes a review that found nothing, not even a suggestion, as one that did not look.",
    remedy="List at least one issue, in a table row that begins with its number.",
    bad=marked(edited(_GOOD, "| 1 | Warning | The flow has no date |\n", ""), "Issues Found"),
    good=_GOOD,
)


@workflow_rule(
    "05",
    "pacs-delta",
    "review",
    fix="safe",
    thresholds=(DELTA,),
    summary="The reviewer's and the generator's pACS differ by 15 or more, or the stated delta is wrong.",
    rationale="A wide gap means that one of the two has misjudged the output, and a wrong delta can hide it.",
    remedy="State the difference between the two scores. Where it is wide, reconcile them and score again.",
    bad=edited(_GOOD, "Delta = 2", "Delta = «12»", fixed=TEXTS[REVIEW]),
    good=_GOOD,
)
def pacs_delta(file: File) -> Iterator[Problem]:
    scores = scores_in(file.view, file.path)
    if not scores.stated or not scores.generator or scores.is_miscalculated:
        raise NotAssessedError
    reviewer, generator, delta = scores.stated[0].value, scores.generator.value, scores.delta
    gap = abs(reviewer - generator)
    said = f"The reviewer's {reviewer} and the generator's {generator} differ by {gap}"
    is_wide = gap >= file.limit(DELTA)
    advice = " So wide a gap needs reconciling." if is_wide else ""
    if delta and delta.value != gap:
        fix = Fix(f"Change the delta to {gap}", (Edit(delta.span, str(gap)),), safe=True)
        yield Problem(delta.span, f"{said}, not {delta.value}.{advice}", (fix,))
    elif is_wide:
        yield Problem((delta or scores.stated[0]).span, f"{said}.{advice}")
