"""The retry budget: RB3, which takes in reading the counter (RB1) and the mode (RB2)."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model import paths
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.files import GATES, STATE_KIND, state_path
from skill_lsp.packs.workflow.progress import last_done, place_of, retry_counts, this_state
from skill_lsp.packs.workflow.records import this_log
from skill_lsp.packs.workflow.samples import STATE, marked, sample
from skill_lsp.rules.api import File, NotAssessedError, Problem

RETRIES = Threshold("workflow-retries", 10, "the retries that a step has at each gate")
ULW_RETRIES = Threshold("workflow-retries-ulw", 15, "the same in Ultrawork mode")

_COUNTER = "review-logs/.step-3-retry-count"


def _stands_for_counter(file: File) -> bool:
    """A counter holds only a number, so its finding goes to the state file, or without one to the gate's log."""
    return file.kind is STATE_KIND or state_path(file.view, this_log(file).project) is None


@workflow_rule(
    "RB3",
    "retry-budget",
    "state verification pacs review",
    only=_stands_for_counter,
    thresholds=(RETRIES, ULW_RETRIES),
    summary="A step has used up its retries at a gate: 10, or 15 in Ultrawork mode.",
    rationale="More of the same will not pass, so the convention hands the step to a person.",
    remedy="Decide how to go on, then reset `<gate>-logs/.step-N-retry-count`.",
    bad=marked(sample(STATE, plus={_COUNTER: "10\n"}), "current_step"),
    good=sample(STATE, plus={_COUNTER: "2\n"}),
)
def retry_budget(file: File) -> Iterator[Problem]:
    if file.kind is not STATE_KIND:
        log = this_log(file)
        retries = retry_counts(file.view, log.project, log.gate).get(log.step, 0)
        yield from _spent(file, log.project, file.doc.head, log.step, log.gate, retries)
        return
    state = this_state(file)
    try:
        done = last_done(state)
    except NotAssessedError:
        done = -1
    for gate in GATES:
        for step, retries in retry_counts(file.view, state.project, gate).items():
            for problem in _spent(file, state.project, place_of(state, step), step, gate, retries):
                # A step that got through in the end holds nothing up.
                yield problem._replace(severity="info") if step <= done else problem


def _spent(file: File, project: str, span: Span, step: int, gate: str, retries: int) -> Iterator[Problem]:
    snapshot = file.view.document(paths.child(project, ".claude/context-snapshots/latest.md")).text
    budget = file.limit(
        ULW_RETRIES if "Ultrawork Mode State" in snapshot or "ULW 상태" in snapshot else RETRIES
    )
    if retries >= budget:
        counter = f"{gate}-logs/.step-{step}-retry-count"
        yield Problem(
            span, f"Step {step} has used {retries} of its {budget:g} retries at the {gate} gate ({counter})."
        )
