"""The format of an evaluation case: one YAML file that says what a rendered playbook must be like."""

from __future__ import annotations

import math
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.packs.playbook import shapes
from skill_lsp.packs.playbook.format import LEVELS, PROFILE_KEYS, read_version
from skill_lsp.packs.playbook.shapes import ShapeError
from skill_lsp.packs.playbook.versions import parse_range
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document

FORMAT = 1
KEYS = (
    "format", "id", "version", "description", "target", "profile", "fixture", "inputs", "autonomy", "expect",
    "prohibit", "weights",
)  # fmt: skip
TARGET_KEYS = ("playbook", "versions")
FIXTURE_KEYS = ("path", "digest")
PROHIBIT_KEYS = ("headings", "text", "sections")
EXPECT_KEYS = (*PROHIBIT_KEYS, "protected", "refusal", "digest")
PROPERTIES = ("renders", "fixture", *EXPECT_KEYS, "secrets", "autonomy", "test_command")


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
    shapes.require_format(root, FORMAT)
    _refuse_stray_keys(root, KEYS)
    shapes.required(root, "format", "it")
    if not shapes.given(root, "target"):
        raise ShapeError(shapes.key_span(root, "target"), "it has no target")
    target = _part(root, "target", TARGET_KEYS)
    versions = shapes.a_scalar(target, "versions")
    if versions and parse_range(versions.text) is None:
        raise ShapeError(versions.span, 'versions must be a range such as ">=1.2 <2", "^1.2" or "1.x"')
    profile, fixture = _part(root, "profile", PROFILE_KEYS), _part(root, "fixture", FIXTURE_KEYS)
    for key in PROFILE_KEYS:
        shapes.a_scalar(profile, key)
    if fixture.pairs:
        shapes.required(fixture, "path", "fixture")
    expect, prohibit = _part(root, "expect", EXPECT_KEYS), _part(root, "prohibit", PROHIBIT_KEYS)
    for part in (expect, prohibit):
        for key in (*PROHIBIT_KEYS, "protected"):
            if blank := next((node for node in shapes.scalars(part, key) if not node.text.strip()), None):
                raise ShapeError(blank.span, f"an entry of {key} is empty")
    if shapes.a_flag(expect, "refusal") and (len(expect.pairs) > 1 or prohibit.pairs):
        raise ShapeError(
            shapes.key_span(expect, "refusal"), "a refusal leaves no prompt for the other properties"
        )
    for part in (expect, fixture):
        shapes.a_scalar(part, "digest")
    return Case(
        root,
        shapes.required(root, "id", "it"),
        read_version(root),
        shapes.required(target, "playbook", "target"),
        versions.text if versions else "*",
        profile,
        fixture,
        shapes.a_map(root, "inputs"),
        shapes.a_choice(root, "autonomy", LEVELS),
        expect,
        prohibit,
        {
            key.text: _weight(value)
            for key, value in _part(root, "weights", PROPERTIES).pairs
            if key.text in PROPERTIES
        },
    )


def _part(root: Node, key: str, known: tuple[str, ...]) -> Node:
    _refuse_stray_keys(node := shapes.a_map(root, key), known)
    return node


def _refuse_stray_keys(node: Node, known: tuple[str, ...]) -> None:
    """A misspelt key would drop an assertion, and the case would pass for no reason."""
    for fault in shapes.stray_keys(node, known):
        raise ShapeError(*fault)


def _weight(node: Node) -> float:
    if node.type != "number" or not 0 < float(node.text) < math.inf:
        raise ShapeError(node.span, "a weight must be a number above 0")
    return float(node.text)
