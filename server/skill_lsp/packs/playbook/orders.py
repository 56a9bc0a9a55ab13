"""Telling an order to the agent from a description, a quotation, an example or a prohibition."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.rules.wording import Phrase, heading_words, is_negated, plain_words
from skill_lsp.syntax.document import Document

WORD = r"[\w'’/-]++"
GAP = r"[\s*_]++"

_REACH = 300
_LIST_REACH = 2000
_BOUNDARY = r"[.!?;][*_]*\s|\n[ \t>]*(?:[-*+]|\d+[.)])\s|\}\}|<\w+>|\n\s*\n"
_MARKUP = r"[\s>#*_+-]*+(?:(?:step )?\d+[.):]\s*+)?(?:\[[ x]\])?[\s*_]*+"
_JOINER = r"(?:,|:[*_]*|\*\s[-–—]|\band|\bthen)\s"
_SOFTENER = (
    r"(?:(?:please|then|now|also|always|just|simply|first|next|finally|immediately|automatically|directly|and|"
    r"go ahead|feel free to|make sure to|be sure to|remember to|(?:your (?:job|task|goal|mission) is to)|"
    r"you(?: (?:must|should|may|can|will|need to|have to|are (?:free|allowed|permitted|expected) to)))[\s,*_]++)*+"
)
_OTHER_DOER = (
    r"\b(?:how to|suggest\w*|recommend\w*|propos\w+|would|could|e\.g|for example|such as|examples?|"
    r"(?:users?|authors?|developers?|they|humans?|maintainers?|someone|caller) (?:to|will|can|must|should|may))\b"
)
_NOT_ORDERS = (
    r"\b(?:never|don t|do not|must not|will not|won t|not to|not allowed|anti ?patterns?|avoid|forbidden|prohibited|mistakes|"
    r"pitfalls|contributing|triggers|red flags|bad|wrong|examples?|out of scope|non goals|when (?:not )?to (?:use|activate))\b"
)

CHANGE = Phrase(
    "fix|edit|modify|change|update|rewrite|refactor|delete|remove|patch|implement|apply|commit|rename|correct|make",
    rf"{GAP}(?:(?!(?:sure|no|a|an|to|for|in|of|on|is|are|and|or)\b){WORD}{GAP}){{0,3}}?"
    r"(?:code|codebase|files?|sources?|bugs?|fix|fixes|changes?|edits?|patch|tests?|functions?|modules?|issues?|"
    r"problems?|errors?|defects?|typos?|features?|(?<=fix )(?:them|it|what\w*|anything|everything))\b(?![-:])",
)


def lead_in(document: Document, span: Span) -> str:
    """The words of the sentence that come before a span, in lower case."""
    start = max(document.block_at(span.start).start, span.start - _REACH)
    return re.split(_BOUNDARY, document.lower_prose[start : span.start])[-1]


def follow_on(document: Document, span: Span) -> str:
    """The rest of the sentence."""
    end = min(document.block_at(span.start).end, span.end + _REACH)
    return re.split(_BOUNDARY, document.lower_prose[span.end : end] + " ", maxsplit=1)[0]


def sentence(document: Document, span: Span) -> str:
    return lead_in(document, span) + span.of(document.lower_prose) + follow_on(document, span)


def is_order(document: Document, span: Span) -> bool:
    """Whether the verb at the start of a span tells or allows the agent to act."""
    lead = lead_in(document, span)
    clause = re.split(_JOINER, lead)[-1]
    # "If the test does not pass, fix it" is an order: its denial belongs to the condition.
    is_conditional = re.match(rf"{_MARKUP}(?:if|when|once|where|after)\b[^,]*+,", lead)
    main_clause = lead[is_conditional.end() :] if is_conditional else lead
    is_denied = is_negated(document, span) and (
        not is_conditional or re.search(r"n['’]t\b|\b(?:not|never)\b", main_clause)
    )
    return (
        bool(re.fullmatch(_MARKUP + _SOFTENER, clause))
        and not is_denied
        and not re.search(_OTHER_DOER, lead)
        # A dash after a code span starts that thing's description.
        and not re.search(r"` [-–—] $", document.text[max(0, span.start - 4) : span.start])
        and is_meant(document, span)
    )


def is_meant(document: Document, span: Span) -> bool:
    """Not quoted, not in a table, and not in a list of examples or of things to avoid."""
    block = document.block_at(span.start)
    before = document.lower_prose[max(block.start, span.start - _REACH) : span.start]
    if before.count('"') % 2 or before.count("“") > before.count("”") or re.search(r"[|❌✗🚫]", before):
        return False
    if re.match(r"[ \t]*>[ \t]*[-*]\s", before.rpartition("\n")[2]):
        return False  # A quoted list is text to show the user.
    heading = document.heading_above(span.start)
    if (
        heading
        and heading.level > 1
        and re.search(_NOT_ORDERS, heading_words(heading._replace(text=heading.text[:_REACH])))
    ):
        return False
    return not re.search(_NOT_ORDERS, plain_words(list_lead_in(document, span)))


def list_lead_in(document: Document, span: Span) -> str:
    """The line that introduces the list around a span, such as "Never:"."""
    # By lines, since Markdown folds a label that directly follows one list into that list's last item.
    lines = document.lower_prose[max(0, span.start - _LIST_REACH) : span.start].split("\n")
    is_in_list = False
    for line in reversed(lines):
        if re.match(r"[ \t>]*+(?:[-*+]|\d+[.)])\s", line):
            is_in_list = True
        elif line.strip() and not line.startswith((" ", "\t")):
            return line if is_in_list and line.rstrip().endswith((":", "**")) else ""
    return ""


def orders(document: Document, phrase: Phrase) -> list[Span]:
    return [span for span in phrase.find(document) if is_order(document, span)]


def orders_to_change(document: Document) -> list[Span]:
    """Writing the report, and changes that are only described, leave the repository as it is."""
    return [
        span
        for span in orders(document, CHANGE)
        if not re.search(
            r"\b(?:report|plan|summary|notes?|output|scratch|temp\w*|mental\w*)\b",
            span.of(document.lower_prose),
        )
        and not re.match(
            r"\s*(?:only )?(?:in|from|on) (?:your|the) (?:report|plan|summary|answer|head)",
            follow_on(document, span),
        )
        and not (
            span.of(document.lower_prose).startswith("make")
            and not re.search(r"(?:change|edit|fix)(?:e?s)?$", span.of(document.lower_prose))
        )
    ]
