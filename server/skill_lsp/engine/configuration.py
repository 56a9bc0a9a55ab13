"""Reading `.skill-lsp.yaml` and editor settings, with each mistake at its place."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from skill_lsp.engine.configuration_shape import is_outside, mistakes_in
from skill_lsp.model import paths
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import Override, Settings
from skill_lsp.model.text import Span
from skill_lsp.rules.registry import expand
from skill_lsp.syntax.data.json_text import parse_json
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document


class Configuration(NamedTuple):
    """Only what was written, by the field names of `Settings`."""

    values: Mapping[str, Any] = MappingProxyType({})

    def over(self, other: Configuration) -> Settings:
        """This one wins: for a whole value, or entry by entry in a map."""
        merged = {**other.values, **self.values}
        for key in ("packs", "rules", "thresholds", "bundles"):
            merged[key] = {**other.values.get(key, {}), **self.values.get(key, {})}
        return Settings(**merged)


def read_configuration(document: Document) -> tuple[Configuration, list[Fault]]:
    if document.source.fault:
        return Configuration(), [Fault(Span(0, 0), f"The file {document.source.fault}.")]
    root, fault = document.data
    if fault:
        return Configuration(), [Fault(fault.span, one_line(f"This is not valid YAML: {fault.message}."))]
    return _read(root, may_leave_workspace=False)


def read_editor_settings(settings: object) -> tuple[Configuration, list[Fault]]:
    """These are the user's own, so a bundle may lie outside the workspace."""
    root, fault = parse_json(json.dumps(settings))
    return (Configuration(), [fault]) if fault else _read(root, may_leave_workspace=True)


def _read(root: Node, may_leave_workspace: bool) -> tuple[Configuration, list[Fault]]:
    if mistakes := mistakes_in(root, may_leave_workspace):
        return Configuration(), mistakes
    return Configuration(_values(root)), []


def _values(node: Node) -> dict[str, Any]:
    """Of a map that fits its shape. A key without a reader of its own holds texts."""
    readers: dict[str, Callable[[Node], Any]] = {
        "preset": lambda value: value.text,
        "packs": lambda value: {key.text: _switch(mode) for key, mode in value.pairs},
        "rules": _levels,
        "thresholds": lambda value: {key.text: number.plain() for key, number in value.pairs},
        "overrides": lambda value: tuple(Override(**_values(item)) for item in value.items),
        "bundles": lambda value: {key.text: _folder(folder) for key, folder in value.pairs},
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


def _folder(node: Node) -> str:
    folder = node.text.replace("\\", "/")
    return folder if is_outside(folder) else paths.join("", folder) or ""
