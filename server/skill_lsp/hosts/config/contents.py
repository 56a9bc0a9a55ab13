"""What a configuration file holds, beyond its shape: how its host reads hooks, servers and permissions."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import Literal, NamedTuple

from skill_lsp.schema.shape import Shape

Unit = Literal["seconds", "milliseconds"]


class Matched(Enum):
    """What an event's matcher is compared with."""

    TOOL = auto()
    VALUE = auto()
    """One of the event's `values`."""
    OTHER = auto()
    """Something that we cannot list, such as an agent's name or a command."""
    FILE_NAME = auto()
    """Literal names, so no pattern."""
    NOTHING = auto()


class Event(NamedTuple):
    description: str
    matched: Matched = Matched.NOTHING
    values: tuple[str, ...] = ()
    blocks: bool = False
    """Whether exit code 2 stops what was about to happen."""
    lacks: tuple[str, ...] = ()
    """Types of handler that do not run on it."""
    ignores_exit_two: bool = False
    """It looks like the place for a guard, and that exit code does nothing."""
    comes_too_late: bool = False
    """Exit code 2 tells the model, but what a guard would refuse has happened."""


class MatcherSyntax(Enum):
    NAMES_OR_PATTERN = auto()
    """Plain words are a list of exact names; anything else is an unanchored regular expression."""
    PATTERN = auto()
    PATTERN_FOR_TOOLS = auto()
    """A regular expression for tools, and one exact value otherwise."""


class Hooks(NamedTuple):
    """One host's way with hooks."""

    shape: Shape
    """Of the map from events to their lists."""
    events: Mapping[str, Event]
    needs: Mapping[str, tuple[str, ...]]
    """By type of handler, the keys that it cannot do without."""
    unit: Unit
    matcher_syntax: MatcherSyntax
    tools: frozenset[str] = frozenset()
    """Empty where the list is not known."""
    tools_of_others: Mapping[str, str] = MappingProxyType({})
    """Another host's name for a tool, with this one's."""
    events_of_others: Mapping[str, str] = MappingProxyType({})
    mcp_prefix: str = ""
    is_flat: bool = False
    """Handlers lie directly under the event, each with its own matcher."""
    default_type: str = ""
    skipped_types: tuple[str, ...] = ()
    """Read without complaint, and never run."""
    project_variables: tuple[str, ...] = ()
    """Those that hold the project's folder, its own first."""
    plugin_variables: tuple[str, ...] = ()
    unset_variables: str = ""
    """A pattern for variables that people expect the hook's input in."""
    follows_cd: bool = False
    """Whether commands run wherever the agent has moved to, rather than in the project's folder."""
    only_exit_two_blocks: bool = True
    has_conditions: bool = False
    """Whether handlers take `if`, `args` and `allowedEnvVars`."""
    other_keys: tuple[str, ...] = ()
    """Lists beside the events that are none."""


class Variables(NamedTuple):
    """How a file of MCP servers refers to the environment."""

    spelling: str
    """With `NAME` for the variable. Empty if nothing is expanded."""
    foreign: str
    """A pattern for what other hosts expand and this one leaves. A group holds the variable's name."""


class Servers(NamedTuple):
    """One host's way with MCP servers."""

    key: str
    variables: Variables
    unit: Unit | None = None
    """Of a server's `timeout`, where that is known."""
    addresses: tuple[str, ...] = ("url",)
    remote_type: str = ""
    """The `type` to give a server that has an address, where one is needed."""
    local_type: str = ""
    reserved_names: tuple[str, ...] = ()
    declares_inputs: bool = False
    """Whether `${input:id}` must be among the file's `inputs`."""
    unset_outside_plugins: tuple[str, ...] = ()
    splits_command: bool = False
    """Whether `command` may hold arguments too."""
    is_merged: bool = False
    """Whether an entry may only adjust a server that the user's own file defines."""


class Ignored(NamedTuple):
    """A key that has no effect in this file."""

    reason: str
    """Worded to follow the key's name."""
    values: tuple[str, ...] = ()
    """If only these values have none."""
    is_read_in_home: bool = False
    """It works in the user's own copy of the file."""


class Contents(NamedTuple):
    shape: Shape
    hooks: Hooks | None = None
    """Under the key `hooks`."""
    servers: Servers | None = None
    has_permission_rules: bool = False
    ignored: Mapping[str, Ignored] = MappingProxyType({})
    """By dotted path."""
    keys_of_others: Mapping[str, str] = MappingProxyType({})
    """Another host's key, with this one's. It counts only in a map that takes the latter."""
    values_of_others: Mapping[str, str] = MappingProxyType({})
    """Likewise for values."""
    rejects_unknown_keys: bool = False
    """At the top."""
    keyed_by_path: tuple[tuple[str, str], ...] = ()
    """The maps whose keys are patterns of paths, each by its last two keys."""
    placeholders_of_others: Mapping[str, str] = MappingProxyType({})
    """In a `prompt`: another host's placeholder, with this one's."""
