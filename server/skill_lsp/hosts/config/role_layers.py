"""Agents that Codex's `config.toml` declares. The file that one names under `config_file` only adds settings."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.model import paths


class DeclaredRole(NamedTuple):
    name: str
    description: str


def role_layered_by(view: View, path: str) -> DeclaredRole | None:
    folder = paths.parent(paths.parent(path))
    if not view.is_file(configuration := paths.child(folder, "config.toml")):
        return None
    agents = view.document(configuration).data.root.get("agents")
    for name, role in agents.pairs if agents else ():
        if (written := role.string("config_file")) and paths.join(folder, written) == path:
            return DeclaredRole(name.text, role.string("description"))
    return None
