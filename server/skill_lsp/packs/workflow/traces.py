"""Trace markers in outputs: CT1 to CT5."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count, nearest
from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.markers import Trace, section_key, sections_of, traced_files, traces_in
from skill_lsp.packs.workflow.plan import mentions, plan_of, traceability_mentions
from skill_lsp.packs.workflow.progress import is_lost, readable_state
from skill_lsp.packs.workflow.records import sound_document, this_output
from skill_lsp.packs.workflow.samples import PLAN, STATE, SURVEY, WORKFLOW, cut, edited, sample
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.messages import did_you_mean

MARKERS = Threshold("workflow-trace-markers", 3, "the fewest trace markers in an output")

_GOOD = sample(PLAN, SURVEY, STATE, WORKFLOW)
_SOIL, _WATER = " [trace:step-1:soil]", " [trace:step-1:water]"
_MOST_SUGGESTIONS = 20


@remembered
def _traced_steps(view: View, project: str) -> frozenset[int]:
    """The steps that ask for markers. Where only the workflow as a whole does, all of them."""
    if not (plan := plan_of(view, project)):
        return frozenset()
    document = plan.document
    uses = traceability_mentions(document) + mentions(document, "validate_traceability")
    written = {use.of(document.text) for use in uses}
    asking = {
        number
        for number, step in plan.steps.items()
        if any(words in step.body.of(document.text) for words in written)
    }
    return frozenset(asking or (plan.steps if uses else ()))


def _must_trace(file: File) -> bool:
    output = this_output(file)
    try:
        return (
            output.step >= 2 and not output.suffix and output.step in _traced_steps(file.view, output.project)
        )
    except NotAssessedError:
        return False


def _has_traces(file: File) -> bool:
    return bool(traces_in(file.view, file.path))


def _backward_traces(file: File) -> list[Trace]:
    step = this_output(file).step
    return [trace for trace in traces_in(file.view, file.path) if trace.step < step]


@workflow_rule(
    "CT1",
    "no-trace-markers",
    "output",
    only=_must_trace,
    absorbs=("WF-CT4",),
    summary="An output has no trace marker, although the workflow asks for them.",
    rationale="Markers show which earlier finding each claim rests on.",
    remedy="Follow each derived claim with `[trace:step-N:section]`.",
    bad=cut(_GOOD, _SOIL, _SOIL, _WATER),
    good=_GOOD,
)
def no_trace_markers(file: File) -> Iterator[Problem]:
    if not _has_traces(file):
        yield Problem(
            file.doc.head, "The workflow asks for [trace:step-N:section] markers, and this output has none."
        )


@workflow_rule(
    "CT2",
    "trace-without-output",
    "output",
    only=_has_traces,
    summary="A trace marker names a step whose output is not recorded, or does not exist.",
    rationale="The claim rests on something that nobody can look up.",
    remedy="Correct the step's number, or record that step's output in the state file.",
    bad=edited(_GOOD, _WATER, " «[trace:step-0:water]»"),
    good=_GOOD,
)
def trace_without_output(file: File) -> Iterator[Problem]:
    state = readable_state(file.view, this_output(file).project)
    # One finding for each step, however many markers name it.
    for step, trace in {trace.step: trace for trace in reversed(_backward_traces(file))}.items():
        if not (targets := traced_files(state, step)):
            yield Problem(trace.span, f"The state file records no output for step {step}.")
        elif all(is_lost(file.view, path) for path in targets):
            yield Problem(trace.span, f"The output of step {step}, {targets[0]}, does not exist.")


@workflow_rule(
    "CT3",
    "trace-unknown-section",
    "output",
    "info",
    only=_has_traces,
    summary="A trace marker names a section that the step's output does not have.",
    rationale="A reader cannot find the passage that the claim rests on.",
    remedy="Use the heading in lower case, with hyphens for spaces.",
    bad=edited(_GOOD, ":water]", ":«waters»]"),
    good=_GOOD,
)
def trace_unknown_section(file: File) -> Iterator[Problem]:
    view, state = file.view, readable_state(file.view, this_output(file).project)
    sections: dict[int, set[str] | None] = {}
    reported = 0
    for trace in _backward_traces(file):
        if trace.step not in sections:
            sections[trace.step] = _section_names(view, traced_files(state, trace.step))
        if (names := sections[trace.step]) is not None and section_key(trace.section) not in names:
            reported += 1
            close = nearest(trace.section, names) if reported <= _MOST_SUGGESTIONS else None
            hint = did_you_mean(close)
            yield Problem(
                trace.section_span, f"The output of step {trace.step} has no section {trace.section}.{hint}"
            )


def _section_names(view: View, targets: list[str]) -> set[str] | None:
    """None where an output is missing, unfinished or not Markdown."""
    if not targets or not all(map(paths.is_markdown, targets)):
        return None
    try:
        for path in targets:
            sound_document(view, path)
    except NotAssessedError:
        return None
    return {name for path in targets for name in sections_of(view, path)}


@workflow_rule(
    "CT4",
    "few-trace-markers",
    "output",
    only=_must_trace,
    thresholds=(MARKERS,),
    summary="An output has fewer than three trace markers, where the workflow asks for them.",
    rationale="A token marker leaves most of the output's claims untraced.",
    remedy="Mark each claim that comes from an earlier step.",
    bad=cut(_GOOD, _WATER),
    good=_GOOD,
)
def few_trace_markers(file: File) -> Iterator[Problem]:
    found, least = len(traces_in(file.view, file.path)), file.limit(MARKERS)
    if found < least:
        yield Problem(file.doc.head, f"This output has {count(found, 'trace marker')}, and needs {least:g}.")


@workflow_rule(
    "CT5",
    "forward-trace",
    "output",
    only=_has_traces,
    summary="A trace marker names the output's own step or a later one.",
    rationale="A claim can only rest on what existed before it.",
    remedy="Name an earlier step.",
    bad=edited(_GOOD, _WATER, " «[trace:step-3:order]»"),
    good=_GOOD,
)
def forward_trace(file: File) -> Iterator[Problem]:
    step = this_output(file).step
    for trace in traces_in(file.view, file.path):
        if trace.step >= step:
            yield Problem(
                trace.span, f"This is the output of step {step}, so it cannot rest on step {trace.step}."
            )
