"""The fix loop. It works on an overlay, so nothing is written until every fix has settled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from skill_lsp.db.stages import CHECK
from skill_lsp.db.view import View
from skill_lsp.engine.accepting import results_not_accepted
from skill_lsp.engine.checking import Result, check_file
from skill_lsp.engine.workspace import Workspace
from skill_lsp.index.territory import repository_of
from skill_lsp.model import paths
from skill_lsp.model.edits import (
    CreateFile,
    CreateFolder,
    Edit,
    Fix,
    Move,
    Operation,
    Reencode,
    apply_edits,
    edits_between,
    keeps_other_bytes,
)
from skill_lsp.model.files import MOUNT_PREFIX, Overlay
from skill_lsp.model.findings import LOUD, Finding
from skill_lsp.model.source import Source, from_text
from skill_lsp.refactor.fixes import edits_for_fix
from skill_lsp.refactor.moves import files_moved
from skill_lsp.rules.api import File

_MOST_PASSES = 20

_Key = tuple[str, str, str]
_Plans = dict[str, list[Result]]


class Fixed(NamedTuple):
    finding: Finding
    fix: Fix


def bulk_fix(result: Result, unsafe: bool) -> Fix | None:
    fix = next((fix for fix in result.fixes if not fix.manual), None)
    return fix if fix and (fix.safe or unsafe) else None


def compatible_fixes(results: Iterable[Result], unsafe: bool) -> list[Fixed]:
    """The text fixes of one file that can go in together. The rest wait for the next pass."""
    chosen: list[Fixed] = []
    taken: list[Edit] = []
    for result in results:
        fix = bulk_fix(result, unsafe)
        if not fix or fix.operations:
            continue
        if not any(edit.span.overlaps(other.span) for edit in fix.edits for other in taken):
            chosen.append(Fixed(result.finding, fix))
            taken += fix.edits
    return chosen


def can_apply(view: View, operations: Iterable[Operation]) -> bool:
    """No operation may replace anything, or reach outside the workspace."""
    for operation in operations:
        if isinstance(operation, Reencode):
            continue
        target = operation.to if isinstance(operation, Move) else operation.path
        if paths.join("", target) != target or target.startswith(MOUNT_PREFIX) or view.exists(target):
            return False
        home = next(entry for folder in paths.ancestors(target) if (entry := view.entry(folder)))
        if home.outside or not home.is_folder or paths.name(target) in view.listing(paths.parent(target)):
            return False
        if repository_of(view, target):
            return False
    return True


def fix_workspace(
    workspace: Workspace,
    overlay: Overlay,
    unsafe: bool,
    wanted: Callable[[list[Finding]], Collection[Finding]] = lambda findings: findings,
) -> list[Fixed]:
    """Apply fixes until none is left, but for those that would add a fault. `workspace` must read from `overlay`.

    `wanted` chooses among all the findings of one file.
    """
    safeties = ("safe", "unsafe") if unsafe else ("safe",)

    def due_in(findings: list[Finding]) -> set[Finding]:
        fixable = {finding for finding in findings if finding.fix in safeties}
        return fixable.intersection(wanted(findings)) if fixable else fixable

    def plan() -> _Plans:
        workspace.settle()
        return {
            path: [result for result in workspace.results(path) if result.finding in due]
            for path, findings in sorted(workspace.findings.items())
            if (due := due_in(findings))
        }

    applied = _settle_fixes(workspace, overlay, plan, unsafe)
    workspace.settle()
    return applied


def safe_edits(workspace: Workspace, overlay: Overlay, path: str) -> list[Edit]:
    """All that `--fix` would do to the text of one file. The workspace is left as it was."""

    def plan() -> _Plans:
        workspace.settle(until=CHECK)
        results = results_not_accepted(workspace.view, workspace.results(path))
        return {path: [each for each in results if (fix := bulk_fix(each, False)) and not fix.operations]}

    text, unsaved = workspace.view.document(path).text, overlay.sources.get(path)
    try:
        _settle_fixes(workspace, overlay, plan, unsafe=False)
        return edits_between(text, workspace.view.document(path).text)
    finally:
        if overlay.sources.get(path) is not unsaved:
            _take_back(overlay, path, unsaved)
            workspace.changed([path])
            workspace.settle(until=CHECK)


def _settle_fixes(
    workspace: Workspace, overlay: Overlay, plan: Callable[[], _Plans], unsafe: bool
) -> list[Fixed]:
    applied: list[Fixed] = []
    refused: set[_Key] = set()
    for _ in range(_MOST_PASSES):
        plans = {
            path: [result for result in results if _key(result.finding) not in refused]
            for path, results in plan().items()
        }
        refusals = len(refused)
        done = _move_and_reencode(workspace, overlay, plans, unsafe) or _edit(
            workspace, overlay, plans, unsafe, refused
        )
        if not done and len(refused) == refusals:
            break
        applied += done
        # What was harmful before a file changed may not be now, and a second run must find nothing to do.
        changed = {fixed.finding.path for fixed in done}
        refused -= {key for key in refused if key[0] in changed}
    return applied


def _move_and_reencode(workspace: Workspace, overlay: Overlay, plans: _Plans, unsafe: bool) -> list[Fixed]:
    """These come first and one at a time, as each changes what the other fixes should be."""
    done = []
    for path, results in plans.items():
        planned = {result.finding.rule for result in results if _is_structural(bulk_fix(result, unsafe))}
        if not planned:
            continue
        workspace.settle(until=CHECK)
        for result in workspace.results(path):
            fix = bulk_fix(result, unsafe)
            is_planned = _is_structural(fix) and result.finding.rule in planned
            if fix and is_planned and apply_fix(workspace, overlay, path, fix):
                done.append(Fixed(result.finding, fix))
                break
    return done


def _is_structural(fix: Fix | None) -> bool:
    return fix is not None and any(isinstance(operation, Move | Reencode) for operation in fix.operations)


def _edit(
    workspace: Workspace, overlay: Overlay, plans: _Plans, unsafe: bool, refused: set[_Key]
) -> list[Fixed]:
    done = []
    splices: dict[str, list[Fixed]] = {}
    for path, results in plans.items():
        chosen = compatible_fixes(results, unsafe)
        for result in results:
            fix = bulk_fix(result, unsafe)
            creates = fix and fix.operations and not _is_structural(fix)
            if fix and creates and not (fix.edits and chosen) and apply_fix(workspace, overlay, path, fix):
                done.append(Fixed(result.finding, fix))
                if fix.edits:
                    break  # The other fixes of this file no longer fit its text.
        if chosen:
            splices[path] = chosen
    harmful = _try_splices(workspace, overlay, splices)
    for path, chosen in splices.items():
        done += _sort_out(workspace, overlay, chosen, refused) if path in harmful else chosen
    return done


def _try_splices(workspace: Workspace, overlay: Overlay, splices: dict[str, list[Fixed]]) -> set[str]:
    """Apply each file's fixes together. Where they add an error or a warning, take them back and return the file."""
    workspace.settle(until=CHECK)
    before = {path: (_loud_findings(workspace, path), overlay.sources.get(path)) for path in splices}
    for path, chosen in splices.items():
        apply_fix(
            workspace, overlay, path, Fix("", tuple(edit for each in chosen for edit in each.fix.edits))
        )
    workspace.settle(until=CHECK)
    harmful = {path for path in splices if _loud_findings(workspace, path) - before[path][0]}
    for path in harmful:
        _take_back(overlay, path, before[path][1])
    workspace.changed(harmful)
    return harmful


def _take_back(overlay: Overlay, path: str, source: Source | None) -> None:
    if source:
        overlay.write(path, source)
    elif path in overlay.origins:
        del overlay.sources[path]
    else:
        overlay.revert(path)


def _sort_out(workspace: Workspace, overlay: Overlay, chosen: list[Fixed], refused: set[_Key]) -> list[Fixed]:
    """One fix at a time, from the end of the file, so that those still to come keep their offsets."""
    done: list[Fixed] = []
    edited_from = float("inf")
    for each in sorted(chosen, key=lambda each: [edit.span for edit in each.fix.edits], reverse=True):
        if any(edit.span.end > edited_from for edit in each.fix.edits):
            continue
        if _try_splices(workspace, overlay, {each.finding.path: [each]}):
            refused.add(_key(each.finding))
        else:
            done.append(each)
            edited_from = min((edit.span.start for edit in each.fix.edits), default=edited_from)
    return done


def _key(finding: Finding) -> _Key:
    return finding.path, finding.rule, finding.message


def _loud_findings(workspace: Workspace, path: str) -> Counter[tuple[str, str]]:
    if workspace.view.settings.select is None:
        workspace.check_now(path)
        findings = workspace.findings.get(path, [])
    else:
        # A fault that the selection hides is harm all the same.
        file = File(workspace.view, path)
        file.settings = file.settings._replace(select=None)
        findings = [result.finding for result in check_file(file)]
    return Counter((finding.rule, finding.severity) for finding in findings if finding.severity in LOUD)


def apply_fix(workspace: Workspace, overlay: Overlay, path: str, fix: Fix) -> bool:
    """False, with nothing done, if it would break something."""
    view = workspace.view
    moves = {operation.path: operation.to for operation in fix.operations if isinstance(operation, Move)}
    edits = edits_for_fix(view, path, fix) if can_apply(view, fix.operations) else None
    if edits is None or not all(keeps_other_bytes(view.document(each).source, edits[each]) for each in edits):
        return False
    for edited, splices in edits.items():
        overlay.write(edited, apply_edits(view.document(edited).source, splices))
    touched: list[str] = []
    for old, new in files_moved(view, moves).items():
        overlay.move_file(old, new)
        touched += [old, new]
    for operation in fix.operations:
        if isinstance(operation, Reencode):
            overlay.write(operation.path, overlay.read(operation.path).as_utf8(operation.read_as))
        elif isinstance(operation, CreateFile):
            overlay.write(operation.path, from_text(operation.text))
        elif isinstance(operation, CreateFolder):
            overlay.make_folder(operation.path)
        touched.append(operation.path)
    workspace.changed([*edits, *touched], {folder for each in touched for folder in paths.ancestors(each)})
    return True
