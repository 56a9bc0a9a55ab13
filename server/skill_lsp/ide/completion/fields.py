"""Frontmatter keys and values. Half-typed YAML does not parse, so this reads lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.registry import schema_for
from skill_lsp.ide.completion.names import name_items
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.completion import Completions, Cursor, Item, fits
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.markdown.frontmatter import MAX_FRONTMATTER_LENGTH

_DELIMITER = re.compile(r"^---[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^([A-Za-z_][\w.-]*+)[ \t]*:", re.MULTILINE)
_LAST_WORD = re.compile(r"""(?:^|[\s,\["'])([\w:.-]*)$""")
_NAMED_KINDS = {"skill": Kind.SKILL, "agent": Kind.AGENT}


def complete_field(cursor: Cursor) -> Completions | None:
    """None outside the frontmatter."""
    text, offset = cursor.document.text, cursor.offset
    if not (opener := _DELIMITER.match(text)) or not opener.end() < offset <= MAX_FRONTMATTER_LENGTH:
        return None
    closer = _DELIMITER.search(text, opener.end(), MAX_FRONTMATTER_LENGTH)
    if offset > closer.start() if closer else "\n\n" in text[: offset - 1]:
        return None
    keys = list(_KEY.finditer(text, 0, closer.start() if closer else offset))
    if re.fullmatch(r"(?:[A-Za-z_][\w.-]*)?", cursor.before):
        others = {key[1] for key in keys if not key.start() <= offset < key.end()}
        return _complete_key(cursor, others)
    owner = next((key for key in reversed(keys) if key.end() <= offset), None)
    schema = schema_for(cursor.role)
    field = schema.fields.get(owner[1]) if schema and owner else None
    return (
        _complete_value(cursor, field, text[owner.end() : offset])
        if owner and field
        else cursor.offer("", ())
    )


def _key_suffix(cursor: Cursor, separator: str) -> str:
    return "" if re.match(r"[\w.-]*[ \t]*:", cursor.after) else separator


def _complete_key(cursor: Cursor, present: set[str]) -> Completions:
    schema, typed = schema_for(cursor.role), cursor.before
    fields = schema.fields if schema else {}
    items = (
        Item(name, "key", fields[name].description, _key_suffix(cursor, ": "))
        for name in sorted(fields, key=lambda name: not fields[name].required)
        if fields[name].is_documented and name not in present and fits(typed, name)
    )
    return cursor.offer(typed, items)


def _complete_value(cursor: Cursor, field: Shape, written: str) -> Completions:
    """`written` runs from the key's colon to the cursor."""
    word = _LAST_WORD.search(written[-200:])
    if not word or not written[:1].isspace():
        return cursor.offer("", ())
    typed = word[1]
    earlier = written[: len(written) - len(typed)]
    if field.type.name == "map":
        indents = re.findall(r"\n( +)(?=\S|\Z)", earlier)
        has_room = bool(indents) and cursor.before == indents[0] + typed
    elif "list" in field.type.name:
        has_room = earlier.count("(") == earlier.count(")") and typed != "-"
    else:
        has_room = not earlier.strip(" \t\"'")
    taken = set(re.findall(r"[\w.-]+(?::[\w.-]+)*+(?!\()", earlier))
    items = (
        item for item in _values(cursor, field, typed) if fits(typed, item.label) and item.label not in taken
    )
    return cursor.offer(typed, items if has_room else ())


def _values(cursor: Cursor, field: Shape, typed: str) -> Iterator[Item]:
    if kind := _NAMED_KINDS.get(field.noun):
        yield from name_items(cursor, typed, {kind})
    suffix = _key_suffix(cursor, ":") if field.type.name == "map" else ""
    for value in ("true", "false") if field.type.name == "boolean" else field.values:
        yield Item(value, "value", field.noun, suffix)
