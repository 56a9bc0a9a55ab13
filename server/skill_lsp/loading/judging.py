"""One file's entry, by the best of the paths that lead to it."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.collections import Collection
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.hosts.session import Session
from skill_lsp.index.roles import aliases, placed_role
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind


def judge(session: Session, path: str) -> Entry:
    """Apart from imports, budgets and clashes of name."""
    view = session.view
    role = placed_role(view, path)
    role = role._replace(kind=kind_of_data_file(view, path) or role.kind)
    entries = [session.judge(role._replace(seen_as=each)) for each in (path, *aliases(view, path))]
    entry = min(entries, key=_distance)
    is_prose = entry.kind in (Kind.MEMORY, Kind.RULE)
    if is_prose and entry.loads is not Loads.NEVER:
        document = view.document(path)
        if not document.source.fault and not document.text.strip():
            return entry.refused(Reason(Cause.EMPTY, "It is empty."))
    return entry


def kind_of_data_file(view: View, path: str) -> Kind | None:
    """For a command or an agent that is no Markdown, and so is checked as a configuration file."""
    if paths.is_markdown(path):
        return None
    takers = (each for each in _all_collections(view) if (split := each.split(path)) and each.takes(split[1]))
    return next((each.kind for each in takers), None)


@remembered
def _all_collections(view: View) -> list[Collection]:
    return [each for host in modelled_hosts().values() for each in host.started_in(view, "").collections]


def _distance(entry: Entry) -> tuple[int, bool]:
    return entry.loads.rank, entry.reason.cause in (Cause.FOREIGN, Cause.NOT_INSTALLED)


def real_paths(session: Session, found: Iterable[str]) -> list[str]:
    """After following symlinks, each once."""
    entries = map(session.view.entry, found)
    return list(dict.fromkeys(entry.path for entry in entries if entry))


def without_clashes(entries: list[Entry]) -> list[Entry]:
    """Of those with one name, only the one that the host takes."""
    winners: dict[tuple[bool, str, str], Entry] = {}
    for entry in sorted(filter(_competes, entries), key=lambda entry: entry.precedence):
        winners.setdefault(_name_key(entry), entry)
    return [_against(entry, winners[_name_key(entry)]) if _competes(entry) else entry for entry in entries]


def _competes(entry: Entry) -> bool:
    return bool(entry.precedence and entry.name) and entry.loads is not Loads.NEVER


def _name_key(entry: Entry) -> tuple[bool, str, str]:
    """Skills and commands share their names."""
    return entry.kind is Kind.AGENT, entry.scope, entry.name


def _against(entry: Entry, winner: Entry) -> Entry:
    if winner is entry:
        return entry
    is_known = entry.is_winner_known and winner.precedence != entry.precedence
    text = f"{winner.path} has the same name, and " + ("wins." if is_known else "only one of them is kept.")
    return entry.refused(Reason(Cause.NAME_TAKEN, text, "Rename one.", winner.path, is_confirmed=is_known))


def without_copies(session: Session, entries: list[Entry]) -> list[Entry]:
    """For a host that sends the same text once."""
    first_with_text: dict[str, str] = {}
    kept = []
    for entry in entries:
        first = entry.path
        if entry.loads is Loads.START:
            first = first_with_text.setdefault(session.view.document(entry.path).text.strip(), entry.path)
        reason = Reason(Cause.DUPLICATE, f"{first} has the same text, which is sent once.", culprit=first)
        kept.append(entry if first == entry.path else entry.refused(reason))
    return kept
