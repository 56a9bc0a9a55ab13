"""How a host's frontmatter is described, and the fields that several hosts have."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.schema.shape import MAP, SCALAR, SCALAR_OR_LIST, Shape, ValueType
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.frontmatter import Damage

BOOLEAN_WORDS = ("true", "false", "yes", "no", "on", "off", "1", "0")

SWITCH = ValueType("boolean", "true or false", lambda node: node.text.lower() in BOOLEAN_WORDS)
COUNT = ValueType("number", "a number", lambda node: node.text.isdecimal())

LICENSE = Shape(SCALAR, "Names the licence, or the file that holds it.")
COMPATIBILITY = Shape(SCALAR, "Says what it needs from its environment, in up to 500 characters.")
METADATA = Shape(MAP, "Holds your own keys, which the host leaves alone.")
ARGUMENT_HINT = Shape(SCALAR_OR_LIST, "Shown after the name while the user types the arguments.")


class Schema(NamedTuple):
    """The frontmatter of one kind of file."""

    host: str
    """As people write it."""
    noun: str
    """The host's own word for this kind of file."""
    source: str
    date: str
    """When the source was read."""
    fields: Mapping[str, Shape]
    is_complete: bool = True
    """Whether the host reads no other field."""
    is_read_by_line: bool = False
    """Each line is a key and its text. It is not parsed as YAML."""


class Accepted(NamedTuple):
    fields: Node


class Rejected(NamedTuple):
    fault: Fault
    damage: Damage | None = None
    """The field at fault, if it is one."""


def one_line_value(document: Document, damage: Damage) -> Span | None:
    """A damaged value that stands on its key's line, if nothing but comments follows it."""
    first, *rest = damage.value.span.of(document.text).split("\n")
    if not first or not damage.value.text or any(line.strip() and line[0] != "#" for line in rest):
        return None
    return Span(damage.value.span.start, damage.value.span.start + len(first.rstrip()))


def has_reserved_start(value: str) -> bool:
    """Text that YAML rejects only for its first character, as in `**/*.ts` or `[beta] Ships`."""
    return bool(re.match(r"[@*`%]|\[[^\[\]]*\] *[^\s,]", value))
