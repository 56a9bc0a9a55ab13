"""A scenario's components, read from either scored form: the eight questions or the workshop."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.rules.wording import heading_words
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading
from skill_lsp.syntax.markdown.inline import blank


class Part(Enum):
    FEATURE = auto()
    GOAL = auto()
    WHO = auto()
    PERSONA = auto()
    SITUATION = auto()
    MENTAL_STATE = auto()
    TRIGGER = auto()
    HOPE = auto()
    WORRY = auto()
    START = auto()
    DEVICE = auto()
    ENTRY = auto()
    OUTCOME = auto()
    USER_SUCCESS = auto()
    BUSINESS_SUCCESS = auto()
    PATH = auto()
    CONNECTIONS = auto()
    WANT = auto()
    FEAR = auto()
    ID = auto()


# A component may be a heading or a label, in the singular or the plural.
_NAMES = {
    name: part
    for part, names in {
        Part.FEATURE: "transaction|core feature|what this scenario cover",
        Part.GOAL: "business goal|goal|objective|business objective",
        Part.WHO: "user situation",
        Part.PERSONA: "persona|target persona|primary persona",
        Part.SITUATION: "situation",
        Part.MENTAL_STATE: "driving force|mental state",
        Part.TRIGGER: "trigger",
        Part.HOPE: "hope",
        Part.WORRY: "worry|worrie",
        Part.START: "device starting point|starting point|entry point",
        Part.DEVICE: "device",
        Part.ENTRY: "entry",
        Part.OUTCOME: "best outcome|success goal",
        Part.USER_SUCCESS: "user succes",
        Part.BUSINESS_SUCCESS: "business succes",
        Part.PATH: "shortest path|sunshine path",
        Part.CONNECTIONS: "trigger map connection|trigger map link",
        Part.WANT: "want",
        Part.FEAR: "fear",
        Part.ID: "id|scenario id",
    }.items()
    for name in names.split("|")
}
_NAMES_WITHIN = {
    (Part.OUTCOME, "user"): Part.USER_SUCCESS,
    (Part.OUTCOME, "busines"): Part.BUSINESS_SUCCESS,
    (Part.MENTAL_STATE, "fear"): Part.WORRY,
}
_QUESTIONS = {
    "q1": Part.FEATURE, "q2": Part.GOAL, "q3": Part.WHO, "q4": Part.MENTAL_STATE, "q5": Part.START,
    "q6": Part.START, "q7": Part.OUTCOME, "q8": Part.PATH,
}  # fmt: skip
_OF_SCORED_FORMS = {Part.FEATURE, Part.WHO, Part.MENTAL_STATE, Part.OUTCOME, Part.PATH}

_LABEL = re.compile(
    r"[^\w\n]{0,12}?[*_]{0,2}([A-Za-z][A-Za-z ]{0,30}+)(?:\([^()\n]{0,40}\))?[*_]{0,2} ?[:：][*_]{0,2}"
)
_BREAK = re.compile(r" {0,3}(?:[-*_=][ \t]*){3,}")
_NOTE = re.compile(r"(?i)>\W*(?:constraint|note|tip|example|hint)\b")
_PLACEHOLDER = re.compile(r"\[[^\[\]\n]*+\](?![(\[])|\{[^{}\n]*+\}")
_NOTHING = re.compile(r"(?i)[\W\d_]*+(?:(?:tbd|tbc|todo|n/a|none|to be (?:decided|defined|written))[\W_]*+)?")


def is_blank(text: str) -> bool:
    """Nothing but punctuation, a template's placeholder or a note that it is still to come."""
    return bool(_NOTHING.fullmatch(_PLACEHOLDER.sub("", text)))


class Value(NamedTuple):
    label: Span
    """Its label, or its heading's line."""
    lines: list[Span]
    """Without labels, and without a template's quoted notes."""
    text: str
    is_section: bool

    @property
    def span(self) -> Span:
        return Span(self.lines[0].start, self.lines[-1].end) if self.lines else self.label


class Outline(NamedTuple):
    parts: dict[Part, list[Value]]
    is_scored: bool
    """False for the overview and placeholder templates, which branch by design."""

    def filled(self, *parts: Part) -> list[Value]:
        return [value for part in parts for value in self.parts.get(part, ()) if value.text]

    def first(self, *parts: Part) -> Value | None:
        return next(iter(self.filled(*parts)), None)

    def place(self, *parts: Part) -> Span | None:
        """The label or heading of the first of these that is there, filled in or not."""
        return next((value.label for part in parts for value in self.parts.get(part, ())), None)


class _Draft(NamedTuple):
    part: Part | None
    label: Span
    level: int
    """Of its heading; 0 for a label."""
    lines: list[Span]


def _part_named(words: str, sections: list[_Draft]) -> Part | None:
    tokens = words.lower().split()
    name = " ".join(token for token in tokens if token != "and" and token not in _QUESTIONS).removesuffix("s")
    within = (_NAMES_WITHIN.get((section.part, name)) for section in sections if section.part)
    asked = (_QUESTIONS.get(token) for token in tokens)
    return next(filter(None, within), None) or _NAMES.get(name) or next(filter(None, asked), None)


def _is_heading(document: Document, heading: Heading) -> bool:
    """A label with `---` right under it is a heading only by accident."""
    return "\n" not in heading.span.of(document.text) or not _LABEL.match(document.text, heading.span.start)


def _lines(document: Document, text: str) -> Iterator[Span]:
    for number in range(document.lines.line_of(document.body_start), len(document.lines)):
        line = document.lines.line_span(number)
        if line.start >= document.body_start and (content := line.of(text).rstrip()):
            yield Span(line.start, line.start + len(content))


def _drafts(document: Document, text: str) -> Iterator[_Draft]:
    """Each draft gains its lines after it is yielded."""
    headings = {
        document.lines.line_at(heading.span.start).start: heading
        for heading in document.headings
        if _is_heading(document, heading)
    }
    sections: list[_Draft] = []
    labelled: _Draft | None = None
    heading_end = -1
    for line in _lines(document, text):
        if heading := headings.get(line.start):
            sections = [section for section in sections if section.level < heading.level]
            part = _part_named(heading_words(heading), sections)
            sections.append(_Draft(part, line, heading.level, []))
            labelled, heading_end = None, heading.span.end
            yield sections[-1]
        elif line.start < heading_end:
            continue
        elif _BREAK.fullmatch(text, *line):
            sections, labelled = [section for section in sections if not section.lines], None
        else:
            match = _LABEL.match(text, *line) if document.zone(line.start) != "fence" else None
            if match and (part := _part_named(match[1], sections)):
                labelled = _Draft(part, Span(match.start(1), match.start(1) + len(match[1].rstrip())), 0, [])
                line = Span(match.end(), line.end)
                yield labelled
            elif match and text.startswith("**", line.start) and match[0].rstrip(":").endswith("**"):
                labelled = None
                line = Span(match.end(), line.end)
            start = line.end - len(line.of(text).lstrip())
            for draft in (*sections, labelled) if start < line.end else ():
                if draft and draft.part:
                    draft.lines.append(Span(start, line.end))


def _value(draft: _Draft, text: str) -> Value:
    lines = [line for line in draft.lines if text[line.start] != ">"]
    lines = lines or [line for line in draft.lines if not _NOTE.match(text, line.start)]
    is_filled = draft.part is Part.ID or not all(is_blank(line.of(text)) for line in lines)
    words = "\n".join(line.of(text) for line in lines) if is_filled else ""
    return Value(draft.label, lines, words, bool(draft.level))


@remembered
def outline_of(view: View, path: str) -> Outline:
    document = view.document(path)
    text = blank(document.text, document.comments)
    drafts = list(_drafts(document, text))
    parts: dict[Part, list[Value]] = {}
    for draft in drafts:
        if draft.part:
            parts.setdefault(draft.part, []).append(_value(draft, text))
    known = len({draft.part for draft in drafts if draft.level} & _OF_SCORED_FORMS)
    is_overview = any(heading_words(heading) == "scenario overview" for heading in document.headings)
    is_just_begun = not any(draft.level > 1 for draft in drafts)
    return Outline(parts, is_just_begun or known >= (3 if is_overview else 1))
