"""Reading a playbook from its frontmatter and body."""

from __future__ import annotations

import re

from skill_lsp.packs.playbook import shapes
from skill_lsp.packs.playbook.format import (
    AUTONOMY_KEYS,
    FORMAT,
    INPUT_ID,
    INPUT_TYPES,
    KINDS,
    RESULTS,
    STATUSES,
    Input,
    Playbook,
    Run,
    Step,
    type_mismatch,
)
from skill_lsp.packs.playbook.shapes import (
    FLAG,
    KEYS_AND_VALUES,
    SINGLE,
    TEXT,
    TEXTS,
    VERSION_NUMBER,
    ShapeError,
    given,
)
from skill_lsp.packs.playbook.template import parse_template
from skill_lsp.schema.shape import Shape, ValueType
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node
from skill_lsp.syntax.document import Document

_DATE = r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])"
_ENTRIES = ValueType("list", "a list", lambda node: node.type in ("map", "list"), holds_many=True)

_INPUT = Shape(
    fields={
        "id": TEXT,
        "description": TEXT,
        "type": Shape(SINGLE, values=INPUT_TYPES),
        "required": FLAG,
        "default": Shape(),
        "choices": TEXTS,
        "secret": FLAG,
    }
)
_RUN = Shape(
    fields={
        "version": VERSION_NUMBER,
        "date": Shape(
            SINGLE,
            objection=lambda node: (
                "" if re.fullmatch(_DATE, node.text) else "date must be written as 2026-03-31"
            ),
        ),
        "environment": TEXT,
        "fixture": TEXT,
        "result": Shape(SINGLE, values=RESULTS),
        "notes": Shape(),
    }
)
FIELDS = {
    "format": shapes.format_number(FORMAT),
    "version": VERSION_NUMBER,
    "status": Shape(SINGLE, values=STATUSES),
    "kind": Shape(SINGLE, values=KINDS),
    "autonomy": Shape(KEYS_AND_VALUES, fields=dict.fromkeys(AUTONOMY_KEYS, TEXT)),
    "inputs": Shape(_ENTRIES, each=_INPUT),
    "steps": Shape(_ENTRIES, each=Shape(fields={"id": TEXT, "title": TEXT})),
    "scope": TEXTS,
    "protected": TEXTS,
    "stacks": TEXTS,
    "changelog": Shape(_ENTRIES, each=Shape(fields={"version": TEXT, "date": Shape(), "changes": Shape()})),
    "evidence": Shape(fields=_RUN.fields, each=_RUN),
    "replaced_by": TEXT,
    "reason": TEXT,
}


def read_playbook(document: Document) -> Playbook:
    playbook = Playbook(parse_template(document.text, document.body_start))
    try:
        fields, is_nested = _fields(document)
        shapes.require_fields(fields, format=FIELDS["format"])
        # The inputs come first, so that completion has them while the rest is half typed.
        shapes.require_fields(fields, inputs=FIELDS["inputs"])
        inputs = tuple(_input(name, entry) for name, entry in _entries(fields, "inputs", "id"))
        playbook = playbook._replace(fields=fields, inputs=inputs)
        playbook = _with_the_rest(playbook, _stray_keys(fields, is_nested))
    except ShapeError as error:
        return playbook._replace(fault=error.fault)
    if not document.text[document.body_start :].strip():
        return playbook._replace(fault=Fault(document.head, "it has no body, so there is no prompt"))
    return playbook._replace(fault=playbook.template.fault)


def _fields(document: Document) -> tuple[Node, bool]:
    """A `*.playbook.md` file may leave out the `playbook:` level."""
    frontmatter = document.frontmatter
    if frontmatter and frontmatter.fault:
        # Hosts forgive a loose `description`, and the frontmatter's other keys are not ours to judge.
        ours = ("playbook",) if document.fields.pair("playbook") else FIELDS
        damage = next((damage.fault for damage in frontmatter.damaged if damage.key.text in ours), None)
        if damage or not (frontmatter.damaged and frontmatter.closed):
            span, message = damage or frontmatter.fault
            raise ShapeError(span, f"its frontmatter is not valid YAML ({message})")
    if document.fields.pair("playbook"):
        shapes.require_fields(document.fields, playbook=Shape(KEYS_AND_VALUES))
        return shapes.part(document.fields, "playbook"), True
    return document.fields, False


def _stray_keys(fields: Node, is_nested: bool) -> list[Fault]:
    """At the top of the frontmatter, other keys are the host's."""
    stray = (
        shapes.require(Shape(fields=FIELDS), fields) if is_nested else shapes.require_fields(fields, **FIELDS)
    )
    # An entry that is named twice has a rule of its own.
    names = {
        name.span for key in ("inputs", "steps", "changelog") for name, _ in shapes.part(fields, key).pairs
    }
    return sorted(fault for fault in stray if fault.span not in names)


def _with_the_rest(playbook: Playbook, stray_keys: list[Fault]) -> Playbook:
    fields = playbook.fields
    steps = _entries(fields, "steps", "id")
    return playbook._replace(
        version=fields.string("version"),
        status=fields.string("status") or "draft",
        kind=fields.string("kind"),
        autonomy=shapes.part(fields, "autonomy"),
        steps=tuple(Step(name, entry.string("title") or name.text) for name, entry in steps),
        scope=shapes.part(fields, "scope").scalars(),
        protected=shapes.part(fields, "protected").scalars(),
        stacks=tuple(node.text for node in shapes.part(fields, "stacks").scalars()),
        logged_versions=tuple(name.text for name, _ in _entries(fields, "changelog", "version")),
        runs=_runs(shapes.part(fields, "evidence")),
        replaced_by=given(fields, "replaced_by"),
        reason=fields.string("reason"),
        stray_keys=tuple(stray_keys),
    )


def _entries(fields: Node, key: str, name_key: str) -> list[tuple[Node, Node]]:
    """Names with their maps, from a list of maps or of bare names, or from a map by name."""
    node = shapes.part(fields, key)
    entries = [(name, entry if entry.type == "map" else EMPTY_MAP) for name, entry in node.pairs]
    for item in node.items:
        is_map = item.type == "map"
        name = given(item, name_key) if is_map else item
        if not name or name.type in ("list", "null") or (is_map and not name.text.strip()):
            span = shapes.key_span(item, name_key) if is_map else shapes.key_span(fields, key)
            raise ShapeError(span, f"an entry of {key} has no {name_key}")
        entries.append((name, item if is_map else EMPTY_MAP))
    return entries


def _runs(evidence: Node) -> tuple[Run, ...]:
    items = evidence.items if evidence.type == "list" else (evidence,)
    return tuple(
        Run(
            item.string("version"),
            item.string("date"),
            item.string("environment"),
            item.string("fixture"),
            passed=item.string("result") != "failed",
        )
        for item in items
        if item.pairs or (item.text.strip() and item.type != "null")
    )


def _input(name: Node, entry: Node) -> Input:
    if not re.fullmatch(INPUT_ID, name.text):
        raise ShapeError(name.span, f'"{name.text}" cannot be an input ID: use letters, digits, _ and -')
    default = given(entry, "default")
    kind = entry.string("type") or (default.type if default and default.type in INPUT_TYPES else "text")
    is_required = entry.is_true("required") if given(entry, "required") else not default and kind != "boolean"
    choices = tuple(node.text for node in shapes.part(entry, "choices").scalars())
    declared = Input(
        name, entry.string("description"), kind, is_required, default, choices, entry.is_true("secret")
    )
    if default and (mismatch := type_mismatch(declared, default)):
        raise ShapeError(default.span, f"the default of {mismatch}")
    return declared
