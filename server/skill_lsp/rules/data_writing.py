"""Writing a value for completion, with stops where the user goes on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from skill_lsp.rules.completion import STOP
from skill_lsp.schema.shape import Shape

Outline: TypeAlias = "str | Sequence[Outline] | Mapping[str, Outline] | None"
"""None is a stop where any value may stand. A text may hold stops."""


def outline_of(shape: Shape) -> Outline:
    """The least that a value of this shape has."""
    if shape.type.name == "map":
        return {name: outline_of(field) for name, field in shape.fields.items() if field.required}
    if shape.type.name == "list":
        return [None]
    if shape.type.name == "string":
        return shape.values[0] if len(shape.values) == 1 else STOP
    return None


def as_json(outline: Outline, indent: str = "") -> str:
    """Editors turn the tabs into the file's own indentation."""
    if outline is None or isinstance(outline, str):
        return STOP if outline is None else f'"{outline}"'
    inner = indent + "\t"
    if isinstance(outline, Mapping):
        members, brackets = [f'"{key}": {as_json(value, inner)}' for key, value in outline.items()], "{}"
    else:
        members, brackets = [as_json(item, inner) for item in outline], "[]"
    lines = ",\n".join(inner + member for member in members or [STOP])
    return f"{brackets[0]}\n{lines}\n{indent}{brackets[1]}"


def as_toml(outline: Outline) -> str:
    if outline is None or isinstance(outline, str):
        return as_json(outline)
    if isinstance(outline, Mapping):
        return (
            "{ " + (", ".join(f"{key} = {as_toml(value)}" for key, value in outline.items()) or STOP) + " }"
        )
    return f"[{', '.join(map(as_toml, outline))}]"
