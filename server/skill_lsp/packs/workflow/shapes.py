"""Checking the values of the state and knowledge files against what they should be."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, Problem
from skill_lsp.rules.messages import listed
from skill_lsp.schema.shape import MAP, Shape, ValueType
from skill_lsp.schema.validation import Cause, mismatches
from skill_lsp.syntax.data.nodes import Node


def one_of(*choices: str) -> Shape:
    return Shape(ValueType("string", listed(choices, "or"), lambda node: node.text in choices))


def a_map(**fields: Shape) -> Shape:
    """Other tools add keys of their own to these files."""
    return Shape(MAP, fields=fields, is_open=True)


def first_line(file: File, node: Node) -> Span:
    return Span(node.span.start, min(node.span.end, file.doc.lines.line_at(node.span.start).end))


def is_given(node: Node | None) -> bool:
    """Templates leave a field null or empty until it has a value."""
    return node is not None and node.type != "null" and (node.type != "string" or node.text != "")


def expect(file: File, holder: Node | None, **fields: Shape) -> Iterator[Problem]:
    """The values of a map that are of the wrong type."""
    if not holder or not holder.pairs:
        return
    for cause, shape, value, key, _ in mismatches(a_map(**fields), holder):
        if cause is Cause.WRONG_TYPE and key and is_given(value):
            yield Problem(first_line(file, value), f"{key.text} must be {shape.type.expects}.")
