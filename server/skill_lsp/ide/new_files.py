"""A new skill, command, agent, rule or plugin: where it goes, and what it starts with."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.registry import default_host, modelled_hosts
from skill_lsp.hosts.starters import SHARED_SKILL, STARTERS, Starter, placeholder
from skill_lsp.ide.portable_names import LONGEST_NAME, is_portable, made_portable
from skill_lsp.loading.hosts_in_use import hosts_in_use
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.roles import MANIFEST_FOLDER

KINDS = {
    "skill": Kind.SKILL,
    "command": Kind.COMMAND,
    "agent": Kind.AGENT,
    "rule": Kind.RULE,
    "plugin": Kind.PLUGIN,
}

_IN_A_PLUGIN = (Kind.SKILL, Kind.COMMAND, Kind.AGENT)


class NewFile(NamedTuple):
    path: str
    text: str


def new_file(
    view: View, folder: str, word: str, name: str, host: Host | None, description: str = ""
) -> NewFile:
    """`word` is a key of `KINDS`, and `folder` is where the user stands."""
    kind = KINDS[word]
    _check_name(name)
    source = _source_folder(view, folder, kind) if host in (None, default_host()) else None
    starter = _starter(view, folder, word, default_host() if source is not None else host)
    path = starter.path_for(name)
    if source is not None:
        path = paths.child(source, path.partition("/")[2])
    elif kind is Kind.PLUGIN:
        path = paths.child(folder, path)
    if (entry := view.entry(path)) and entry.outside:
        raise UsageError(one_line(f"{path} leads out of the workspace through a symlink."))
    if taken := view.in_other_case(path) or (view.exists(path) and path):
        raise UsageError(one_line(f"{taken} is already there."))
    if rival := _rival(view, path, starter, name):
        raise UsageError(one_line(f"{rival} is already called {name}, and one would hide the other."))
    return NewFile(path, starter.text_for(name, description or placeholder(kind)))


def _rival(view: View, path: str, starter: Starter, name: str) -> str | None:
    """The default host calls skills and commands by one set of names."""
    pair = [STARTERS[default_host().id][kind] for kind in (Kind.SKILL, Kind.COMMAND)]
    if starter not in pair:
        return None
    home = path.removesuffix(starter.path_for(name).partition("/")[2])
    places = (home + each.path_for(name).partition("/")[2] for each in pair)
    return next(filter(view.is_file, places), None)


def _check_name(name: str) -> None:
    if not is_portable(name):
        meant = made_portable(name)
        raise UsageError(
            f"Hosts take a name of up to {LONGEST_NAME} lower-case letters, digits and single hyphens"
            + (f", such as {meant}." if meant else ".")
        )
    if paths.is_device_name(name):
        raise UsageError(f"Windows cannot hold a file or folder called {name}.")


def _source_folder(view: View, folder: str, kind: Kind) -> str | None:
    """The plugin that the user stands in, or the root of a collection of skills. Its parts lie in no host's folder."""
    if kind not in _IN_A_PLUGIN:
        return None
    for above in dict.fromkeys((folder, *paths.ancestors(folder))):
        if view.is_file(paths.child(above, f"{MANIFEST_FOLDER}/plugin.json")):
            return above
    skills = (f"skills/{name}/SKILL.md" for name in view.listing("skills"))
    return "" if kind is Kind.SKILL and any(map(view.is_file, skills)) else None


def _starter(view: View, folder: str, word: str, host: Host | None) -> Starter:
    kind = KINDS[word]
    able = [each for each in modelled_hosts().values() if kind in STARTERS.get(each.id, ())]
    if host and host not in able:
        raise UsageError(
            f"{host.name} has no {word} that a project can hold. These do: {', '.join(each.id for each in able)}."
        )
    if host:
        return STARTERS[host.id][kind]
    in_use = [each for each in hosts_in_use(view, folder) if each in able]
    is_shared = len(in_use) > 1 if in_use else view.is_folder(".agents/skills")
    if kind is Kind.SKILL and is_shared and default_host() not in in_use:
        return SHARED_SKILL
    return STARTERS[(in_use or able)[0].id][kind]
