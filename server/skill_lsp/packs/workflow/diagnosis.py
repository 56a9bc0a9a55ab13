"""Diagnosis logs: AD1 to AD10. Of those for one step and gate, the last by name is checked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.declaring import Outline, Part, fatal_fault_rule, workflow_rule
from skill_lsp.packs.workflow.files import GATES, Log, logs_in
from skill_lsp.packs.workflow.progress import last_done, place_of, retry_counts, this_state
from skill_lsp.packs.workflow.records import LOG_BYTES, this_log
from skill_lsp.packs.workflow.samples import (
    DIAGNOSIS,
    STATE,
    TEXTS,
    cut,
    edited,
    marked,
    rewritten,
    sample,
)
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.wording import find_section, heading_words, require_english
from skill_lsp.syntax.markdown.blocks import Heading

_GOOD = sample(DIAGNOSIS)
_RETRIED = {"pacs-logs/.step-1-retry-count": "1\n"}
_SECOND = sample(DIAGNOSIS, plus={"diagnosis-logs/step-1-pacs-20260302-0850.md": TEXTS[DIAGNOSIS]})

_GATE = r"(?i)\bgate[*_ ]{0,3}[:|][*_` \t]{0,8}(verification|pacs|review)\b"
_SELECTED = r"(?i)\b(?:selected|chosen|primary)[*_ ]{1,3}hypothesis[*_ ]{0,3}(?::|$)[*_`\s]{0,12}([^\s#].*)"
_EARLIER = (
    r"(?<!\bno )\b(?:previous|prior|earlier|last|first|preceding)\s+(?:\w+\s+)?(?:diagnos[ie]s|attempts?|retry|retries|try)\b"
    r"|이전 ?(?:진단|시도|재시도)"
)


@remembered
def _series(view: View, project: str) -> dict[Log, list[str]]:
    """The diagnoses of each step and gate, oldest first."""
    series: dict[Log, list[str]] = {}
    for path, log in logs_in(view, project).items():
        series.setdefault(log, []).append(path)
    return series


def _siblings(file: File) -> list[str]:
    log = this_log(file)
    return _series(file.view, log.project).get(log, [file.role.seen_as])


def _is_latest(file: File) -> bool:
    return _siblings(file)[-1] == file.role.seen_as


@workflow_rule(
    "AD1",
    "missing-diagnosis",
    "state",
    summary="A finished step was retried at a gate, and has no diagnosis for that gate.",
    rationale="A retry with no diagnosis tends to repeat the approach that has just failed.",
    remedy="Write `diagnosis-logs/step-N-<gate>-<timestamp>.md` before each retry.",
    bad=marked(sample(STATE, plus=_RETRIED | {"diagnosis-logs/.gitkeep": ""}), "step-1"),
    good=sample(STATE, DIAGNOSIS, plus=_RETRIED),
)
def missing_diagnosis(file: File) -> Iterator[Problem]:
    view, state = file.view, this_state(file)
    if not view.is_folder(paths.child(state.project, "diagnosis-logs")):
        raise NotAssessedError
    done, series = last_done(state), _series(view, state.project)
    for gate in GATES:
        for step, retries in retry_counts(view, state.project, gate).items():
            if retries and step <= done and Log(state.project, "diagnosis", step, gate) not in series:
                had = f"Step {step} had {count(retries, 'retry', 'retries')} at the {gate} gate"
                yield Problem(
                    place_of(state, step), f"{had}, but diagnosis-logs/ has no step-{step}-{gate}-*.md."
                )


short_diagnosis = fatal_fault_rule(
    "AD2",
    "short-diagnosis",
    "diagnosis",
    _is_latest,
    thresholds=(LOG_BYTES,),
    summary="A diagnosis has fewer than 100 bytes.",
    rationale="Two hypotheses, their evidence and a plan do not fit in so little.",
    remedy="Finish the diagnosis.",
    bad=rewritten(_GOOD, "«Will try again.»\n"),
    good=_GOOD,
)


def _hypotheses(file: File) -> list[Heading]:
    return [
        heading for heading in file.doc.headings if re.match(r"h[0-9]|hypothesis\b", heading_words(heading))
    ]


def _selection(file: File) -> re.Match[str] | None:
    found = [
        match for match in re.finditer(_SELECTED, file.text, re.M) if file.doc.zone(match.start()) == "prose"
    ]
    return found[-1] if found else None


def _lacks_evidence(file: File) -> str:
    bullet = r"(?m)^[ \t]{0,12}[-*+][ \t]{1,4}[*_]{0,2}evidence(?: \w{1,9})?[*_ ]{0,3}:"
    return "" if re.search(bullet, file.doc.lower_prose) else "an Evidence bullet"


_OUTLINE = Outline(
    "diagnosis",
    "diagnosis",
    _is_latest,
    AD3=Part(lambda file: "" if re.search(_GATE, file.text) else f'the line "Gate: {this_log(file).gate}"'),
    AD4=Part(lambda file: "" if _selection(file) else "a selected hypothesis"),
    AD5=Part(_lacks_evidence),
    AD6=Part(
        lambda file: (
            "" if find_section(file.doc, "action plan|recommended actions?|next steps?") else "an Action Plan"
        )
    ),
    AD8=Part(
        lambda file: "" if len(_hypotheses(file)) >= 2 else "two hypotheses under headings of their own"
    ),
)


@workflow_rule(
    "AD3",
    "diagnosis-gate",
    "diagnosis",
    only=_is_latest,
    absorbs=("WF-AD4", "WF-AD5", "WF-AD6", "WF-AD8"),
    summary="A diagnosis does not name the gate that its file name does.",
    rationale="A diagnosis that was copied from another gate explains the wrong failure.",
    remedy="Write `Gate: verification`, `pacs` or `review`, as in the file's name.",
    bad=edited(_GOOD, "Gate: pacs", "Gate: «review»"),
    good=_GOOD,
)
def diagnosis_gate(file: File) -> Iterator[Problem]:
    yield from _OUTLINE.check(file, "AD3")
    gate, named = this_log(file).gate, list(re.finditer(_GATE, file.text))
    if named and all(match[1].lower() != gate for match in named):
        yield Problem(Span(*named[0].span(1)), f"The file's name is for the {gate} gate, not {named[0][1]}.")


no_selection = _OUTLINE.rule(
    "AD4",
    "no-selected-hypothesis",
    summary="A diagnosis selects no hypothesis.",
    rationale="The retry has to act on one explanation.",
    remedy="Add a line such as `Selected Hypothesis: H1`.",
    bad=cut(_GOOD, "Selected Hypothesis: H1\n\n"),
    good=_GOOD,
)

no_evidence = _OUTLINE.rule(
    "AD5",
    "no-diagnosis-evidence",
    summary="A diagnosis cites no evidence.",
    rationale="A hypothesis with nothing from the output or the logs behind it is a guess.",
    remedy="Add a bullet that begins `Evidence:` under each hypothesis.",
    bad=cut(_GOOD, "- Evidence: no reading is cited (source: Step 1)\n"),
    good=_GOOD,
)

no_action_plan = _OUTLINE.rule(
    "AD6",
    "no-action-plan",
    summary="A diagnosis has no Action Plan, Recommended Action or Next Steps section.",
    rationale="The retry takes what to do differently from that section.",
    remedy="Add `## Action Plan`.",
    bad=cut(_GOOD, "\n## Action Plan\nMeasure the flow at the well.\n"),
    good=_GOOD,
)


@workflow_rule(
    "AD7",
    "diagnosis-cites-future",
    "diagnosis",
    only=_is_latest,
    summary="A diagnosis cites a later step as its source.",
    rationale="That step has not run, so the evidence cannot have come from it.",
    remedy="Cite this step or an earlier one.",
    bad=edited(_GOOD, "(source: Step 1)", "«(source: Step 2)»"),
    good=_GOOD,
)
def diagnosis_cites_future(file: File) -> Iterator[Problem]:
    step = this_log(file).step
    for match in re.finditer(r"\(source: ?step[ -]?([0-9]{1,6})\b[^()\n]{0,80}\)", file.doc.lower_prose):
        if int(match[1]) > step:
            yield Problem(
                Span(*match.span()), f"Step {match[1]} comes after step {step}, so it cannot be a source."
            )


one_hypothesis = _OUTLINE.rule(
    "AD8",
    "one-hypothesis",
    summary="A diagnosis weighs fewer than two hypotheses.",
    rationale="The first explanation that comes to mind is only tested by a rival.",
    remedy="Give each hypothesis a heading, such as `## H1: ...` and `## H2: ...`.",
    bad=cut(_GOOD, "## H2: A plot was left out\n\n"),
    good=_GOOD,
)


@workflow_rule(
    "AD9",
    "unknown-hypothesis",
    "diagnosis",
    only=_is_latest,
    summary="The selected hypothesis is not among those that the diagnosis lists.",
    rationale="The retry would act on an explanation that nobody wrote down.",
    remedy="Select one of the listed hypotheses, or add the missing one.",
    bad=edited(_GOOD, "Hypothesis: H1", "Hypothesis: «H3»"),
    good=_GOOD,
)
def unknown_hypothesis(file: File) -> Iterator[Problem]:
    selection = _selection(file)
    label = re.search(r"\bH([0-9])\b", selection[1]) if selection else None
    headings = " ".join(map(heading_words, _hypotheses(file)))
    numbers = re.findall(r"\b(?:h|hypothesis )([0-9])\b", headings)
    if not selection or not label or not numbers:
        raise NotAssessedError
    if label[1] not in numbers:
        start = selection.start(1)
        yield Problem(Span(start + label.start(), start + label.end()), f"No heading sets out {label[0]}.")


@workflow_rule(
    "AD10",
    "ignores-earlier-diagnosis",
    "diagnosis",
    "info",
    only=lambda file: _is_latest(file) and len(_siblings(file)) > 1,
    summary="A second diagnosis of one step and gate does not mention the attempt before it.",
    rationale="Without that, it may well select the hypothesis that has already failed.",
    remedy="Say what the previous diagnosis tried, and why that was not enough.",
    bad=cut(_SECOND),
    good=edited(_SECOND, "at the well.", "at the well, which the previous attempt left out."),
)
def ignores_earlier_diagnosis(file: File) -> Iterator[Problem]:
    earlier = paths.name(_siblings(file)[-2])
    if not re.search(_EARLIER, file.doc.lower_prose) and earlier not in file.text:
        require_english(file)
        if _OUTLINE.lacking(file):
            raise NotAssessedError
        yield Problem(file.doc.head, f"This diagnosis follows {earlier}, but mentions no earlier attempt.")
