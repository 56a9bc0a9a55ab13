"""Credentials of no known shape, which only the name before them gives away: `"API_KEY": "…"`, `--token …`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.samples import is_evident_sample
from skill_lsp.model.text import Span


class Credential(NamedTuple):
    name: Span
    """The key, variable or option that it is given to. For an address, its scheme and user."""
    value: Span
    host: str = ""
    """Of the address that holds it."""


_PASSWORD_ENDINGS = ("password", "passwd", "_pass", "_pwd")
_TOKEN_ENDINGS = ("key", "token", "secret", "_pat", "authorization", "bearer")
_LONGEST_NAME = 60
_ASSIGNMENT = r"""(?x)
    (?: \\?["']? [ \t]{0,40} (?: :-? | = ) [ \t]{0,40} | (?P<as_argument> ["'], \s{0,80} | [ ] ) )
    (?P<quote> \\?["'] )? (?: (?i: bearer | basic | token ) [ ] )?
"""
_TOKEN = _ASSIGNMENT + r"(?P<value> [\w+/=.~|:-]++ )"
_PASSWORD = _ASSIGNMENT + r"""(?P<value> (?(quote) [^\s"'\\]++ | [^\s"'\\;&,`)]++ ) )"""
_IN_ADDRESS = r"""[^\s:/@"']{0,100}+:(?P<value>[^\s/"'\\]{1,200})@(?P<host>[\w.-]++)"""
_SECRET_KEY = (
    r"(?i:(?:api|access|secret|private|auth|license|app|role|master|admin|subscription)[_.-]?key)$|_KEY$"
)
_MEANT_TO_BE_SEEN = r"(?i)public|publishable|anon|(?:project|site|cache|space|file)_?key"
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def find_credentials(text: str) -> Iterator[Credential]:
    """In no order. Placeholders, paths and samples are left out."""
    # Unlike `lower`, this keeps every offset.
    lowered = text.encode("ascii", "replace").lower().decode()
    for ending in (*_PASSWORD_ENDINGS, *_TOKEN_ENDINGS):
        if ending in lowered:
            yield from _after_names(text, lowered, ending)
    if "://" in text and "@" in text:
        yield from _in_addresses(text)


def _after_names(text: str, lowered: str, ending: str) -> Iterator[Credential]:
    is_password = ending in _PASSWORD_ENDINGS
    assignment = re.compile(_PASSWORD if is_password else _TOKEN, re.ASCII)
    at = 0
    while (start := lowered.find(ending, at)) >= 0:
        at = start + len(ending)
        if not (given := assignment.match(text, at)):
            continue
        name, value = _word_before(text, at), Span(*given.span("value"))
        at = value.end
        if given["as_argument"] and ending != "bearer" and not name.of(text).startswith("--"):
            continue
        is_credible = _is_password(text, value) if is_password else _is_token(text, value)
        if is_credible and _names_a_secret(name.of(text), ending):
            yield Credential(name, value)


def _in_addresses(text: str) -> Iterator[Credential]:
    for found in re.finditer(f"://{_IN_ADDRESS}", text):
        if _is_password(text, value := Span(*found.span("value"))):
            scheme = _word_before(text, found.start())
            yield Credential(Span(scheme.start, value.start - 1), value, found["host"])


def _word_before(text: str, end: int) -> Span:
    start = end
    while start > max(end - _LONGEST_NAME, 0) and (text[start - 1].isalnum() or text[start - 1] in "_.-"):
        start -= 1
    return Span(start, end)


def _names_a_secret(name: str, ending: str) -> bool:
    """Most things called a key are no secret."""
    return not re.search(_MEANT_TO_BE_SEEN, name) and (ending != "key" or bool(re.search(_SECRET_KEY, name)))


def _is_token(text: str, span: Span) -> bool:
    """Long, and with a stretch in which letters and digits alternate as they do in no name."""
    value = span.of(text)
    if len(value) < 16 or re.match(r"[/.~]|[A-Za-z]:/|\w+://|0x[0-9a-fA-F]{40}$", value):
        return False
    stretches = re.findall(r"[A-Za-z0-9]{10,}", value[:200])
    is_random = any(
        len(re.findall(r"\d+|[A-Z]+|[a-z]+", each)) > 4 and not each.isalpha() for each in stretches
    )
    return bool(is_random or re.search(_UUID, value[:200])) and not is_evident_sample(text, span)


def _is_password(text: str, span: Span) -> bool:
    """People choose words for passwords, so a digit among letters is enough."""
    value = span.of(text)
    if len(value) < 8 or re.search(
        r"^[$%/.~*]|[{<\[(]|://|(?i:passw)|^[A-Z0-9]+(?:_[A-Z0-9]+)+$", value[:200]
    ):
        return False
    return bool(re.search(r"\d", value) and re.search("[A-Za-z]", value)) and not is_evident_sample(
        text, span
    )
