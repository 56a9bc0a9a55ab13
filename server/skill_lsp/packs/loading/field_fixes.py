"""Changing the fields for which a host rejects a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from skill_lsp.hosts.entries import Correction
from skill_lsp.model.edits import Edit, Fix, insert
from skill_lsp.model.text import Span
from skill_lsp.rules.messages import listed
from skill_lsp.syntax.document import Document

_MAY_RESTRICT = r"(?i)tool|permission|hook|read.?only|sandbox|isolation|disable|mcp|turns"
_UNCOMMENTED_LINE = r"(?m)^(?=[^#\n])"


def correcting(document: Document, corrections: Sequence[Correction]) -> tuple[Fix, ...]:
    """A field that has to go becomes a comment, so that nothing is lost."""
    places = _fields_by_line(document)
    if not corrections or not all(each.field in places for each in corrections):
        return ()
    edits = (edit for each in corrections for edit in _edits(document, places[each.field], each))
    removed = [each.field for each in corrections if each.value is None]
    changed = [each.field for each in corrections if each.value is not None]
    steps = [
        f"{verb} {listed(keys)}" for verb, keys in (("rewrite", changed), ("comment out", removed)) if keys
    ]
    title = ", and ".join(steps)
    # The agent would start to load, and with less restraint than its author gave it.
    loosens = any(re.search(_MAY_RESTRICT, field) for field in removed)
    return (Fix(title[0].upper() + title[1:], tuple(sorted(edits)), manual=loosens),)


def _fields_by_line(document: Document) -> dict[str, Span]:
    """The lines of each field. Empty unless every key starts a line, and no value is an anchor for another."""
    frontmatter, text = document.frontmatter, document.text
    keys = [key for key, _ in document.fields.pairs]
    if not frontmatter or frontmatter.fault or any(text[key.span.start - 1] != "\n" for key in keys):
        return {}
    if re.search(r"[:-] +&\w", frontmatter.content.of(text)):
        return {}
    ends = [*(key.span.start for key in keys[1:]), frontmatter.content.end]
    return {key.text: Span(key.span.start, end) for key, end in zip(keys, ends, strict=False)}


def _edits(document: Document, lines: Span, correction: Correction) -> Iterator[Edit]:
    if correction.value is None:
        starts = re.compile(_UNCOMMENTED_LINE).finditer(document.text, *lines)
        yield from (insert(match.start(), "# ") for match in starts)
    elif pair := document.fields.pair(correction.field):
        key, value = pair
        end = max(node.span.end for node in (key, *value.scalars()))
        end = value.span.end if value.style == "[" else end
        end = key.span.end + len(document.text[key.span.end : end].rstrip())
        if "#" not in document.text[key.span.end : end]:
            yield Edit(Span(key.span.end, end), f": {correction.value}")
            return
        # The old lines stay as comments, so that those among them keep their meaning.
        old = Span(key.span.start, end)
        kept = re.sub(_UNCOMMENTED_LINE, "# ", old.of(document.text))
        yield Edit(old, f"{correction.field}: {correction.value}\n{kept}")
