"""Which kind of file a path is, found with no configuration."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.facts import FactTable
from skill_lsp.db.stages import REACH
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Where
from skill_lsp.hosts.registry import default_host, host_folders, locations, own_locations
from skill_lsp.index.bundles import is_bundle, is_home
from skill_lsp.index.plugins import Plugin, plugin_at
from skill_lsp.index.territory import is_in_worktree
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import MANIFEST_FOLDER, Role


class Reach(NamedTuple):
    """How an imported file is reached."""

    memory_file: str = ""
    """The one from which a host reaches it with the most hops to spare. Empty if only prompts import it."""
    hops_left: int = 0
    """How many more imports that host follows from here. Negative: the file itself is not loaded."""


REACHED = FactTable("reached", REACH, lambda fields: Reach(*fields))
"""By path: the files that an agent file imports. `loading/imports.py` fills it."""

TEST_DATA = frozenset({"fixtures", "__fixtures__", "testdata", "test-data", "test-fixtures", "node_modules"})

_COLLECTIONS = {
    "commands": Kind.COMMAND, "agents": Kind.AGENT, "rules": Kind.RULE, "output-styles": Kind.STYLE,
    "skills": Kind.SKILL,
}  # fmt: skip
"""Those of a plugin or a source tree."""
_BESIDE_A_ROOT_SKILL = (Kind.COMMAND, Kind.AGENT, Kind.STYLE)
_IN_MANIFEST_FOLDER = {
    "plugin.json": Kind.PLUGIN,
    "marketplace.json": Kind.MARKETPLACE,
    "hooks.json": Kind.HOOKS,
}
_FOR_PEOPLE = ("readme", "changelog", "license", "licence", "contributing", "notice", "code_of_conduct")


class _Place(NamedTuple):
    """What a folder lies in."""

    host: str
    host_folder: str | None = None
    plugin: Plugin | None = None
    in_plugin: bool = False
    skill: str | None = None
    collection: str | None = None
    holds: Kind | None = None


@remembered
def _place(view: View, folder: str) -> _Place:
    above, name = paths.parent(folder), paths.name(folder)
    place = _place(view, above) if folder else _Place(default_host().id)
    if not folder and is_home(view):
        place = _Place(host_folders()[view.root_name].id, "")
    elif name in host_folders():
        # A repository that is one skill still has a host's folder of its own.
        place = _Place(host_folders()[name].id, folder, place.plugin, skill=place.skill or None)
    elif folder and place.plugin and (listed := place.plugin.components.get(folder)) in _COLLECTIONS:
        is_one_skill = listed == "skills" and view.is_file(f"{folder}/SKILL.md")
        place = place._replace(
            collection=above if is_one_skill else folder, holds=_COLLECTIONS[listed], in_plugin=True
        )
    elif (
        folder and place.collection is None and (place.skill is None or _is_beside_root_skill(place, folder))
    ):
        place = _enter(view, place, folder)
    if plugin := plugin_at(view, folder):
        place = _Place(default_host().id, plugin=plugin)
    if view.is_file(paths.child(folder, "SKILL.md")):
        place = place._replace(skill=folder, in_plugin=place.in_plugin or plugin is not None)
    return place


def _is_beside_root_skill(place: _Place, folder: str) -> bool:
    """A plugin that is one skill still has its own agents and commands."""
    is_at_root = place.plugin is not None and place.skill == place.plugin.folder == paths.parent(folder)
    return is_at_root and _COLLECTIONS.get(paths.name(folder)) in _BESIDE_A_ROOT_SKILL


def _enter(view: View, place: _Place, folder: str) -> _Place:
    """Step into a folder that may be a collection of skills, commands, agents or rules."""
    above, name = paths.parent(folder), paths.name(folder)
    if above == place.host_folder:
        location = own_locations(place.host, Where.COLLECTION).get(name)
        return place._replace(collection=folder, holds=location.kind) if location else place
    if name not in _COLLECTIONS:
        return place
    in_plugin = place.plugin is not None and above in (
        place.plugin.folder,
        paths.child(place.plugin.folder, MANIFEST_FOLDER),
    )
    beside = ("skills", "install.sh", ".git")
    if in_plugin or not above or name == "skills" or any(view.exists(f"{above}/{other}") for other in beside):
        return place._replace(collection=folder, holds=_COLLECTIONS[name], in_plugin=in_plugin)
    return place


@remembered
def _bundle_of(view: View, folder: str) -> str | None:
    if is_bundle(view, folder):
        return folder
    return _bundle_of(view, paths.parent(folder)) if folder else None


@remembered
def placed_role(view: View, path: str) -> Role:
    """A file's role by its place alone, before bundles and imports are known."""
    role = _role_at(view, path)
    if role.kind in (Kind.OTHER, Kind.STRAY):
        aliased = (
            found for alias in aliases(view, path) if (found := _role_at(view, alias)).kind is not Kind.OTHER
        )
        if linked := next(aliased, None):
            role = linked._replace(path=path, skill=role.skill)
    if role.kind is not Kind.OTHER and _is_set_aside(view, path):
        return role._replace(kind=Kind.OTHER)
    return role


@remembered
def role_of(view: View, path: str) -> Role:
    role = placed_role(view, path)._replace(bundle=_bundle_of(view, paths.parent(path)))
    if role.kind is not Kind.OTHER or not paths.is_markdown(path):
        return role
    in_bundle = role.bundle is not None and (role.bundle or role.layer) and not is_for_people(path)
    if in_bundle and not _is_set_aside(view, path):
        return role._replace(kind=Kind.BUNDLE_FILE)
    return role._replace(kind=Kind.IMPORTED) if view.facts_so_far(REACHED, path) else role


def aliases(view: View, path: str) -> list[str]:
    """Other paths that lead to a file through a symlink."""
    found = []
    for link, target in _inner_links(view):
        if path == target or (target and path.startswith(target + "/")):
            found.append(link + path[len(target) :])
    return found


@remembered
def _inner_links(view: View) -> list[tuple[str, str]]:
    return sorted((link, target) for link, target in view.symlinks().items() if target is not None)


def is_test_data(view: View, path: str) -> bool:
    return not TEST_DATA.isdisjoint(path.split("/")[:-1]) and not view.scopes().hold(path)


def _is_set_aside(view: View, path: str) -> bool:
    return is_test_data(view, path) or is_in_worktree(view, path)


def is_read_by_a_host(view: View, path: str) -> bool:
    """By its place alone, for a path that cannot be followed and so may be a file or a folder."""
    if _is_set_aside(view, path):
        return False
    if paths.name(path) in (*host_folders(), MANIFEST_FOLDER, ".mcp.json"):
        return True
    if _role_at(view, path).kind is not Kind.OTHER:
        return True
    place = _place(view, paths.parent(path))
    if place.collection is not None or place.skill:
        return not is_for_people(path)
    return _enter(view, place, path).collection is not None


def is_for_people(path: str) -> bool:
    return paths.name(path).lower().partition(".")[0] in _FOR_PEOPLE


def _role_at(view: View, path: str) -> Role:
    place = _place(view, paths.parent(path))
    kind, host = _markdown_kind(place, path) if paths.is_markdown(path) else _data_kind(place, path)
    kind = view.conventions.kind_of(view, path, kind)
    plugin = place.plugin
    is_listed = plugin is not None and path in plugin.components
    is_manifest = plugin is not None and kind in (Kind.PLUGIN, Kind.HOOKS)
    return Role(
        path, kind, host,
        collection=paths.parent(path) if is_listed and place.collection is None else place.collection,
        host_folder=place.host_folder,
        plugin=plugin.folder if plugin else None,
        skill=place.skill,
        project=paths.parent(place.host_folder or ""),
        in_plugin=kind is not Kind.MEMORY and (place.in_plugin or is_listed or is_manifest),
        seen_as=path,
    )  # fmt: skip


def _markdown_kind(place: _Place, path: str) -> tuple[Kind, str]:
    """With the host whose file it is."""
    name, folder = paths.name(path), paths.parent(path)
    if name == "SKILL.md":
        return Kind.SKILL, place.host
    if named := _by_name(place, path):
        return named
    if is_for_people(path) and not _is_named_for_its_task(place, name):
        return Kind.OTHER, place.host
    if place.plugin and (listed := place.plugin.components.get(path)) in _COLLECTIONS:
        return Kind.STRAY if listed == "skills" else _COLLECTIONS[listed], place.host
    if (
        place.in_plugin
        and place.holds in _BESIDE_A_ROOT_SKILL
        and place.plugin
        and place.skill == place.plugin.folder
    ):
        return place.holds, place.host
    if place.skill is not None and (place.skill or folder.partition("/")[0] not in (*host_folders(), "docs")):
        return Kind.SKILL_FILE, place.host
    if by_ending := _by_ending(place, name):
        return by_ending
    if place.holds is Kind.SKILL:
        is_where_hosts_look = place.in_plugin or place.host_folder is not None
        return Kind.STRAY if is_where_hosts_look or name.lower() == "skill.md" else Kind.OTHER, place.host
    return place.holds or Kind.OTHER, place.host


def _is_named_for_its_task(place: _Place, name: str) -> bool:
    """`commands/changelog.md` writes one, where `commands/CHANGELOG.md` is one."""
    return place.holds in (Kind.COMMAND, Kind.AGENT) and name.islower() and not name.startswith("readme")


def _by_name(place: _Place, path: str) -> tuple[Kind, str] | None:
    name, folder = paths.name(path), paths.parent(path)
    if folder == place.host_folder and (own := own_locations(place.host, Where.OWN_FILE).get(name)):
        return own.kind, place.host
    # Skills ship an `AGENTS.md` as a compiled copy of themselves, which no host loads from there.
    named = locations(Where.FILE) if folder else locations(Where.FILE, Where.ROOT_FILE)
    if name in named and not (name == "AGENTS.md" and place.skill):
        host, location = named[name]
        return location.kind, host.id
    if folder in ("", place.host_folder):
        for location in own_locations(place.host, Where.FILE).values():
            if location.may_differ_in_case and name.lower() == location.name.lower():
                return location.kind, place.host
    return None


def _by_ending(place: _Place, name: str) -> tuple[Kind, str] | None:
    for ending, (host, location) in locations(Where.OWN_ENDING, Where.LOOSE_ENDING, Where.ENDING).items():
        if not name.endswith(ending):
            continue
        # In a source collection, the ending says which host a file is for.
        is_source = place.holds is location.kind and place.host_folder is None and not place.in_plugin
        is_loose = location.where is Where.LOOSE_ENDING and (is_source or not place.holds)
        if location.where is Where.ENDING or place.host == host.id or is_loose:
            return location.kind, host.id
    return None


def _data_kind(place: _Place, path: str) -> tuple[Kind, str]:
    return _by_name(place, path) or (_plugin_data_kind(place, path), default_host().id)


def _plugin_data_kind(place: _Place, path: str) -> Kind:
    if paths.name(paths.parent(path)) == MANIFEST_FOLDER:
        return _IN_MANIFEST_FOLDER.get(paths.name(path), Kind.OTHER)
    if not (plugin := place.plugin):
        return Kind.OTHER
    inner = path[len(plugin.folder) :].lstrip("/")
    if plugin.components.get(path) == "hooks" or inner in (
        "hooks/hooks.json",
        f"{MANIFEST_FOLDER}/hooks/hooks.json",
    ):
        return Kind.HOOKS
    return Kind.SETTINGS if inner == "settings.json" else Kind.OTHER


def is_a_tools_copy(role: Role) -> bool:
    """Deep in a hidden folder that is no host's, as a build for another host or a run's log is."""
    *above, _ = paths.parent(role.path).split("/")
    return (
        any(folder.startswith(".") and folder not in host_folders() for folder in above)
        and role.kind is Kind.MEMORY
    )
