"""Plugins: where they are, what they are called, and which folders they load."""

from __future__ import annotations

from typing import NamedTuple
from zlib import crc32

from skill_lsp.db.view import View, layout_key, remembered
from skill_lsp.model import paths
from skill_lsp.model.kinds import MANIFEST_FOLDER
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node
from skill_lsp.syntax.document import Document

MANIFEST = f"{MANIFEST_FOLDER}/plugin.json"
MARKETPLACE = f"{MANIFEST_FOLDER}/marketplace.json"
COMPONENT_FIELDS = {
    "skills": "skills", "commands": "commands", "agents": "agents", "outputStyles": "output-styles", "hooks": "hooks",
}  # fmt: skip


class Plugin(NamedTuple):
    folder: str
    name: str
    components: dict[str, str]
    """Paths that its manifest or marketplace entry lists, each with the default folder of its kind."""
    replaced: frozenset[str] = frozenset()
    """Default folders for which the manifest itself lists paths."""


def folder_name(view: View, folder: str) -> str:
    return paths.name(folder) or view.root_name


def layout_checksum(document: Document) -> int:
    """Covers all that this module reads of a manifest."""
    root = document.data.root
    owners = [root, *(entries.items if (entries := root.get("plugins")) else ())]
    values = [owner.get(key) for owner in owners for key in ("name", "source", *COMPONENT_FIELDS)]
    layout = [value and value.plain() for value in values], root.string("metadata", "pluginRoot")
    return crc32(ascii(layout).encode())


def _manifest(view: View, path: str) -> Node:
    """Every file's role rests on this, so a new version or description must not count as a change."""
    entry = view.entry(path)
    if not entry or entry.outside:
        return EMPTY_MAP
    document = view.unlogged_document(entry.path)
    view.asked.add(layout_key(entry.path))
    view.layouts.setdefault(entry.path, layout_checksum(document))
    return document.data.root


@remembered
def plugin_at(view: View, folder: str) -> Plugin | None:
    """A folder with a manifest, or one that a marketplace above it lists."""
    listed = None
    for above in (folder, *paths.ancestors(folder)):
        if view.is_file(paths.child(above, MARKETPLACE)):
            listed = _marketplace_plugins(view, above).get(folder)
            break
    if not view.is_file(manifest := paths.child(folder, MANIFEST)):
        return listed
    root = _manifest(view, manifest)
    components = (listed.components if listed else {}) | _listed_components(root, folder)
    replaced = frozenset(
        default
        for field, default in COMPONENT_FIELDS.items()
        if (value := root.get(field)) and value.scalars()
    )
    return Plugin(folder, root.string("name") or folder_name(view, folder), components, replaced)


@remembered
def _marketplace_plugins(view: View, folder: str) -> dict[str, Plugin]:
    root = _manifest(view, paths.child(folder, MARKETPLACE))
    plugins: dict[str, Plugin] = {}
    for entry in entries.items if (entries := root.get("plugins")) else ():
        written = entry.string("source")
        if written and "/" not in written and written != ".":
            written = paths.child(root.string("metadata", "pluginRoot").rstrip("/"), written)
        if not written or (source := paths.join(folder, written)) is None:
            continue
        plugin = plugins.setdefault(
            source, Plugin(source, entry.string("name") or folder_name(view, source), {})
        )
        plugin.components.update(_listed_components(entry, source))
    return plugins


def _listed_components(owner: Node, folder: str) -> dict[str, str]:
    components = {}
    for field, default in COMPONENT_FIELDS.items():
        for node in value.scalars() if (value := owner.get(field)) else ():
            if (path := paths.join(folder, node.text)) is not None:
                components[path] = default
    return components
