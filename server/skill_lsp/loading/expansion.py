"""Whose imports `graph`, `render`, lenses and hints follow from a file."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Loads
from skill_lsp.hosts.registry import default_host, host_of
from skill_lsp.index.roles import REACHED, role_of
from skill_lsp.loading.host_imports import HostImport, imports_for, possible_imports, unexpanded_imports
from skill_lsp.loading.hosts_in_use import hosts_in_use
from skill_lsp.loading.imports import direct_imports, importers_of
from skill_lsp.loading.readers import home_folder, reading_of
from skill_lsp.model.kinds import Kind


class Expansion(NamedTuple):
    view: View
    host: Host
    is_exact: bool
    """By the host's own grammar. Otherwise all that resolves is followed, as no host says more of such files."""
    hop_limit: int | None = None
    expands: bool = True

    def imports(self, path: str) -> list[HostImport]:
        if not self.expands:
            return unexpanded_imports(self.view, self.host, path)
        if not self.is_exact:
            return possible_imports(self.view, path)
        return list(map(self._as_installed, imports_for(self.view, self.host, path)))

    def _as_installed(self, found: HostImport) -> HostImport:
        """A path in the home folder is followed to its source, where the workspace has that."""
        is_outside = found.refusal is not None and found.refusal.cause is Cause.OUTSIDE
        is_installed = found.read_as.startswith("~/") and found.target and self.view.is_file(found.target)
        return (
            found._replace(refusal=None)
            if is_outside and is_installed and self.host.imports_from_home
            else found
        )

    def onward(self, path: str) -> list[str]:
        if self.expands and not self.is_exact:
            return direct_imports(self.view, path)
        return list(dict.fromkeys(each.target for each in self.imports(path) if each.loads and each.target))


def expansion_from(view: View, path: str, host: Host | None = None) -> Expansion:
    """By default, for the host whose file it is."""
    role = role_of(view, path)
    if role.kind in (Kind.MEMORY, Kind.RULE):
        host = host or _usual_reader(view, path)
        return Expansion(view, host, host.is_modelled, host.hop_limit)
    reaches = () if role.kind.is_entry else view.facts_so_far(REACHED, path).values()
    if memory_file := next((reach.memory_file for reach in reaches if reach.memory_file), None):
        own = host_of(role_of(view, memory_file))
        host = host or (own if own.hop_limit is not None else default_host())
        return Expansion(view, host, host.is_modelled)
    host = host or host_of(role)
    is_plain_text = role.kind is Kind.SKILL and host.is_modelled and not host.expands_prompts
    return Expansion(view, host, is_exact=False, expands=not is_plain_text)


def _usual_reader(view: View, path: str) -> Host:
    """A shared file, such as `AGENTS.md`, is its own host's unless only others are in use and one loads it."""
    role = role_of(view, path)
    own = host_of(role)
    if not own.is_modelled or own.expands_imports_in("", Kind.MEMORY) or role.kind is Kind.RULE:
        return own
    in_use = hosts_in_use(view, home_folder(view, path))
    if own in in_use:
        return own
    return next((host for host in in_use if reading_of(view, host, path).loads is Loads.START), own)


def loading_importers(view: View, path: str, host: Host | None = None) -> list[str]:
    """Those whose import of a file works, for the host or else for the likeliest one that has imports."""
    return [each for each in importers_of(view, path) if _is_loaded_by(view, path, each, host)]


def _is_loaded_by(view: View, path: str, importer: str, host: Host | None) -> bool:
    expansion = expansion_from(view, importer, host)
    if not host and expansion.is_exact and path not in expansion.onward(importer):
        readers = (
            each for each in hosts_in_use(view) if reading_of(view, each, importer).loads is Loads.START
        )
        return any(path in expansion_from(view, importer, each).onward(importer) for each in readers)
    return path in expansion.onward(importer)
