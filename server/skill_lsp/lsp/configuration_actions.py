"""Code actions that edit `.skill-lsp.yaml`, or make it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from lsprotocol import types

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.engine.configuration_edits import turn_off, turn_off_for_file, turn_pack_on
from skill_lsp.engine.fixing import can_apply
from skill_lsp.engine.scoring import unfollowed_packs
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.diagnostics import to_diagnostic
from skill_lsp.lsp.edits import can_change_files, why_not_editable, workspace_edit
from skill_lsp.lsp.root import Place, Root
from skill_lsp.model.edits import CreateFile, Edit
from skill_lsp.model.findings import Finding
from skill_lsp.model.kinds import PROMPTS
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.source import from_text
from skill_lsp.rules.api import File
from skill_lsp.rules.registry import find_rule
from skill_lsp.syntax.document import Document

TURN_ON = "source.turnOn.skill-lsp"

_Change = Callable[[Document], Edit | None]


def turning_off(
    connection: Connection, place: Place, finding: Finding, has_suppression: bool
) -> Iterator[types.CodeAction]:
    rule, settings = finding.rule, place.view.settings
    if not find_rule(rule):
        return
    changes: dict[str, _Change] = {}
    if not has_suppression:
        changes["file"] = partial(turn_off_for_file, rule=rule, path=place.path)
    # An override may turn it on again.
    if settings._replace(rules={**settings.rules, rule: "off"}).for_file(place.path).rules[rule] == "off":
        changes["workspace"] = partial(turn_off, rule=rule)
    for scope, change in changes.items():
        if edit := _edit(connection, place.root, change):
            title, diagnostics = f"Turn off {rule} in this {scope}", [to_diagnostic(place.root, finding)]
            yield types.CodeAction(title, types.CodeActionKind.QuickFix.value, diagnostics, edit=edit)


def turning_on(connection: Connection, place: Place) -> Iterator[types.CodeAction]:
    try:
        file = File(place.view, place.path)
        packs = unfollowed_packs(file) if file.kind in PROMPTS else []
    except NotIndexedError:
        return
    for pack in packs:
        if edit := _edit(connection, place.root, partial(turn_pack_on, pack=pack.name)):
            yield types.CodeAction(f"Turn on the whole {pack.name} in this workspace", TURN_ON, edit=edit)


def _edit(connection: Connection, root: Root, change: _Change) -> types.WorkspaceEdit | None:
    # The file would make a home folder the root of all that lies in it.
    if root.project.disk.shallow:
        return None
    if root.view.exists(CONFIG_FILE):
        edit = change(root.view.document(CONFIG_FILE))
        if not edit or why_not_editable(root, CONFIG_FILE):
            return None
        return workspace_edit(connection, root, {CONFIG_FILE: [edit]})
    if not (whole_file := change(Document(from_text(""), "yaml"))):
        return None
    creation = [CreateFile(CONFIG_FILE, whole_file.text)]
    can_create = can_change_files(connection) and can_apply(root.view, creation)
    return workspace_edit(connection, root, {}, creation) if can_create else None
