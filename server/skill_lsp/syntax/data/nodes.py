"""YAML, JSON and TOML values with their positions."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from skill_lsp.model.text import Span

MAX_DEPTH = 64
MAX_NODES = 200_000

Type = Literal["map", "list", "string", "number", "boolean", "null"]
UNCLOSED = "unclosed"
"""The style of a half-typed string, which has only its opening quote."""


class Node:
    """Never changed once made. No NamedTuple, because mypy crashes on joining recursive ones."""

    __slots__ = ("items", "pairs", "span", "style", "text", "type")

    def __init__(
        self,
        type: Type,
        span: Span,
        text: str = "",
        style: str = "",
        items: tuple[Node, ...] = (),
        pairs: tuple[tuple[Node, Node], ...] = (),
    ) -> None:
        self.type: Type = type
        self.span = span
        """Quotes included."""
        self.text = text
        """A scalar's value as text: `1.10` stays "1.10" and `yes` stays "yes"."""
        self.style = style
        """The quotes, `|`, `>` or `UNCLOSED` for scalars, `[` or `{` for flow collections, else nothing."""
        self.items = items
        self.pairs = pairs
        """In order, repeated keys included."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and all(
            getattr(self, name) == getattr(other, name) for name in self.__slots__
        )

    def __hash__(self) -> int:
        return hash((self.span, self.text))

    def __repr__(self) -> str:
        return f"Node{tuple(getattr(self, name) for name in self.__slots__)!r}"

    def pair(self, key: str) -> tuple[Node, Node] | None:
        """The last of repeated keys, which is the one that a loader keeps."""
        for pair in reversed(self.pairs):
            if pair[0].text == key:
                return pair
        return None

    def get(self, *keys: str) -> Node | None:
        node = self
        for key in keys:
            if not (pair := node.pair(key)):
                return None
            node = pair[1]
        return node

    def string(self, *keys: str) -> str:
        """The text of the scalar under these keys, or "" if there is none."""
        node = self.get(*keys)
        return node.text if node and node.type != "null" else ""

    def is_true(self, *keys: str) -> bool:
        return self.string(*keys).lower() in ("true", "yes", "on", "1")

    def scalars(self) -> tuple[Node, ...]:
        """The scalar items of a list, or a lone scalar as a list of one."""
        nodes = self.items if self.type == "list" else (self,)
        return tuple(node for node in nodes if node.type not in ("map", "list", "null"))

    def walk(self) -> Iterator[Node]:
        yield self
        for item in self.items:
            yield from item.walk()
        for _, value in self.pairs:
            yield from value.walk()

    def child_at(self, offset: int) -> Node | None:
        """The item or value that holds an offset. For JSON: aliases and TOML's tables are out of order."""
        if self.pairs:
            child = self.pairs[bisect_right(self.pairs, offset, key=lambda pair: pair[1].span.start) - 1][1]
        elif self.items:
            child = self.items[bisect_right(self.items, offset, key=lambda item: item.span.start) - 1]
        else:
            return None
        return child if child.span.holds(offset) else None

    @property
    def inner(self) -> Span:
        """The span without quotes."""
        if self.style == UNCLOSED:
            return Span(self.span.start + 1, self.span.end)
        width = len(self.style) if self.style.startswith(("'", '"')) else 0
        return Span(self.span.start + width, self.span.end - width)

    def plain(self) -> Any:
        """As Python values. Only `true` and `false` are booleans, and dates stay text."""
        if self.type == "map":
            return {key.text: value.plain() for key, value in self.pairs}
        if self.type == "list":
            return [item.plain() for item in self.items]
        if self.type == "number":
            return int(self.text) if self.text.lstrip("+-").isdigit() else float(self.text)
        if self.type == "boolean":
            return self.text.lower() == "true"
        return None if self.type == "null" else self.text


class Fault(NamedTuple):
    span: Span
    message: str


class Data(NamedTuple):
    """A parsed text. With a fault, the root holds whatever could be recovered."""

    root: Node
    fault: Fault | None = None


EMPTY_MAP = Node("map", Span(0, 0))
TOO_COMPLEX = f"it nests deeper than {MAX_DEPTH} levels or expands to more than {MAX_NODES:,} values"


class TooComplexError(Exception):
    pass


def missing_value(offset: int) -> Node:
    """What a half-typed key has for a value: a null without any text."""
    return Node("null", Span(offset, offset))


def blanked(text: str, spans: Iterable[Span]) -> str:
    """With spaces in place of these spans, which must not overlap."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
