"""Sizes at which a host skips, cuts or compacts a file."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.hosts.registry import hosts
from skill_lsp.loading.imports import loaded_by, weight_of
from skill_lsp.loading.readers import reading_of
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.core.samples import MEMORY_DOCS, SKILL, SKILL_DOCS, skill_text
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import ChainBudget, chain_budgets

MEMORY_LINES = Threshold("memory-lines", 200, "the advised most lines in a memory file")
SKILL_LINES = Threshold("skill-lines", 500, "the advised most lines in a `SKILL.md` or a Cursor rule")
SKILL_TOKENS = Threshold("skill-tokens", 5000, "the tokens of a skill that survive compaction")
CONTEXT_TOKENS = Threshold("context-tokens", 20_000, "the most estimated tokens in a file with its imports")
LISTING_CHARACTERS = Threshold("listing-characters", 1536, "where the skill listing cuts a description")
_DOUBT_OF_AN_ESTIMATE = 1.25
_MARGIN, _MARGIN_IF_LOADED_LATER = 1.5, 3
"""Nobody cuts a file for being a little over a host's advice."""


@rule(
    "SZ-01",
    "over-host-size",
    kinds={Kind.MEMORY, Kind.SKILL, Kind.RULE, Kind.AGENT},
    severity="info",
    thresholds=(
        MEMORY_LINES,
        SKILL_LINES,
        SKILL_TOKENS,
        *(each for host in hosts().values() for each in host.thresholds),
    ),
    summary="A file is over the size at which its host cuts it (a warning), or has half as many lines again as "
    "advised: for a subfolder's memory file, three times as many. There is no margin if you set the threshold or "
    "the rule's level, select the rule, or use the `strict` preset.",
    rationale="Long instructions are followed less well, and what is cut is not followed at all.",
    remedy="Move detail to files that are read when needed: references of a skill, or rules with `paths`.",
    provenance=f"{MEMORY_DOCS}; the documentation of Codex, Cursor and Copilot",
    bad=Example({"CLAUDE.md": "«# Orchard»\n\n- Run make.\n- Use tabs.\n"}, thresholds={"memory-lines": 3}),
    good=Example({"CLAUDE.md": "# Orchard\n\n- Run make.\n"}, thresholds={"memory-lines": 3}),
)
def over_host_size(file: File) -> Iterator[Problem]:
    document, lines = file.doc, file.doc.line_count
    is_meant_to_be_short = file.kind is Kind.SKILL or (
        file.kind is Kind.RULE and file.host.advises_short_rules
    )
    budgets = chain_budgets(file) if file.kind is Kind.MEMORY else []
    if exceeded := next((each for each in budgets if each.budget.is_exceeded), None):
        yield _cut_short(file, exceeded)
    elif file.kind is not Kind.MEMORY and (oversize := file.host.oversize(document, file.kind, file.limit)):
        yield Problem(document.head, oversize, severity="warning")
    elif file.kind is Kind.MEMORY and _is_too_long(file, MEMORY_LINES):
        message = (
            f"This file has {lines:,} lines and {_when(file)}; {file.limit(MEMORY_LINES):,g} are advised."
        )
        yield Problem(document.head, message)
    elif (
        file.kind is Kind.SKILL
        and document.tokens > (most := file.limit(SKILL_TOKENS)) * _DOUBT_OF_AN_ESTIMATE
    ):
        message = f"This skill has an estimated {document.tokens:,} tokens; {most:,g} are advised."
        yield Problem(document.head, f"{message} Claude Code keeps no more when it compacts a conversation.")
    elif is_meant_to_be_short and _is_too_long(file, SKILL_LINES):
        message = f"This {file.kind} has {lines:,} lines; {file.limit(SKILL_LINES):,g} are advised."
        yield Problem(document.head, message)


def _is_too_long(file: File, advice: Threshold) -> bool:
    settings = file.settings
    if advice.name in settings.thresholds or settings.preset == "strict" or settings.asks_for("SZ-01"):
        return file.doc.line_count > file.limit(advice)
    is_loaded_later = file.kind is Kind.MEMORY and bool(_folder_served(file))
    return file.doc.line_count > advice.default * (_MARGIN_IF_LOADED_LATER if is_loaded_later else _MARGIN)


def _cut_short(file: File, chain: ChainBudget) -> Problem:
    host, budget = chain.host, chain.budget
    message = (
        f"This file has {budget.used:,} {budget.unit}, and {host.name} reads only the first {budget.limit:,}."
    )
    # The files above it draw on the same budget, so the cut may come earlier.
    entry = reading_of(file.view, host, file.path)
    if not entry.cut:
        return Problem(file.doc.head, message, severity="warning")
    place = file.doc.lines.range(file.doc.lines.line_at(entry.cut.offset))
    related = (Related(file.path, place, "The cut"),)
    return Problem(file.doc.head, f"{message} {entry.cut.text}", severity="warning", related=related)


def _folder_served(file: File) -> str:
    folder = paths.parent(file.role.seen_as)
    return file.role.project if folder == file.role.host_folder else folder


def _when(file: File) -> str:
    folder = _folder_served(file)
    return f"loads once the agent works in {folder}/" if folder else "loads in every conversation"


_HANDBOOK = {"docs/handbook.md": "Count the crates in each barn.\n" * 40}


@rule(
    "SZ-02",
    "heavy-context",
    kinds=PROMPTS - {Kind.SKILL_FILE, Kind.IMPORTED},
    severity="info",
    thresholds=(CONTEXT_TOKENS,),
    summary="A file and all that it imports come to more than 20,000 estimated tokens.",
    rationale="Imports are loaded whole and at once, whether or not the task needs them.",
    remedy="Turn the heaviest imports into links, which the agent follows only when it needs to.",
    provenance=MEMORY_DOCS,
    bad=Example(
        {"CLAUDE.md": "«# Orchard»\n\n@docs/handbook.md\n", **_HANDBOOK}, thresholds={"context-tokens": 200}
    ),
    good=Example(
        {"CLAUDE.md": "# Orchard\n\nSee [the handbook](docs/handbook.md).\n", **_HANDBOOK},
        thresholds={"context-tokens": 200},
    ),
)
def heavy_context(file: File) -> Iterator[Problem]:
    weights = [(weight_of(file.view, path), path) for path in loaded_by(file.view, file.path)]
    if not weights and file.kind is Kind.SKILL:
        return  # Its own size is reported as such.
    total = round(file.doc.tokens + sum(weight for weight, _ in weights), -2)
    if total > file.limit(CONTEXT_TOKENS):
        heaviest = ", ".join(f"{path} ({weight:,})" for weight, path in sorted(weights, reverse=True)[:3])
        detail = f" with its imports. The heaviest: {heaviest}." if weights else "."
        yield Problem(file.doc.head, f"This file loads an estimated {total:,} tokens{detail}")


@rule(
    "SZ-03",
    "description-cut-off",
    kinds={Kind.SKILL, Kind.COMMAND},
    severity="warning",
    thresholds=(LISTING_CHARACTERS,),
    absorbs=("LD-12",),
    applies=lambda file: (
        file.host.cuts_descriptions and not file.doc.fields.is_true("disable-model-invocation")
    ),
    summary="`description` and `when_to_use` together are longer than the skill listing shows.",
    rationale="The model chooses a skill from that listing, so triggers past the cut never fire.",
    remedy="Put the main use first and move the rest to the body.",
    provenance=SKILL_DOCS,
    bad=Example(
        {SKILL: skill_text("List the changes.").replace("description", "«description»")},
        thresholds={"listing-characters": 12},
    ),
    good=Example({SKILL: skill_text("List the changes.")}),
)
def description_cut_off(file: File) -> Iterator[Problem]:
    fields = file.doc.fields
    length = len(fields.string("description").strip()) + len(fields.string("when_to_use").strip())
    pair = fields.pair("description") or fields.pair("when_to_use")
    if pair and length > (most := file.limit(LISTING_CHARACTERS)):
        yield Problem(
            pair[0].span, f"The listing shows only the first {most:,g} of these {length:,} characters."
        )
