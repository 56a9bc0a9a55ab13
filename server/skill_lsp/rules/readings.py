"""What the hosts in use make of the file under check, asked so that it depends on few other files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Consequence, Host
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.index.roles import aliases
from skill_lsp.loading.hosts_in_use import hosts_in_use, owner_of
from skill_lsp.loading.judging import judge
from skill_lsp.loading.readers import Reading, home_folder
from skill_lsp.model.findings import louder
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.rules.messages import listed

FRONTMATTER_CAUSES = frozenset(
    {Cause.BAD_FRONTMATTER, Cause.MISSING_FIELD, Cause.BAD_FIELD, Cause.STOPS_HOST}
)


class ChainBudget(NamedTuple):
    host: Host
    budget: Budget
    """As if no other file drew on it."""


@once_a_check
def in_use(file: File) -> tuple[Host, ...]:
    """For a file that is reached through symlinks, also where those are."""
    view = file.view
    homes = {home_folder(view, path) for path in (file.path, *aliases(view, file.path))}
    found = {host for home in homes for host in hosts_in_use(view, home)}
    return tuple(host for host in modelled_hosts().values() if host in found)


def in_use_or_possible(file: File) -> tuple[Host, ...]:
    """Where nothing shows which hosts are meant, any may read a shared file."""
    return in_use(file) or tuple(modelled_hosts().values())


def entry_alone(view: View, host: Host, path: str) -> Entry:
    """By its place and its own text: apart from imports, budgets and clashes of name."""
    return judge(host.started_in(view, home_folder(view, path)), path)


@once_a_check
def own_readings(file: File) -> list[Reading]:
    return [Reading(host, entry_alone(file.view, host, file.path)) for host in in_use(file)]


def rejections(file: File) -> list[Reading]:
    """The hosts in use that find a skill, a command or an agent, and drop it for its frontmatter."""
    if file.role.host_folder is None and not aliases(file.view, file.path):
        return []
    return [each for each in own_readings(file) if each.entry.reason.cause in FRONTMATTER_CAUSES]


def dropping(file: File, cause: Cause, field: str | None = None) -> list[Host]:
    """Those of `rejections` that are known to drop it for this cause."""
    reasons = ((host, entry.reason) for host, entry in rejections(file))
    return [
        host
        for host, why in reasons
        if why.is_confirmed and why.cause is cause and field in (None, why.field)
    ]


def consequence_here(file: File, usual: Consequence | None, hosts: list[Host]) -> Consequence | None:
    """What follows from a fault in the frontmatter, given the hosts in use that drop the file for it."""
    is_generic = file.kind is Kind.SKILL and file.host.enforces_skill_specification
    if hosts and (usual is None or is_generic):
        is_theirs = owner_of(file.role.seen_as) in (None, *hosts)
        return Consequence("error" if is_theirs else "warning", f"{hosts_do(hosts, 'drops', 'drop')} it")
    if usual and (others := [host for host in hosts if host is not file.host]):
        text = f"{usual.text}, and {hosts_do(others, 'drops', 'drop')} it"
        return Consequence(louder(usual.severity, "warning"), text)
    if usual and is_generic and file.role.host_folder is not None and not rejections(file):
        lenient = [host for host, entry in own_readings(file) if entry.loads is not Loads.NEVER]
        if lenient:
            return Consequence("info", f"stricter hosts than {names_of_hosts(lenient)} would drop it")
    return usual


@once_a_check
def chain_budgets(file: File) -> list[ChainBudget]:
    """The limits on all instructions together that a memory file counts towards."""
    view, found = file.view, []
    # A shared file is held to its usual reader's limit, unless the configuration names the hosts.
    usual = (file.host,) if file.host.is_modelled and not view.settings.hosts else ()
    for host in dict.fromkeys((*in_use(file), *usual)):
        session = host.started_in(view, home_folder(view, file.path))
        _, budgets = session.within_budgets([judge(session, file.path)])
        found += [ChainBudget(host, budget) for budget in budgets if budget.limit]
    return found


def names_of_hosts(hosts: Iterable[Host]) -> str:
    return listed([host.name for host in hosts])


def hosts_do(hosts: Sequence[Host], singular: str, plural: str) -> str:
    """Such as "Codex drops" or "Codex and OpenCode drop"."""
    return f"{names_of_hosts(hosts)} {singular if len(hosts) == 1 else plural}"
