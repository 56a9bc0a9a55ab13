"""The format of an evaluation case: one YAML file that says what a rendered playbook must be like."""

from __future__ import annotations

import math
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.packs.playbook import shapes
from skill_lsp.packs.playbook.format import LEVELS, PROFILE_KEYS
from skill_lsp.packs.playbook.shapes import (
    FLAG,
    KEYS_AND_VALUES,
    REQUIRED_TEXT,
    SINGLE,
    TEXT,
    TEXTS,
    VERSION_NUMBER,
    ShapeError,
    part,
)
from skill_lsp.packs.playbook.versions import parse_range
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document

FORMAT = 1


def _no_range(node: Node) -> str:
    return (
        'versions must be a range such as ">=1.2 <2", "^1.2" or "1.x"'
        if parse_range(node.text) is None
        else ""
    )


def _no_weight(node: Node) -> str:
    is_weight = node.type == "number" and 0 < float(node.text) < math.inf
    return "" if is_weight else "a weight must be a number above 0"


_PROHIBITED = dict.fromkeys(("headings", "text", "sections"), TEXTS)
_EXPECTED = {**_PROHIBITED, "protected": TEXTS, "refusal": FLAG, "digest": TEXT}
PROPERTIES = ("renders", "fixture", *_EXPECTED, "secrets", "autonomy", "test_command")
CASE_SHAPE = Shape(
    noun="it",
    fields={
        "format": REQUIRED_TEXT,
        "id": REQUIRED_TEXT,
        "version": VERSION_NUMBER,
        "description": Shape(),
        "target": Shape(
            KEYS_AND_VALUES,
            fields={"playbook": REQUIRED_TEXT, "versions": Shape(SINGLE, objection=_no_range)},
            noun="target",
            required=True,
        ),
        "profile": Shape(KEYS_AND_VALUES, fields=dict.fromkeys(PROFILE_KEYS, TEXT)),
        "fixture": Shape(KEYS_AND_VALUES, fields={"path": TEXT, "digest": TEXT}),
        "inputs": Shape(KEYS_AND_VALUES),
        "autonomy": Shape(SINGLE, values=LEVELS),
        "expect": Shape(KEYS_AND_VALUES, fields=_EXPECTED),
        "prohibit": Shape(KEYS_AND_VALUES, fields=_PROHIBITED),
        "weights": Shape(
            KEYS_AND_VALUES, fields=dict.fromkeys(PROPERTIES, Shape(objection=_no_weight, needs_value=True))
        ),
    },
)


class Case(NamedTuple):
    fields: Node
    id: Node
    version: str
    playbook: Node
    versions: str
    profile: Node
    fixture: Node
    inputs: Node
    autonomy: str
    expect: Node
    prohibit: Node
    weights: dict[str, float]


def read_case(document: Document) -> Case | Fault:
    root, fault = document.data
    if document.source.fault:
        return Fault(Span(0, 0), f"the file {document.source.fault}")
    if fault:
        return Fault(fault.span, f"it is not valid YAML ({fault.message})")
    if root.type != "map" or not root.pairs:
        return Fault(document.head, "it must be a map with at least format, id and target")
    try:
        return _read(root)
    except ShapeError as error:
        return error.fault


def _read(root: Node) -> Case:
    shapes.require_fields(root, format=shapes.format_number(FORMAT))
    # A misspelt key would drop an assertion, and the case would pass for no reason.
    shapes.require(CASE_SHAPE, root, refuse_stray_keys=True)
    target, fixture, expect, prohibit = (
        part(root, key) for key in ("target", "fixture", "expect", "prohibit")
    )
    if fixture.pairs and not fixture.string("path").strip():
        raise ShapeError(shapes.key_span(fixture, "path"), "fixture has no path")
    _refuse_blank_entries(expect)
    _refuse_blank_entries(prohibit)
    if expect.is_true("refusal") and (len(expect.pairs) > 1 or prohibit.pairs):
        raise ShapeError(
            shapes.key_span(expect, "refusal"), "a refusal leaves no prompt for the other properties"
        )
    return Case(
        root,
        part(root, "id"),
        root.string("version"),
        part(target, "playbook"),
        target.string("versions") or "*",
        part(root, "profile"),
        fixture,
        part(root, "inputs"),
        root.string("autonomy"),
        expect,
        prohibit,
        {key.text: float(value.text) for key, value in part(root, "weights").pairs if key.text in PROPERTIES},
    )


def _refuse_blank_entries(properties: Node) -> None:
    for key in (*_PROHIBITED, "protected"):
        for node in part(properties, key).scalars():
            if not node.text.strip():
                raise ShapeError(node.span, f"an entry of {key} is empty")
