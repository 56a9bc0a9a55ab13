"""How Codex reads a skill's frontmatter. Source: `codex-rs/skills/src/parser.rs` at 12d34f8."""

from __future__ import annotations

import re

from skill_lsp.hosts.entries import Cause, Entry, Reason
from skill_lsp.hosts.fields import (
    NO_FRONTMATTER,
    in_single_quotes,
    missing,
    not_text,
    parse_fields,
    split_frontmatter,
    too_long,
)
from skill_lsp.hosts.session import Found
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.data.yaml_text import parse_yaml

_FRONTMATTER = r"[ \t]*+---[ \t]*+\n((?:.*+\n)+?)[ \t]*+---[ \t]*+(?:\n|\Z)"
_LONGEST_NAME = 64
_KEYS = ("name", "description", "metadata")


def read_skill(found: Found) -> Entry:
    frontmatter, _ = split_frontmatter(found.document.text, _FRONTMATTER)
    if frontmatter is None:
        return found.refused(NO_FRONTMATTER)
    fields = parse_fields(frontmatter, _Repair(), allows_repeats=True)
    if isinstance(fields, Reason):
        return found.refused(fields)
    if fault := _type_fault(fields):
        return found.refused(fault)
    name, description = (" ".join(fields.string(key).split()) for key in ("name", "description"))
    name = name or found.name_by_place
    if len(name) > _LONGEST_NAME:
        return found.refused(too_long("name", _LONGEST_NAME))
    return found.listed(name, description) if description else found.refused(missing("description"))


def _type_fault(fields: Node) -> Reason | None:
    """It reads three keys, and minds only those."""
    for key in _KEYS:
        values = [value for each, value in fields.pairs if each.text == key]
        if len(values) > 1:
            return Reason(Cause.BAD_FRONTMATTER, f"Its frontmatter has {key} twice.", "Keep one.", field=key)
        if values and key == "metadata" and values[0].type not in ("map", "null"):
            return Reason(
                Cause.BAD_FIELD, "Its metadata is not a map.", "Write keys and values under it.", field=key
            )
        if values and key != "metadata" and values[0].type in ("map", "list"):
            return not_text(key)
    return None


class _Repair:
    """Quotes a plain value that holds a colon or only looks like a list, line by line and outside block scalars."""

    def __init__(self) -> None:
        self._block_indent: int | None = None

    def __call__(self, line: str) -> str:
        indent = len(line) - len(line.lstrip(" "))
        if self._block_indent is not None and (indent > self._block_indent or not line.strip()):
            return line
        self._block_indent = None
        key, _, rest = line.partition(":")
        value = re.split(r"\s#", rest, maxsplit=1)[0].strip()
        if not key.strip() or not rest[:1].isspace() or not value or value[0] in "\"'":
            return line
        if value[0] in "|>":
            self._block_indent = indent
            return line
        is_broken = re.search(r":\s", value) or (value[0] in "[{@`" and parse_yaml(value).fault)
        return f"{key}: {in_single_quotes(value)}" if is_broken else line
