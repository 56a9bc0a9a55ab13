"""Hooks' matchers. A pattern is only read, never run, so none can hang a check."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span

_TOKEN = re.compile(
    r"""
      (?P<escape> \\. )
    | (?P<set> \[ (?: \\. | [^\]\\] )*+ \] )
    | (?P<open> \( (?: \? (?: <?[=!] | <\w+> | [a-z-]*: ) )? )
    | (?P<repeat> (?: [*+?] | \{ \d+ ,? \d* \} ) \?? )
    | (?P<other> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_NO_NAME = frozenset(" \"'/=&,;")
_NAMES = re.compile(r"[\w ,|-]*", re.ASCII)


class Alternative(NamedTuple):
    span: Span
    text: str
    needs_more_than_a_name: bool = False
    """It demands a character that no tool's name has, so it was written for the tool's input."""


class Matcher(NamedTuple):
    alternatives: tuple[Alternative, ...] = ()
    """Empty if it matches everything, or has a fault."""
    is_list_of_names: bool = False
    fault: str = ""
    """Why it is no regular expression."""


class _Group:
    def __init__(self, is_lookaround: bool = False) -> None:
        self.is_lookaround = is_lookaround
        self.earlier_need_more = True
        """Whether every finished alternative does."""
        self.needs_more = False
        self.last_needs_more = False
        """Of the latest item, which a repeat may still make optional."""

    def add(self, needs_more: bool) -> None:
        self.needs_more |= self.last_needs_more
        self.last_needs_more = needs_more

    def end_alternative(self) -> bool:
        needs_more = self.needs_more or self.last_needs_more
        self.earlier_need_more &= needs_more
        self.needs_more = self.last_needs_more = False
        return needs_more


def parse_matcher(text: str, *, has_name_lists: bool = True) -> Matcher:
    if text.strip() in ("", "*"):
        return Matcher()
    if has_name_lists and _NAMES.fullmatch(text):
        names = re.finditer(r"[^ ,|](?:[^,|]*[^ ,|])?", text)
        return Matcher(
            tuple(Alternative(Span(*name.span()), name[0], " " in name[0]) for name in names), True
        )
    return _parse_pattern(text)


def _parse_pattern(text: str) -> Matcher:
    """By JavaScript's grammar."""
    groups, alternatives = [_Group()], []
    start, can_repeat = 0, False
    for token in _TOKEN.finditer(text):
        word, group = token[0], groups[-1]
        if token.lastgroup == "repeat":
            if not can_repeat:
                return Matcher(fault=f"its {word[0]} has nothing to repeat")
            group.last_needs_more &= not word.startswith(("*", "?", "{0"))
        elif token.lastgroup == "open":
            groups.append(_Group(is_lookaround=word[-1] in "=!"))
        elif word == ")":
            if len(groups) == 1:
                return Matcher(fault="it has a ) that nothing opened")
            groups.pop().end_alternative()
            groups[-1].add(group.earlier_need_more and not group.is_lookaround)
        elif word == "|":
            needs_more = group.end_alternative()
            if len(groups) == 1:
                alternatives.append(
                    Alternative(Span(start, token.start()), text[start : token.start()], needs_more)
                )
                start = token.end()
        elif word in ("[", "\\"):
            return Matcher(fault="it never closes its [" if word == "[" else "it ends with a backslash")
        else:
            group.add(word in ("\\.", "\\s", "\\(") or (token.lastgroup != "set" and word[-1] in _IN_NO_NAME))
        can_repeat = token.lastgroup not in ("repeat", "open") and word not in ("|", "^", "$")
    if len(groups) > 1:
        return Matcher(fault="it never closes its (")
    alternatives.append(Alternative(Span(start, len(text)), text[start:], groups[0].end_alternative()))
    return Matcher(tuple(alternatives) if all(each.text for each in alternatives) else ())
