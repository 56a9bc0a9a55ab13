"""The tree of a JSON text in any dialect, however broken. Whether it is valid is for `json_text.py`."""

from __future__ import annotations

import json
import re

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import (
    EMPTY_MAP,
    MAX_DEPTH,
    MAX_NODES,
    UNCLOSED,
    Node,
    TooComplexError,
    Type,
    missing_value,
)

TOKEN = re.compile(
    r"""
      (?P<string>   " (?: [^"\\\n]++ | \\. )*+ " )
    | (?P<unclosed> " [^\n]*+ )
    | (?P<comment>  // [^\n]*+ | /\* (?s: .*? ) (?: \*/ | \Z ) )
    | (?P<mark>     [\[\]{},:] )
    | (?P<word>     (?: [^\s"\[\]{},:/] | / (?![/*]) )++ )
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_LONGEST_NUMBER = 59
_WORDS: dict[str, Type] = {"true": "boolean", "false": "boolean", "null": "null"}


def read_tree(text: str) -> Node:
    """Raises `TooComplexError` past the limits."""
    return _Reader(text).root()


class _Reader:
    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._tokens: list[re.Match[str]] = []
        self._next = 0
        budget = MAX_NODES
        for token in TOKEN.finditer(text):
            if token.lastgroup == "comment" or token[0] == ",":
                continue
            budget -= token[0] != ":"
            if budget < 0:
                raise TooComplexError
            self._tokens.append(token)

    def root(self) -> Node:
        while self._peek() in ("]", "}", ":"):
            self._next += 1
        return self._value(0) if self._peek() else EMPTY_MAP

    def _peek(self, ahead: int = 0) -> str:
        """A token's text, or nothing at the end."""
        index = self._next + ahead
        return self._tokens[index][0] if index < len(self._tokens) else ""

    def _take(self) -> re.Match[str]:
        self._next += 1
        return self._tokens[self._next - 1]

    def _value(self, depth: int) -> Node:
        token = self._take()
        if token[0] not in ("[", "{"):
            return _scalar(token)
        if depth > MAX_DEPTH:
            raise TooComplexError
        return self._list(token.start(), depth) if token[0] == "[" else self._map(token.start(), depth)

    def _list(self, start: int, depth: int) -> Node:
        items = []
        while self._peek() not in ("]", "}", ""):
            if self._peek() == ":":
                self._next += 1
            elif self._is_at_key():
                break  # The `]` is missing, and the map around this list goes on.
            else:
                items.append(self._value(depth + 1))
        return Node("list", Span(start, self._close("]")), style="[", items=tuple(items))

    def _map(self, start: int, depth: int) -> Node:
        pairs = []
        while self._peek() not in ("]", "}", ""):
            if self._peek() == ":":
                self._next += 1
            elif self._peek() in ("[", "{"):
                self._value(depth + 1)  # It has no key, so no place in the tree.
            else:
                key = _scalar(self._take())
                pairs.append((key, self._value_of(key, depth)))
        return Node("map", Span(start, self._close("}")), style="{", pairs=tuple(pairs))

    def _value_of(self, key: Node, depth: int) -> Node:
        if self._peek() == ":":
            end = self._take().end()
            is_missing = self._peek() in ("]", "}", ":", "") or self._is_at_key()
            return missing_value(end) if is_missing else self._value(depth + 1)
        return self._value(depth + 1) if self._peek() in ("[", "{") else missing_value(key.span.end)

    def _is_at_key(self) -> bool:
        return self._peek(1) == ":" and self._tokens[self._next].lastgroup == "string"

    def _close(self, bracket: str) -> int:
        """Where a collection ends. Without its bracket, that is where the next thing starts."""
        if self._peek() == bracket:
            return self._take().end()
        return self._tokens[self._next].start() if self._peek() else self._length


def _scalar(token: re.Match[str]) -> Node:
    word, span = token[0], Span(*token.span())
    if token.lastgroup == "string":
        return Node("string", span, _unescaped(word[1:-1]), '"')
    if token.lastgroup == "unclosed":
        return Node("string", span, _unescaped(word[1:]), UNCLOSED)
    is_number = len(word) <= _LONGEST_NUMBER and _NUMBER.fullmatch(word)
    return Node(_WORDS.get(word, "number" if is_number else "string"), span, word)


def _unescaped(written: str) -> str:
    if "\\" not in written:
        return written
    try:
        return str(json.loads(f'"{written}"', strict=False))
    except json.JSONDecodeError:
        return written
