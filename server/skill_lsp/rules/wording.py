"""Checks on wording: prose only, any letter case, English only, and started from a keyword."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.lazy import lazy
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, NotAssessedError, once_a_check
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading

_ENGLISH = frozenset("the and of to is for with that this when use are not you it be from each if or".split())  # noqa: SIM905
_FOREIGN = frozenset(
    "de la que el los las para con uma não und der die das nicht les des une pour ve bir için ile".split()  # noqa: SIM905
)
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).islower())
_NEGATION = (
    r"\b(?:never|not|no|nor|neither|without|avoid\w*|cannot|don'?t|\w+n['’]t|forbid\w*|prohibit\w*|refrain\w*"
    r"|instead of|rather than)\b"
)


class Phrase:
    """A lower-case pattern that is tried only where one of its keywords starts a word.

    Scanning each file with each pattern would take longer than all the rest of a check.
    """

    def __init__(self, keywords: str, rest: str = r"\b") -> None:
        """`keywords` are literal and separated by `|`; the pattern `rest` must follow."""
        self._keywords = keywords.split("|")
        self._rest = rest

    @lazy
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._rest)

    def find(self, document: Document, within: Span | None = None) -> list[Span]:
        return sorted(set(self._scan(document.lower_prose, within)))

    def occurs(self, document: Document, within: Span | None = None) -> bool:
        return any(self._scan(document.lower_prose, within))

    def occurs_in(self, text: str) -> bool:
        return any(self._scan(text.lower(), None))

    def affirmed(self, document: Document, within: Span | None = None) -> list[Span]:
        return [span for span in self.find(document, within) if not is_negated(document, span)]

    def _scan(self, text: str, within: Span | None) -> Iterator[Span]:
        start, end = within or (0, len(text))
        for keyword in self._keywords:
            at = text.find(keyword, start, end)
            while at >= 0:
                starts_word = not at or not (text[at - 1].isalnum() and keyword[0].isalnum())
                if starts_word and (match := self._pattern.match(text, at + len(keyword), end)):
                    yield Span(at, match.end())
                at = text.find(keyword, at + 1, end)


def is_negated(document: Document, span: Span) -> bool:
    """Whether the clause denies the words, as in "never push" or "do not, ever, push"."""
    start = max(document.block_at(span.start).start, span.start - 120)
    clause = re.split(r"[.!?;]\s|\b(?:but|then)\b", document.lower_prose[start : span.start])[-1]
    return bool(re.search(_NEGATION, clause))


def is_english(document: Document) -> bool:
    sample = document.lower_prose[document.body_start : document.body_start + 4000]
    if not sample.isascii():
        foreign_letters = sum(map(str.isalpha, "".join(re.findall("[^\x00-\x7fà-ÿ]+", sample))))
        latin_letters = len(sample.encode("ascii", "ignore").translate(None, _NOT_LETTERS))
        if foreign_letters > 0.15 * latin_letters:
            return False
    words = sample.split()
    if _FOREIGN.isdisjoint(words):
        return True
    foreign = sum(word in _FOREIGN for word in words)
    return foreign < 3 or foreign < sum(word in _ENGLISH for word in words)


@once_a_check
def in_english(file: File) -> bool:
    return is_english(file.doc)


def require_english(file: File) -> None:
    if not in_english(file):
        raise NotAssessedError


def words_of(text: str) -> list[str]:
    """Its runs of letters and digits, in lower case."""
    return re.findall(r"[^\W_]+", text.lower())


def plain_words(text: str) -> str:
    return " ".join(words_of(text))


def heading_words(heading: Heading) -> str:
    """A heading in lower case, without emoji, numbering, emphasis or punctuation."""
    return re.sub(r"^(?:\d+ )+", "", plain_words(heading.text))


def find_section(document: Document, pattern: str) -> Heading | None:
    """The first heading whose `heading_words` hold the pattern as whole words."""
    wanted = re.compile(rf"\b(?:{pattern})\b")
    return next((heading for heading in document.headings if wanted.search(heading_words(heading))), None)
