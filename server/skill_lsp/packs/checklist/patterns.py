"""The patterns of a rule file: the rows of its tables, else its labelled sections, else its list items."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.syntax.markdown.blocks import ListItem

_FIELD = r"(?m)^[-*> ]{0,8}(?:signal|detection|symptom|fix|remedy|action|severity)\**:"
_NAMED_ITEM = r"([-*+] +)((?:`[^`]*`|[^`:]){1,80}?)(?:(?<!\*\*):(?=\*\* )(\*\*) +|: +| +[-–—] +)(\S.*)"


class Pattern(NamedTuple):
    span: Span
    columns: str = ""
    """In a table, the lower-case headers of the cells that this row fills."""


@once_a_check
def patterns_of(file: File) -> list[Pattern]:
    document = file.doc
    rows = []
    for table in document.blocks.tables:
        header, *body = table.rows(document.text)
        for cells in body if len(header) > 1 else ():
            filled = (name.text for name, cell in zip(header, cells, strict=False) if cell.text.strip("-–— "))
            if cells:
                rows.append(Pattern(Span(cells[0].span.start, cells[-1].span.end), "|".join(filled).lower()))
    if rows:
        return rows
    headings = document.headings
    ends = [*(heading.span.start for heading in headings[1:]), len(document.text)]
    sections = [
        Span(heading.span.start, end)
        for heading, end in zip(headings, ends, strict=False)
        if heading.level > 1
    ]
    labelled = [span for span in sections if re.search(_FIELD, span.of(document.lower_prose))]
    items = [item.span for item in document.blocks.items if item.depth == 0]
    return [Pattern(span) for span in labelled or items or sections]


def list_to_table(file: File) -> tuple[Fix, ...]:
    """For the longest bullet list whose every item is one line of `Name: text`. Only punctuation changes."""
    lists: dict[int, list[ListItem]] = {}
    for item in file.doc.blocks.items:
        if item.depth == 0:
            lists.setdefault(item.list_start, []).append(item)
    for items in sorted(lists.values(), key=len, reverse=True):
        lines = [item.span.of(file.text).rstrip() for item in items]
        rows = [row for line in lines if (row := _row(line))]
        if len(rows) == len(lines) > 1:
            start, end = items[0].span.start, items[-1].span.start + len(lines[-1])
            gap = "" if start == 0 or file.text.endswith("\n\n", 0, start) else "\n"
            table = "\n".join([f"{gap}| Pattern | Guidance |", "|---|---|", *rows])
            return (Fix("Turn the list into a table", (Edit(Span(start, end), table),)),)
    return ()


def _row(line: str) -> str | None:
    # A bar would need escaping, and imports, comments and tick boxes mean something only where they stand.
    if (
        len(line) > 1000
        or re.search(r"[|\n@]|<!--|^. +\[.\]", line)
        or not (match := re.fullmatch(_NAMED_ITEM, line))
    ):
        return None
    name = match[2] + (match[3] or "")
    is_whole = name.count("**") % 2 == 0 and all(name.count(a) == name.count(b) for a, b in ("()", "[]"))
    return f"| {name} | {match[4]} |" if is_whole and name.count('"') % 2 == 0 else None
