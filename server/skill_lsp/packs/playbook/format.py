"""The playbook format: a `playbook:` map in the frontmatter, and a template as the body."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.packs.playbook.template import Template
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node

FORMAT = 1
STATUSES = ("draft", "reviewed", "validated", "battle-tested", "deprecated")
KINDS = ("inspect", "bugfix", "implementation", "migration", "dependency", "frontend")
LEVELS = ("observe", "plan", "implement", "release")
INPUT_TYPES = ("text", "boolean", "list")
RESULTS = ("passed", "failed")

AUTONOMY_KEYS = ("min", "max", "default")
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
