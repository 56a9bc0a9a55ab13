"""pACS logs: PA1 to PA7, and T9 for their arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.packs.workflow.declaring import Outline, Part, declare, fatal_fault_rule, workflow_rule
from skill_lsp.packs.workflow.plan import Plan
from skill_lsp.packs.workflow.progress import missing_logs
from skill_lsp.packs.workflow.records import PACS_CHARACTERS, record_of
from skill_lsp.packs.workflow.samples import PACS, STATE, TEXTS, cut, edited, marked, rewritten, sample
from skill_lsp.packs.workflow.scores import (
    GREEN_FROM,
    YELLOW_FROM,
    Figure,
    Scores,
    colour_of,
    scores_in,
)
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.wording import require_english

_GOOD = sample(PACS)
_AVERAGED = edited(_GOOD, "= 72", "= «79»", fixed=TEXTS[PACS])
_PRE_MORTEM = (
    r"(?<!\bno )(?<!\bwithout )(?<!\bwithout a )(?<!\bskipped the )"
    r"(?:\bpre[- ]?mortem\b(?![*_: ]{1,6}(?:was )?(?:skipped|omitted|not done))|\bweakness|\bweakest|\brisks?\b"
    r"|\bwhat (?:could|might|can) go wrong|사전 ?부검|프리모템|약점|위험|리스크)"
)


def _is_due(plan: Plan | None, number: int) -> bool:
    return plan is None or (plan.uses_pacs and number in plan.steps and plan.steps[number].is_run_by_agents)


@workflow_rule(
    "PA1",
    "missing-pacs",
    "state",
    summary="A finished step has no pACS log.",
    rationale="Without a score, a weak output goes on to the next step unflagged.",
    remedy="Score the step and write `pacs-logs/step-N-pacs.md`, or set `pACS: disabled` in the workflow's Overview.",
    bad=marked(sample(STATE, PACS), "step-2"),
    good=sample(STATE, PACS, plus={"pacs-logs/step-2-pacs.md": TEXTS[PACS]}),
)
def missing_pacs(file: File) -> Iterator[Problem]:
    return missing_logs(file, "pacs", "pacs", _is_due)


short_pacs = fatal_fault_rule(
    "PA2",
    "short-pacs",
    "pacs",
    thresholds=(PACS_CHARACTERS,),
    summary="A pACS log has fewer than 50 characters.",
    rationale="A bare number, with no pre-mortem or dimensions behind it, is no assessment.",
    remedy="Write the pre-mortem, the three scores and the result.",
    bad=rewritten(_GOOD, "«pACS = 90»\n"),
    good=_GOOD,
)


def _lacks_dimensions(file: File) -> str:
    return "" if len(scores_in(file.view, file.path).codes) >= 3 else "three dimensions scored from 0 to 100"


def _lacks_pre_mortem(file: File) -> str:
    if re.search(_PRE_MORTEM, file.doc.lower_prose):
        return ""
    require_english(file)
    return "a pre-mortem"


_OUTLINE = Outline("pacs", "log", PA3=Part(_lacks_dimensions, "scores?"), PA4=Part(_lacks_pre_mortem))

few_dimensions = _OUTLINE.rule(
    "PA3",
    "few-pacs-dimensions",
    summary="A pACS log scores fewer than three dimensions.",
    rationale="The result is the lowest of them, so one that is left out can hide the weakness.",
    remedy="Give F, C and L a row each, with a score from 0 to 100. A translation uses Ft, Ct and Nt.",
    bad=marked(edited(_GOOD, "| L | 80 |\n", ""), "Scores"),
    good=_GOOD,
)

no_pre_mortem = _OUTLINE.rule(
    "PA4",
    "no-pre-mortem",
    summary="A pACS log has no pre-mortem.",
    rationale="An agent that has not first listed what could be wrong scores itself too high.",
    remedy="Add `## Pre-mortem` above the scores, with the output's weaknesses.",
    bad=cut(_GOOD, "## Pre-mortem\nThe well was measured on one day only.\n\n"),
    good=_GOOD,
)

pacs_arithmetic = declare(
    "PA5",
    "pacs-arithmetic",
    "pacs",
    None,
    summary="A pACS log's arithmetic is wrong. This is reported through WF-T9.",
    rationale="The gate acts on the stated score alone.",
    remedy="State the lowest dimension as the score.",
    bad=_AVERAGED,
    good=_GOOD,
)


def _recoloured(file: File, figure: Figure, score: int) -> tuple[Edit, ...]:
    written, right = figure.colour.of(file.text) if figure.colour else "", colour_of(file, score)
    if not figure.colour or written.upper() == right:
        return ()
    return (
        Edit(
            figure.colour,
            right if written.isupper() else right.lower() if written.islower() else right.title(),
        ),
    )


def _stated_scores(file: File) -> Scores:
    scores = scores_in(file.view, file.path)
    if not scores.stated:
        raise NotAssessedError
    return scores


@workflow_rule(
    "T9",
    "pacs-not-minimum",
    "pacs review",
    fix="safe",
    covers=("WF-PA5",),
    absorbs=("WF-PA7",),
    summary="The stated pACS is not the lowest of its dimensions.",
    rationale="pACS is a minimum so that one weak dimension cannot be averaged away.",
    remedy="State the lowest score. The fix also corrects the colour and the delta that follow from it.",
    bad=_AVERAGED,
    good=_GOOD,
)
def pacs_not_minimum(file: File) -> Iterator[Problem]:
    scores = _stated_scores(file)
    if not scores.lowest:
        raise NotAssessedError
    if not scores.is_miscalculated:
        return
    code, lowest = scores.lowest
    edits = [Edit(figure.span, str(lowest)) for figure in scores.stated]
    edits += [edit for figure in scores.stated for edit in _recoloured(file, figure, lowest)]
    if scores.generator and scores.delta:
        edits.append(Edit(scores.delta.span, str(abs(lowest - scores.generator.value))))
    yield Problem(
        scores.stated[0].span,
        f"pACS is the lowest dimension, which is {code} at {lowest}, not {scores.stated[0].value}.",
        (Fix(f"Change pACS to {lowest}", tuple(edits), safe=scores.is_certain),),
        also=("WF-PA5",) if record_of(file) == "pacs" else (),
    )


@workflow_rule(
    "PA6",
    "pacs-colour",
    "pacs",
    "info",
    fix="safe",
    thresholds=(GREEN_FROM, YELLOW_FROM),
    summary="The colour does not match the score: GREEN from 70, YELLOW from 50, otherwise RED.",
    rationale="Readers go by the colour: GREEN goes on, YELLOW goes on flagged, and RED is reworked.",
    remedy="Write the colour of the score.",
    bad=edited(_GOOD, "GREEN", "«RED»", fixed=TEXTS[PACS]),
    good=_GOOD,
)
def pacs_colour(file: File) -> Iterator[Problem]:
    scores = _stated_scores(file)
    if scores.is_miscalculated:
        raise NotAssessedError
    for figure in scores.stated:
        for edit in _recoloured(file, figure, figure.value):
            message = f"A score of {figure.value} is {edit.text}, not {edit.span.of(file.text)}."
            yield Problem(edit.span, message, (Fix(f"Change to {edit.text}", (edit,), safe=True),))


@workflow_rule(
    "PA7",
    "red-pacs",
    "pacs",
    thresholds=(YELLOW_FROM,),
    summary="A step's pACS is below 50.",
    rationale="RED blocks the run: later steps would build on an output that its own author doubts.",
    remedy="Rework the weak dimension and score the step again.",
    bad=edited(_GOOD, "| 72 |", "| 40 |", "72 → GREEN", "«40» → RED"),
    good=_GOOD,
)
def red_pacs(file: File) -> Iterator[Problem]:
    scores, least = _stated_scores(file), file.limit(YELLOW_FROM)
    score = scores.lowest[1] if scores.lowest and scores.is_miscalculated else scores.stated[0].value
    if score < least:
        yield Problem(
            scores.stated[0].span, f"A pACS of {score} is below {least:g}, so the step must be reworked."
        )
