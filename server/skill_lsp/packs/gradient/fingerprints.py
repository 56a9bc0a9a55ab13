"""Finding repeated passages without comparing files in pairs.

A file is a stream of word stems, and each three in a row make a fingerprint. A line repeats another file
when most of its words lie in fingerprints that this file has too, which survives a changed word, other
list markers and other line breaks.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import nsmallest
from typing import NamedTuple
from zlib import crc32

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.packs.gradient.layout import ALL_LAYERS, layer_of
from skill_lsp.packs.gradient.lines import Line, body_lines
from skill_lsp.rules.api import File

FINGERPRINTS = FactTable[int]("gradient-print", LINK_UP)
"""By fingerprint, which is salted with the bundle: the files that have it, each with its layer's rank."""

_WIDTH = 3
_FEWEST_WORDS_IN_A_LINE = 3
_FEWEST_STEMS_PER_LINE = 3
_LINE_SHARE, _PASSAGE_SHARE = 0.5, 0.7
_CODE_SHARE = 0.9  # Code that differs is another example, not a rewording.
# Looking at a fixed number of holders keeps time linear when every file has the passage.
_MOST_HOLDERS = 6
_MOST_REPEATS = 8

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W_\u3040-\u9fff]+")
_MARKER = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_NOTICE = re.compile(r"(?i)\W*(?:copyright\b|©|spdx-|licen[sc]ed under|all rights reserved|last updated)")
_CODE_BOILERPLATE = re.compile(r"\s*+(?:(?:import|from \S+ import|#include|using)\s|\S++\s*$)")
_FILLER = frozenset(
    "a an the and or of to in on at by for with as is are be been it its this that these those which "  # noqa: SIM905
    "must should shall will can may each every all any you your we our also then so has have do does "
    "o os um uma e de da em que para com".split()
)


class Statement(NamedTuple):
    """A line with enough in it to be worth writing only once."""

    line: Line
    words: list[str]
    stems: range
    """Its part of the file's stream of stems."""


class Fingerprinted(NamedTuple):
    statements: list[Statement]
    prints: list[str]
    """The one at an index starts at the stem of that index."""
    owners: list[int]
    """For each stem, the index of its statement."""


class Passage(NamedTuple):
    source: str
    statements: list[Statement]
    prints: list[str]
    """Those that the source has too."""
    original: list[Statement]
    """The same passage in the source."""


def statement_words(line: Line, text: str) -> list[str]:
    """A line's words in lower case, or none for layout, references, labels and other boilerplate."""
    if line.kind not in ("text", "code"):
        return []
    written = line.span.of(text)
    if (_CODE_BOILERPLATE if line.kind == "code" else _NOTICE).match(written):
        return []
    marker = _MARKER.match(written)
    words = _WORD.findall(written[marker.end() if marker else 0 :].lower())
    is_label = line.kind == "text" and len(words) <= 6 and written.rstrip("*_ \t").endswith(":")
    return [] if is_label or len(words) < _FEWEST_WORDS_IN_A_LINE else words


def _stem(word: str) -> str:
    return word.removesuffix("ing").removesuffix("ed").rstrip("es") or word


@remembered
def fingerprinted(view: View, path: str, bundle: str) -> Fingerprinted:
    text = view.document(path).text
    statements: list[Statement] = []
    stems: list[str] = []
    owners: list[int] = []
    for line in body_lines(view, path):
        words = statement_words(line, text)
        if own := [_stem(word) for word in words if word not in _FILLER]:
            owners += [len(statements)] * len(own)
            statements.append(Statement(line, words, range(len(stems), len(stems) + len(own))))
            stems += own
    salt = crc32(bundle.encode("utf-8", "surrogatepass"))
    groups = zip(*(stems[offset:] for offset in range(_WIDTH)), strict=False)
    return Fingerprinted(
        statements, [f"{crc32(' '.join(group).encode(), salt):x}" for group in groups], owners
    )


def _rank(file: File) -> int:
    layer = layer_of(file.role)
    return ALL_LAYERS.index(layer) if layer else len(ALL_LAYERS)


def fingerprint_facts(file: File, bundle: str) -> Facts:
    prints = fingerprinted(file.view, file.path, bundle).prints
    return FINGERPRINTS.entries(prints, _rank(file))


def first_holders(view: View, fingerprint: str) -> list[tuple[int, str]]:
    """Ranks and paths of the few files with the best claim to a fingerprint: lowest layer, then by path."""
    holders = view.facts(FINGERPRINTS, fingerprint)
    return _first_of_many(view, fingerprint) if len(holders) > _MOST_HOLDERS else _first(holders)


@remembered
def _first_of_many(view: View, fingerprint: str) -> list[tuple[int, str]]:
    return _first(view.facts(FINGERPRINTS, fingerprint))


def _first(holders: Mapping[str, int]) -> list[tuple[int, str]]:
    return nsmallest(_MOST_HOLDERS, zip(holders.values(), holders, strict=True))


def repeated_passages(file: File, bundle: str, fewest_lines: float) -> list[Passage]:
    """What a file repeats from files with a better claim to it. No line is in two passages."""
    view, own = file.view, (_rank(file), file.path)
    content = fingerprinted(view, file.path, bundle)
    shared: dict[tuple[int, str], list[int]] = {}
    for index, fingerprint in enumerate(content.prints):
        if len(view.facts(FINGERPRINTS, fingerprint)) > 1:
            for holder in first_holders(view, fingerprint):
                if holder < own:
                    shared.setdefault(holder, []).append(index)
    passages = []
    taken: set[int] = set()
    for (_, source), hits in sorted(shared.items()):
        for candidate in _matching_runs(content, hits, taken, fewest_lines):
            stems = _stems_of([content.statements[index] for index in candidate])
            original = find_stretch(view, source, bundle, content.prints[stems.start : stems.stop])
            # Fewer lines will do where they are long: the copy may be wrapped otherwise.
            is_rewrapped = _size(original) >= 2 * _FEWEST_STEMS_PER_LINE * fewest_lines
            if not original or not (len(original) >= fewest_lines or is_rewrapped):
                continue
            # Stock phrases from all over a long file are no passage, so only that one stretch counts.
            there = _stems_of(original)
            known = set(fingerprinted(view, source, bundle).prints[there.start : there.stop - _WIDTH + 1])
            near = [index for index in stems[: 1 - _WIDTH] if content.prints[index] in known]
            for run in _matching_runs(content, near, taken, fewest_lines):
                taken.update(range(run[0], run[-1] + 1))
                statements = [content.statements[index] for index in run]
                own_stems = _stems_of(statements)
                prints = [each for each in content.prints[own_stems.start : own_stems.stop] if each in known]
                passages.append(Passage(source, statements, prints, original))
    return sorted(passages, key=lambda passage: passage.statements[0].line.number)


def _stems_of(statements: list[Statement]) -> range:
    return range(statements[0].stems.start, statements[-1].stems.stop)


def _size(statements: list[Statement]) -> int:
    return sum(len(statement.stems) for statement in statements)


def _is_long_enough(statements: list[Statement], fewest_lines: float) -> bool:
    """A fenced line counts half: samples of one thing look alike without being copies."""
    lines = sum(0.5 if statement.line.kind == "code" else 1 for statement in statements)
    return lines >= fewest_lines and _size(statements) >= _FEWEST_STEMS_PER_LINE * fewest_lines


@remembered
def _print_places(view: View, path: str, bundle: str) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, fingerprint in enumerate(fingerprinted(view, path, bundle).prints):
        places.setdefault(fingerprint, []).append(index)
    return places


def find_stretch(view: View, path: str, bundle: str, prints: list[str]) -> list[Statement]:
    """The longest stretch of a file that these fingerprints cover. This reads the file, so it comes last."""
    content, places = fingerprinted(view, path, bundle), _print_places(view, path, bundle)
    uses = Counter(prints)
    hits = [index for each in uses for index in places.get(each, [])[: uses[each] + _MOST_REPEATS]]
    runs = _runs(content, _covered_stems(content, hits), set(), _LINE_SHARE)
    return max(([content.statements[index] for index in run] for run in runs), key=_size, default=[])


def _covered_stems(content: Fingerprinted, hits: list[int]) -> Counter[int]:
    """By statement, in order: how many of its stems lie in the fingerprints at `hits`."""
    stems = sorted({hit + offset for hit in hits for offset in range(_WIDTH)})
    return Counter(content.owners[stem] for stem in stems)


def _matching_runs(
    content: Fingerprinted, hits: list[int], taken: set[int], fewest_lines: float
) -> list[list[int]]:
    covered = _covered_stems(content, hits)
    runs = []
    for run in _runs(content, covered, taken, _CODE_SHARE):
        statements = [content.statements[index] for index in run]
        is_close = sum(covered[index] for index in run) >= _PASSAGE_SHARE * _size(statements)
        if is_close and _is_long_enough(statements, fewest_lines):
            runs.append(run)
    return runs


def _runs(
    content: Fingerprinted, covered: Counter[int], taken: set[int], code_share: float
) -> Iterator[list[int]]:
    """Indexes of neighbouring statements that are mostly covered. One line between them does not end a run."""
    run: list[int] = []
    for index, stems in covered.items():
        statement = content.statements[index]
        share = code_share if statement.line.kind == "code" else _LINE_SHARE
        if index in taken or stems < share * len(statement.stems):
            continue
        if run and (index - run[-1] > 2 or index - 1 in taken):
            yield run
            run = []
        run.append(index)
    if run:
        yield run
