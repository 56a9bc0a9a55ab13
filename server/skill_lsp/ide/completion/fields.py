"""Frontmatter keys and values. Half-typed YAML does not parse, so this reads lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.host_fields import Field, field_for, schema_for
from skill_lsp.ide.completion.names import name_items
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.completion import Completions, Cursor, Item, fits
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
    field = field_for(cursor.role, owner[1]) if owner else None
    return (
        _complete_value(cursor, field, text[owner.end() : offset])
        if owner and field
        else cursor.offer("", ())
    )


def _key_suffix(cursor: Cursor, separator: str) -> str:
    return "" if re.match(r"[\w.-]*[ \t]*:", cursor.after) else separator


def _complete_key(cursor: Cursor, present: set[str]) -> Completions:
    schema, typed = schema_for(cursor.role), cursor.before
    fields = sorted(schema.fields.values() if schema else (), key=lambda field: not field.required)
    items = (
        Item(field.name, "key", field.description, _key_suffix(cursor, ": "))
        for field in fields
        if field.is_documented and field.name not in present and fits(typed, field.name)
    )
    return cursor.offer(typed, items)


def _complete_value(cursor: Cursor, field: Field, written: str) -> Completions:
    """`written` runs from the key's colon to the cursor."""
    word = _LAST_WORD.search(written[-200:])
    if not word or not written[:1].isspace():
        return cursor.offer("", ())
    typed = word[1]
    earlier = written[: len(written) - len(typed)]
    if field.type == "map":
        indents = re.findall(r"\n( +)(?=\S|\Z)", earlier)
        has_room = bool(indents) and cursor.before == indents[0] + typed
    elif "list" in field.type:
        has_room = earlier.count("(") == earlier.count(")") and typed != "-"
    else:
        has_room = not earlier.strip(" \t\"'")
    taken = set(re.findall(r"[\w.-]+(?::[\w.-]+)*+(?!\()", earlier))
    items = (
        item for item in _values(cursor, field, typed) if fits(typed, item.label) and item.label not in taken
    )
    return cursor.offer(typed, items if has_room else ())


def _values(cursor: Cursor, field: Field, typed: str) -> Iterator[Item]:
    if kind := _NAMED_KINDS.get(field.names or ""):
        yield from name_items(cursor, typed, {kind})
    suffix = _key_suffix(cursor, ":") if field.type == "map" else ""
    for value in ("true", "false") if field.type == "boolean" else field.values:
        yield Item(value, "value", field.names or "", suffix)
