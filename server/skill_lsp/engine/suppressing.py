"""Writing a suppression, wherever a comment can stand without changing the file's meaning."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.flattened_links import flattened_target
from skill_lsp.index.roles import role_of
from skill_lsp.model.edits import Edit, Fix, apply_edits, insert
from skill_lsp.model.findings import Finding
from skill_lsp.model.kinds import INVOCABLE
from skill_lsp.model.text import Span
from skill_lsp.rules.appending import append_section
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.suppressions import data_of, find_suppressions

# A `.json` file gets none: most hosts would then skip all of it.
_DATA_COMMENTS = {"yaml": "#", "toml": "#", "jsonc": "//"}
_MOST_LINES_TRIED = 8


def suppressions_in(view: View, finding: Finding) -> list[Fix]:
    if flattened_target(view, finding.path):
        return []  # Git would take the comment for a part of the symlink's target.
    is_invocable = role_of(view, finding.path).kind in INVOCABLE
    return suppression_fixes(view.document(finding.path), finding, is_invocable)


def suppression_fixes(document: Document, finding: Finding, is_invocable: bool = False) -> list[Fix]:
    if document.fault or finding.rule.startswith("LS-"):
        return []
    here, everywhere = f"skill-lsp: ignore {finding.rule}", f"skill-lsp: ignore-file {finding.rule}"
    line = finding.range.line
    if marker := _DATA_COMMENTS.get(document.format):
        on_line = _above_entry(document, line, f"{marker} {here}")
        in_file: Edit | None = insert(0, f"{marker} {everywhere}\n")
    elif document.format != "markdown":
        return []
    else:
        span = document.lines.line_span(line)
        is_frontmatter = span.start < document.body_start
        on_line = (
            _above_entry(document, line, f"# {here}") if is_frontmatter else _in_body(document, span, here)
        )
        ends_open = document.text[: document.body_start][-1:] not in ("", "\n")
        in_file = insert(document.body_start, "\n" * ends_open + f"<!-- {everywhere} -->\n")
        if is_invocable and not document.frontmatter:
            # Its first line is what the host shows for a description.
            in_file = append_section(document, f"<!-- {everywhere} -->\n")
    edits = {"here": on_line, "in this file": in_file}
    return [
        Fix(f"Suppress {finding.rule} {where}", (edit,), manual=True) for where, edit in edits.items() if edit
    ]


def _above_entry(document: Document, line: int, comment: str) -> Edit | None:
    """Above the line or, where a comment would become part of a value, above the start of that value."""
    lines, before = document.lines, data_of(document)
    heads = {
        lines.line_of(head.span.start)
        for node in before.walk()
        for head in (*node.items, *(key for key, _ in node.pairs))
    }
    for start in sorted((head for head in heads if head <= line), reverse=True)[:_MOST_LINES_TRIED]:
        text = lines.line_text(start)
        indent = text[: len(text) - len(text.lstrip())]
        edit = insert(lines.starts[start], f"{indent}{comment}\n")
        edited = Document(apply_edits(document.source, [edit]), document.format)
        is_covered = any(
            each.lines.start == start and line + 1 in each.lines for each in find_suppressions(edited)[0]
        )
        if is_covered and data_of(edited).plain() == before.plain():
            return edit
    return None


def _in_body(document: Document, line: Span, directive: str) -> Edit | None:
    fence = next((fence for fence in document.fences if fence.span.holds(line.start)), None)
    # Anything after a link's definition undoes it.
    if (fence and not fence.marker) or any(each.overlaps(line) for each in document.blocks.definitions):
        return None
    if fence or any(heading.span.start == line.start for heading in document.headings):
        start = fence.span.start if fence else line.start
        lead = re.match(r"[ \t>]*", document.text[start : start + 100])
        return insert(start, f"{lead[0] if lead else ''}<!-- {directive} -->\n")
    end = line.start + len(line.of(document.text).rstrip().removesuffix("|").removesuffix("\\").rstrip())
    in_code = document.zone(end) == "code" and document.zone(end - 1) == "code"
    return None if in_code else insert(end, f" <!-- {directive} -->")
