"""Plugins: where they are, what they are called, and which folders they load."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.facts import Extract, Facts
from skill_lsp.db.stages import LAY_OUT
from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.roles import MANIFEST_FOLDER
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


class _Listed(NamedTuple):
    """A plugin as a manifest or a marketplace entry describes it."""

    name: str
    source: str
    components: list[tuple[str, str]]
    """Each written path, with the default folder of its kind."""


class _Layout(NamedTuple):
    """All of a manifest that decides what other files are. A new version or description changes none of it."""

    own: _Listed
    entries: list[_Listed]
    plugin_root: str


def _read_layout(document: Document) -> _Layout:
    root = document.data.root
    entries = (root.get("plugins") or EMPTY_MAP).items
    return _Layout(
        _read_listed(root), list(map(_read_listed, entries)), root.string("metadata", "pluginRoot")
    )


def _read_listed(owner: Node) -> _Listed:
    components = [
        (node.text, default)
        for field, default in COMPONENT_FIELDS.items()
        for node in (owner.get(field) or EMPTY_MAP).scalars()
    ]
    return _Listed(owner.string("name"), owner.string("source"), components)


_LAYOUT = Extract("layout", LAY_OUT, _read_layout)


def is_manifest(path: str) -> bool:
    return path.endswith((MANIFEST, MARKETPLACE))


def layout_facts(view: View, path: str) -> Facts:
    return _LAYOUT.entry(path, view.document(path))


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
    own = view.extract(_LAYOUT, manifest).own
    components = (listed.components if listed else {}) | _components_in(folder, own)
    replaced = frozenset(default for _, default in own.components)
    return Plugin(folder, own.name or folder_name(view, folder), components, replaced)


@remembered
def _marketplace_plugins(view: View, folder: str) -> dict[str, Plugin]:
    layout = view.extract(_LAYOUT, paths.child(folder, MARKETPLACE))
    plugins: dict[str, Plugin] = {}
    for entry in layout.entries:
        written = entry.source
        if written and "/" not in written and written != ".":
            written = paths.child(layout.plugin_root.rstrip("/"), written)
        if not written or (source := paths.join(folder, written)) is None:
            continue
        plugin = plugins.setdefault(source, Plugin(source, entry.name or folder_name(view, source), {}))
        plugin.components.update(_components_in(source, entry))
    return plugins


def _components_in(folder: str, listed: _Listed) -> dict[str, str]:
    places = ((paths.join(folder, written), default) for written, default in listed.components)
    return {path: default for path, default in places if path is not None}
