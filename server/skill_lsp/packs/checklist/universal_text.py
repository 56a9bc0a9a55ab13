"""Universal items about a file's prose: placeholders, whitespace and HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.checklist.source import ARTIFACTS, PROVENANCE, is_finished_text, memory
from skill_lsp.packs.checklist.template import style_item, template_item
from skill_lsp.rules.api import Example, File, Problem, rule

_PLACEHOLDER = re.compile(
    r"^[ \t>]*(?:(?:[-*+]|\d+\.|#+) +(?:\[[ x]\] +)?)?[*_\[(]*(TODO|FIXME)(?=[*_\])]*(?::|\(|$| +[-–—] ))"
    r"|(?:[.:|] +|[\[(])(TODO|FIXME)(?=:|[\])] *(?:$|\|)| *$| +\|)"
    r"|(\[INSERT\b[^\]\n]{0,80}+\]?+(?![(\[])|<YOUR_\w*>?)|^[ \t]*(\.\.\.|…)[ \t]*$",
    re.MULTILINE,
)
_HTML = re.compile(
    r"<(?:div|span|table|font|center|p|br|img|h[1-6]|ul|ol|b|i|u|iframe)(?:\s[^<>\n]{0,300})?/?>",
    re.IGNORECASE,
)


def _prose_lines_holding(file: File, words: tuple[str, ...]) -> list[Span]:
    lines, text = set(), file.text + "\n"
    for word in words:
        at = text.find(word)
        while at >= 0:
            if file.doc.zone(at) == "prose":
                lines.add(line := file.doc.lines.line_at(at))
                at = line.end
            at = text.find(word, at + 1)
    return sorted(lines)


def _goes_on(file: File, line: Span) -> bool:
    """Right under a line, or after an item, a row or a tag, an ellipsis says that more of the kind follow."""
    if file.kind is Kind.SKILL_FILE:
        return True  # Reference pages abridge their samples.
    above = file.text[max(0, line.start - 400) : line.start].rstrip().rpartition("\n")[2]
    follows_a_line = not file.text.endswith("\n\n", 0, line.start) and not above.startswith("#")
    return follows_a_line or bool(re.match(r"[ \t]|[-*+|<\[{\"]|\d+[.)]", above))


def _is_a_status(file: File, line: Span, word: Span) -> bool:
    """`TODO` alone in a table's cell, as in a list of work."""
    before, after = file.text[line.start : word.start], file.text[word.end : line.end]
    is_a_cell = before.rstrip().endswith("|") and after.lstrip().startswith("|")
    return word.of(file.text) == "TODO" and is_a_cell


def _is_spoken_of(file: File, word: Span) -> bool:
    """In quotes, a bold term in a list, or on a line about placeholders."""
    if (
        "placeholder" in file.doc.lines.line_at(word.start).of(file.text).lower()
        and file.kind is Kind.SKILL_FILE
    ):
        return True
    before = file.text[max(0, word.start - 4) : word.start]
    return before.endswith(('"', "“")) or (before == "- **" and file.text.startswith("**", word.end))


@rule(
    "U-04",
    "leftover-placeholder",
    kinds=ARTIFACTS,
    severity="info",
    when=is_finished_text,
    summary="A placeholder is left in the prose: `TODO`, `FIXME`, `[INSERT`, `<YOUR_` or a lone `...`.",
    rationale="The agent takes it as part of its instructions, or fills it in as it sees fit.",
    remedy="Write the missing text or remove the placeholder.",
    provenance=PROVENANCE,
    bad=Example(memory("# Orchard\n\n«TODO»: say how to deploy.\n")),
    good=Example(memory("# Orchard\n\nLeave no TODO comments in the code.\n")),
)
def leftover_placeholder(file: File) -> Iterator[Problem]:
    for line in _prose_lines_holding(file, ("TODO", "FIXME", "[INSERT", "<YOUR_", "...\n", "... \n", "…")):
        for match in _PLACEHOLDER.finditer(file.doc.prose, *line):
            span = Span(*match.span(match.lastindex or 0))
            if _is_a_status(file, line, span) or _is_spoken_of(file, span):
                continue
            # With code blanked, an ellipsis after it would look as if it stood alone.
            if match.lastindex != 4 or (line.of(file.text).strip() == match[4] and not _goes_on(file, line)):
                yield Problem(span, f"{span.of(file.text)} looks like a leftover placeholder.")


@rule(
    "U-09",
    "trailing-whitespace",
    kinds=ARTIFACTS,
    severity="hint",
    fix="safe",
    when=style_item("U-09"),
    summary="A line ends in whitespace that is neither a hard break nor code.",
    rationale="It costs tokens and clutters diffs.",
    remedy="Remove it.",
    provenance=PROVENANCE,
    bad=Example(memory("# Orchard\n\nRun make.« »\n"), fixed=memory("# Orchard\n\nRun make.\n")),
    good=Example(memory("# Orchard\n\nRun make.  \nUse tabs.\n")),
)
def trailing_whitespace(file: File) -> Iterator[Problem]:
    text, document = file.text, file.doc
    for match in re.finditer(r"\n(?<=[ \t]\n)", text + "\n"):
        line = document.lines.line_at(match.start())
        span = Span(line.start + len(line.of(text).rstrip(" \t")), line.end)
        is_hard_break = (
            span.of(text).endswith("  ")
            and line.start < span.start
            and document.block_at(span.start).end > span.end
        )
        is_code = document.zone(span.start) not in ("prose", "comment") or _in_strict_fence(file, span.start)
        # Without the space, a final backslash would become a hard break.
        if not is_hard_break and not is_code and text[span.start - 1 : span.start] != "\\":
            yield Problem(
                span,
                "Trailing whitespace.",
                (Fix("Remove trailing whitespace", (Edit(span, ""),), safe=True),),
            )


def _in_strict_fence(file: File, offset: int) -> bool:
    return bool(file.doc.nests) and any(fence.span.holds(offset) for fence in file.doc.strict_fences)


def _is_markup(file: File, tag: re.Match[str]) -> bool:
    """A bare tag that is never closed is one that the text speaks of."""
    name = tag[0].strip("</>")
    return not name.isalnum() or name.lower() == "br" or f"</{name}>" in file.text


@rule(
    "U-10",
    "raw-html",
    kinds=ARTIFACTS,
    severity="hint",
    when=template_item("U-10"),
    summary="The prose holds layout HTML such as `div`, `span` or `table`. Prompt tags and comments are fine.",
    rationale="A model reads the markup and sees no layout, so it only costs tokens.",
    remedy="Use Markdown instead.",
    provenance=PROVENANCE,
    bad=Example(memory('# Orchard\n\n«<div align="center">»Run make.</div>\n')),
    good=Example(memory("# Orchard\n\n<example>Run make.</example>\n")),
)
def raw_html(file: File) -> Iterator[Problem]:
    found = [
        match for match in _HTML.finditer(file.text)
        if file.doc.zone(match.start()) == "prose" and _is_markup(file, match)
        and not (match[0].lower().startswith("<br") and "|" in file.doc.lines.line_at(match.start()).of(file.text)[:200])
    ]  # fmt: skip
    if found:
        more = f", and {len(found) - 1} more below" if len(found) > 1 else ""
        yield Problem(Span(*found[0].span()), f"Raw HTML here{more}.")
