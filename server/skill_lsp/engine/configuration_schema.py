"""The JSON Schema of `.skill-lsp.yaml`, from its shape and the rules' declarations."""

from __future__ import annotations

from typing import Any

from skill_lsp.engine.configuration_shape import (
    FORMAT_VERSION,
    LEVELS,
    OVERRIDABLE,
    OVERRIDE,
    PACK_MODES,
    PRESETS,
    configuration_shape,
)
from skill_lsp.rules.registry import all_rules, all_thresholds, packs, prefix_of
from skill_lsp.schema.shape import Shape

JsonSchema = dict[str, Any]


def _closed(properties: JsonSchema) -> JsonSchema:
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


def _texts(description: str) -> JsonSchema:
    return {"description": description, "type": ["array", "string", "null"], "items": {"type": "string"}}


def _described(key: str, shape: Shape) -> JsonSchema:
    """Texts need no more than their shape says. For the other keys, the rules and packs have more to tell."""
    if shape.type.name == "string or list":
        return _texts(shape.description)
    return {"description": shape.description, **_details(key)}


def _details(key: str) -> JsonSchema:
    if key == "version":
        return {"const": FORMAT_VERSION}
    if key == "baseline":
        return {"type": ["string", "null"]}
    if key == "preset":
        return {"enum": list(PRESETS)}
    if key == "bundles":
        return {"type": ["object", "null"], "additionalProperties": {"type": "string"}}
    if key == "overrides":
        return {"type": "array", "items": {**_object(OVERRIDE), "required": ["files"]}}
    if key == "packs":
        modes = {"enum": [*PACK_MODES, True, False]}
        return _closed({pack.name: {"description": pack.description, **modes} for pack in packs()})
    if key == "rules":
        return _closed(_levels())
    if key == "thresholds":
        return _closed(
            {
                name: {
                    "description": each.description,
                    "type": "number",
                    "minimum": 0,
                    "default": each.default,
                }
                for name, each in all_thresholds().items()
            }
        )
    raise ValueError(f"The setting {key} has no JSON Schema yet")


def _levels() -> JsonSchema:
    level = {"$ref": "#/$defs/level"}
    groups = [*(pack.name for pack in packs()), *(prefix_of(rule.id) for rule in all_rules())]
    rules = {
        spelling: {**level, "description": rule.summary}
        for rule in all_rules()
        for spelling in (rule.id, rule.name)
    }
    return dict.fromkeys(groups, level) | rules


def _object(shape: Shape) -> JsonSchema:
    properties: JsonSchema = {}
    for key, field in shape.fields.items():
        if key == "$schema":
            properties[key] = {"type": "string"}
        else:
            properties[key] = {"$ref": f"#/$defs/{key}"} if key in OVERRIDABLE else _described(key, field)
    return {"description": shape.description, **_closed(properties)}


def configuration_schema() -> JsonSchema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "skill-lsp configuration",
        **_object(configuration_shape(may_leave_workspace=False)),
        "$defs": {
            "level": {"enum": [*LEVELS, True, False]},
            **{key: _described(key, shape) for key, shape in OVERRIDABLE.items()},
        },
    }
