"""Short ways to write the shapes of configuration files."""

from __future__ import annotations

from collections.abc import Mapping

from skill_lsp.schema.shape import ANY, BOOLEAN, LIST, MAP, STRING, Shape, ValueType

NUMBER = ValueType("number", "a number", lambda node: node.type == "number")
STRING_OR_LIST = ValueType(
    "string or list", "text or a list", lambda node: node.type in ("string", "list"), holds_many=True
)
STRING_OR_MAP = ValueType(
    "string or map", "text or a map", lambda node: node.type in ("string", "map"), holds_many=True
)


def text(description: str, noun: str = "", *, required: bool = False) -> Shape:
    return Shape(STRING, description, noun=noun, required=required)


def flag(description: str) -> Shape:
    return Shape(BOOLEAN, description)


def number(description: str) -> Shape:
    return Shape(NUMBER, description)


def anything(description: str) -> Shape:
    """For a value whose form varies between releases, or is not ours to judge."""
    return Shape(ANY, description)


def unlisted(description: str) -> Shape:
    """A key that is known, but not worth offering."""
    return Shape(ANY, description, is_documented=False)


def texts(description: str, noun: str = "") -> Shape:
    return Shape(LIST, description, each=text(description, noun))


def text_map(description: str) -> Shape:
    return Shape(MAP, description, each=text(description))


def choice(description: str, values: str, *, also: str = "") -> Shape:
    """One of some words. A newer release may take others."""
    return Shape(STRING, description, tuple(values.split()), also_accepts=tuple(also.split()), is_open=True)


def one_of(description: str, values: str, *, also: str = "") -> Shape:
    """One of some words. The host is known to reject any other."""
    return Shape(STRING, description, tuple(values.split()), also_accepts=tuple(also.split()))


def table(description: str, fields: Mapping[str, Shape] | None = None, noun: str = "") -> Shape:
    return Shape(MAP, description, fields=fields, noun=noun)


def named(description: str, each: Shape, keys: str = "") -> Shape:
    """A map whose keys the author chooses. `keys` is their noun."""
    return Shape(MAP, description, each=each, keys=Shape(noun=keys) if keys else None)


SCHEMA_KEY = text("The JSON Schema that editors check this file against.")
