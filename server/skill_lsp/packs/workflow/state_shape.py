"""The state file's fields: S1 to S8. A field that is absent or null is skipped."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.progress import current_step, this_state, whole_number
from skill_lsp.packs.workflow.samples import STATE, edited, sample
from skill_lsp.packs.workflow.shapes import a_map, expect, first_line, one_of
from skill_lsp.rules.api import Example, File, Problem
from skill_lsp.schema.shape import LIST, MAP, STRING, Shape, ValueType

_GOOD = sample(STATE)
_WHOLE = Shape(ValueType("number", "a whole number, 0 or more", lambda node: whole_number(node) is not None))
_SCORE = Shape(
    ValueType(
        "number",
        "a number from 0 to 100",
        lambda node: node.type == "number" and 0 <= float(node.text) <= 100,
    )
)
_DIMENSION = one_of("F", "C", "L")
# The validator knows the first four, and the template uses the other two.
_STATUS = one_of("running", "completed", "error", "paused", "in_progress", "failed")


def _with(lines: str) -> Example:
    return edited(_GOOD, "  outputs:\n", f"{lines}\n  outputs:\n")


@workflow_rule(
    "S1",
    "state-position",
    "state",
    "info",
    summary="`current_step` is not a whole number, or the state file cannot be parsed, which is a warning.",
    rationale="A run resumes from `current_step`, and every gate compares against it.",
    remedy="Mend the syntax, and write the step as a bare number.",
    bad=edited(_GOOD, "current_step: 3", "current_step: «three»"),
    good=_GOOD,
)
def state_position(file: File) -> Iterator[Problem]:
    return expect(file, this_state(file).fields, current_step=_WHOLE)


@workflow_rule(
    "S2",
    "state-outputs-map",
    "state",
    "info",
    summary="`outputs` is not a map.",
    rationale="Each gate looks up its step's output by key.",
    remedy="Write one `step-N: path` a line.",
    bad=edited(
        _GOOD,
        "\n    step-1: research/survey.md\n    step-2: planning/plan.md",
        " «[research/survey.md]»\n  pacs:",
    ),
    good=_GOOD,
)
def state_outputs_map(file: File) -> Iterator[Problem]:
    return expect(file, this_state(file).fields, outputs=Shape(MAP))


@workflow_rule(
    "S3",
    "state-output-key",
    "state",
    "info",
    summary="A key of `outputs` is not `step-N`, with or without a suffix.",
    rationale="No gate finds an output under any other key.",
    remedy="Rename the key to `step-N`, or `step-N-ko` for a translation.",
    bad=edited(_GOOD, "step-2:", "«plan»:"),
    good=_GOOD,
)
def state_output_key(file: File) -> Iterator[Problem]:
    outputs = this_state(file).fields.get("outputs")
    for key, _ in outputs.pairs if outputs else ():
        if not re.fullmatch(r"step-[0-9]+(?:-.+)?", key.text):
            yield Problem(key.span, f'"{key.text}" is not of the form step-N, so no gate finds this output.')


@workflow_rule(
    "S4",
    "state-future-output",
    "state",
    "info",
    summary="An output is recorded for a step after `current_step`.",
    rationale="Either the step was not advanced, or the output is left from an earlier run.",
    remedy="Advance `current_step`, or remove the entry.",
    bad=edited(_GOOD, "step-2:", "«step-4»:"),
    good=_GOOD,
)
def state_future_output(file: File) -> Iterator[Problem]:
    state = this_state(file)
    current = current_step(state)
    for entry in state.outputs:
        if entry.step > current and entry.value.type != "null":
            yield Problem(
                entry.key.span, f"Step {entry.step} has an output, but the run is at step {current}."
            )


@workflow_rule(
    "S5",
    "state-status",
    "state",
    "info",
    summary="`status` is none of the known ones.",
    rationale="Hooks decide from it whether a run is still under way.",
    remedy="Use `running`, `completed`, `error` or `paused`. The template's `in_progress` and `failed` also pass.",
    bad=edited(_GOOD, "running", "«busy»"),
    good=_GOOD,
)
def state_status(file: File) -> Iterator[Problem]:
    return expect(file, this_state(file).fields, status=_STATUS)


@workflow_rule(
    "S6",
    "state-approved-steps",
    "state",
    "info",
    summary="`auto_approved_steps` holds something other than steps that have been reached.",
    rationale="A checkpoint that is approved in advance is never shown to anyone.",
    remedy="List only step numbers up to `current_step`.",
    bad=_with("  autopilot:\n    auto_approved_steps: [3, «5»]"),
    good=_with("  autopilot:\n    auto_approved_steps: [3]"),
)
def state_approved_steps(file: File) -> Iterator[Problem]:
    fields = this_state(file).fields
    current = whole_number(fields.get("current_step"))
    for holder in (fields, fields.get("autopilot") or file.doc.data.root.get("autopilot")):
        yield from expect(file, holder, auto_approved_steps=Shape(LIST))
        approved = holder.get("auto_approved_steps") if holder else None
        for item in approved.items if approved else ():
            if (step := whole_number(item)) is None:
                yield Problem(first_line(file, item), "An approved step must be a whole number.")
            elif current is not None and step > current:
                yield Problem(item.span, f"Step {step} is approved, but the run is at step {current}.")


@workflow_rule(
    "S7",
    "state-pacs",
    "state",
    "info",
    summary="`pacs` has a score outside 0 to 100, an unknown dimension, or a field of the wrong type.",
    rationale="These scores decide whether a step goes on or is reworked.",
    remedy="Score F, C and L from 0 to 100, and keep `history` as a map of `{score, weak}`.",
    bad=_with("  pacs:\n    dimensions: {F: 72, C: «850», L: 80}"),
    good=_with("  pacs:\n    dimensions: {F: 72, C: 85, L: 80}"),
)
def state_pacs(file: File) -> Iterator[Problem]:
    pacs = a_map(
        dimensions=a_map(F=_SCORE, C=_SCORE, L=_SCORE),
        current_step_score=_SCORE,
        weak_dimension=_DIMENSION,
        history=Shape(MAP, each=a_map(score=_SCORE, weak=_DIMENSION)),
        pre_mortem_flag=Shape(STRING),
    )
    return expect(file, this_state(file).fields, pacs=pacs)


@workflow_rule(
    "S8",
    "state-team",
    "state",
    "info",
    summary="`active_team` has an unknown status, or a field of the wrong type.",
    rationale="A team step resumes from this record after an interruption.",
    remedy="Use `partial` or `all_completed`, lists for the tasks, and a map of maps for the summaries.",
    bad=_with("  active_team:\n    name: planters\n    status: «started»"),
    good=_with("  active_team:\n    name: planters\n    status: partial"),
)
def state_team(file: File) -> Iterator[Problem]:
    team = a_map(
        name=Shape(STRING),
        status=one_of("partial", "all_completed"),
        tasks_completed=Shape(LIST),
        tasks_pending=Shape(LIST),
        completed_summaries=Shape(MAP, each=Shape(MAP)),
    )
    return expect(file, this_state(file).fields, active_team=team)
