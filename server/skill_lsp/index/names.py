"""The names by which skills, commands and agents are invoked."""

from __future__ import annotations

from typing import Any, NamedTuple

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import default_host, host_of
from skill_lsp.index.plugins import folder_name, plugin_at
from skill_lsp.index.roles import aliases
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind, kind_named
from skill_lsp.model.quoting import one_line
from skill_lsp.model.roles import Role


class Name(NamedTuple):
    path: str
    kind: Kind
    name: str
    """Without the plugin, but with any folders: `release:tag`."""
    plugin: str
    """The plugin's name, or ""."""
    scope: str
    """The folder that holds its collection: a host folder, a plugin, or a source tree."""
    is_alias: bool
    """Navigates, but is not the name that the host lists."""

    @property
    def qualified(self) -> str:
        return f"{self.plugin}:{self.name}" if self.plugin else self.name


def _load_names(rows: list[list[Any]]) -> list[Name]:
    return [Name(path, kind_named(kind), *rest) for path, kind, *rest in rows]


NAMES = FactTable("name", DECLARE, _load_names)
"""By the last part of a name."""
NAMESPACES = FactTable[str]("namespace", DECLARE)
"""By plugin name or command folder, with each member's name in it."""


def last_part(name: str) -> str:
    return name.rpartition(":")[2]


def names_of(view: View, role: Role) -> list[Name]:
    """The listed name first."""
    if role.kind not in INVOCABLE:
        return []
    declared = one_line(view.document(role.path).fields.string("name"), 100).strip()
    stem = paths.name(role.seen_as).removesuffix(".md").removesuffix(".prompt").removesuffix(".agent")
    inner = (
        paths.relative(paths.parent(role.seen_as), role.collection) if role.collection is not None else "."
    )
    folders = "" if inner == "." else inner.replace("/", ":") + ":"
    if role.kind is Kind.SKILL:
        folder = folder_name(view, paths.parent(role.seen_as))
        linked = [paths.name(paths.parent(alias)) for alias in aliases(view, role.path)]
        spellings = [declared, folder, *linked] if role.in_plugin else [folder, declared, *linked]
    elif role.kind is Kind.COMMAND:
        spellings = [declared, stem] if host_of(role).names_commands_by_field else [folders + stem, declared]
    else:
        spellings = [folders + (declared or stem), folders + stem] if role.in_plugin else [declared, stem]
    plugin = plugin_at(view, role.plugin) if role.in_plugin and role.plugin is not None else None
    scope = plugin.folder if plugin else paths.parent(role.collection or paths.parent(role.seen_as))
    return [
        Name(role.path, role.kind, spelling, plugin.name if plugin else "", scope, index > 0)
        for index, spelling in enumerate(dict.fromkeys(filter(None, spellings)))
    ]


def name_facts(view: View, role: Role) -> Facts:
    by_word: dict[str, list[Name]] = {}
    members: dict[str, str] = {}
    for name in names_of(view, role):
        printable = name._replace(name=one_line(name.name), plugin=one_line(name.plugin))
        by_word.setdefault(last_part(name.name), []).append(printable)
        folder, colon, member = name.name.partition(":")
        if name.plugin:
            members.setdefault(printable.plugin, name.name)
        if colon and not name.is_alias:
            members.setdefault(folder, member)
    facts: Facts = {}
    for word, names in by_word.items():
        facts |= NAMES.entry(word, names)
    for namespace, member in members.items():
        facts |= NAMESPACES.entry(namespace, member)
    return facts


@remembered
def names_ending(view: View, word: str) -> list[Name]:
    return sorted(name for names in view.facts(NAMES, word).values() for name in names)


def all_names(view: View) -> list[Name]:
    """Those known so far."""
    by_word = view.all_facts_so_far(NAMES).values()
    return sorted(name for by_file in by_word for names in by_file.values() for name in names)


def nearness(name: Name, path: str) -> tuple[int, int, bool, bool]:
    """Greater for the same plugin or tree, then for the nearest one, the listed name and the default host's copy."""
    encloses = len(name.scope) + 1 if paths.is_within(path, name.scope) else 0
    is_foreign = name.path.startswith(".") and name.path.partition("/")[0] not in default_host().folders
    return encloses, paths.shared_depth(name.scope, path), not name.is_alias, not is_foreign


def nearest_first(names: list[Name], path: str) -> list[Name]:
    """Among equally near ones, the shallowest."""
    if len(names) < 2:
        return names
    by_depth = sorted(names, key=lambda name: (name.path.count("/"), name.path))
    return sorted(by_depth, key=lambda name: nearness(name, path), reverse=True)
