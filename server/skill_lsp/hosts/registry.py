"""The hosts. A new one is a module with `HOSTS`, and a line here."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from skill_lsp.hosts.api import Host, Location, Where
from skill_lsp.hosts.frontmatter import Schema
from skill_lsp.model.roles import Role

HOST_MODULES = [
    "skill_lsp.hosts.claude.host",
    "skill_lsp.hosts.codex.host",
    "skill_lsp.hosts.gemini.host",
    "skill_lsp.hosts.copilot.host",
    "skill_lsp.hosts.cursor.host",
    "skill_lsp.hosts.opencode.host",
    "skill_lsp.hosts.agent_skills",
    "skill_lsp.hosts.others",
]


@cache
def hosts() -> Mapping[str, Host]:
    """By ID."""
    return {host.id: host for module in HOST_MODULES for host in import_module(module).HOSTS}


@cache
def modelled_hosts() -> Mapping[str, Host]:
    """Those of which it is known what they load, by ID."""
    return {host.id: host for host in hosts().values() if host.is_modelled}


def default_host() -> Host:
    """The one that plugins and source collections are taken to be written for."""
    return next(iter(hosts().values()))


def host_of(role: Role) -> Host:
    return hosts()[role.host]


def schema_for(role: Role) -> Schema | None:
    return host_of(role).schema_for(role)


@cache
def host_folders() -> Mapping[str, Host]:
    """By the name of each host's own folder."""
    return {folder: host for host in hosts().values() for folder in host.folders}


@cache
def locations(*wheres: Where) -> Mapping[str, tuple[Host, Location]]:
    """By name, each with the first host that has it: the one whose file it is."""
    found: dict[str, tuple[Host, Location]] = {}
    for host in hosts().values():
        for location in host.locations:
            if location.where in wheres:
                found.setdefault(location.name, (host, location))
    return found


@cache
def own_locations(host: str, where: Where) -> Mapping[str, Location]:
    """One host's, by name."""
    return {location.name: location for location in hosts()[host].locations if location.where is where}
