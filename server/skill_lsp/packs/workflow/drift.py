"""Sections that were copied from one host's file to another's, and the lines in which they now differ."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders, hosts
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.hub import HUB
from skill_lsp.rules.wording import heading_words, words_of
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading

_FEWEST_WORDS = 8
_LEAST_LINES_SHARED_IF_RENAMED = 2 / 3
_MOST_PAIRED_LINES = 60
_LEAST_SHARED_BY_A_PAIR = 0.4
_COMMON_WORDS = frozenset({"Agent", "Skills", "Code", "CLI", "GitHub"})
_LIST_NUMBER = re.compile(r"\s*\d+[.)]\s")
# A copy that only swaps the host's name says the same.
_HOST_NAMES = re.compile(
    r"""\b(?:
        (?:agents?|claude|gemini|copilot-instructions)\.md
        | claude(?:\ code)? | gemini(?:\ cli)? | codex(?:\ cli)? | cursor | (?:github\ )?copilot | opencode
    )\b""",
    re.VERBOSE,
)


class Line(NamedTuple):
    span: Span
    words: str
    """Lower case, with one word for every host's name."""
    names_a_host: bool


class Section(NamedTuple):
    heading: Heading
    lines: list[Line]
    """Up to the next heading of any level."""

    @property
    def words(self) -> str:
        return " ".join(line.words for line in self.lines)


class Difference(NamedTuple):
    """A line and what the other copy has in its place. None where a copy has nothing."""

    ours: Line | None
    theirs: Line | None


@remembered
def sections_of(view: View, path: str) -> dict[str, Section]:
    """By the words of each heading that occurs once."""
    document = view.document(path)
    ends = [heading.span.start for heading in document.headings[1:]] + [len(document.text)]
    uses = Counter(map(heading_words, document.headings))
    return {
        name: Section(heading, list(_lines(document, Span(heading.span.end, end))))
        for heading, end in zip(document.headings, ends, strict=False)
        if uses[name := heading_words(heading)] == 1
    }


def _lines(document: Document, within: Span) -> Iterator[Line]:
    for match in re.compile(r"\S(?:.*\S)?").finditer(document.text, *within):
        text = match[0]
        # A line that names the hub is a note of where the copy came from.
        if (
            HUB in text
            or re.fullmatch(r"(?:```+|~~~+)\w*", text)
            or (text.startswith("<!--") and text.endswith("-->"))
        ):
            continue
        number = _LIST_NUMBER.match(text)
        if words := words_of(_HOST_NAMES.sub("host", text[number.end() if number else 0 :].lower())):
            yield Line(Span(*match.span()), " ".join(words), bool(_mention_of_a_host().search(text)))


@cache
def _mention_of_a_host() -> re.Pattern[str]:
    """By its proper name or its folder, so that a database's cursor is none."""
    names = {word for host in hosts().values() for word in host.name.split()} - _COMMON_WORDS
    spellings = [*names, *map(str.upper, names), *(f"{folder}/" for folder in host_folders())]
    # Its folder also holds the workflows, which every host's file may speak of.
    return re.compile("|".join(re.escape(each) for each in sorted(spellings) if each != ".github/"))


def original_of(name: str, section: Section, candidates: dict[str, Section], least: float) -> Section | None:
    """The section under the same heading, else one with most of its lines, if it has most of the same wording."""
    original = candidates.get(name) or _sharing_most_lines(section, candidates)
    return original if original and _likeness(section.words, original.words) >= least else None


def _sharing_most_lines(section: Section, candidates: dict[str, Section]) -> Section | None:
    """Two summaries of one project share phrases too, but only a copy shares whole lines."""
    own = {line.words for line in section.lines}
    for candidate in candidates.values():
        theirs = {line.words for line in candidate.lines}
        if own and _overlap(own, theirs) >= _LEAST_LINES_SHARED_IF_RENAMED:
            return candidate
    return None


def _likeness(first: str, second: str) -> float:
    ours, theirs = first.split(), second.split()
    if min(len(ours), len(theirs)) < _FEWEST_WORDS:
        return 0
    return _overlap(set(pairwise(ours)), set(pairwise(theirs)))


def _overlap(ours: set[str] | set[tuple[str, str]], theirs: set[str] | set[tuple[str, str]]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def differences(copy: Section, original: Section) -> list[Difference]:
    """Wrapping, order and mark-up make none. Nor does a line about one host, which differs on purpose."""
    unmatched = _lines_missing_from(copy, original)
    found = []
    for line in _lines_missing_from(original, copy):
        counterpart = _counterpart(line, unmatched[:_MOST_PAIRED_LINES])
        if counterpart:
            unmatched.remove(counterpart)
        found.append(Difference(line, counterpart))
    found += [Difference(None, line) for line in unmatched]
    return [each for each in found if not any(line.names_a_host for line in each if line)]


def _lines_missing_from(section: Section, other: Section) -> list[Line]:
    """The lines of `other` whose words `section` has nowhere."""
    whole_lines, text = {line.words for line in section.lines}, f" {section.words} "
    return [line for line in other.lines if line.words not in whole_lines and f" {line.words} " not in text]


def _counterpart(line: Line, candidates: list[Line]) -> Line | None:
    words = set(line.words.split())
    shared = {each: _overlap(words, set(each.words.split())) for each in candidates}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and shared[best] >= _LEAST_SHARED_BY_A_PAIR else None
