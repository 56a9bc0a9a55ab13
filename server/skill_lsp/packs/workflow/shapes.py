"""Checking the values of the state and knowledge files against what they should be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, Problem
from skill_lsp.rules.messages import listed
from skill_lsp.syntax.data.nodes import Node


class Shape(NamedTuple):
    description: str
    fits: Callable[[Node], bool]


MAP = Shape("a map", lambda node: node.type == "map")
LIST = Shape("a list", lambda node: node.type == "list")
STRING = Shape("text", lambda node: node.type == "string")


def one_of(*choices: str) -> Shape:
    return Shape(listed(choices, "or"), lambda node: node.text in choices)


def first_line(file: File, node: Node) -> Span:
    return Span(node.span.start, min(node.span.end, file.doc.lines.line_at(node.span.start).end))


def is_given(node: Node | None) -> bool:
    """Templates leave a field null or empty until it has a value."""
    return node is not None and node.type != "null" and (node.type != "string" or node.text != "")


def expect(file: File, holder: Node | None, key: str, shape: Shape) -> Iterator[Problem]:
    if holder and (pair := holder.pair(key)):
        yield from _expect_pair(file, *pair, shape)


def expect_each(file: File, holder: Node | None, shape: Shape) -> Iterator[Problem]:
    for pair in holder.pairs if holder else ():
        yield from _expect_pair(file, *pair, shape)


def _expect_pair(file: File, key: Node, value: Node, shape: Shape) -> Iterator[Problem]:
    if is_given(value) and not shape.fits(value):
        yield Problem(first_line(file, value), f"{key.text} must be {shape.description}.")
