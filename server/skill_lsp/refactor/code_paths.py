"""Respelling the paths in commands, diagrams and code spans. One that cannot be kept right is left as it is."""

from __future__ import annotations

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.refactor.trial import Trial
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.syntax.code_scan import PLAIN_PATH, code_scan

CODE_FORMS = ("span", "command", "diagram")


def update_code_path(trial: Trial, path: str, found: Resolved, base: Base) -> None:
    reference = found.reference
    goal = trial.moved(base.follow(reference.target) or "")
    start = _start_afterwards(trial, path, base, goal)
    if start.follow(reference.target) == goal:
        return
    written = start.spell(goal, reference.target)
    if reference.form == "diagram" and written.count("/") != reference.target.count("/"):
        return  # It belongs on another branch.
    command = code_scan(trial.before.document(path)).command_of.get(reference.span.start)
    if command and command.words[0].span.start == reference.span.start and "/" not in written:
        written = f"./{written}"  # A shell would look for a bare name on its PATH.
    if PLAIN_PATH.fullmatch(written):
        trial.replace(path, reference.target_span, written)


def _start_afterwards(trial: Trial, path: str, base: Base, goal: str) -> Base:
    carried = base._replace(folder=trial.moved(base.folder))
    if base.origin not in (Origin.FILE, Origin.PACKAGE):
        return carried
    holds_both = paths.is_within(goal, carried.folder) and paths.is_within(trial.moved(path), carried.folder)
    return carried if holds_both else Base(Origin.PROJECT, role_of(trial.after, trial.moved(path)).project)
