"""The personas and objectives of the trigger map that a scenario belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.text import Location, Span
from skill_lsp.rules.wording import heading_words, plain_words
from skill_lsp.syntax.document import Document

OBJECTIVE = re.compile(
    r"(?i)\bobj(?:ective|\.)?[*_]{0,2}:?[*_]{0,2} {0,2}#?0*([0-9]{1,3}(?:\.[0-9]{1,3})?)(?![\w%]|[.,]\d)"
)
"""A mention of an objective by its number."""

_WORD = re.compile(r"[^\W\d_]+")
_MAP_FOLDER = re.compile(r"(?i)(?:[a-z]-)?trigger-map")
_GROUPS = re.compile(r"\b(?:target groups?|personas)\b")
_NOT_A_PERSONA = re.compile(r"\b(?:drivers?$|driving|summary|overview|priorit[iy]|patterns|notes)")
_NO_NAME = frozenset(
    {"the", "a", "an", "mr", "mrs", "ms", "dr", "primary", "secondary", "tertiary", "persona", "target", "group",
     "priority", "user", "users", "s"}
)  # fmt: skip
_DESIGN_TARGET = re.compile(r"(?i)primary design target[*_]{0,2}:[*_]{0,2}\s*+(.+)")
_PRIMARY_PRIORITY = re.compile(r"(?im)^\W{0,6}priority[*_]{0,2}:\W{0,12}primary")
_STATED_GOAL = re.compile(
    r"(?im)^[^\w\n]{0,12}(?:objective [0-9.]{1,7}|(?:primary|secondary|tertiary) goals?)\W{0,6}(.*)"
)


class Persona(NamedTuple):
    name: str
    first_names: frozenset[str]
    """In lower case. Scenarios cite a persona by any of them."""
    entry: Location
    primacy: int
    """2 where it is called primary, 1 where it is only listed first, else 0."""


class TriggerMap(NamedTuple):
    personas: list[Persona]
    primary: Persona | None
    objectives: dict[str, Location]
    """By number."""
    statements: list[str]
    """The `plain_words` of each goal and objective."""

    def mentions(self, text: str, within: Span) -> Iterator[tuple[Span, Persona]]:
        by_name = {name: persona for persona in reversed(self.personas) for name in persona.first_names}
        for span, name in name_mentions(text, within, frozenset(by_name)):
            yield span, by_name[name]


def name_mentions(text: str, within: Span, names: frozenset[str]) -> Iterator[tuple[Span, str]]:
    """Where a text uses one of these names. In lower case, "mark" and "will" are only words."""
    unspaced = sorted(name for name in names if name == name.upper())
    for word in _WORD.finditer(text, *within):
        if word[0].lower() in names and not word[0].islower():
            yield Span(*word.span()), word[0].lower()
        elif not word[0].isascii() and (name := next((name for name in unspaced if name in word[0]), None)):
            start = word.start() + word[0].index(name)
            yield Span(start, start + len(name)), name


def persona_name(written: str) -> str:
    """`Petra the Planner` from `1. ⭐ Primary: Petra the Planner (bakery owner) - notes`."""
    pieces = re.split(r"[(（\]:,;|\n–—]| - ", written[:200])
    named = (piece for piece in pieces if any(word.lower() not in _NO_NAME for word in _WORD.findall(piece)))
    return re.sub(r"^[\W\d_]+", "", next(named, "")).rstrip(" *_.")


def first_names(name: str) -> frozenset[str]:
    before_role = re.split(r"(?i)[ -]the[ -]", name, maxsplit=1)[0]
    return frozenset(word.lower() for word in _WORD.findall(before_role)) - _NO_NAME


def _listed_personas(path: str, document: Document) -> Iterator[Persona]:
    level, listed = 0, 0
    for heading in document.headings:
        words = heading_words(heading)
        if not level or heading.level <= level:
            level = heading.level if _GROUPS.search(words) else 0
        elif heading.level == level + 1 and (name := persona_name(heading.text)):
            if " the " not in name.lower() and _NOT_A_PERSONA.search(name.lower()):
                continue
            primacy = 2 if "primary" in words else int(not listed)
            listed += 1
            yield Persona(
                name, first_names(name), Location(path, document.lines.range(heading.text_span)), primacy
            )


def _persona_of_file(path: str, document: Document) -> Persona | None:
    stem, title = paths.stem(path).lower(), document.title
    words = heading_words(title).split() if title else []
    if not ("-the-" in stem or "persona" in words or paths.name(paths.parent(path)).lower() == "personas"):
        return None
    from_stem = persona_name(stem.replace("-", " ")).title()
    name = (persona_name(title.text) if title else "") or from_stem
    if stem in ("readme", "index") or not name:
        return None
    is_primary = "primary" in words or _PRIMARY_PRIORITY.search(document.prose)
    entry = Location(path, document.lines.range(title.text_span)) if title else Location(path)
    names = first_names(name) | (first_names(from_stem) if "-the-" in stem else frozenset())
    return Persona(name, names, entry, 2 if is_primary else int(stem.startswith("02-")))


def _map_files(view: View, scenario: str) -> list[str]:
    """The map itself first, as its entries are where definitions lead."""
    for above in paths.ancestors(scenario):
        for name in sorted(view.listing(above)):
            if _MAP_FOLDER.fullmatch(name) and view.is_folder(folder := paths.child(above, name)):
                files = filter(paths.is_markdown, view.files_under(folder))
                return sorted(files, key=lambda path: not _is_hub(path))
    return []


def _is_hub(path: str) -> bool:
    return paths.stem(path).lower().endswith("trigger-map")


@remembered
def trigger_map_of(view: View, scenario: str) -> TriggerMap:
    """Empty where there is none."""
    found = TriggerMap([], None, {}, [])
    design_target = ""
    for path in _map_files(view, scenario):
        document = view.document(path)
        if not _is_hub(path) and (persona := _persona_of_file(path, document)):
            found.personas.append(persona)
            continue
        found.personas.extend(_listed_personas(path, document))
        if not design_target and (target := _DESIGN_TARGET.search(document.prose)):
            design_target = target[1]
        for goal in _STATED_GOAL.finditer(document.prose):
            found.statements.append(plain_words(goal[1]))
            if numbered := OBJECTIVE.search(document.prose, *goal.span()):
                found.objectives.setdefault(
                    numbered[1], Location(path, document.lines.range(Span(*numbered.span())))
                )
    named = (persona for _, persona in found.mentions(design_target, Span(0, len(design_target))))
    ranked = sorted(
        (persona for persona in found.personas if persona.primacy), key=lambda each: -each.primacy
    )
    return found._replace(primary=next(named, None) or next(iter(ranked), None))
