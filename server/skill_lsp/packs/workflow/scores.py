"""Reading pACS figures out of a log. What can be read in two ways is left unread."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File
from skill_lsp.syntax.markdown import inline

GREEN_FROM = Threshold("workflow-pacs-green", 70, "the lowest GREEN score")
YELLOW_FROM = Threshold("workflow-pacs-yellow", 50, "the lowest YELLOW score, below which a step is reworked")

_GAP = r"[*_` \t]{0,6}"
_NUMBER = r"([0-9]{1,3})(?![0-9]|[.,][0-9]| ?[-−–~+→>]{1,2} ?[0-9])"
_CODE = r"[A-Z][A-Za-z]?"
_DIMENSION = (
    rf"(?m)^[ \t]{{0,8}}[-*+|]{_GAP}(?:({_CODE}){_GAP}(?:\([^()|\n]{{0,60}}\)|[—–] [^|:\n]{{1,40}})?"
    rf"|[A-Za-z ]{{3,40}}\(({_CODE})\))"
    rf"{_GAP}[:|=]{_GAP}(?=[0-9])(?:{_NUMBER}(?: ?/ ?100)?(?!{_GAP}\|{_GAP}[0-9.]{{1,5}}{_GAP}\|))?"
)
_LINE_START = r"(?im)^[^\w\n]{0,12}(?:[0-9]{1,2}\. )?"
_STATEMENT = (
    rf"{_LINE_START}((?:(?:result|final|overall|translation|independent|reviewer|generator)[*_`: ]{{1,8}}){{0,3}})"
    rf"pacs(?: score)?{_GAP}[=:|]{_GAP}((?:min ?\([^()\n]{{1,80}}\){_GAP}={_GAP}){{0,2}}){_NUMBER}"
    r"(?:(?: ?/ ?100)?[^\w\n]{1,12}(green|yellow|red)\b(?! ?[/|] ?(?:green|yellow|red)| ?[<>≥≤]))?"
)
_TERM = r"(?:(?:reviewer|generator)(?: pacs)?|[0-9]{1,3})"
_DELTA = rf"{_LINE_START}(?:pacs )?delta{_GAP}[=:|]{_GAP}(?:\|? ?{_TERM} ?[-−–] ?{_TERM} ?\|? ?={_GAP}){{0,2}}[-−+]?{_NUMBER}"


class Figure(NamedTuple):
    value: int
    span: Span
    colour: Span | None = None


class Scores(NamedTuple):
    codes: frozenset[str]
    """The dimensions that have a score from 0 to 100."""
    lowest: tuple[str, int] | None
    """The weakest dimension and its score."""
    is_certain: bool
    """Whether `lowest` is of exactly the dimensions that the score is made from."""
    stated: list[Figure]
    """Each place that gives the log's own score. They all agree."""
    generator: Figure | None
    delta: Figure | None

    @property
    def is_miscalculated(self) -> bool:
        if not self.stated or not self.lowest:
            return False
        # A dimension that was not read may well be the lowest.
        excess = self.stated[0].value - self.lowest[1]
        return excess > 0 or (excess < 0 and self.is_certain)


def colour_of(file: File, score: int) -> str:
    return (
        "GREEN"
        if score >= file.limit(GREEN_FROM)
        else "YELLOW"
        if score >= file.limit(YELLOW_FROM)
        else "RED"
    )


@remembered
def scores_in(view: View, path: str) -> Scores:
    document = view.document(path)
    text = inline.blank(document.text, document.comments)
    own: list[re.Match[str]] = []
    generator: list[re.Match[str]] = []
    for match in re.finditer(_STATEMENT, text):
        (generator if "generator" in match[1].lower() else own).append(match)
    stated = _agreed([_figure(match) for match in own])
    formula = " ".join(match[2] for match in own)
    deltas = [Figure(int(match[1]), Span(*match.span(1))) for match in re.finditer(_DELTA, text)]
    return Scores(
        *_dimensions(text, formula),
        stated,
        next(iter(_agreed([_figure(match) for match in generator])), None),
        deltas[0] if len(deltas) == 1 else None,
    )


def _figure(match: re.Match[str]) -> Figure:
    return Figure(int(match[3]), Span(*match.span(3)), Span(*match.span(4)) if match[4] else None)


def _agreed(figures: list[Figure]) -> list[Figure]:
    return figures if len({figure.value for figure in figures}) == 1 else []


def _dimensions(text: str, formula: str) -> tuple[frozenset[str], tuple[str, int] | None, bool]:
    readings: dict[str, set[int | None]] = {}
    codes = set()
    for match in re.finditer(_DIMENSION, text):
        code, score = match[1] or match[2], int(match[3]) if match[3] else None
        readings.setdefault(code, set()).add(score if score is not None and score <= 100 else None)
        if score is None or score <= 100:
            codes.add(code)
    usual = ({"F", "C", "L"}, {"Ft", "Ct", "Nt"})
    named = set(re.findall(rf"\b{_CODE}\b", formula))
    used = {code: found for code, found in readings.items() if code in named or not named}
    scores = {
        code: score
        for code, found in used.items()
        for score in found
        if len(found) == 1 and score is not None
    }
    if len(scores) < max(2, len(used)):
        return frozenset(codes), None, False
    operands = sorted(map(int, re.findall("[0-9]{1,3}", formula)))
    is_whole = scores.keys() == named or (not named and scores.keys() in usual)
    is_certain = is_whole and (not operands or set(operands) == set(scores.values()))
    return frozenset(codes), min(scores.items(), key=lambda item: item[1]), is_certain
