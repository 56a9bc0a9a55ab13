"""From a scenario's personas and objectives to their entries in the trigger map."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.outline import Part, outline_of
from skill_lsp.packs.scenario.trigger_map import OBJECTIVE, trigger_map_of
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink

_NUMBER_ALONE = re.compile(r" *(?:$|[:)(–—-]|\. |\.$)", re.MULTILINE)


def cited_objectives(file: File) -> list[tuple[Span, str]]:
    """Each mention of an objective by number, in order."""
    text, found = file.doc.prose, set()
    for value in outline_of(file.view, file.path).filled(Part.GOAL, Part.CONNECTIONS):
        for match in OBJECTIVE.finditer(text, value.label.start, value.span.end):
            # After the label, "500 orders a month" is a quantity.
            if ":" not in match[0] or _NUMBER_ALONE.match(text, match.end()):
                found.add((Span(*match.span()), match[1]))
    return sorted(found)


def links(file: File) -> list[PackLink]:
    document, known = file.doc, trigger_map_of(file.view, file.path)
    # A name in a Markdown link leads where that link does.
    linked = {offset for link in document.links for offset in range(*link.span)}
    found = []
    for span, persona in known.mentions(document.prose, Span(0, len(file.text))):
        if span.start not in linked:
            is_in_full = document.prose.startswith(persona.name, span.start)
            found.append(
                PackLink(
                    Span(span.start, span.start + len(persona.name)) if is_in_full else span, persona.entry
                )
            )
    for span, number in cited_objectives(file):
        if span.start not in linked and (entry := known.objectives.get(number)):
            found.append(PackLink(span, entry))
    return found
