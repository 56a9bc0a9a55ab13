"""The configuration in a file as the user types it: whatever can be read, faults or not."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.hosts.config.files import INLINE_HOOKS
from skill_lsp.model.kinds import INVOCABLE
from skill_lsp.model.roles import Role
from skill_lsp.packs.config.files import config_file_of
from skill_lsp.packs.config.reading import Config, bare_config, config_from, inline_configs
from skill_lsp.syntax.document import Document


def readable_configs(view: View, role: Role, document: Document) -> list[Config]:
    """Inline ones come before the manifest that holds them."""
    if role.kind in INVOCABLE:
        hooks = document.fields.get("hooks") if role.host == INLINE_HOOKS.host else None
        return [bare_config(INLINE_HOOKS, hooks, "hooks")] if hooks and hooks.type == "map" else []
    if not (about := config_file_of(view, role)):
        return []
    config = config_from(about, document)
    return [*inline_configs(config), config]
