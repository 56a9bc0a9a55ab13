"""Budgets that several files share: the chain of instructions, and the listing of skills."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.budgets import SKILL_LISTING
from skill_lsp.hosts.entries import Budget, Cause, Loads
from skill_lsp.loading.imports import weight_of
from skill_lsp.loading.judging import real_paths
from skill_lsp.loading.plan import LoadPlan, instructions_at, listing_at
from skill_lsp.loading.readers import home_folder
from skill_lsp.model import paths
from skill_lsp.model.findings import Related, Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.spelling import count
from skill_lsp.model.text import BYTES_IN_A_TOKEN, FILE_START
from skill_lsp.packs.loading.samples import DOCUMENTED, SHARED_SKILL, with_fields
from skill_lsp.packs.loading.skill_folders import skills_beside
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import ChainBudget, chain_budgets, in_use

_ROUNDED_AWAY = 50
"""The most tokens by which a file's weight is too low."""
_SAFELY_UNDER = 0.8
"""Weights leave out carriage returns, so only a chain well under its budget is known to fit."""
_LARGEST_WINDOW = 5
"""A listing's budget grows with the model's context window, up to this many times the usual one."""

_SMALL_BUDGET = {
    ".codex/config.toml": "project_doc_max_bytes = 60\n",
    "AGENTS.md": "# Orchard\n\nRun make before each commit.\n",
}


@rule(
    "HL-04",
    "chain-over-budget",
    kinds={Kind.MEMORY},
    severity="warning",
    summary="The `AGENTS.md` files from the root down to a folder are together over Codex's budget.",
    rationale="The budget is spent from the root, so the most specific instructions are cut first, with no notice.",
    remedy="Shorten the files, or raise `project_doc_max_bytes` in `.codex/config.toml`.",
    provenance=DOCUMENTED,
    bad=Example({"api/AGENTS.md": "# API\n\n«Return dates as year, month, day.»\n", **_SMALL_BUDGET}),
    good=Example({"api/AGENTS.md": "# API\n\nUse UTC.\n", **_SMALL_BUDGET}),
)
def chain_over_budget(file: File) -> Iterator[Problem]:
    for chain in chain_budgets(file):
        # A file that is too large by itself is SZ-01's.
        if not chain.budget.is_exceeded and _may_be_exceeded(file, chain):
            yield from _cut_by_chain(file, chain.host)


def _may_be_exceeded(file: File, chain: ChainBudget) -> bool:
    """By rounded weights, so that typing in the root's file does not recheck each file below it."""
    session = chain.host.started_in(file.view, home_folder(file.view, file.path))
    others = [path for path in real_paths(session, session.instruction_files()) if path != file.path]
    tokens = sum(weight_of(file.view, path) + _ROUNDED_AWAY for path in others)
    return bool(others) and chain.budget.used + tokens * BYTES_IN_A_TOKEN > _SAFELY_UNDER * chain.budget.limit


def _cut_by_chain(file: File, host: Host) -> Iterator[Problem]:
    plan = instructions_at(file.view, host, home_folder(file.view, file.path))
    entry = plan.entry(file.path)
    if not entry or not (entry.cut or entry.reason.cause is Cause.OVER_BUDGET):
        return
    budget = plan.budgets[0]
    above = [each.path for each in plan.entries if each.loads is Loads.START and each is not entry]
    total = f"With {', '.join(above)} it has {budget.used:,} {budget.unit}, and {host.name} reads {budget.limit:,}."
    related = tuple(Related(path, FILE_START, "Draws on the same budget") for path in above)
    severity: Severity = "warning" if host in in_use(file) or not in_use(file) else "info"
    if entry.cut:
        span = file.doc.lines.line_at(entry.cut.offset)
        yield Problem(span, f"{host.name} cuts this file here. {total}", severity=severity, related=related)
    else:
        # The cause is reported where the cut falls.
        message = f"{host.name} drops this file, as the budget ends in {budget.first_cut}. {total}"
        yield Problem(file.doc.head, message, severity="info", related=related)


def _skills(description: str) -> dict[str, str]:
    return {
        SHARED_SKILL: with_fields(description=description),
        ".agents/skills/tally/SKILL.md": with_fields(name="tally", description=description),
        ".codex/config.toml": "[skills]\nmax_context_tokens = 50\n",
    }


_WORDY = _skills("Drafts release notes from the commits since the last tag, grouped by kind of change.")


@rule(
    "HL-05",
    "listing-over-budget",
    kinds={Kind.SKILL},
    severity="warning",
    applies=lambda file: file.role.is_loaded and not file.role.in_plugin,
    summary="The skills' descriptions together are over a host's budget for its listing. The first skill of the "
    "folder gets the finding, as advice unless even the largest context window is too small.",
    rationale="The host shortens or drops descriptions, and the model then cannot tell when to use those skills.",
    remedy="Shorten descriptions, make seldom used skills manual, or raise the budget in the host's settings.",
    provenance=DOCUMENTED,
    bad=Example(_WORDY | {SHARED_SKILL: _WORDY[SHARED_SKILL].replace("---", "«---»", 1)}),
    good=Example(_skills("Drafts release notes.")),
)
def listing_over_budget(file: File) -> Iterator[Problem]:
    """One skill answers for its folder, so that an edit to any of them rechecks only that one."""
    collection = file.role.collection
    if collection is None or skills_beside(file.view, collection).first != file.role.seen_as:
        return
    exceeded = []
    for host in in_use(file):
        session = host.started_in(file.view, home_folder(file.view, file.path))
        plan = listing_at(file.view, host, session.folder)
        for budget in plan.budgets:
            if budget.name == SKILL_LISTING and budget.is_exceeded and _answers_for(file, plan):
                exceeded.append((plan, budget))
    if not exceeded:
        return
    is_certain = any(each.is_exact or each.used > _LARGEST_WINDOW * each.limit for _, each in exceeded)
    message = " ".join(_describe(plan, budget) for plan, budget in exceeded)
    related = tuple(
        Related(budget.first_cut, FILE_START, f"The first that {plan.host.name} cuts")
        for plan, budget in exceeded
    )
    yield Problem(file.doc.head, message, severity="warning" if is_certain else "info", related=related)


def _answers_for(file: File, plan: LoadPlan) -> bool:
    """A listing may draw on several folders. It is reported in that of its first skill from this project."""
    own = (entry for entry in plan.entries if entry.kind is Kind.SKILL and entry.loads is Loads.LISTED)
    first = next((entry for entry in own if home_folder(file.view, entry.path) == plan.folder), None)
    return first is not None and paths.is_within(first.path, paths.parent(paths.parent(file.path)))


def _describe(plan: LoadPlan, budget: Budget) -> str:
    cut = [entry for entry in plan.entries if entry.cut or entry.reason.cause is Cause.OVER_BUDGET]
    first = plan.entry(budget.first_cut)
    limit = (
        f"{budget.limit:,}" if budget.is_exact else f"about {budget.limit:,}, by the model's context window"
    )
    return (
        f"{plan.host.name} needs {budget.used:,} {budget.unit} to list the skills here and has {limit}, so it "
        f"shortens or drops {count(len(cut), 'description')}, such as that of {first.name if first else ''}."
    )
