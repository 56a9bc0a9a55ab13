"""Reading YAML that must have a given shape. The first mismatch is raised, with its place."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from skill_lsp.model.spelling import nearest
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node


class ShapeError(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(span, message)


def given(parent: Node, key: str) -> Node | None:
    """A key with no value counts as left out."""
    node = parent.get(key)
    return node if node and node.type != "null" else None


def key_span(parent: Node, key: str) -> Span:
    """Where a key is written, else the first key of the map that lacks it."""
    pair = parent.pair(key) or next(iter(parent.pairs), None)
    return pair[0].span if pair else parent.span


def a_map(parent: Node, key: str) -> Node:
    node = given(parent, key)
    if node and node.type != "map":
        raise ShapeError(key_span(parent, key), f"{key} must be a map of keys and values")
    return node or EMPTY_MAP


def a_scalar(parent: Node, key: str) -> Node | None:
    node = given(parent, key)
    if node and node.type in ("map", "list"):
        raise ShapeError(key_span(parent, key), f"{key} must be a single value")
    return node


def a_text(parent: Node, key: str) -> str:
    node = a_scalar(parent, key)
    return node.text if node else ""


def required(parent: Node, key: str, owner: str) -> Node:
    node = a_scalar(parent, key)
    if not node or not node.text.strip():
        raise ShapeError(key_span(parent, key), f"{owner} has no {key}")
    return node


def scalars(parent: Node, key: str) -> tuple[Node, ...]:
    """A list of single values. One value stands for a list of one."""
    node = given(parent, key)
    if node and len(node.scalars()) != (len(node.items) if node.type == "list" else 1):
        raise ShapeError(key_span(parent, key), f"{key} must be a list of single values")
    return node.scalars() if node else ()


def a_choice(parent: Node, key: str, choices: Sequence[str], default: str = "") -> str:
    node = a_scalar(parent, key)
    if node and node.text not in choices:
        raise ShapeError(node.span, f'{key} is "{node.text}", and must be one of {", ".join(choices)}')
    return node.text if node else default


def a_flag(parent: Node, key: str) -> bool | None:
    node = a_scalar(parent, key)
    if node and node.type != "boolean":
        raise ShapeError(node.span, f"{key} must be true or false")
    return node.text.lower() == "true" if node else None


def require_format(parent: Node, newest: int) -> None:
    """Read before anything else, because a newer format may give every other key a new meaning."""
    node = a_scalar(parent, "format")
    if node and node.text not in map(str, range(1, newest + 1)):
        advice = "; upgrade skill-lsp" if node.text.strip("0").isdigit() else ""
        raise ShapeError(
            node.span, f'its format is "{node.text}", and this version reads format {newest}{advice}'
        )


def stray_keys(node: Node, known: Collection[str]) -> list[Fault]:
    """Keys that are unknown or repeated. Those that start with `x-` are the user's own."""
    faults, seen = [], set()
    for key, _ in node.pairs:
        if key.text in seen:
            faults.append(Fault(key.span, f'"{key.text}" is given twice'))
        elif key.text not in known and not key.text.startswith("x-"):
            meant = nearest(key.text, known) if len(faults) < 10 else None
            hint = f"did you mean {meant}?" if meant else f"the keys are {', '.join(known)}"
            faults.append(Fault(key.span, f'"{key.text}" is no key here ({hint})'))
        seen.add(key.text)
    return faults
