"""Several hosts' load plans, as a table of files against hosts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.cli.formats.plan_words import (
    FOOTNOTE,
    NOT_READ,
    padded,
    painted,
    sentence,
    starting_point,
    verdict,
    wrapped,
)
from skill_lsp.cli.terminal import width_of
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count

_HEADINGS = {
    Kind.MEMORY: "Instructions", Kind.IMPORTED: "Instructions", Kind.RULE: "Rules", Kind.SKILL: "Skills",
    Kind.STRAY: "Skills", Kind.COMMAND: "Commands", Kind.AGENT: "Agents", Kind.STYLE: "Output styles",
}  # fmt: skip
_ATTACHMENTS = "Named by a skill, command or agent"
_MOST_ALIKE = 6
"""More files than this in one folder, with the same fate in every host, share a row."""
_MOST_NOTES = 8
_WIDEST_LINE = 120
_NARROWEST_ROOM = 48
"""For a path, however many hosts there are."""


class _Row(NamedTuple):
    label: str
    cells: tuple[tuple[str, str], ...]
    """For each host, a word and its style."""


def as_table(plans: list[LoadPlan], shows_all: bool) -> str:
    title = painted(f"What each host loads, {starting_point(plans[0])}", "bold")
    groups, unread = _groups(plans, shows_all)
    if not groups and not unread:
        return f"No agent file was found, so no host loads anything from here.\n{FOOTNOTE}"
    header = _Row("", tuple((plan.host.name, "bold") for plan in plans))
    total = _Row("Tokens", tuple((f"~{plan.tokens:,}", "bold") for plan in plans))
    rows = [header, total, *(row for group in groups.values() for row in group)]
    columns = [max(len(row.cells[index][0]) for row in rows) for index in range(len(plans))]
    room = max(_NARROWEST_ROOM, _WIDEST_LINE - sum(column + 2 for column in columns))
    width = min(room, max(width_of(row.label) for row in rows))

    def line(row: _Row, style: str = "") -> str:
        cells = (padded(word, column, look) for (word, look), column in zip(row.cells, columns, strict=True))
        label = row.label if width_of(row.label) <= width else "  …" + row.label[3 - width :]
        return "  ".join((padded(label, width, style), *cells)).rstrip()

    lines = [title, "", line(header)]
    for heading, group in groups.items():
        lines += [painted(heading, "bold"), *map(line, group)]
    lines += [line(total, "bold"), ""]
    if notes := list(_notes(plans, shows_all)):
        lines += [*notes, ""]
    if unread:
        lines.append(
            wrapped(f"No host reads {count(unread, 'other file')} from here; --all lists them.", 0, "dim")
        )
    hint = "--host HOST shows the order and the cost of each file, and --why FILE the reasons."
    return "\n".join([*lines, wrapped(hint, 0, "dim"), wrapped(FOOTNOTE, 0, "dim")])


def _groups(plans: list[LoadPlan], shows_all: bool) -> tuple[dict[str, list[_Row]], int]:
    """The rows by heading, and how many files that no host reads are left out."""
    by_host = [{entry.path: entry for entry in plan.entries} for plan in plans]
    by_heading: dict[str, list[_Row]] = {heading: [] for heading in (*_HEADINGS.values(), _ATTACHMENTS)}
    for path in sorted({path for entries in by_host for path in entries}, key=_shallow_first):
        own = [entries.get(path) for entries in by_host]
        best = min(filter(None, own), key=lambda entry: entry.loads.rank)
        cells = tuple(map(_cell, plans, own))
        is_attached = best.kind is Kind.IMPORTED and best.loads is Loads.MANUAL
        by_heading[_ATTACHMENTS if is_attached else _HEADINGS.get(best.kind, "Instructions")].append(
            _Row(path, cells)
        )
    unread = {
        row for rows in by_heading.values() for row in rows if all(word == NOT_READ for word, _ in row.cells)
    }
    left_out = set() if shows_all or len(unread) <= _MOST_ALIKE else unread
    groups = {}
    for heading, rows in by_heading.items():
        kept = [row for row in rows if row not in left_out]
        if shown := kept if shows_all else _merged(kept):
            groups[heading] = [row._replace(label=f"  {one_line(row.label)}") for row in shown]
    return groups, len(left_out)


def _cell(plan: LoadPlan, entry: Entry | None) -> tuple[str, str]:
    """Which descriptions a full listing loses is a guess, so a note says it once."""
    if not entry:
        return NOT_READ, "dim"
    is_crowded_out = entry.loads is Loads.LISTED and _full_listing(plan)
    return verdict(entry._replace(cut=None) if is_crowded_out else entry)


def _full_listing(plan: LoadPlan) -> Budget | None:
    return next((budget for budget in plan.budgets if budget.is_exceeded and not budget.is_exact), None)


def _shallow_first(path: str) -> tuple[bool, str]:
    return "/" in path, path


def _merged(rows: list[_Row]) -> list[_Row]:
    alike: dict[_Row, list[_Row]] = {}
    for row in rows:
        alike.setdefault(_Row("/".join(paths.parent(row.label).split("/")[:2]), row.cells), []).append(row)
    shown: dict[_Row, _Row] = {}
    for folder, members in alike.items():
        summary = folder._replace(label=f"{len(members):,} files in {folder.label or 'the root'}")
        shown |= {row: row for row in members} if len(members) <= _MOST_ALIKE else {members[0]: summary}
    return [shown[row] for row in rows if row in shown]


def _notes(plans: list[LoadPlan], shows_all: bool) -> Iterator[str]:
    """What is hidden, dropped or cut, and why."""
    notes = [f"{plan.host.name} {note}" for plan in plans for note in _notes_on(plan)]
    shown = notes if shows_all else notes[:_MOST_NOTES]
    yield from (f"{painted('!', 'warning')} {wrapped(note, 2)}" for note in shown)
    if len(notes) > len(shown):
        yield f"  … and {len(notes) - len(shown):,} more."


def _notes_on(plan: LoadPlan) -> Iterator[str]:
    if listing := _full_listing(plan):
        yield f"needs {listing.used:,} {listing.unit} for its {listing.name}, and has about {listing.limit:,}."
    for entry in plan.entries:
        if _is_worth_a_note(plan, entry):
            verb, why = ("cuts", entry.cut.text) if entry.cut else ("skips", sentence(entry.reason))
            yield f"{verb} {one_line(entry.path)}. {why}"


def _is_worth_a_note(plan: LoadPlan, entry: Entry) -> bool:
    """That one host passes over the file of another is no surprise."""
    is_expected = entry.reason.cause in (Cause.HIDDEN, Cause.DUPLICATE, Cause.NAME_TAKEN) and owner_of(
        entry.seen_as
    ) not in (
        None,
        plan.host,
    )
    return _cell(plan, entry)[1] == "warning" and not is_expected
