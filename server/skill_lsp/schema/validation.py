"""Where data departs from its `Shape`. What follows from that, and so the wording, is for the caller."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import Node


class Cause(Enum):
    WRONG_TYPE = auto()
    UNKNOWN_VALUE = auto()
    OBJECTION = auto()
    UNKNOWN_KEY = auto()
    REPEATED_KEY = auto()
    MISSING_KEY = auto()


class Mismatch(NamedTuple):
    cause: Cause
    shape: Shape
    """The one that is not met. For a fault of a key, the map's."""
    node: Node
    """The value. For a fault of a key, the map."""
    key: Node | None
    """The key that the value stands under, or the key at fault. None at the root, and for a missing key."""
    detail: str = ""
    """The objection, or the name of the missing key."""


def mismatches(shape: Shape, node: Node, key: Node | None = None) -> Iterator[Mismatch]:
    """In the order of the text, but a map's missing keys come after its others."""
    if node.type == "null" and not shape.needs_value:
        return
    if not shape.type.fits(node):
        yield Mismatch(Cause.WRONG_TYPE, shape, node, key)
    elif shape.values and not shape.type.holds_many and node.text not in (*shape.values, *shape.also_accepts):
        yield Mismatch(Cause.UNKNOWN_VALUE, shape, node, key)
    elif shape.objection and (objection := shape.objection(node)):
        yield Mismatch(Cause.OBJECTION, shape, node, key, objection)
    elif node.type == "map":
        yield from _in_map(shape, node)
    elif shape.each:
        for item in node.items:
            yield from mismatches(shape.each, item, key)


def _in_map(shape: Shape, node: Node) -> Iterator[Mismatch]:
    if not shape.fields and not shape.each:
        return
    seen = set()
    for key, value in node.pairs:
        if key.text in seen:
            yield Mismatch(Cause.REPEATED_KEY, shape, node, key)
        seen.add(key.text)
        if shape.keys:
            yield from mismatches(shape.keys, key, key)
        if member := (shape.fields.get(key.text) if shape.fields else shape.each):
            yield from mismatches(member, value, key)
        elif not shape.is_open:
            yield Mismatch(Cause.UNKNOWN_KEY, shape, node, key)
    for name, field in shape.fields.items():
        if field.required and is_blank(node.get(name)):
            yield Mismatch(Cause.MISSING_KEY, shape, node, None, name)


def is_blank(node: Node | None) -> bool:
    return not node or node.type == "null" or not (node.text.strip() or node.items or node.pairs)
