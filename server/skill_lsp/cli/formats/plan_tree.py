"""One host's load plan, as a tree in the order of loading."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.cli.formats.plan_words import (
    FOOTNOTE,
    is_unremarkable,
    padded,
    painted,
    sentence,
    shown_path,
    starting_point,
    wrapped,
)
from skill_lsp.cli.terminal import width_of
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads
from skill_lsp.loading.costs import about_tokens
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.model.quoting import one_line

_HEADINGS = {
    Loads.START: "Loaded at the start",
    Loads.LISTED: "Listed by name and description",
    Loads.ON_DEMAND: "Loaded on demand",
    Loads.MANUAL: "Only on request",
}
_MOST_ALIKE = 12
"""Of more files than this with the same remark, only a few are shown."""
_FEW = 5
_MOST_UNREMARKABLE = 8
_WIDEST_LABEL = 56
_DEEPEST_INDENT = 12
_BAR = 20


class _Row(NamedTuple):
    label: str
    tokens: int | None
    remark: str = ""
    style: str = "dim"


class _Section(NamedTuple):
    heading: str
    rows: list[_Row]
    tokens: int = 0


def as_tree(plan: LoadPlan, shows_all: bool) -> str:
    sections = [section for section in _sections(plan, shows_all) if section.rows]
    title = f"{painted(plan.host.name, 'bold')}, {starting_point(plan)}"
    lines = [
        f"{title}: {painted(about_tokens(plan.tokens), 'bold')}"
        if plan.tokens
        else f"{title}, loads nothing."
    ]
    widths = [width_of(row.label) for section in sections for row in section.rows]
    width = max((each for each in widths if each <= _WIDEST_LABEL), default=0)
    width = max(width, *(width_of(section.heading) - 2 for section in sections), 0)
    for section in sections:
        total = f"{f'~{section.tokens:,}':>9}" if section.tokens else ""
        lines += ["", (padded(section.heading, width + 2, "bold") + painted(total, "bold")).rstrip()]
        lines += [_line(row, width) for row in section.rows]
    if plan.budgets:
        lines += ["", painted("Budgets", "bold"), *map(_budget_line, plan.budgets)]
    return "\n".join([*lines, "", wrapped(FOOTNOTE, 0, "dim")])


def _line(row: _Row, width: int) -> str:
    tokens = "" if row.tokens is None else f"~{row.tokens:,}"
    return f"  {padded(row.label, width)}{tokens:>9}  {wrapped(row.remark, width + 13, row.style)}".rstrip()


def _sections(plan: LoadPlan, shows_all: bool) -> Iterator[_Section]:
    by_heading: dict[str, list[Entry]] = {_HEADINGS[Loads.START]: [], _HEADINGS[Loads.LISTED]: []}
    for entry in sorted(plan.entries, key=lambda entry: (entry.loads.rank, not entry.is_touched)):
        if entry.loads is not Loads.NEVER:
            heading = "Loaded by reading that file" if entry.is_touched else _HEADINGS[entry.loads]
            by_heading.setdefault(heading, []).append(entry)
    for heading, entries in by_heading.items():
        is_text = bool(entries) and entries[0].has_text_loaded
        rows = list(_tree_rows(entries))
        shown = rows if shows_all or is_text else _shortened(rows, _MOST_ALIKE, _FEW)
        yield _Section(heading, shown, sum(entry.tokens for entry in entries))
    yield _Section("Not loaded", _rows_not_loaded(plan, shows_all))


def _tree_rows(entries: list[Entry]) -> Iterator[_Row]:
    """The plan has each import after its importer."""
    last_import = {entry.importer: entry.path for entry in entries}
    rails: dict[str, str] = {}
    for entry in entries:
        is_branch = entry.importer in rails
        is_last = last_import[entry.importer] == entry.path
        above = rails.get(entry.importer, "")[: 4 * _DEEPEST_INDENT]
        rails[entry.path] = above + ("    " if is_last else "│   ") if is_branch else ""
        branch = above + ("└── " if is_last else "├── ") if is_branch else ""
        label, tokens = branch + shown_path(entry), entry.tokens or entry.size
        if entry.cut:
            yield _Row(label, tokens, entry.cut.text, "warning")
        else:
            is_obvious = is_branch or entry.reason.cause in (Cause.ON_THE_WAY, Cause.OFFERED)
            yield _Row(label, tokens, "" if is_obvious else sentence(entry.reason))


def _rows_not_loaded(plan: LoadPlan, shows_all: bool) -> list[_Row]:
    """Surprises first."""
    never = [entry for entry in plan.entries if entry.loads is Loads.NEVER]
    faults = [
        _Row(
            shown_path(entry),
            None,
            f"{sentence(entry.reason)} {one_line(entry.reason.remedy)}".strip(),
            "warning",
        )
        for entry in never
        if not is_unremarkable(entry)
    ]
    others = [_Row(shown_path(each), None, sentence(each.reason)) for each in never if is_unremarkable(each)]
    if shows_all:
        return faults + others
    return _shortened(faults, _MOST_ALIKE, _FEW) + _shortened(others, _MOST_UNREMARKABLE, 1)


def _shortened(rows: list[_Row], most: int, few: int) -> list[_Row]:
    alike: dict[str, list[_Row]] = {}
    for row in rows:
        alike.setdefault(_likeness(row), []).append(row)
    shown, seen = [], dict.fromkeys(alike, 0)
    for row in rows:
        likeness = _likeness(row)
        seen[likeness] += 1
        if len(alike[likeness]) <= most or seen[likeness] <= few:
            shown.append(row)
        elif seen[likeness] == few + 1:
            rest = alike[likeness][few:]
            tokens = None if row.tokens is None else sum(each.tokens or 0 for each in rest)
            shown.append(_Row(f"… and {len(rest):,} more", tokens, "Likewise; --all lists them."))
    return shown


def _likeness(row: _Row) -> str:
    """Remarks that differ only in a name or a path count as alike."""
    return " ".join(word for word in row.remark.split() if word.rstrip(".,:").isalpha())


def _budget_line(budget: Budget) -> str:
    filled = min(_BAR, -(-_BAR * budget.used // max(budget.limit, 1)))
    bar = painted("█" * filled, "warning" if budget.is_exceeded else "good") + painted(
        "░" * (_BAR - filled), "dim"
    )
    amount = f"{budget.used:,} of {'' if budget.is_exact else 'about '}{budget.limit:,} {budget.unit}"
    cut = f", cut at {one_line(budget.first_cut)}" if budget.first_cut else ""
    return f"  {budget.name.capitalize():<14} {bar}  {amount}{painted(cut, 'warning')}"
