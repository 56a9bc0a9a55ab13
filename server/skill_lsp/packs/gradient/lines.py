"""What each line of a file is: its own content, a reference to other content, or layout."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.consumers import delegations
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import FILE_NAME, Reference

LineKind = Literal["text", "code", "heading", "table header", "reference", "layout"]

_ALPHANUMERIC = re.compile(r"[^\W_]")


class Line(NamedTuple):
    number: int
    span: Span
    kind: LineKind


def written_imports(document: Document) -> list[Reference]:
    """Broken ones too: a wrong path is reported once, and not again as inline content."""
    return [
        reference
        for reference in document.references
        if reference.kind == "import" and reference.zone == "prose" and FILE_NAME.search(reference.target)
    ]


def reference_count(document: Document) -> int:
    return len(written_imports(document)) + len(delegations(document))


def length_of(document: Document) -> int:
    """Lines, without the blank ones at the end."""
    text = document.text.rstrip()
    return text.count("\n") + bool(text)


@remembered
def body_lines(view: View, path: str) -> list[Line]:
    """The lines after the frontmatter that are not blank."""
    document = view.document(path)
    kinds = _marked_lines(document)
    lines, start = [], document.body_start
    for number, text in enumerate(document.text[start:].split("\n"), document.lines.line_of(start)):
        if text.strip():
            kind = kinds.get(number, "text") if _ALPHANUMERIC.search(text) else "layout"
            lines.append(Line(number, Span(start, start + len(text)), kind))
        start += len(text) + 1
    return lines


def _marked_lines(document: Document) -> dict[int, LineKind]:
    line_of = document.lines.line_of
    kinds: dict[int, LineKind] = {}

    def mark(span: Span, kind: LineKind) -> None:
        if span.end > span.start:
            kinds.update(dict.fromkeys(range(line_of(span.start), line_of(span.end - 1) + 1), kind))

    for table in document.blocks.tables:
        kinds[line_of(table.span.start)] = "table header"
    for fence in document.fences:
        mark(fence.span, "layout")
        mark(fence.body, "code")
    commented = {
        number for start, end in document.comments for number in range(line_of(start), line_of(end) + 1)
    }
    for number in commented:
        if not document.lines.line_span(number).of(document.prose).strip():
            kinds[number] = "layout"
    for reference in (*written_imports(document), *delegations(document)):
        mark(reference.span, "reference")
    for heading in document.headings:
        mark(heading.span, "heading")
    return kinds
