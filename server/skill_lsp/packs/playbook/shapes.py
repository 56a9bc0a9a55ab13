"""What the shapes of playbooks and cases share, and the wording of a mismatch. The first one is raised."""

from __future__ import annotations

from skill_lsp.model.spelling import nearest
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.versions import parse_version
from skill_lsp.schema.shape import BOOLEAN, MAP, SCALAR, Shape, ValueType
from skill_lsp.schema.validation import Cause, Mismatch, mismatches
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node

_MOST_SUGGESTIONS = 10

SINGLE = SCALAR._replace(expects="a single value")
SINGLES = ValueType(
    "string or list",
    "a list of single values",
    lambda node: len(node.scalars()) == (len(node.items) if node.type == "list" else 1),
    holds_many=True,
)
KEYS_AND_VALUES = MAP._replace(expects="a map of keys and values")

TEXT = Shape(SINGLE)
REQUIRED_TEXT = Shape(SINGLE, required=True)
TEXTS = Shape(SINGLES)
FLAG = Shape(BOOLEAN)
VERSION_NUMBER = Shape(
    SINGLE,
    objection=lambda node: (
        "" if parse_version(node.text) else f'version is "{node.text}", and must be like 1.2.0'
    ),
)


class ShapeError(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(span, message)


def given(parent: Node, key: str) -> Node | None:
    """A key with no value counts as left out."""
    node = parent.get(key)
    return node if node and node.type != "null" else None


def part(parent: Node, key: str) -> Node:
    return given(parent, key) or EMPTY_MAP


def key_span(parent: Node, key: str) -> Span:
    """Where a key is written, else the first key of the map that lacks it."""
    pair = parent.pair(key) or next(iter(parent.pairs), None)
    return pair[0].span if pair else parent.span


def format_number(newest: int) -> Shape:
    """Check it before anything else, because a newer format may give every other key a new meaning."""

    def objection(node: Node) -> str:
        if node.text in map(str, range(1, newest + 1)):
            return ""
        advice = "; upgrade skill-lsp" if node.text.strip("0").isdigit() else ""
        return f'its format is "{node.text}", and this version reads format {newest}{advice}'

    return Shape(SINGLE, objection=objection)


def require_fields(node: Node, **fields: Shape) -> list[Fault]:
    """Like `require`, for some keys of a map."""
    stray = require(Shape(fields=fields, is_open=True), node)
    own_keys = {key.span for key, _ in node.pairs}
    return [fault for fault in stray if fault.span not in own_keys]


def require(shape: Shape, node: Node, refuse_stray_keys: bool = False) -> list[Fault]:
    """Raises `ShapeError`. Returns the keys that are unknown or repeated; those with `x-` are the user's own."""
    stray: list[Fault] = []
    for mismatch in mismatches(shape, node):
        key = mismatch.key
        if mismatch.cause is Cause.REPEATED_KEY and key:
            stray.append(Fault(key.span, f'"{key.text}" is given twice'))
        elif mismatch.cause is Cause.UNKNOWN_KEY and key:
            if not key.text.startswith("x-"):
                stray.append(_unknown_key(key, mismatch.shape, suggest=len(stray) < _MOST_SUGGESTIONS))
        else:
            raise ShapeError(*_describe(mismatch))
        if stray and refuse_stray_keys:
            raise ShapeError(*stray[0])
    return stray


def _unknown_key(key: Node, shape: Shape, suggest: bool) -> Fault:
    meant = nearest(key.text, shape.fields) if suggest else None
    hint = f"did you mean {meant}?" if meant else f"the keys are {', '.join(shape.fields)}"
    return Fault(key.span, f'"{key.text}" is no key here ({hint})')


def _describe(mismatch: Mismatch) -> Fault:
    cause, shape, node, key, detail = mismatch
    if cause is Cause.MISSING_KEY:
        return Fault(key_span(node, detail), f"{shape.noun} has no {detail}")
    if cause is Cause.OBJECTION or not key:
        return Fault(node.span, detail)
    if cause is Cause.UNKNOWN_VALUE:
        return Fault(node.span, f'{key.text} is "{node.text}", and must be one of {", ".join(shape.values)}')
    return Fault((node if shape is FLAG else key).span, f"{key.text} must be {shape.type.expects}")
