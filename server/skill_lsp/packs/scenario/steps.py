"""The steps of the shortest path, and the wording that makes it fork."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.outline import Part, Value, is_blank, outline_of
from skill_lsp.rules.api import File
from skill_lsp.rules.wording import Phrase, is_negated

_STEP = re.compile(r"[\s>]*+(?:\d+[.)]|[-*+])\s*+")
_PAGE = re.compile(r"\*\*[^*\n]++\*\*|__[^_\n]++__|[^\n:–—]{1,80}?(?=[:–—]| - )")
_ASIDE = re.compile(r"^\s*\([^()]*\)")
_QUOTED = re.compile(r'"[^"\n]{0,300}+"|“[^”\n]{0,300}+”')
_SECOND_BRANCH = re.compile(r"(?:[-*] )?(\d{1,2}b)[.)]")
_LONGEST_PAGE_NAME = 3

_CONDITIONS = (
    Phrase(
        "if|unless|otherwise|or else|else:|in case|in the event|depending on|provided that|failing that", ""
    ),
    Phrase("should", r" (?:the|an?|it|she|he|they|this|that|her|his) "),
    Phrase("when", r" [^.,;\n]{1,40}? (?:fails|is (?:invalid|declined|rejected|wrong|unavailable))\b"),
    Phrase("on error|on failure|on timeout|retry|retries|tries again|try again|fallback|falls back"),
    Phrase("error|failure", r" (?:message|state|screen|page|banner|dialog|handling)s?\b"),
    Phrase("an error", r"\b(?! (?:log|report|rate|budget))"),
)
_ALTERNATIVES = (
    Phrase("alternatively|optionally|either|option a|option b|go back to step|return to step|repeat from"),
    Phrase("optional|alternative|alt", r"(?: (?:step|path|route))?[*_]{0,2}[:)]"),
)
_NOT_A_CONDITION = re.compile(
    r"\b(?:even|as|sees?|checks?|asks?|asked|knows?|learns?|wonders?|decides?|out|what)[ -]$"
)


class Step(NamedTuple):
    span: Span
    """Its first line, without the number."""
    purpose: Span

    def has_purpose(self, text: str) -> bool:
        return not is_blank(_ASIDE.sub("", self.purpose.of(text)))


def steps_of(file: File, path: Value) -> list[Step]:
    steps, within = [], Span(path.label.end, path.span.end)
    for item in file.doc.blocks.items:
        if (
            item.depth
            or not within.holds(item.span.start)
            or not (marker := _STEP.match(file.text, *item.span))
        ):
            continue
        start, end = marker.end(), item.span.end
        line = Span(start, start + len(file.text[start:end].partition("\n")[0].rstrip()))
        if page := _PAGE.match(file.text, *line):
            after = page.end()
        else:
            words = line.of(file.text).rstrip(" ✓✅")
            is_only_a_name = words.isascii() and len(words.split()) <= _LONGEST_PAGE_NAME
            after = line.end if is_only_a_name else start
        steps.append(Step(line, Span(after, end)))
    return steps


def without_quotations(text: str) -> str:
    """What a screen says, or a person, is not the scenario's own wording. Offsets stay."""
    return _QUOTED.sub(lambda quotation: "_" * len(quotation[0]), text)


def _first_of_each_line(file: File, phrases: tuple[Phrase, ...]) -> list[Span]:
    text, found = file.doc.lower_prose, []
    for path in outline_of(file.view, file.path).filled(Part.PATH):
        for line in path.lines:
            own = without_quotations(line.of(text))
            for span in sorted(span for phrase in phrases for span in phrase.find(file.doc, line)):
                words = span.of(text).rstrip(" :)*_")
                is_whole = not text[(end := span.start + len(words)) : end + 1].isalpha()
                if not is_whole or own[span.start - line.start] == "_":
                    continue
                if words == "if" and _NOT_A_CONDITION.search(
                    text, max(line.start, span.start - 12), span.start
                ):
                    continue
                # "No error message" names no error state, but "if not" is still a condition.
                if words in ("if", "unless", "otherwise") or not is_negated(file.doc, span):
                    found.append(Span(span.start, end))
                    break
    return found


def conditions(file: File) -> list[Span]:
    return _first_of_each_line(file, _CONDITIONS)


def forks(file: File) -> list[Span]:
    """Conditions, and alternatives on the other lines."""
    found = {file.doc.lines.line_of(span.start): span for span in _first_of_each_line(file, _ALTERNATIVES)}
    for path in outline_of(file.view, file.path).filled(Part.PATH):
        for line in path.lines:
            if lettered := _SECOND_BRANCH.match(file.text, *line):
                found[file.doc.lines.line_of(line.start)] = Span(*lettered.span(1))
    found |= {file.doc.lines.line_of(span.start): span for span in conditions(file)}
    return sorted(found.values())
