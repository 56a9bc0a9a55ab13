"""Turning a rule off or a pack on in `.skill-lsp.yaml`, with one splice that leaves comments and layout alone."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from skill_lsp.engine.configuration import read_configuration
from skill_lsp.model import globs
from skill_lsp.model.edits import Edit, apply_edits, insert
from skill_lsp.rules.registry import find_rule
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

_RULES = "rules"
_OVERRIDES = "overrides"
_INDENT = "  "


class _Entry(NamedTuple):
    section: str
    key: str
    value: str


def turn_off_for_file(configuration: Document, rule: str, path: str) -> Edit | None:
    """For a file that can hold no comment. None unless the edited file reads as before, with one more override."""
    if read_configuration(configuration)[1] or not globs.compiled((_pattern(path),)).verdict(path, False):
        return None
    root = configuration.data.root
    edit = _appended_override(configuration, root, _override(rule, path))
    edited = Document(apply_edits(configuration.source, [edit]), configuration.format)
    wanted: dict[str, Any] = root.plain() or {}
    wanted[_OVERRIDES] = [*(wanted.get(_OVERRIDES) or ()), {"files": [_pattern(path)], _RULES: {rule: "off"}}]
    return edit if not edited.data.fault and edited.data.root.plain() == wanted else None


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[*?[]|\s\Z", r"[\g<0>]", path.replace("\\", "\\\\"))


def _override(rule: str, path: str) -> str:
    return f"{{files: [{json.dumps(_pattern(path), ensure_ascii=False)}], {_RULES}: {{{rule}: off}}}}"


def _appended_override(document: Document, root: Node, override: str) -> Edit:
    """Last, because later ones win."""
    if not (pair := root.pair(_OVERRIDES)):
        return _new_key(document, root, _OVERRIDES, f"- {override}")
    heading, overrides = pair
    if overrides.style == "[":
        return insert(overrides.span.end - 1, f", {override}" if overrides.items else override)
    if not overrides.items:
        return _line_after(document, heading, f"{_indent_of(document, heading)}{_INDENT}- {override}")
    last = max((node for node in overrides.walk() if node.style or node.text), key=lambda node: node.span.end)
    dash = document.text.rindex("-", 0, overrides.items[0].span.start)
    return _line_after(document, last, f"{' ' * (dash - document.lines.line_at(dash).start)}- {override}")


def turn_off(configuration: Document, rule: str) -> Edit | None:
    """None unless the edited file reads exactly as before, but for that one rule."""
    key = _key_for(rule, configuration.data.root.get(_RULES))
    return _set_entry(configuration, _Entry(_RULES, key, "off"), rule)


def turn_pack_on(configuration: Document, pack: str) -> Edit | None:
    return _set_entry(configuration, _Entry("packs", pack, "on"), pack)


def _set_entry(configuration: Document, entry: _Entry, subject: str) -> Edit | None:
    if read_configuration(configuration)[1]:
        return None
    root = configuration.data.root
    edit = _splice(configuration, root, entry)
    edited = Document(apply_edits(configuration.source, [edit]), configuration.format)
    settings, mistakes = read_configuration(edited)
    if mistakes or settings.values.get(entry.section, {}).get(subject) != entry.value:
        return None
    wanted: dict[str, Any] = root.plain() or {}
    wanted[entry.section] = {**(wanted.get(entry.section) or {}), entry.key: entry.value}
    return edit if edited.data.root.plain() == wanted else None


def _key_for(rule: str, rules: Node | None) -> str:
    """A rule that is already listed, perhaps by its name, keeps its entry."""
    for key, _ in reversed(rules.pairs if rules else ()):
        if (listed := find_rule(key.text)) and listed.id == rule:
            return key.text
    return rule


def _splice(document: Document, root: Node, entry: _Entry) -> Edit:
    line = f"{entry.key}: {entry.value}"
    if not (pair := root.pair(entry.section)):
        if root.style == "{":
            return _first_in_braces(root, f"{entry.section}: {{{line}}}")
        return _new_key(document, root, entry.section, line)
    heading, section = pair
    if value := section.get(entry.key):
        return Edit(value.span, entry.value)
    if section.style == "{":
        return _first_in_braces(section, line)
    if section.pairs:
        last_key, last_value = section.pairs[-1]
        return _line_after(document, last_value, _indent_of(document, last_key) + line)
    if section.span.of(document.text):  # `null`, `~` or `[]`
        return Edit(section.span, f"{{{line}}}")
    return _line_after(document, heading, _indent_of(document, heading) + _INDENT + line)


def _new_key(document: Document, root: Node, key: str, line: str) -> Edit:
    indent = _indent_of(document, root.pairs[0][0]) if root.pairs else ""
    line_end = "\n" if document.text and not document.text.endswith("\n") else ""
    return insert(len(document.text), f"{line_end}{indent}{key}:\n{indent}{_INDENT}{line}\n")


def _first_in_braces(node: Node, entry: str) -> Edit:
    return insert(node.span.start + 1, f"{entry}, " if node.pairs else entry)


def _line_after(document: Document, node: Node, line: str) -> Edit:
    return insert(document.lines.line_at(node.span.end).end, f"\n{line}")


def _indent_of(document: Document, key: Node) -> str:
    return " " * (key.span.start - document.lines.line_at(key.span.start).start)
