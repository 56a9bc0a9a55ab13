"""A field's line that YAML takes for more of the value above it, such as `model sonnet`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.frontmatter import Schema
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

_FIELD_LINE = r"(?m)^(?P<indent>[ \t]*)(?P<key>[A-Za-z][\w-]*+)(?P<gap>[ \t]*+[:=]?[ \t]*+)(?P<value>\S.*)"
_ONE_VALUE_OR_A_LIST = r"[^\s,]+(?:, *[^\s,]+)*|\[.*\]"


class Slip(NamedTuple):
    cause: str
    """Such as "model has no colon after it"."""
    fix: Fix


def slip_at(document: Document, schema: Schema, fault: Span) -> Slip | None:
    """The slip that explains a fault: in its line, or in the first, which YAML notices only in the next."""
    if not (frontmatter := document.frontmatter):
        return None
    places = (document.lines.line_at(fault.start).start, frontmatter.content.start)
    lines = filter(None, (re.compile(_FIELD_LINE).match(document.text, start) for start in places))
    return next((slip for line in lines for slip in _slips(document, schema, line)), None)


def _slips(document: Document, schema: Schema, line: re.Match[str]) -> Iterator[Slip]:
    indent, key, gap, value = line.groups()
    if key not in schema.fields or not gap or document.fields.get(key):
        return
    is_well_formed = ":" in gap and not gap.endswith(":")
    if indent and is_well_formed and _follows_a_whole_field(document, line.start()):
        yield Slip(
            f"{key} is indented", Fix("Remove the indentation", (Edit(Span(*line.span("indent")), ""),))
        )
    # A wrapped sentence may start with such a word as "model".
    is_field = (
        gap.strip() or key in ("name", "description") or re.fullmatch(_ONE_VALUE_OR_A_LIST, value.rstrip())
    )
    if not indent and not is_well_formed and is_field:
        cause = f"{key} has no space after its colon" if ":" in gap else f"{key} has no colon after it"
        yield Slip(
            cause, Fix(f"Write a colon and a space after {key}", (Edit(Span(*line.span("gap")), ": "),))
        )


def _follows_a_whole_field(document: Document, start: int) -> bool:
    above = document.lines.line_at(start - 1).of(document.text)
    return bool(re.match(r"[\w-]+: +[^\s|>#]", above))
