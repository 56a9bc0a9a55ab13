"""Which of the checklist's components a scenario lacks."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.outline import Outline, Part, Value, outline_of
from skill_lsp.rules.api import File, NotAssessedError
from skill_lsp.rules.wording import is_english

HALF_WRITTEN = 3
"""With this many components incomplete, the other checks would only repeat that."""

_TOLD_IN_PROSE = {
    "trigger": r"\b(?:just|after|because|since|when|trigger\w*|prompted)\b",
    "hope": r"\b(?:hop(?:e|es|ing)|wants?|wish\w*|would like|looks? forward)\b",
    "worry": r"\b(?:worr\w+|fear\w*|afraid|anxious|concern\w*|dread\w*|nervous)\b",
}


class Gap(NamedTuple):
    lacking: tuple[str, ...]
    place: Span | None
    """The heading or label that is there but incomplete."""


def _whole(outline: Outline, name: str, *parts: Part) -> Gap | None:
    return None if outline.first(*parts) else Gap((name,), outline.place(*parts))


def _has_trigger(outline: Outline) -> bool:
    """The eight questions have no Trigger; their Situation, labelled or not, stands in."""
    if outline.first(Part.TRIGGER, Part.SITUATION):
        return True
    personas = {line for value in outline.filled(Part.PERSONA) for line in value.lines[:1]}
    is_unlabelled = Part.SITUATION not in outline.parts
    return is_unlabelled and any(set(who.lines) - personas for who in outline.filled(Part.WHO))


def mental_state_in_prose(outline: Outline) -> Value | None:
    is_labelled = outline.place(Part.TRIGGER, Part.HOPE, Part.WORRY)
    return None if is_labelled else outline.first(Part.MENTAL_STATE)


def _mental_state(outline: Outline, english: bool) -> Gap | None:
    found = {
        "trigger": _has_trigger(outline),
        "hope": outline.first(Part.HOPE),
        "worry": outline.first(Part.WORRY),
    }
    lacking = [name for name, value in found.items() if not value]
    if prose := mental_state_in_prose(outline):
        lacking = [
            name for name in lacking if english and not re.search(_TOLD_IN_PROSE[name], prose.text.lower())
        ]
    place = outline.place(Part.MENTAL_STATE, Part.HOPE, Part.WORRY)
    return Gap(("mental state",) if len(lacking) == 3 else tuple(lacking), place) if lacking else None


def _successes(outline: Outline) -> Gap | None:
    names = {Part.USER_SUCCESS: "user success", Part.BUSINESS_SUCCESS: "business success"}
    lacking = tuple(name for part, name in names.items() if not outline.first(part))
    return Gap(lacking, outline.place(Part.OUTCOME, *names)) if lacking else None


@remembered
def gaps_of(view: View, path: str) -> dict[str, Gap]:
    """By the rule that asks for the component."""
    outline = outline_of(view, path)
    entry = (Part.ENTRY,) if Part.ENTRY in outline.parts else (Part.START,)
    gaps = {
        "SC-1.1": _whole(outline, "core feature", Part.FEATURE),
        "SC-1.2": _whole(outline, "entry point", *entry),
        "SC-1.3": _mental_state(outline, is_english(view.document(path))),
        "SC-1.4": _successes(outline),
        "SC-1.5": _whole(outline, "shortest path", Part.PATH),
        "SC-1.7": _whole(outline, "trigger map connections", Part.CONNECTIONS),
    }
    return {rule: gap for rule, gap in gaps.items() if gap}


def is_half_written(file: File) -> bool:
    return len(gaps_of(file.view, file.path)) >= HALF_WRITTEN


def written_outline(file: File, *needed: Part) -> Outline:
    """The outline, for a check that can judge only a scenario that has one of the `needed` parts."""
    outline = outline_of(file.view, file.path)
    if is_half_written(file) or (needed and not outline.first(*needed)):
        raise NotAssessedError
    return outline


def is_scored(file: File) -> bool:
    return outline_of(file.view, file.path).is_scored
