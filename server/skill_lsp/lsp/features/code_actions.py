"""Quick fixes, suppressions and fix-all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.disk.writing import commit
from skill_lsp.engine.accepting import results_not_accepted
from skill_lsp.engine.checking import Result, may_edit
from skill_lsp.engine.fixing import can_apply, compatible_fixes, safe_edits
from skill_lsp.engine.suppressing import suppressions_in
from skill_lsp.lsp.command_actions import LITERALS, CommandActions
from skill_lsp.lsp.configuration_actions import TURN_ON, turning_off, turning_on
from skill_lsp.lsp.crossing_findings import crossing_results
from skill_lsp.lsp.diagnostics import to_diagnostic
from skill_lsp.lsp.edits import can_change_files, why_not_editable, workspace_edit
from skill_lsp.lsp.root import Place
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.edits import CreateFile, CreateFolder, Fix, Move, Reencode
from skill_lsp.model.files import Overlay
from skill_lsp.model.findings import SEVERITIES, Finding
from skill_lsp.model.quoting import one_line
from skill_lsp.refactor.fixes import edits_for_fix

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server

FIX_ALL = "source.fixAll.skill-lsp"
FIX_ON_DISK = "skill-lsp.fixOnDisk"
"""For what no edit can do: change a file's encoding, or make a folder. Takes the file's URI and the fix's title."""

_MOST_FINDINGS = 20
_QUICK_FIX, _EXTRACT = types.CodeActionKind.QuickFix.value, types.CodeActionKind.RefactorExtract.value


def register(server: Server) -> None:
    offered = CommandActions(server)

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX, _EXTRACT, FIX_ALL, TURN_ON])
    )
    async def code_actions(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        if not (place := server.place(params.text_document.uri)):
            return []
        actions = await _actions(server, place, params)
        return actions if server.client_can(LITERALS) else offered.as_commands(place.root, actions)

    @server.command(FIX_ON_DISK)
    async def fix_on_disk(uri: str, title: str) -> None:
        if not (place := server.place(uri)):
            raise RefusalError("The file is not in the workspace.")
        fixes = (fix for result in place.root.workspace.results(place.path) for fix in result.fixes)
        if not (fix := next((fix for fix in fixes if fix.title == title and _needs_disk(fix)), None)):
            raise RefusalError("That fix no longer applies.")
        _write(place, fix)
        await server.look_at_disk(place.root)


async def _actions(server: Server, place: Place, params: types.CodeActionParams) -> list[types.CodeAction]:
    results = place.root.workspace.results(place.path)
    if any(isinstance(each, Move) for result in results for fix in result.fixes for each in fix.operations):
        await place.root.indexed()
        results = place.root.workspace.results(place.path)
    results = results_not_accepted(place.view, results) + crossing_results(server, place)
    only = [str(getattr(kind, "value", kind)) for kind in params.context.only or ()]
    actions = list(_quick_fixes(server, place, _on_lines(place, results, params.range)))
    if only and _QUICK_FIX not in only:
        actions += _extractions(server, place, results)
    # Fixing all takes a trial, which the requests that follow the cursor should not pay for.
    is_invoked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if _is_among(FIX_ALL, only) and (only or is_invoked) and compatible_fixes(results, unsafe=False):
        await place.root.indexed()
        actions += _fix_all(server, place)
    is_at_top = place.span(params.range).start <= place.document.head.end
    if is_invoked and _is_among(TURN_ON, only) and (only or is_at_top):
        actions += turning_on(server, place)
    return [action for action in actions if _is_among(str(action.kind), only)]


def _is_among(kind: str, only: list[str]) -> bool:
    return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)


def _on_lines(place: Place, results: list[Result], lines: types.Range) -> list[Result]:
    """The worst first. Among equals, what the cursor is on comes before the rest of its line."""
    start, end = place.span(lines)

    def order(result: Result) -> tuple[int, bool]:
        span = place.document.lines.span(result.finding.range)
        return SEVERITIES.index(result.finding.severity), span.end < start or end < span.start

    on_lines = (
        result
        for result in results
        if result.finding.range.line <= lines.end.line and lines.start.line <= result.finding.range.end_line
    )
    return sorted(on_lines, key=order)[:_MOST_FINDINGS]


def _quick_fixes(server: Server, place: Place, results: list[Result]) -> Iterator[types.CodeAction]:
    """Fixes, then suppressions, then turning a rule off."""
    offers: dict[Fix, Finding] = {}
    for result in results:
        for fix in result.fixes:
            offers.setdefault(fix, result.finding)
    suppressed: set[str] = set()
    if may_edit(place.view, place.path):
        for result in results:
            for fix in suppressions_in(place.view, result.finding):
                offers.setdefault(fix, result.finding)
                suppressed.add(result.finding.rule)
    worst = next((finding.severity for finding in offers.values()), None)
    for fix, finding in offers.items():
        if action := _action(server, place, fix, _QUICK_FIX):
            action.diagnostics = [to_diagnostic(place.root, finding)]
            # VS Code lifts a preferred action to the top.
            action.is_preferred = (fix.safe and finding.severity == worst) or None
            yield action
    for rule, finding in {result.finding.rule: result.finding for result in results}.items():
        yield from turning_off(server, place, finding, has_suppression=rule in suppressed)


def _extractions(server: Server, place: Place, results: list[Result]) -> Iterator[types.CodeAction]:
    """A fix that moves text to a new file is a refactoring too, offered anywhere in the file."""
    for fix in (fix for result in results for fix in result.fixes):
        moves_text = fix.edits and any(isinstance(operation, CreateFile) for operation in fix.operations)
        if moves_text and (action := _action(server, place, fix, _EXTRACT)):
            yield action


def _fix_all(server: Server, place: Place) -> Iterator[types.CodeAction]:
    root = place.root
    edits = tuple(safe_edits(root.workspace, root.project.overlay, place.path))
    server.workers[root.folder].wake()
    if edits and (action := _action(server, place, Fix("Apply all safe skill-lsp fixes", edits), FIX_ALL)):
        yield action


def _needs_disk(fix: Fix) -> bool:
    return any(isinstance(operation, Reencode | CreateFolder) for operation in fix.operations)


def _action(server: Server, place: Place, fix: Fix, kind: str) -> types.CodeAction | None:
    if not can_apply(place.view, fix.operations):
        return None
    action = types.CodeAction(one_line(fix.title), kind)
    if _needs_disk(fix):
        action.command = types.Command(
            action.title, FIX_ON_DISK, arguments=[place.root.uri(place.path), fix.title]
        )
        return action
    operations = [operation for operation in fix.operations if isinstance(operation, CreateFile | Move)]
    if operations and not can_change_files(server):
        return None
    edits = edits_for_fix(place.view, place.path, fix)
    if edits is None or any(why_not_editable(place.root, path) for path in edits if path != place.path):
        return None
    action.edit = workspace_edit(server, place.root, edits, operations)
    return action


def _write(place: Place, fix: Fix) -> None:
    disk = place.root.project.disk
    changes = Overlay(disk)
    if not can_apply(place.view, fix.operations):
        raise RefusalError("Something is already there.")
    for operation in fix.operations:
        if isinstance(operation, CreateFolder):
            changes.make_folder(operation.path)
        elif isinstance(operation, Reencode):
            saved = disk.read(operation.path)
            if saved.fault or saved.with_raw(place.document.source.raw).text != saved.text:
                raise RefusalError("Save the file first: this fix rewrites it on disk.")
            changes.write(operation.path, saved.as_utf8(operation.read_as))
    if refusals := commit(disk, changes):
        raise RefusalError(one_line(refusals[0]))
