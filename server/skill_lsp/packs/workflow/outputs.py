"""That each finished step left something: L0a to L0c."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model.spelling import count
from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.files import OUTPUT_KIND, STATE_KIND, Recorded
from skill_lsp.packs.workflow.plan import plan_of
from skill_lsp.packs.workflow.progress import is_lost, last_done, place_of, this_state
from skill_lsp.packs.workflow.records import BLANK_OPENING, OUTPUT_BYTES, opens_blank
from skill_lsp.packs.workflow.samples import PLAN, STATE, SURVEY, TEXTS, marked, rewritten, sample
from skill_lsp.packs.workflow.shapes import is_given
from skill_lsp.rules.api import File, NotAssessedError, Problem


@workflow_rule(
    "L0a",
    "missing-output",
    "state",
    absorbs=("WF-T3",),
    summary="A finished step has no recorded output, or the recorded file does not exist.",
    rationale="The next step reads that file. Without it, the step was in effect skipped.",
    remedy="Record the output's path under `outputs`, counted from the project's root, or run the step again.",
    bad=marked(sample(STATE, SURVEY), PLAN),
    good=sample(STATE, SURVEY, PLAN),
)
def missing_output(file: File) -> Iterator[Problem]:
    state = this_state(file)
    done = last_done(state)
    for entry in state.outputs:
        if entry.step <= done and not entry.is_translation and entry.path and is_lost(file.view, entry.path):
            yield Problem(
                entry.value.inner, f"Step {entry.step} is done, but {entry.value.text} does not exist."
            )
    outputs = state.fields.get("outputs")
    if outputs and is_given(outputs) and (outputs.type != "map" or len(outputs.pairs) > len(state.outputs)):
        return  # The entry may be there in a shape that S2 or S3 reports.
    try:
        plan = plan_of(file.view, state.project)
    except NotAssessedError:
        return
    for number, step in plan.steps.items() if plan else ():
        entries = state.by_step.get(number, {}).values()
        is_recorded = any(is_given(entry.value) and not entry.is_translation for entry in entries)
        if (
            number <= done
            and step.is_run_by_agents
            and step.labelled("output", "outputs")
            and not is_recorded
        ):
            yield Problem(
                place_of(state, number), f"Step {number} is done, but outputs has no step-{number}."
            )


def _unchecked_outputs(file: File) -> Iterator[tuple[Recorded, str]]:
    """Outputs that get no findings of their own, such as data files, are reported in the state."""
    if file.kind is not STATE_KIND:
        return
    view, state = file.view, this_state(file)
    done = last_done(state)
    for recorded in state.outputs:
        entry = view.entry(recorded.path) if recorded.path and recorded.step <= done else None
        if not entry or entry.is_folder or entry.outside or recorded.is_translation:
            continue
        if role_of(view, entry.path).kind is not OUTPUT_KIND or view.is_ignored(entry.path):
            yield recorded, entry.path


@workflow_rule(
    "L0b",
    "small-output",
    "output state",
    thresholds=(OUTPUT_BYTES,),
    summary="A step's output has fewer than 100 bytes.",
    rationale="So small a file is a placeholder, or what is left of an interrupted step.",
    remedy="Run the step again.",
    bad=rewritten(sample(SURVEY, STATE), "«# Survey»\n"),
    good=sample(SURVEY, STATE, PLAN),
)
def small_output(file: File) -> Iterator[Problem]:
    least = file.limit(OUTPUT_BYTES)
    for entry, path in _unchecked_outputs(file):
        if (size := file.view.size(path)) < least:
            message = (
                f"{entry.value.text} looks unfinished: it has {count(size, 'byte')}, and needs {least:g}."
            )
            yield Problem(entry.value.inner, message)


@workflow_rule(
    "L0c",
    "blank-output",
    "output state",
    summary="A step's output begins with 110 characters of white space.",
    rationale="Padding gets a file past the size check without any work having been done.",
    remedy="Remove the padding, or run the step again.",
    bad=rewritten(
        sample(SURVEY, STATE), (" " * 60 + "\n") * 2 + TEXTS[SURVEY].replace("# Survey", "«# Survey»")
    ),
    good=sample(SURVEY, STATE, PLAN),
)
def blank_output(file: File) -> Iterator[Problem]:
    for entry, path in _unchecked_outputs(file):
        if file.view.size(path) >= file.limit(OUTPUT_BYTES) and opens_blank(file.view.document(path).text):
            message = f"The first {BLANK_OPENING} characters of {entry.value.text} are blank, so it counts as empty."
            yield Problem(entry.value.inner, message)
