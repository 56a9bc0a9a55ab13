"""The phase of the research pipeline that a file says it belongs to."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.rules.api import File

PHASE = r"\b(?:phase|фаза)[*: ]{1,6}(\d{1,2})(?:\.\d)?\b"
"""A half step, such as phase 2.5, belongs to the phase before it."""


def stated_phases(file: File) -> list[tuple[int, Span]]:
    """From the `phase` field, the title, a `Phase:` line and the start of the description, in that order."""
    document, found = file.doc, []
    if (field := document.fields.get("phase")) and (number := re.match(r"\d{1,2}\b", field.text)):
        found.append((int(number[0]), field.span))
    phase = re.compile(PHASE, re.IGNORECASE)
    matches = [phase.search(file.text, *document.title.span)] if document.title else []
    if label := re.search(
        r"(?m)^[*> -]{0,6}(?=(?:phase|фаза)\**:)", document.lower_prose[: document.body_start + 1000]
    ):
        matches.append(phase.match(file.text, label.end()))
    if description := document.fields.get("description"):
        matches.append(phase.match(file.text, *description.inner))
    return found + [(int(match[1]), Span(*match.span())) for match in matches if match]
