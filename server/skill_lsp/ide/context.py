"""Who reads a file, and what a host loads from a folder, as the editor words them."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads
from skill_lsp.hosts.registry import host_folders
from skill_lsp.ide.pages import Page
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import about_tokens
from skill_lsp.loading.hosts_in_use import hosts_to_show
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.loading.readers import Reading, describe_readers, home_folder, readings_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, PROMPTS, Kind

HEADINGS = {
    Loads.START: "At the start",
    Loads.LISTED: "Listed by name",
    Loads.ON_DEMAND: "On demand",
    Loads.MANUAL: "On request",
    Loads.NEVER: "Not loaded",
}

_MEANT_FOR_A_HOST = frozenset({*INVOCABLE, Kind.MEMORY, Kind.RULE, Kind.STYLE, Kind.STRAY})


def starting_folder(view: View, path: str) -> str:
    """That of a file, or the folder itself. Nobody starts a host inside a folder such as `.claude`."""
    parts = (path if view.is_folder(path) else paths.parent(path)).split("/")
    depth = next((depth for depth, name in enumerate(parts) if name in host_folders()), len(parts))
    return "/".join(parts[:depth])


def _readings(view: View, path: str) -> list[Reading]:
    return readings_of(view, path, hosts_to_show(view))


def readers_title(view: View, path: str) -> str | None:
    """None for a file that is only a part of another, unless a host loads it as such."""
    kind = role_of(view, path).kind
    if kind not in _MEANT_FOR_A_HOST and kind not in PROMPTS:
        return None
    readings = _readings(view, path)
    if any(entry.loads is not Loads.NEVER for _, entry in readings):
        return describe_readers(readings)
    if kind not in _MEANT_FOR_A_HOST:
        return None
    if any(entry.reason.cause is Cause.NOT_INSTALLED for _, entry in readings):
        return "Read once installed"
    return describe_readers(readings)


def readers_page(view: View, path: str) -> Page:
    page = Page()
    page.add(f"Who reads {path}", path)
    page.add(f"When started in {_folder_name(home_folder(view, path))}")
    for host, entry in _readings(view, path):
        cost = f", {about_tokens(entry.tokens)}" if entry.tokens else ""
        page.add()
        page.add(f"{host.name}: {HEADINGS[entry.loads].lower()}{cost}")
        _add_reasons(page, entry, "  ")
    return page


def plan_page(plan: LoadPlan) -> Page:
    page = Page()
    page.add(f"{plan.host.name}, started in {_folder_name(plan.folder)}: {about_tokens(plan.tokens)}")
    for budget in plan.budgets:
        page.add(describe_budget(budget), budget.first_cut)
    for loads, heading in HEADINGS.items():
        if entries := [entry for entry in plan.entries if entry.loads is loads]:
            page.add()
            page.add(heading)
            for entry in entries:
                _add_entry(page, entry)
    page.add()
    page.add("Tokens are estimates. Your home folder is not read.")
    return page


def describe_budget(budget: Budget) -> str:
    limit = f"{budget.limit:,}" if budget.is_exact else f"about {budget.limit:,}"
    cut = f", cut in {budget.first_cut}" if budget.first_cut else ""
    return f"{budget.name.capitalize()}: {budget.used:,} of {limit} {budget.unit}{cut}"


def _add_entry(page: Page, entry: Entry) -> None:
    cost = "" if entry.loads is Loads.NEVER else f"  {about_tokens(entry.tokens or entry.size)}"
    indent = "  " * (1 + entry.hops if entry.loads is Loads.START else 1)
    page.add(f"{indent}{entry.path}{cost}", entry.path)
    if entry.cut or entry.loads not in (Loads.START, Loads.LISTED):
        _add_reasons(page, entry, indent + "  ")


def _add_reasons(page: Page, entry: Entry, indent: str) -> None:
    reason = entry.reason
    doubt = "" if reason.is_confirmed else " (unconfirmed)"
    page.add(f"{indent}{reason.text}{doubt}", reason.culprit)
    if entry.cut:
        page.add(indent + entry.cut.text)
    if reason.remedy:
        page.add(indent + reason.remedy)


def _folder_name(folder: str) -> str:
    return f"{folder}/" if folder else "the root"
