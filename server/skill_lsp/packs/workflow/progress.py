"""How far a run has come, and which files it should therefore have left."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from skill_lsp.db.view import View
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.files import State, logs_in, project_of_state, state_of
from skill_lsp.packs.workflow.plan import Plan, plan_of
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.syntax.data.nodes import Node


def whole_number(node: Node | None) -> int | None:
    return int(node.text) if node and node.type == "number" and re.fullmatch("[0-9]+", node.text) else None


def readable_state(view: View, project: str) -> State:
    state = state_of(view, project)
    if not state or not state.is_readable:
        raise NotAssessedError
    return state


def this_state(file: File) -> State:
    return readable_state(file.view, project_of_state(file.role.seen_as))


def current_step(state: State) -> int:
    if (step := whole_number(state.fields.get("current_step"))) is None:
        raise NotAssessedError
    return step


def last_done(state: State) -> int:
    """The current step is still under way, unless the run is complete."""
    return current_step(state) - (state.fields.string("status").lower() not in ("completed", "complete"))


def place_of(state: State, step: int) -> Span:
    """Where the state speaks of a step: its entry in `outputs`, else `current_step`."""
    if entries := state.by_step.get(step):
        return (entries.get("") or next(iter(entries.values()))).key.span
    pair = state.fields.pair("current_step")
    return pair[0].span if pair else Span(state.fields.span.start, state.fields.span.start)


def is_lost(view: View, path: str) -> bool:
    """Missing, and not merely left out of a clone by git."""
    return not view.exists(path) and not view.is_ignored(path)


def missing_logs(
    file: File, gate: str, ending: str, is_due: Callable[[Plan | None, int], bool]
) -> Iterator[Problem]:
    """Logs are git-ignored upstream, so a clone has no folder, or only the logs of steps run since."""
    view, state = file.view, this_state(file)
    folder = paths.child(state.project, f"{gate}-logs")
    logs = logs_in(view, state.project)
    if not view.is_folder(folder) or not logs:
        raise NotAssessedError
    first_here = min(log.step for log in logs.values())
    plan, done = plan_of(view, state.project), last_done(state)
    for step in state.by_step:
        name = f"step-{step}-{ending}.md"
        if step > done or view.exists(f"{folder}/{name}") or not is_due(plan, step):
            continue
        if step >= first_here or not view.is_ignored(f"{folder}/{name}"):
            yield Problem(
                place_of(state, step), f"Step {step} is done, but {gate}-logs/{name} does not exist."
            )


def retry_counts(view: View, project: str, gate: str) -> dict[int, int]:
    """By step. A counter that holds no number counts as 0."""
    folder = paths.child(project, f"{gate}-logs")
    counts = {}
    for name in sorted(view.listing(folder)):
        if match := re.fullmatch(r"\.step-([0-9]{1,6})-retry-count", name):
            text = view.document(f"{folder}/{name}").text.strip()
            counts[int(match[1])] = int(text) if re.fullmatch("[0-9]{1,9}", text) else 0
    return counts
