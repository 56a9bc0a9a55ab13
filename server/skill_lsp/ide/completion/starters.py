"""In an empty file, the whole of a first version."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import default_host
from skill_lsp.hosts.starters import STARTERS, placeholder
from skill_lsp.index.plugins import folder_name
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.rules.completion import Completions, Cursor, Item


def complete_empty_file(cursor: Cursor) -> Completions | None:
    label, typed = f"new {cursor.role.kind}", cursor.document.text.strip()
    fits = len(typed) <= len(label) and typed == cursor.before and typed.lower() in label
    if not fits or not (text := _starting_text(cursor.view, cursor.role)):
        return None
    item = Item(label, "snippet", "A minimal one that its host loads", text=text)
    return Completions(Span(cursor.offset - len(typed), cursor.offset), [item])


def _starting_text(view: View, role: Role) -> str:
    """Empty for a kind of file that has none."""
    starter = STARTERS.get(role.host, {}).get(role.kind) or STARTERS[default_host().id].get(role.kind)
    if not starter or paths.is_markdown(starter.path) != paths.is_markdown(role.path):
        return ""
    folder = paths.parent(role.seen_as)
    homes = {Kind.SKILL: folder, Kind.PLUGIN: paths.parent(folder)}
    written = (
        folder_name(view, homes[role.kind]) if role.kind in homes else paths.name(role.seen_as).split(".")[0]
    )
    return starter.text_for(re.sub(r"[^\w-]+", "-", written), placeholder(role.kind))
