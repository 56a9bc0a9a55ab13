"""Which Gradient bundle a file belongs to."""

from __future__ import annotations

import re
from itertools import islice

from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.bundles import SHARED_FOLDERS, has_layers, is_bundle, is_home
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import LAYERS, Role
from skill_lsp.resolve.resolver import resolved_references

MEMBERS = frozenset({Kind.BUNDLE_FILE, Kind.COMMAND, Kind.AGENT})
"""The kinds of file that a bundle's architecture is made of."""
ALL_LAYERS = (*LAYERS, "commands", "agents")
"""Lowest first."""
_MANY_COMMANDS = 12
_IMPORTS_A_LAYER = r"@\S*\b(?:context|prompts)/"


def layer_of(role: Role) -> str | None:
    return {Kind.COMMAND: "commands", Kind.AGENT: "agents"}.get(role.kind, role.layer)


@remembered
def is_gradient(view: View, folder: str) -> bool:
    """A project's `docs/` or `.claude/` may hold folders named like the layers, and is no such bundle."""
    name = paths.name(folder)
    is_general = name in SHARED_FOLDERS or name in host_folders() or (not folder and is_home(view))
    if is_general and folder not in view.settings.bundles.values():
        return False
    return has_layers(view, folder) and is_bundle(view, folder) and not _is_a_lookalike(view, folder)


def _is_a_lookalike(view: View, folder: str) -> bool:
    """It has no specs, and many commands of which none imports a layer."""
    is_asked_for = folder in view.settings.bundles.values() or view.settings.packs.get("gradient") == "on"
    if is_asked_for or view.is_folder(paths.child(folder, "spec")):
        return False
    commands = filter(paths.is_markdown, view.files_under(paths.child(folder, "commands")))
    sample = list(islice(commands, _MANY_COMMANDS))
    return len(sample) == _MANY_COMMANDS and not any(
        re.search(_IMPORTS_A_LAYER, view.document(path).text) for path in sample
    )


@remembered
def bundles_in(view: View, folder: str) -> list[str]:
    """The Gradient bundles that the commands, agents and manifest of a folder can belong to."""
    children = (
        paths.child(folder, name) for name, flags in sorted(view.listing(folder).items()) if flags == FOLDER
    )
    return [path for path in (folder, *children) if has_layers(view, path) and is_gradient(view, path)]


def gradient_bundle(view: View, role: Role) -> str | None:
    """The bundle that holds a file or, for a command, an agent or a manifest, the one that it serves."""
    if role.kind is Kind.PLUGIN:
        return next(iter(bundles_in(view, paths.parent(paths.parent(role.path)))), None)
    if role.kind not in (Kind.COMMAND, Kind.AGENT) or role.collection is None:
        return role.bundle if role.bundle is not None and is_gradient(view, role.bundle) else None
    bundles = bundles_in(view, paths.parent(role.collection))
    if role.project != paths.parent(role.collection) and role.host_folder is not None:
        bundles = bundles + bundles_in(view, role.project)
    if not bundles or (len(bundles) == 1 and role.host_folder is None):
        return next(iter(bundles), None)
    # Beside several bundles, or among a user's own commands, only its imports can tell.
    view.require(DECLARE)
    targets = (found.resolution.target for found in resolved_references(view, role.path) if found.loads)
    imported = (role_of(view, target) for target in targets if target)
    return next(
        (other.bundle for other in imported if other.layer and other.bundle in bundles),
        bundles[0] if role.host_folder is None else None,
    )
