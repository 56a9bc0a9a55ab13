"""The playbook format: a `playbook:` map in the frontmatter, and a template as the body."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.packs.playbook import shapes
from skill_lsp.packs.playbook.shapes import ShapeError
from skill_lsp.packs.playbook.template import Template, parse_template
from skill_lsp.packs.playbook.versions import parse_version
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node
from skill_lsp.syntax.document import Document

FORMAT = 1
STATUSES = ("draft", "reviewed", "validated", "battle-tested", "deprecated")
KINDS = ("inspect", "bugfix", "implementation", "migration", "dependency", "frontend")
LEVELS = ("observe", "plan", "implement", "release")
INPUT_TYPES = ("text", "boolean", "list")
RESULTS = ("passed", "failed")

KEYS = (
    "format", "version", "status", "kind", "autonomy", "inputs", "steps", "scope", "protected", "stacks",
    "changelog", "evidence", "replaced_by", "reason",
)  # fmt: skip
AUTONOMY_KEYS = ("min", "max", "default")
INPUT_KEYS = ("id", "description", "type", "required", "default", "choices", "secret")
STEP_KEYS = ("id", "title")
CHANGE_KEYS = ("version", "date", "changes")
RUN_KEYS = ("version", "date", "environment", "fixture", "result", "notes")
PROFILE_KEYS = ("stack", "install_command", "build_command", "test_command", "lint_command")

INPUT_ID = r"[^\W\d][\w-]*"
BUILT_INS = {
    "autonomy": "The level of this run: observe, plan, implement or release.",
    **{f"can.{level}": f"Whether the level of this run is at least {level}." for level in LEVELS[1:]},
    "scope": "The paths under `scope`.",
    "protected": "The paths under `protected`.",
    "steps": "The titles under `steps`, as a numbered list.",
    **{f"profile.{key}": f"The repository's {key.replace('_', ' ')}, if known." for key in PROFILE_KEYS},
}


class Input(NamedTuple):
    id: Node
    description: str
    type: str
    is_required: bool
    default: Node | None
    choices: tuple[str, ...]
    is_secret: bool


class Step(NamedTuple):
    id: Node
    title: str


class Run(NamedTuple):
    """One entry of `evidence`."""

    version: str
    date: str
    environment: str
    fixture: str
    passed: bool


class Playbook(NamedTuple):
    """With a fault, it holds only what could be read."""

    template: Template
    fields: Node = EMPTY_MAP
    fault: Fault | None = None
    stray_keys: tuple[Fault, ...] = ()
    version: str = ""
    status: str = "draft"
    kind: str = ""
    autonomy: Node = EMPTY_MAP
    inputs: tuple[Input, ...] = ()
    steps: tuple[Step, ...] = ()
    scope: tuple[Node, ...] = ()
    protected: tuple[Node, ...] = ()
    stacks: tuple[str, ...] = ()
    logged_versions: tuple[str, ...] = ()
    runs: tuple[Run, ...] = ()
    replaced_by: Node | None = None
    reason: str = ""

    @property
    def lowest(self) -> str:
        return self.autonomy.string("min") or LEVELS[0]

    @property
    def highest(self) -> str:
        """Releasing is never allowed by omission, nor is changing anything in an inspection."""
        usual = "observe" if self.kind == "inspect" else "implement"
        return self.autonomy.string("max") or max(
            usual, self.lowest, self.autonomy.string("default"), key=rank
        )

    @property
    def levels(self) -> tuple[str, ...]:
        """Those that it allows. None, if its range is invalid."""
        return LEVELS[rank(self.lowest) : rank(self.highest) + 1] if self.lowest in LEVELS else ()

    @property
    def default_level(self) -> str:
        return self.autonomy.string("default") or max(
            self.lowest, min(self.highest, "implement", key=rank), key=rank
        )


def rank(level: str) -> int:
    return LEVELS.index(level) if level in LEVELS else -1


def read_playbook(document: Document) -> Playbook:
    playbook = Playbook(parse_template(document.text, document.body_start))
    try:
        fields, is_nested = _fields(document)
        shapes.require_format(fields, FORMAT)
        reader = _Reader()
        playbook = playbook._replace(fields=fields, inputs=reader.inputs(fields))
        playbook = reader.rest(playbook, is_nested)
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
        ours = ("playbook",) if document.fields.pair("playbook") else KEYS
        damage = next((damage.fault for damage in frontmatter.damaged if damage.key.text in ours), None)
        if damage or not (frontmatter.damaged and frontmatter.closed):
            span, message = damage or frontmatter.fault
            raise ShapeError(span, f"its frontmatter is not valid YAML ({message})")
    if document.fields.pair("playbook"):
        return shapes.a_map(document.fields, "playbook"), True
    return document.fields, False


class _Reader:
    def __init__(self) -> None:
        self._stray: list[Fault] = []

    def inputs(self, fields: Node) -> tuple[Input, ...]:
        return tuple(_input(name, entry) for name, entry in self._entries(fields, "inputs", INPUT_KEYS))

    def rest(self, playbook: Playbook, is_nested: bool) -> Playbook:
        fields = playbook.fields
        autonomy = shapes.a_map(fields, "autonomy")
        for key in AUTONOMY_KEYS:
            shapes.a_scalar(autonomy, key)
        self._stray += shapes.stray_keys(autonomy, AUTONOMY_KEYS)
        self._stray += shapes.stray_keys(fields, KEYS) if is_nested else []
        steps = self._entries(fields, "steps", STEP_KEYS)
        return playbook._replace(
            version=read_version(fields),
            status=shapes.a_choice(fields, "status", STATUSES, "draft"),
            kind=shapes.a_choice(fields, "kind", KINDS),
            autonomy=autonomy,
            steps=tuple(Step(name, shapes.a_text(entry, "title") or name.text) for name, entry in steps),
            scope=shapes.scalars(fields, "scope"),
            protected=shapes.scalars(fields, "protected"),
            stacks=tuple(node.text for node in shapes.scalars(fields, "stacks")),
            logged_versions=tuple(name.text for name, _ in self._entries(fields, "changelog", CHANGE_KEYS)),
            runs=self._runs(fields),
            replaced_by=shapes.a_scalar(fields, "replaced_by"),
            reason=shapes.a_text(fields, "reason"),
            stray_keys=tuple(sorted(self._stray)),
        )

    def _entries(self, fields: Node, key: str, known: tuple[str, ...]) -> list[tuple[Node, Node]]:
        """Names with their maps, from a list of maps or of bare names, or from a map by name."""
        node = shapes.given(fields, key) or EMPTY_MAP
        if node.type not in ("map", "list"):
            raise ShapeError(shapes.key_span(fields, key), f"{key} must be a list")
        entries = [(name, entry if entry.type == "map" else EMPTY_MAP) for name, entry in node.pairs]
        for item in node.items:
            if item.type in ("list", "null"):
                raise ShapeError(shapes.key_span(fields, key), f"an entry of {key} has no {known[0]}")
            is_map = item.type == "map"
            entries.append(
                (shapes.required(item, known[0], f"an entry of {key}"), item) if is_map else (item, EMPTY_MAP)
            )
        self._stray += [fault for _, entry in entries for fault in shapes.stray_keys(entry, known)]
        return entries

    def _runs(self, fields: Node) -> tuple[Run, ...]:
        node = shapes.given(fields, "evidence")
        runs = []
        for item in () if not node else node.items if node.type == "list" else (node,):
            self._stray += shapes.stray_keys(item, RUN_KEYS)
            date = shapes.a_scalar(item, "date")
            if date and not re.fullmatch(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])", date.text):
                raise ShapeError(date.span, "date must be written as 2026-03-31")
            if item.pairs or (item.text.strip() and item.type != "null"):
                environment, fixture = shapes.a_text(item, "environment"), shapes.a_text(item, "fixture")
                passed = shapes.a_choice(item, "result", RESULTS, "passed") == "passed"
                runs.append(Run(read_version(item), date.text if date else "", environment, fixture, passed))
        return tuple(runs)


def read_version(fields: Node) -> str:
    node = shapes.a_scalar(fields, "version")
    if node and not parse_version(node.text):
        raise ShapeError(node.span, f'version is "{node.text}", and must be like 1.2.0')
    return node.text if node else ""


def _input(name: Node, entry: Node) -> Input:
    if not re.fullmatch(INPUT_ID, name.text):
        raise ShapeError(name.span, f'"{name.text}" cannot be an input ID: use letters, digits, _ and -')
    default = shapes.given(entry, "default")
    implied = default.type if default and default.type in INPUT_TYPES else "text"
    kind = shapes.a_choice(entry, "type", INPUT_TYPES, implied)
    is_required = shapes.a_flag(entry, "required")
    declared = Input(
        name,
        shapes.a_text(entry, "description"),
        kind,
        not default and kind != "boolean" if is_required is None else is_required,
        default,
        tuple(node.text for node in shapes.scalars(entry, "choices")),
        bool(shapes.a_flag(entry, "secret")),
    )
    if default and (mismatch := type_mismatch(declared, default)):
        raise ShapeError(default.span, f"the default of {mismatch}")
    return declared


def type_mismatch(declared: Input, value: Node) -> str:
    """Why a value does not suit an input, or nothing. The value is not quoted: it may be secret."""
    name = declared.id.text
    if declared.type == "boolean":
        return "" if value.text.lower() in ("true", "false") else f"{name} must be true or false"
    if (
        value.type == "map"
        or len(value.scalars()) < len(value.items)
        or (value.type == "list" != declared.type)
    ):
        return f"{name} must be {'a list of single values' if declared.type == 'list' else 'a single value'}"
    if declared.choices and any(node.text not in declared.choices for node in value.scalars()):
        return f"{name} must be one of {', '.join(declared.choices)}"
    return ""
