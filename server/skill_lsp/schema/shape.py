"""What a value in YAML, JSON or frontmatter should be like."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from skill_lsp.model.lazy import lazy
from skill_lsp.syntax.data.nodes import Node


class ValueType(NamedTuple):
    name: str
    """For hovers."""
    expects: str
    """For messages, to follow "must be" or "takes"."""
    fits: Callable[[Node], bool]
    holds_many: bool = False


ANY = ValueType("any", "anything", lambda node: True)
SCALAR = ValueType("string", "text", lambda node: node.type not in ("list", "map"))
STRING = ValueType("string", "text", lambda node: node.type == "string")
BOOLEAN = ValueType("boolean", "true or false", lambda node: node.type == "boolean")
LIST = ValueType("list", "a list", lambda node: node.type == "list", holds_many=True)
MAP = ValueType("map", "a map", lambda node: node.type == "map", holds_many=True)
SCALAR_OR_LIST = ValueType(
    "string or list", "text or a list", lambda node: node.type != "map", holds_many=True
)


class Shape:
    """A null value counts as left out, unless `needs_value`. No NamedTuple, as mypy crashes on recursive ones."""

    def __init__(
        self,
        type: ValueType = ANY,
        description: str = "",
        values: tuple[str, ...] = (),
        *,
        also_accepts: tuple[str, ...] = (),
        is_open: bool = False,
        objection: Callable[[Node], str] | None = None,
        fields: Mapping[str, Shape] | Callable[[], Mapping[str, Shape]] | None = None,
        keys: Shape | None = None,
        each: Shape | None = None,
        noun: str = "",
        required: bool = False,
        needs_value: bool = False,
        is_documented: bool = True,
    ) -> None:
        self.type = type
        self.description = description
        """One line of plain text: what its reader does with it."""
        self.values = values
        """Those to offer."""
        self.also_accepts = also_accepts
        """Values that are right, but not worth offering."""
        self.is_open = is_open
        """`values` or `fields` are the known ones, and others may work."""
        self.objection = objection
        """Why a value of the right type will not do, or nothing."""
        self._fields = fields
        self.keys = keys
        """Of a map without `fields`."""
        self.each = each
        """Of a list's items, and of the values of a map without `fields`."""
        self.noun = noun
        """What it is, or what it names: "preset", "tool"."""
        self.required = required
        self.needs_value = needs_value
        self.is_documented = is_documented
        """False for a field that is accepted but not worth suggesting."""

    @lazy
    def fields(self) -> Mapping[str, Shape]:
        """Of a map, by key. Given as a function, they are worked out only once some data has this part."""
        return self._fields() if callable(self._fields) else self._fields or {}
