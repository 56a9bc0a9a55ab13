"""What the workspace's plugins and marketplaces declare, for the names that other files use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.config.claude_plugins import DEFAULT_SERVERS
from skill_lsp.index.plugins import MANIFEST, MARKETPLACE
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Location, Span
from skill_lsp.packs.config.reading import read_config, strings_in
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node


class Declared(NamedTuple):
    """Where a name is given."""

    path: str
    span: Span

    def location(self, view: View) -> Location:
        return Location(self.path, view.document(self.path).lines.range(self.span))


class Listing(NamedTuple):
    """A marketplace's entry."""

    node: Node
    folder: str | None
    """None unless the plugin lies in the workspace."""


class Marketplace(NamedTuple):
    path: str
    root: Node
    listings: list[Listing]

    @property
    def name(self) -> str:
        return self.root.string("name")

    @property
    def plugins(self) -> dict[str, Declared]:
        names = (each.node.get("name") for each in self.listings)
        return {name.text: Declared(self.path, name.inner) for name in names if name}


def home_of(manifest: str) -> str:
    """The folder that a manifest's paths start from."""
    return paths.parent(paths.parent(manifest))


def source_folder(path: str, root: Node, entry: Node) -> str | None:
    if not (source := entry.string("source")) or ":" in source:
        return None
    is_bare = "/" not in source and source != "."
    shelf = root.string("metadata", "pluginRoot").rstrip("/") if is_bare else ""
    return paths.join(home_of(path), paths.child(shelf, source))


@remembered
def marketplace_at(view: View, path: str) -> Marketplace | None:
    if not view.is_file(path) or (data := view.document(path).data).fault:
        return None
    entries = (each for each in (data.root.get("plugins") or EMPTY_MAP).items if each.type == "map")
    return Marketplace(
        path, data.root, [Listing(each, source_folder(path, data.root, each)) for each in entries]
    )


def marketplace_around(view: View, folder: str) -> Marketplace | None:
    places = (paths.child(above, MARKETPLACE) for above in (folder, *paths.ancestors(folder)))
    return next((marketplace_at(view, path) for path in places if view.is_file(path)), None)


def marketplaces(view: View) -> Iterator[Marketplace]:
    for path in sorted(view.named(paths.name(MARKETPLACE))):
        if role_of(view, path).kind is Kind.MARKETPLACE and (found := marketplace_at(view, path)):
            yield found


def manifest_of(view: View, folder: str) -> Node:
    """Empty if the plugin has none that can be read."""
    root, fault = view.document(paths.child(folder, MANIFEST)).data
    return EMPTY_MAP if fault else root


def servers_in(view: View, path: str) -> dict[str, Declared] | None:
    """None where they are not known."""
    config = read_config(view, role_of(view, path)) if view.is_file(path) else None
    if not config or config.fault:
        return None
    return {name.text: Declared(path, name.inner) for name, value in config.servers.pairs if value.pairs}


@remembered
def servers_of_plugin(view: View, folder: str) -> dict[str, Declared]:
    field = manifest_of(view, folder).get("mcpServers") or EMPTY_MAP
    listed = strings_in(field) if field.type == "list" else field.scalars()
    found = {name.text: Declared(paths.child(folder, MANIFEST), name.inner) for name, _ in field.pairs}
    for written in (DEFAULT_SERVERS, *(node.text for node in listed)):
        if path := paths.join(folder, written):
            found |= servers_in(view, path) or {}
    return found
