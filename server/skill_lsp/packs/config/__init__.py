"""The hosts' own configuration files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from skill_lsp.db.view import View
from skill_lsp.model.edits import Edit
from skill_lsp.model.kinds import INVOCABLE, PROMPTS
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.packs.config.files import config_file_of, kind_of
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import Pack, PackLink
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.rules.completion import Completions, Cursor

_CONFIGURING_FIELDS = ("hooks", "allowed-tools", "disallowed-tools", "tools", "disallowedTools")


def _may_configure(view: View, role: Role, document: Document, offset: int = 0) -> bool:
    if role.kind in INVOCABLE:
        return offset < document.body_start and "\nhooks:" in document.text[: document.body_start]
    return config_file_of(view, role) is not None


def _may_find(file: File) -> bool:
    if file.kind in INVOCABLE:
        return any(key.text in _CONFIGURING_FIELDS for key, _ in file.doc.fields.pairs)
    return file.kind not in PROMPTS


def _links(file: File) -> Iterable[PackLink]:
    if not _may_configure(file.view, file.role, file.doc):
        return ()
    from skill_lsp.packs.config.navigation import links

    return links(file)


def _complete(cursor: Cursor) -> Completions | None:
    if not _may_configure(*cursor):
        return None
    from skill_lsp.packs.config.completion import complete

    return complete(cursor)


def _hover(file: File, offset: int) -> tuple[Span, str] | None:
    if not _may_configure(file.view, file.role, file.doc, offset):
        return None
    from skill_lsp.packs.config.hover import hover

    return hover(file, offset)


def _edits_after_moves(file: File, moves: Mapping[str, str]) -> Iterable[Edit]:
    if not _may_configure(file.view, file.role, file.doc):
        return ()
    from skill_lsp.packs.config.moves import edits_after_moves

    return edits_after_moves(file.view, file.path, moves)


PACK = Pack(
    "host-config",
    "Settings, permissions, hooks, MCP servers and manifests. Always on.",
    modules=(
        "whole_files",
        "keys_and_values",
        "hook_structure",
        "hook_matching",
        "timeouts",
        "hook_paths",
        "hook_scripts",
        "permissions",
        "left_behind",
        "servers",
        "names",
        "plugin_names",
        "placeholders",
        "manifests",
        "marketplaces",
        "secrets",
    ),
    may_find=_may_find,
    kind_of=kind_of,
    links=_links,
    complete=_complete,
    hover=_hover,
    edits_after_moves=_edits_after_moves,
)
