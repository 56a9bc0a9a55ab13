"""Evaluating a workspace's playbook cases, and pairing its playbooks with those of an earlier revision."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.packs.playbook.comparison import Change, Snapshot, compare, prompt_diff, snapshot
from skill_lsp.packs.playbook.evaluation import Evaluation, evaluate
from skill_lsp.packs.playbook.files import PLAYBOOK_CASE, is_playbook
from skill_lsp.rules.commands import Indexed


class Difference(NamedTuple):
    playbook: str
    changes: list[Change]
    diff: str


def chosen_cases(workspace: Indexed) -> tuple[list[Evaluation], list[str]]:
    """The cases that are named or whose playbook is, and the playbooks that are named or whose case is."""
    view = workspace.view
    kinds = {path: role_of(view, path).kind for path in workspace.agent_files()}
    cases = [evaluate(view, path) for path, kind in kinds.items() if kind is PLAYBOOK_CASE]
    cases = [
        case
        for case in cases
        if workspace.covers(case.path) or (case.playbook and workspace.covers(case.playbook))
    ]
    targeted = {case.playbook for case in cases}
    playbooks = [
        path
        for path, kind in kinds.items()
        if (path in targeted or workspace.covers(path)) and is_playbook(view, path, kind)
    ]
    return cases, playbooks


def differences_between(
    earlier: Indexed,
    current: Indexed,
    playbooks: list[str],
    revision: str,
) -> list[Difference]:
    """`playbooks` are the chosen ones of `current`, and `revision` labels `earlier`."""
    still_named = [
        path
        for path in playbooks
        if earlier.view.is_file(path) and is_playbook(earlier.view, path, role_of(earlier.view, path).kind)
    ]
    old = {path: _snapshot(earlier, path) for path in (*chosen_cases(earlier)[1], *still_named)}
    new = {path: _snapshot(current, path) for path in playbooks}
    gone = {path: each for path, each in old.items() if path not in new}
    differences = []
    for path, after in new.items():
        before = old.get(path) or gone.pop(_moved_from(after, gone), None)
        differences.append(
            Difference(path, compare(before, after), prompt_diff(before, after, revision) if before else "")
        )
    for path, before in gone.items():
        unmarked = [
            Change("playbook", "The file is no longer a playbook, so nothing is checked.", "validation")
        ]
        differences.append(
            Difference(path, unmarked if current.view.is_file(path) else compare(before, None), "")
        )
    return [each for each in differences if each.changes or each.diff]


def _snapshot(workspace: Indexed, path: str) -> Snapshot:
    return snapshot(workspace.view, path, workspace.findings_of(path))


def _moved_from(after: Snapshot, gone: dict[str, Snapshot]) -> str:
    """A playbook that is gone and had the same cases or the same file name."""
    ids = {case.id for case in after.cases.values()}
    for path, before in gone.items():
        has_same_name = paths.name(path) == paths.name(after.path) != "SKILL.md"
        if has_same_name or (ids and ids == {case.id for case in before.cases.values()}):
            return path
    return ""
