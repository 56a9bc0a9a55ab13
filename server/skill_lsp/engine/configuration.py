"""Reading `.skill-lsp.yaml` and editor settings, with each mistake at its place."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from skill_lsp.engine.configuration_shape import configuration_shape, describe_mistakes, is_outside
from skill_lsp.model import paths
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import Override, Settings
from skill_lsp.model.text import LineIndex, Span
from skill_lsp.rules.registry import doubt_about, expand
from skill_lsp.schema.validation import Cause, mismatches
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node
from skill_lsp.syntax.data.yaml_text import parse_yaml
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.formats import DATA_FORMATS

_MAPS = ("packs", "rules", "thresholds", "bundles")
_MOST_BROKEN_LINES = 10
_FAULTS_OF_A_KEY = (Cause.UNKNOWN_KEY, Cause.REPEATED_KEY)


class Configuration(NamedTuple):
    """Only what was written, by the field names of `Settings`."""

    values: Mapping[str, Any] = MappingProxyType({})

    def laid_over(self, other: Configuration) -> Configuration:
        """This one wins: for a whole value, or entry by entry in a map."""
        merged = {**other.values, **self.values}
        for key in _MAPS:
            merged[key] = {**other.values.get(key, {}), **self.values.get(key, {})}
        return Configuration(merged)

    def over(self, other: Configuration) -> Settings:
        return Settings(**self.laid_over(other).values)


def read_configuration(document: Document) -> tuple[Configuration, list[Fault]]:
    """Beside mistakes, the entries that are good."""
    if document.source.fault:
        return Configuration(), [Fault(Span(0, 0), f"The file {document.source.fault}.")]
    root, fault = document.data
    if fault:
        readable, _ = _read(_without_broken_lines(document.text, fault), may_leave_workspace=False)
        return readable, [Fault(fault.span, one_line(f"This is not valid YAML: {fault.message}."))]
    return _read(root, may_leave_workspace=False)


def read_editor_settings(settings: object) -> tuple[Configuration, list[Fault]]:
    """These are the user's own, so a bundle may lie outside the workspace."""
    root, fault = DATA_FORMATS["json"].parse(json.dumps(settings))
    return (Configuration(), [fault]) if fault else _read(root, may_leave_workspace=True)


def doubts_about(document: Document) -> list[Fault]:
    """What is valid, and yet most likely not what was meant."""
    root = document.data.root
    overrides = root.get("overrides")
    levels = [each.get("rules") for each in (root, *(overrides.items if overrides else ()))]
    keys = (key for each in levels if each for key, _ in each.pairs)
    return [Fault(key.span, doubt) for key in keys if (doubt := doubt_about(key.text))]


def _without_broken_lines(text: str, fault: Fault | None) -> Node:
    lines = LineIndex(text)
    for _ in range(_MOST_BROKEN_LINES):
        if not fault:
            break
        start, end = lines.line_at(fault.span.start)
        text = text[:start] + " " * (end - start) + text[end:]
        root, fault = parse_yaml(text)
        if not fault:
            return root
    return EMPTY_MAP


def _read(root: Node, may_leave_workspace: bool) -> tuple[Configuration, list[Fault]]:
    shape = configuration_shape(may_leave_workspace)
    found = list(mismatches(shape, root))
    mistakes = describe_mistakes(found)
    if any(mismatch.node is root.get("version") for mismatch in found):
        return Configuration(), mistakes
    # Dropping an entry may leave the one around it incomplete, such as an override without `files`.
    while found:
        at_fault = {id(each.key if each.cause in _FAULTS_OF_A_KEY else each.node) for each in found}
        root = EMPTY_MAP if id(root) in at_fault else _without(root, at_fault)
        found = list(mismatches(shape, root))
    return Configuration(_values(root)), mistakes


def _without(node: Node, at_fault: set[int]) -> Node:
    items = tuple(_without(item, at_fault) for item in node.items if id(item) not in at_fault)
    pairs = tuple(
        (key, _without(value, at_fault))
        for key, value in node.pairs
        if id(key) not in at_fault and id(value) not in at_fault
    )
    is_emptied = bool(node.items) and not items
    return Node("null" if is_emptied else node.type, node.span, node.text, node.style, items, pairs)


def _values(node: Node) -> dict[str, Any]:
    """Of a map that fits its shape. A key without a reader of its own holds texts."""
    readers: dict[str, Callable[[Node], Any]] = {
        "preset": lambda value: value.text,
        "packs": lambda value: {key.text: _switch(mode) for key, mode in value.pairs},
        "rules": _levels,
        "thresholds": lambda value: {key.text: number.plain() for key, number in value.pairs},
        "overrides": lambda value: tuple(Override(**_values(item)) for item in value.items),
        "bundles": lambda value: {key.text: _path(folder) for key, folder in value.pairs},
        "baseline": _path,
        "vendored": lambda value: _texts(value) or ("!*",),
    }
    return {
        key.text.replace("-", "_"): readers.get(key.text, _texts)(value)
        for key, value in node.pairs
        if value.type != "null" and key.text not in ("$schema", "version")
    }


def _texts(node: Node) -> tuple[str, ...]:
    return tuple(item.text for item in node.scalars())


def _switch(node: Node) -> str:
    if node.type == "boolean":
        return "on" if node.plain() else "off"
    return node.text


def _levels(node: Node) -> dict[str, str]:
    """One rule's own entry wins over its prefix's or its pack's, in whatever order they stand."""
    groups = [(expand([key.text]), _switch(level)) for key, level in node.pairs]
    largest_first = sorted(groups, key=lambda group: -len(group[0]))
    return {rule: level for ids, level in largest_first for rule in sorted(ids)}


def _path(node: Node) -> str:
    path = node.text.replace("\\", "/")
    return path if is_outside(path) else paths.join("", path) or ""
