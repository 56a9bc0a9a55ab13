"""The workflow's stages and steps: WF-01 to WF-03."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from skill_lsp.hosts.registry import default_host
from skill_lsp.index.names import NAMESPACES
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.spelling import guess
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.declaring import workflow_rule
from skill_lsp.packs.workflow.files import project_around
from skill_lsp.packs.workflow.plan import STAGES, Step, read_plan
from skill_lsp.packs.workflow.samples import AGENTS, TEXTS, WORKFLOW, edited, marked, sample
from skill_lsp.resolve.name_resolver import find_name, resolve_mention
from skill_lsp.rules.api import File, Problem
from skill_lsp.rules.messages import did_you_mean, listed

_GOOD = sample(WORKFLOW, plus=AGENTS)
_NAME = r"([A-Za-z][\w-]*+(?::[\w-]++)*+)(?![/@{<\[*(]|\.\w)"
_NAMING_FIELDS = {
    **dict.fromkeys(("agent", "agents", "review", "translation"), rf"(?<![\w/.@-])(@){_NAME}"),
    # A team lists its members at the start of a bullet. Further on, `@media` may be anything.
    **dict.fromkeys(("team", "tasks"), rf"(?m)^[ \t]*[-*+] [`*]*(@){_NAME}"),
    "command": rf"(?:^\s*|`)(/){_NAME}",
}


@workflow_rule(
    "01",
    "workflow-stages",
    "workflow",
    summary="The stages Research, Planning and Implementation are missing or out of order.",
    rationale="Each stage works from what the one before it has settled.",
    remedy="Group the steps under `## Research`, `## Planning` and `## Implementation`, in that order.",
    bad=marked(edited(_GOOD, "## Planning\n", ""), "# Orchard plan"),
    good=_GOOD,
)
def workflow_stages(file: File) -> Iterator[Problem]:
    stages = read_plan(file.view, file.path).stages
    if missing := [stage.title() for stage in STAGES if stage not in stages]:
        yield Problem(file.doc.head, f"The workflow has no {listed(missing, 'or')} stage.")
        return
    for earlier, later in pairwise(STAGES):
        if stages[later].span < stages[earlier].span:
            yield Problem(stages[later].text_span, f"{later.title()} must come after {earlier.title()}.")
            return


@workflow_rule(
    "02",
    "incomplete-step",
    "workflow",
    summary="A step lacks its task, agent or output, or has Verification after Task.",
    rationale="The orchestrator needs all three to run a step, and an agent should read the criteria before it starts.",
    remedy="Add the field, or move Verification above Task. A `(human)` step needs only an Action or a Command.",
    bad=marked(edited(_GOOD, "- **Output**: `planning/plan.md`\n", ""), "2. Plan the rows"),
    good=_GOOD,
)
def incomplete_step(file: File) -> Iterator[Problem]:
    for step in read_plan(file.view, file.path).steps.values():
        if missing := _missing_fields(file, step):
            yield Problem(step.heading.text_span, f"Step {step.number} has no {listed(missing, 'or')}.")
        # Each substep has an order of its own. A team's criteria cover the joined result, and so come last.
        firsts: dict[tuple[object, str], Span] = {}
        for field in step.labelled("task", "verification") if step.tag != "team" else ():
            under = file.doc.heading_above(field.label_span.start), field.indent
            if (
                field.label == "verification"
                and (under, "task") in firsts
                and (under, field.label) not in firsts
            ):
                message = f"Step {step.number} has Verification after Task, so the agent meets the criteria too late."
                yield Problem(field.label_span, message)
            firsts.setdefault((under, field.label), field.label_span)


def _missing_fields(file: File, step: Step) -> list[str]:
    def has(*labels: str) -> bool:
        return bool(step.labelled(*labels))

    is_described = bool(step.body.of(file.text).strip())
    if step.tag == "hook":
        return []
    if step.tag == "human" or (has("action", "command") and not has("agent", "task")):
        return (
            []
            if has("action", "command", "task", "description") or (is_described and not step.fields)
            else ["Action"]
        )
    wanted = {
        "Agent": has("agent", "agents", "team") or step.tag == "team",
        "Task": has("task", "tasks", "description", "action"),
        "Output": has("output", "outputs"),
    }
    return [label for label, is_there in wanted.items() if not is_there]


@workflow_rule(
    "03",
    "unknown-step-name",
    "workflow",
    fix="unsafe",
    summary="A step names an `@agent` or a `/command` that the workspace lacks.",
    rationale="The run stops at that step, or a general agent does the work without the specialist's instructions.",
    remedy="Create it or correct the name. List names that are provided elsewhere under `known-names`.",
    bad=edited(_GOOD, "@reviewer", "«@reveiwer»", fixed=TEXTS[WORKFLOW]),
    good=_GOOD,
)
def unknown_step_name(file: File) -> Iterator[Problem]:
    for step in read_plan(file.view, file.path).steps.values():
        named = {
            Span(field.value.start + match.start(1), field.value.start + match.end(2))
            for field in step.labelled(*_NAMING_FIELDS)
            for match in re.finditer(_NAMING_FIELDS[field.label], field.value.of(file.text), re.ASCII)
        }
        for span in sorted(named):
            written = span.of(file.text)
            if file.doc.zone(span.start) in ("prose", "code") and not _is_known(file, written):
                yield _unknown(file, span, written)


def _is_known(file: File, written: str) -> bool:
    name = written[1:]
    namespace, colon, _ = name.partition(":")
    if {name, written, namespace} & set(file.settings.known_names):
        return True
    if colon and not file.view.facts(NAMESPACES, namespace):
        return True  # Another plugin's.
    if written[0] == "@":
        # The orchestrator and the team lead are the main session, which has no file.
        is_provided = name in default_host().built_ins.agents or name.lower() in ("orchestrator", "team-lead")
        return is_provided or resolve_mention(file.view, file.role, name).resolves
    return name in default_host().built_ins.commands | default_host().built_ins.skills or bool(
        find_name(file.view, file.role, name, "slash")
    )


def _unknown(file: File, span: Span, written: str) -> Problem:
    sigil, noun = written[0], "agent" if written[0] == "@" else "command"
    folder = paths.child(project_around(file.view, file.path) or "", f".claude/{noun}s")
    guesses = guess(written[1:], [paths.stem(name) for name in file.view.listing(folder)], 0.8)
    known = [sigil + name for name in guesses.candidates if _is_known(file, sigil + name)]
    fixes = tuple(
        Fix(f"Change to {meant}", (Edit(span, meant),), manual=not guesses.is_sure) for meant in known
    )
    return Problem(span, f"This workspace has no {noun} named {written[1:]}.{did_you_mean(*known)}", fixes)
