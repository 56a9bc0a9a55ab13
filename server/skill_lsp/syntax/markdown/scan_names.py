"""Scans for what may be the name of a skill, a command or an agent."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown.references import Reference
from skill_lsp.syntax.markdown.scannable import Scannable

# A pattern starts with a literal and looks behind from there, because a literal is found much faster.
_AFTER_SLASH = re.compile(
    r"""/ (?<![^\s`"'(\[*|]/)             # after a space, a quote or an opening bracket
        ([A-Za-z][\w-]*+ (?::[\w-]++)*+)  # load, kit:load
        (?![/\\]|\.\w)                    # and not the start of a path""",
    re.ASCII | re.VERBOSE,
)
_FROM_COLON_ON = re.compile(
    r""": (?<=[a-z0-9]:)
        [a-z][a-z0-9-]*+ (?::[a-z][a-z0-9-]*+)*+  # the :load of kit:load
        (?![\w/@=(]|\.\w)                         # and no address, assignment or call""",
    re.ASCII | re.VERBOSE,
)
_SUBAGENT = re.compile(
    r"""subagent_type ["'`*]* [ \t]* [:=] [ \t*]* ["'`]?
        ([A-Za-z][\w:-]*+)
        (?![{<\[$])  # and no placeholder""",
    re.ASCII | re.VERBOSE,
)
_NOUN_AFTER_CODE_SPAN = re.compile(
    r"""`+ \** [ \n]
        (?: (?P<skill>[Ss]kill) | (?P<agent>(?:sub-?)?agent) )
        (?![\w-]|\ names?\b)""",
    re.VERBOSE,
)
_KEBAB_CASE = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_NAMESPACE_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"
_JOINS_A_NAMESPACE = re.compile(r"[\w/:.@$]", re.ASCII)
_LONGEST_NAMESPACE = 80


def in_fields(document: Scannable) -> Iterator[Reference]:
    for key, form in (("skills", "skill"), ("agent", "agent")):
        field = document.fields.get(key)
        if not field:
            continue
        for node in field.scalars():
            for match in re.compile(r"[^\s,|>\[\]]+").finditer(document.text, *node.inner):
                span = Span(*match.span())
                yield Reference("name", span, match[0], span, "frontmatter", form)


def subagents(document: Scannable) -> Iterator[Reference]:
    for match in _SUBAGENT.finditer(document.text):
        name = match[1].rstrip(":")
        span = Span(match.start(1), match.start(1) + len(name))
        yield Reference("name", span, name, span, document.zone(span.start), "agent")


def in_code_spans(document: Scannable) -> Iterator[Reference]:
    """A span that is one word: with the noun "skill" or "agent" after it, or else with a hyphen."""
    for _, content in document.code_spans:
        written = content.of(document.text)
        if not _KEBAB_CASE.fullmatch(written):
            continue
        if noun := _NOUN_AFTER_CODE_SPAN.match(document.text, content.end):
            form = f"the {noun.lastgroup}"
        elif "-" in written:
            form = "word"
        else:
            continue
        yield Reference("name", content, written, content, document.zone(content.start), form)


def after_slashes(document: Scannable) -> Iterator[Reference]:
    for match in _AFTER_SLASH.finditer(document.text):
        zone = document.zone(match.start())
        yield Reference("name", Span(*match.span()), match[1], Span(*match.span(1)), zone, "slash")


def qualified(document: Scannable) -> Iterator[Reference]:
    """`kit:load`, found from its colon."""
    text = document.text
    for match in _FROM_COLON_ON.finditer(text):
        colon = match.start()
        before = text[max(0, colon - _LONGEST_NAMESPACE) : colon]
        rest = before.rstrip(_NAMESPACE_CHARACTERS)
        if not _JOINS_A_NAMESPACE.match(rest[-1:]):
            span = Span(colon - (len(before) - len(rest)), match.end())
            yield Reference("name", span, span.of(text), span, document.zone(colon), "qualified")
