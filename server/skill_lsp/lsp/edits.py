"""Edits and file operations as the client applies them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from lsprotocol import types

from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.root import Root
from skill_lsp.model.edits import CreateFile, Edit, Move, newline_at
from skill_lsp.model.source import LEGACY
from skill_lsp.model.text import LineIndex
from skill_lsp.refactor.moves import moved_path

_Change = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def can_change_files(connection: Connection) -> bool:
    """Whether the client creates and renames files as part of an edit."""
    operations = connection.client_can("workspace.workspace_edit.resource_operations") or ()
    return (
        types.ResourceOperationKind.Create in operations and types.ResourceOperationKind.Rename in operations
    )


def why_not_editable(root: Root, path: str) -> str | None:
    """An editor decodes a file in its own way, and would splice it in the wrong place or save it damaged."""
    source = root.view.document(path).source
    if path in root.buffers:
        is_misread = source.encoding == LEGACY and "\ufffd" in source.text
    else:
        is_misread = source.encoding != "utf-8" and not (source.bom and source.encoding.startswith("utf-16"))
    if is_misread:
        return f"{path} is not UTF-8, so the editor could damage it. Convert it, or open it in its encoding."
    if re.search(r"\r(?!\n)", source.raw):
        return f"{path} has lines that end in a lone carriage return, which editors count differently."
    return None


def workspace_edit(
    connection: Connection,
    root: Root,
    edits: Mapping[str, Iterable[Edit]],
    operations: Collection[CreateFile | Move] = (),
    moves_first: bool = False,
) -> types.WorkspaceEdit:
    """`edits` are by each file's present path. They are applied before any move, unless `moves_first`."""
    by_path = {path: found for path, splices in edits.items() if (found := _text_edits(root, path, splices))}
    if not connection.client_can("workspace.workspace_edit.document_changes") and not operations:
        return types.WorkspaceEdit(changes={root.uri(path): found for path, found in by_path.items()})
    moves = {each.path: each.to for each in operations if isinstance(each, Move) and moves_first}
    splices: list[_Change] = []
    for path, found in by_path.items():
        buffer = root.buffers.get(place := moved_path(path, moves))
        splices.append(_document_edit(root.uri(place), buffer.version if buffer else None, found))
    changes: list[_Change] = []
    for operation in operations:
        uri = root.uri(operation.path)
        if isinstance(operation, Move):
            changes.append(types.RenameFile(uri, root.uri(operation.to)))
        else:
            start = types.Position(0, 0)
            content = types.TextEdit(types.Range(start, start), operation.text)
            changes += [types.CreateFile(uri), _document_edit(uri, None, [content])]
    return types.WorkspaceEdit(document_changes=changes + splices if moves_first else splices + changes)


def _document_edit(uri: str, version: int | None, edits: list[types.TextEdit]) -> types.TextDocumentEdit:
    return types.TextDocumentEdit(
        types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version), edits
    )


def _text_edits(root: Root, path: str, edits: Iterable[Edit]) -> list[types.TextEdit]:
    newline = newline_at(LineIndex(root.view.document(path).source.raw), 0)
    ordered = sorted(edits, key=lambda edit: edit.span)
    return [types.TextEdit(root.range(path, span), text.replace("\n", newline)) for span, text in ordered]
