"""Strict JSON. The standard library judges it; a second pass adds the positions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import (
    EMPTY_MAP,
    MAX_DEPTH,
    MAX_NODES,
    TOO_COMPLEX,
    Data,
    Fault,
    Node,
    TooComplexError,
    Type,
)

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,:\[\]{}]+')
_WORDS: dict[str, Type] = {"true": "boolean", "false": "boolean", "null": "null"}
_LOOKALIKES = {
    "\xa0": "a no-break space (U+00A0) stands where a plain space is needed",
    **dict.fromkeys("“”‘'", "JSON needs straight double quotes"),
}


def parse_json(text: str) -> Data:
    try:
        json.loads(text, parse_int=str)
        tokens = islice(_TOKEN.finditer(text), MAX_NODES)
        return Data(_value(next(tokens), tokens, 0))
    except json.JSONDecodeError as error:
        return Data(EMPTY_MAP, _describe(text, error))
    except (RecursionError, StopIteration, TooComplexError):
        return Data(EMPTY_MAP, Fault(Span(0, 1), TOO_COMPLEX))


def _describe(text: str, error: json.JSONDecodeError) -> Fault:
    """Name the usual typos ourselves: Python's wording and position differ between versions."""
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if rest.startswith(("//", "/*")):
        return Fault(Span(error.pos, error.pos + 2), "JSON allows no comments")
    if rest.startswith("```"):
        return Fault(Span(error.pos, error.pos + 3), "it holds a Markdown code fence")
    if cause := _LOOKALIKES.get(rest[:1]):
        return Fault(Span(error.pos, error.pos + 1), cause)
    if before.endswith(",") and rest.startswith(("}", "]")):
        return Fault(Span(len(before) - 1, len(before)), "JSON allows no trailing comma")
    message = (
        "JSON allows no trailing comma" if "trailing comma" in error.msg else error.msg.removesuffix(" at")
    )
    start = error.pos if rest.strip() else max(len(before) - 1, 0)
    return Fault(Span(start, min(start + 1, len(text))), message if text.strip() else "the file is empty")


def _value(token: re.Match[str], tokens: Iterator[re.Match[str]], depth: int) -> Node:
    word = token[0]
    if word[0] == '"':
        return Node("string", Span(*token.span()), json.loads(word) if "\\" in word else word[1:-1], '"')
    if word not in ("[", "{"):
        return Node(_WORDS.get(word, "number" if len(word) < 60 else "string"), Span(*token.span()), word)
    if depth > MAX_DEPTH:
        raise TooComplexError
    members = []
    while (member := next(tokens))[0] not in ("]", "}"):
        members.append(_value(member, tokens, depth + 1))
    span = Span(token.start(), member.end())
    if word == "[":
        return Node("list", span, style="[", items=tuple(members))
    return Node("map", span, style="{", pairs=tuple(zip(members[::2], members[1::2], strict=True)))
