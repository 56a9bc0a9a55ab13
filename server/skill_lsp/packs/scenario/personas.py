"""Whom a scenario is about."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.outline import Part, outline_of
from skill_lsp.packs.scenario.trigger_map import (
    Persona,
    first_names,
    name_mentions,
    persona_name,
    trigger_map_of,
)
from skill_lsp.rules.api import File
from skill_lsp.rules.wording import plain_words

_ANYONE = re.compile(
    r"(?:(?:the|an?|any|all|every|our|new|typical|generic|average|regular|end|returning|first time) )*"
    r"(?:users?|customers?|visitors?|people|person|everyone|anyone|someone)"
)
_NAME_AND_ROLE = re.compile(r"\b(?!(?:See|From|In|For|Use|Read|Per)\b)[A-Z][a-z]{1,30} the [A-Z][a-z]+")
_OWNER = re.compile(r"\b[A-Z][a-z]{1,30}(?=['’]s? )")
_SEARCHED_LENGTH = 500


def is_anyone(name: str) -> bool:
    return bool(_ANYONE.fullmatch(plain_words(name)))


def cited_name(file: File, citation: Span) -> str:
    written = citation.of(file.text)
    return persona_name(written) or written.partition("(")[0].strip()


def citations(file: File) -> list[Span]:
    """The texts that say who the persona is: its labels, or else the likeliest mention."""
    outline = outline_of(file.view, file.path)
    if labelled := outline.filled(Part.PERSONA):
        return [value.span if value.is_section else value.lines[0] for value in labelled]
    title = [file.doc.title.text_span] if file.doc.title else []
    places = [*(value.span for value in outline.filled(Part.WHO, Part.CONNECTIONS)), *title]
    known = trigger_map_of(file.view, file.path)
    for place in places:
        if mention := next(known.mentions(file.text, place), None):
            return [mention[0]]
        pattern = _OWNER if place in title else _NAME_AND_ROLE
        if match := pattern.search(file.text, place.start, min(place.end, place.start + _SEARCHED_LENGTH)):
            return [Span(*match.span())]
    return []


def cited_personas(file: File, citation: Span) -> list[Persona]:
    known = trigger_map_of(file.view, file.path)
    return [persona for _, persona in known.mentions(file.text, citation)]


def is_persona_in_title(file: File) -> bool | None:
    """None where nothing tells what the persona is called."""
    if not (title := file.doc.title):
        return False
    known, cited = trigger_map_of(file.view, file.path), citations(file)
    personas = [persona for citation in cited for persona in cited_personas(file, citation)]
    # Where the citation is what is wrong, any persona of the map will do here.
    names = {name for persona in personas or known.personas for name in persona.first_names}
    written = [name for citation in cited if not is_anyone(name := cited_name(file, citation))]
    names.update(first for name in written for first in first_names(name))
    if any(name_mentions(file.text, title.text_span, frozenset(names))):
        return True
    if personas or written:
        return False
    owner = _OWNER.search(title.text)
    return not is_anyone(owner[0]) if owner else False if names else None
