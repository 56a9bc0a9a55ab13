"""Where the paths and names in a configuration lead."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.claude_plugins import DEFAULT_SERVERS, in_tool_names, scoped_server
from skill_lsp.index.plugins import plugin_at
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Location
from skill_lsp.packs.config.editing import readable_configs
from skill_lsp.packs.config.places import plugin_of
from skill_lsp.packs.config.plugins import (
    Declared,
    marketplace_around,
    marketplaces,
    servers_in,
    servers_of_plugin,
)
from skill_lsp.packs.config.written_names import NAMED_KINDS, written_names
from skill_lsp.packs.config.written_paths import PathReader
from skill_lsp.resolve.name_resolver import find_name
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink


@remembered
def known_servers(view: View, role: Role) -> dict[str, Declared]:
    """By the name that they have in tools."""
    if (folder := plugin_of(role)) is not None and (plugin := plugin_at(view, folder)):
        own = servers_of_plugin(view, folder)
        return {scoped_server(plugin.name, name): place for name, place in own.items()}
    return {in_tool_names(name): place for name, place in servers_by_key(view, role).items()}


@remembered
def servers_by_key(view: View, role: Role) -> dict[str, Declared]:
    if (folder := plugin_of(role)) is not None:
        return servers_of_plugin(view, folder)
    return servers_in(view, paths.child(role.project, DEFAULT_SERVERS)) or {}


@remembered
def known_plugins(view: View, role: Role, noun: str) -> dict[str, Declared]:
    if noun == nouns.DEPENDENCY:
        around = marketplace_around(view, paths.parent(role.path))
        return around.plugins if around else {}
    return {
        f"{name}@{each.name}": place for each in marketplaces(view) for name, place in each.plugins.items()
    }


def known_styles(view: View, role: Role) -> dict[str, str]:
    """Each with its file."""
    folder = paths.child(paths.parent(role.path), "output-styles")
    styles = (path for path in view.files_under(folder) if role_of(view, path).kind is Kind.STYLE)
    return {view.document(path).fields.string("name") or paths.stem(path): path for path in styles}


def _target_of_name(view: View, role: Role, written: str, noun: str) -> Location | None:
    if noun in NAMED_KINDS:
        with suppress(NotIndexedError):
            name = find_name(view, role, written, noun)
            return Location(name.path) if name else None
        return None
    if noun == nouns.STYLE:
        style = known_styles(view, role).get(written)
        return Location(style) if style else None
    if noun == nouns.SERVER_NAME:
        declared = (servers_by_key(view, role) | known_servers(view, role)).get(written)
    else:
        declared = known_plugins(view, role, noun).get(written)
    return declared.location(view) if declared else None


def links(file: File) -> Iterator[PackLink]:
    view, text = file.view, file.text
    reader = PathReader(view, file.role, text)
    for config in readable_configs(view, file.role, file.doc):
        for written in reader.paths_in(config):
            entry = view.entry(written.target(text) or "")
            if entry and not entry.is_folder and not entry.outside:
                yield PackLink(written.span, Location(entry.path))
        for span, noun, _ in written_names(text, config):
            if place := _target_of_name(view, file.role, span.of(text), noun):
                yield PackLink(span, place)
