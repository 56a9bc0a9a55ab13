"""Which configuration file a file is. Every run that checks a file imports this, so it stays light."""

from __future__ import annotations

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.config.files import (
    FILES_OF_HOOKS,
    LSP_SERVERS,
    MARKETPLACE,
    MCP_SERVERS,
    PLUGIN_HOOKS,
    PLUGIN_MANIFEST,
    PLUGIN_SETTINGS,
    SETTINGS,
    SUFFIXES,
    ConfigFile,
    config_file_at,
)
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.plugins import MANIFEST, plugin_at
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind, declare_kind
from skill_lsp.model.roles import Role
from skill_lsp.rules.known_files import may_be_hook_script

CONFIGURATION = declare_kind("configuration")
"""A host's configuration file, other than those that have a kind of their own."""
HOOK_SCRIPT = declare_kind("hook script")
CONFIGURING = frozenset({CONFIGURATION, Kind.SETTINGS, Kind.HOOKS})

_BY_KIND = {Kind.HOOKS: PLUGIN_HOOKS, Kind.PLUGIN: PLUGIN_MANIFEST, Kind.MARKETPLACE: MARKETPLACE}
_LISTED_IN_MANIFEST = {".mcp.json": MCP_SERVERS, ".lsp.json": LSP_SERVERS}


def kind_of(view: View, path: str) -> Kind | None:
    if path.endswith(SUFFIXES):
        return CONFIGURATION if _by_place(view, path) else None
    return HOOK_SCRIPT if may_be_hook_script(path) and files_that_name(view, path) else None


def files_that_name(view: View, script: str) -> list[str]:
    """The files of hooks, in the folders above a script, whose text has its path."""
    return [
        path
        for folder in paths.ancestors(script)
        for path in _files_of_hooks(view, folder)
        if script[len(folder) :].lstrip("/") in view.document(path).text
    ]


@remembered
def _files_of_hooks(view: View, folder: str) -> list[str]:
    return [path for place in FILES_OF_HOOKS if view.is_file(path := paths.child(folder, place))]


def config_file_of(view: View, role: Role) -> ConfigFile | None:
    if role.kind in _BY_KIND:
        return _BY_KIND[role.kind]
    if role.kind is Kind.SETTINGS:
        # A plugin may be rooted in a project's `.claude`, whose settings are then the project's too.
        is_a_projects = role.host_folder is not None or paths.name(paths.parent(role.path)) in host_folders()
        return (_by_place(view, role.seen_as) or SETTINGS) if is_a_projects else PLUGIN_SETTINGS
    return _by_place(view, role.seen_as) if role.kind is CONFIGURATION else None


def _by_place(view: View, path: str) -> ConfigFile | None:
    found = config_file_at(f"{view.root_name}/{path}")
    if found and found is not LSP_SERVERS and not found.belongs_at:
        return found
    for folder in paths.ancestors(path):
        if plugin := plugin_at(view, folder):
            if listed := _LISTED_IN_MANIFEST.get(paths.relative(path, folder)):
                return listed
            return _listed_file(view, plugin.folder, path) or (None if found is LSP_SERVERS else found)
    return None if found is LSP_SERVERS else found


def _listed_file(view: View, plugin: str, path: str) -> ConfigFile | None:
    return _files_of_servers(view, plugin).get(path) if path.endswith(".json") else None


@remembered
def _files_of_servers(view: View, plugin: str) -> dict[str | None, ConfigFile]:
    """Those that a manifest lists."""
    root = view.document(paths.child(plugin, MANIFEST)).data.root
    return {
        paths.join(plugin, node.text): about
        for field, about in (("mcpServers", MCP_SERVERS), ("lspServers", LSP_SERVERS))
        if (value := root.get(field))
        for node in value.scalars()
    }
