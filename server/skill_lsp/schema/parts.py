"""Each key and value of some data, with its `Shape`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import Node

_UNKNOWN = Shape()


class Part(NamedTuple):
    node: Node
    shape: Shape
    """For a key, the shape of its value."""
    owners: tuple[tuple[Node, Shape], ...] = ()
    """The maps and lists around it, outermost first."""
    keys: tuple[str, ...] = ()
    """The way to it. A key's own text is the last."""
    is_key: bool = False

    @property
    def owner(self) -> Node:
        return self.owners[-1][0] if self.owners else self.node

    @property
    def owner_shape(self) -> Shape:
        return self.owners[-1][1] if self.owners else _UNKNOWN

    @property
    def noun(self) -> str:
        """What its own text names."""
        return (self.owner_shape.keys or _UNKNOWN).noun if self.is_key else self.shape.noun


def parts_of(shape: Shape, root: Node) -> Iterator[Part]:
    """Those that the shape does not describe get an empty one."""
    return _within(Part(root, shape))


def _within(part: Part) -> Iterator[Part]:
    yield part
    node, shape = part.node, part.shape
    owners = (*part.owners, (node, shape))
    for item in node.items:
        yield from _within(Part(item, shape.each or _UNKNOWN, owners, part.keys))
    # Where a value may be a list or a map, `each` has the noun of the whole and describes the list's items.
    each = shape.each if shape.each and not (shape.noun and shape.each.noun == shape.noun) else None
    for key, value in node.pairs:
        member = (shape.fields.get(key.text) if shape.fields else each) or _UNKNOWN
        keys = (*part.keys, key.text)
        yield Part(key, member, owners, keys, is_key=True)
        yield from _within(Part(value, member, owners, keys))
