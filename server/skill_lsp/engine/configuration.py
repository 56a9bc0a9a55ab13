"""Reading `.skill-lsp.yaml` and editor settings, with each mistake at its place."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from skill_lsp.model import paths
from skill_lsp.model.findings import SEVERITIES
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import Level, Override, Settings
from skill_lsp.model.spelling import nearest
from skill_lsp.model.text import Span
from skill_lsp.rules.registry import PACK_NAMES, UnknownRuleError, all_thresholds, expand
from skill_lsp.syntax.data.json_text import parse_json
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document

FORMAT_VERSION = 1
PRESETS = ("default", "strict")
PACK_MODES = ("auto", "on", "off")
LEVELS: tuple[Level, ...] = (*SEVERITIES, "off", "on")
OVERRIDE_KEYS = ("files", "preset", "packs", "rules", "thresholds")
KEYS = (
    "version",
    "$schema",
    *OVERRIDE_KEYS[1:],
    "exclude",
    "overrides",
    "bundles",
    "known-names",
    "runtime-paths",
)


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
    return _Reader(may_leave_workspace=False).read(root)


def read_editor_settings(settings: object) -> tuple[Configuration, list[Fault]]:
    """These are the user's own, so a bundle may lie outside the workspace."""
    root, fault = parse_json(json.dumps(settings))
    return (Configuration(), [fault]) if fault else _Reader(may_leave_workspace=True).read(root)


class _Reader:
    def __init__(self, may_leave_workspace: bool) -> None:
        self._may_leave_workspace = may_leave_workspace
        self._mistakes: list[Fault] = []

    def read(self, root: Node) -> tuple[Configuration, list[Fault]]:
        return Configuration(self._fields(root, KEYS)), self._mistakes

    def _mistake(self, node: Node, message: str) -> None:
        self._mistakes.append(Fault(node.span, one_line(message)))

    def _fields(self, node: Node, keys: Collection[str]) -> dict[str, Any]:
        readers: dict[str, Callable[[Node], Any]] = {
            "version": self._version,
            "preset": lambda value: self._choice(value, PRESETS, "preset"),
            "packs": self._packs,
            "rules": self._rules,
            "thresholds": self._thresholds,
            "overrides": self._overrides,
            "bundles": self._bundles,
        }
        fields = {}
        for key, value in self._pairs(node):
            if self._choice(key, keys, "setting") and value.type != "null" and key.text != "$schema":
                fields[key.text.replace("-", "_")] = readers.get(key.text, self._strings)(value)
        fields.pop("version", None)
        return fields

    def _pairs(self, node: Node) -> Iterator[tuple[Node, Node]]:
        # Lua has one value for an empty list and an empty map.
        if node.type not in ("map", "null") and (node.type != "list" or node.items):
            self._mistake(node, "Expected keys with values here.")
        seen = set()
        for key, value in node.pairs:
            if key.text in seen:
                self._mistake(key, f'"{key.text}" is given twice.')
            seen.add(key.text)
            yield key, value

    def _choice(self, node: Node, choices: Collection[str], noun: str) -> Any:
        if node.text in choices:
            return node.text
        meant = nearest(node.text, choices, 0.5 if len(choices) < 20 else 0.0)
        hint = f"Did you mean {meant}?" if meant else f"Choose from {', '.join(choices)}."
        self._mistake(
            node, f'"{node.text}" is no {noun}. {hint}' if node.text else f"Expected a {noun} here. {hint}"
        )
        return None

    def _version(self, node: Node) -> None:
        if node.text != str(FORMAT_VERSION):
            self._mistake(
                node, f"This release reads version {FORMAT_VERSION} of the configuration. Upgrade skill-lsp."
            )

    def _strings(self, node: Node) -> tuple[str, ...]:
        for item in node.items if node.type == "list" else (node,):
            if item.type in ("list", "null") or item.pairs:
                self._mistake(item, "Expected a text here. Quote one that starts with * or {.")
        return tuple(item.text for item in node.scalars())

    def _switch(self, node: Node, choices: Collection[str], noun: str) -> Any:
        return (
            ("on" if node.plain() else "off") if node.type == "boolean" else self._choice(node, choices, noun)
        )

    def _packs(self, node: Node) -> dict[str, str]:
        pairs = self._pairs(node)
        return {
            self._choice(key, PACK_NAMES, "pack"): self._switch(value, PACK_MODES, "mode")
            for key, value in pairs
        }

    def _rules(self, node: Node) -> dict[str, Level]:
        groups = []
        for key, value in self._pairs(node):
            try:
                groups.append((expand([key.text]), self._switch(value, LEVELS, "severity")))
            except UnknownRuleError as error:
                self._mistake(key, str(error))
        # One rule's own entry wins over its prefix's or its pack's, in whatever order they stand.
        return {
            rule: level
            for ids, level in sorted(groups, key=lambda group: -len(group[0]))
            for rule in sorted(ids)
        }

    def _thresholds(self, node: Node) -> dict[str, float]:
        thresholds = {}
        for key, value in self._pairs(node):
            if not self._choice(key, all_thresholds(), "threshold"):
                continue
            if value.type == "number" and value.plain() >= 0:
                thresholds[key.text] = value.plain()
            else:
                self._mistake(value, f"{key.text} takes a number, 0 or more.")
        return thresholds

    def _overrides(self, node: Node) -> tuple[Override, ...]:
        if node.type != "list":
            self._mistake(node, "Expected a list here, each item with `files` and its settings.")
        overrides = []
        for item in node.items:
            before = len(self._mistakes)
            fields = self._fields(item, OVERRIDE_KEYS)
            if fields.get("files"):
                overrides.append(Override(**fields))
            elif len(self._mistakes) == before:
                self._mistake(item, "An override needs `files`.")
        return tuple(overrides)

    def _bundles(self, node: Node) -> dict[str, str]:
        bundles = {}
        for key, value in self._pairs(node):
            folder = value.text.replace("\\", "/")
            is_outside = folder.startswith(("/", "~")) or folder[1:2] == ":" or paths.join("", folder) is None
            if not folder or "/" in key.text:
                self._mistake(key, "Expected a bundle's name and its folder here.")
            elif is_outside and not self._may_leave_workspace:
                self._mistake(
                    value,
                    "This folder is outside the workspace. Only your editor's settings can name such a one.",
                )
            else:
                bundles[key.text] = folder if is_outside else paths.join("", folder) or ""
        return bundles
