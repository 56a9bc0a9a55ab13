"""Where the cursor is in half-typed data. A mark is put there, and looked for in what can then be read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.rules.completion import Cursor
from skill_lsp.schema.parts import Part, parts_of
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import UNCLOSED, Node

Notation = Literal["json", "toml", "yaml"]
Reader = Callable[[str], Iterable[tuple[Shape, Node]]]
"""What a text holds, the most specific part first."""

MARK = "zzcursorzz"


class Spot(NamedTuple):
    """Its nodes are those of the marked text."""

    part: Part
    notation: Notation
    typed: str
    """The key or value up to the cursor, as written, without its opening quote."""
    quote: str
    is_closed: bool
    """Whether that quote has its partner."""

    @property
    def siblings(self) -> set[str]:
        """The other keys of its map, or the other items of its list."""
        owner = self.part.owner
        nodes = [key for key, _ in owner.pairs] if self.part.is_key else owner.items
        return {node.text for node in nodes if node is not self.part.node}


def find_spot(cursor: Cursor, notation: Notation, read: Reader) -> Spot | None:
    """None in a comment, and where the text is too broken."""
    text, offset = cursor.document.text, cursor.offset
    for ending in _yaml_endings(cursor) if notation == "yaml" else ("",):
        marked = text[:offset] + MARK + ending + text[offset:]
        part = next(_marked_parts(read(marked), Span(offset, offset + len(MARK))), None)
        if not part or (ending == ":" and not takes_keys(part.owner_shape)):
            continue
        node = part.node
        typed = text[node.inner.start : offset]
        if "\n" in typed or node.style in ("|", ">"):
            return None
        quote = marked[node.span.start] if node.style else ""
        return Spot(part, notation, typed, quote, node.style != UNCLOSED and ending != quote)
    return None


def takes_keys(shape: Shape) -> bool:
    return bool(shape.fields or shape.keys)


def _marked_parts(trees: Iterable[tuple[Shape, Node]], mark: Span) -> Iterator[Part]:
    for shape, root in trees:
        for part in parts_of(shape, root):
            if MARK in part.node.text and part.node.span.overlaps(mark):
                yield part


def _yaml_endings(cursor: Cursor) -> tuple[str, ...]:
    """YAML gives nothing of a broken text, so these finish the line. A lone word may be a key or a value."""
    may_be_key = re.fullmatch(r" *(?:- +)?[\w.-]*", cursor.before) and not cursor.after.strip()
    return (":", "") if may_be_key else ("", "]", '"', "'")
