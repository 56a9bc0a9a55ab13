"""Which hosts read a file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skill_lsp.db.stages import DECLARE, REACH
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Entry, Loads
from skill_lsp.hosts.registry import host_folders
from skill_lsp.hosts.session import Session
from skill_lsp.index.names import last_part, names_ending
from skill_lsp.index.roles import placed_role
from skill_lsp.loading.imports import importers_of
from skill_lsp.loading.judging import judge, real_paths, without_clashes
from skill_lsp.loading.plan import instructions_at, plan_of, with_tokens
from skill_lsp.loading.search import breadth_first
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE


class Reading(NamedTuple):
    host: Host
    entry: Entry


def home_folder(view: View, path: str) -> str:
    """The folder that a file governs. For an imported file, that of the outermost file that imports it."""
    if placed_role(view, path).kind.is_entry or not (starts := _importing_entries(view, path)):
        return _own_folder(placed_role(view, path).seen_as)
    return min(map(_own_folder, starts), key=lambda folder: (len(folder), folder))


def _own_folder(path: str) -> str:
    inside = next((folder for folder in paths.ancestors(path) if paths.name(folder) in host_folders()), path)
    return paths.parent(inside)


def _importing_entries(view: View, path: str) -> list[str]:
    if not view.has_finished(REACH):
        return []
    importers = breadth_first([path], lambda each: importers_of(view, each))
    return [each for each in importers if each != path and placed_role(view, each).kind.is_entry]


def reading_of(view: View, host: Host, path: str) -> Entry:
    """As when the host is started in the file's own home."""
    return reading_from(view, host, path, home_folder(view, path))


@remembered
def reading_from(view: View, host: Host, path: str, folder: str) -> Entry:
    """It reads only the files that bear on this one, and so leaves out the budget of the listing."""
    session = host.started_in(view, folder)
    entry = judge(session, path)
    if entry.kind in INVOCABLE:
        return with_tokens(session, without_clashes([entry, *_rivals(session, entry)])[0])
    on_the_way = instructions_at(view, host, folder).entry(path)
    if on_the_way and on_the_way.loads is Loads.START:
        return on_the_way
    files = real_paths(session, (*session.instruction_files(), *_importing_entries(view, path)))
    own = [path] if placed_role(view, path).kind.is_entry or entry.loads is not Loads.NEVER else []
    plan = plan_of(host, session, dict.fromkeys((*files, *own)), all_files=True)
    return plan.entry(path) or with_tokens(session, entry)


def _rivals(session: Session, entry: Entry) -> list[Entry]:
    if not entry.precedence or not session.view.has_finished(DECLARE):
        return []
    namesakes = {name.path for name in names_ending(session.view, last_part(entry.name))} - {entry.path}
    return [judge(session, path) for path in sorted(namesakes)]


def readings_of(view: View, path: str, hosts: Iterable[Host]) -> list[Reading]:
    return [Reading(host, reading_of(view, host, path)) for host in hosts]


def describe_readers(readings: Sequence[Reading]) -> str:
    """Such as "Claude Code, Copilot; not Codex"."""
    readers = ", ".join(host.name for host, entry in readings if entry.loads is not Loads.NEVER)
    others = ", ".join(host.name for host, entry in readings if entry.loads is Loads.NEVER)
    if not readers:
        return f"Not read by {others}"
    return f"{readers}; not {others}" if others else readers
