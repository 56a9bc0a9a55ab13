"""Kinds of file. Those that hosts read are declared here, and a pack declares its own."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import ClassVar


class Kind(str):
    """Its text is what users see. There is one object for each text, so kinds can be compared with `is`."""

    SKILL: ClassVar[Kind]
    SKILL_FILE: ClassVar[Kind]
    COMMAND: ClassVar[Kind]
    AGENT: ClassVar[Kind]
    RULE: ClassVar[Kind]
    STYLE: ClassVar[Kind]
    MEMORY: ClassVar[Kind]
    BUNDLE_FILE: ClassVar[Kind]
    IMPORTED: ClassVar[Kind]
    STRAY: ClassVar[Kind]
    """Markdown in a place where a host looks for something else."""
    PLUGIN: ClassVar[Kind]
    MARKETPLACE: ClassVar[Kind]
    HOOKS: ClassVar[Kind]
    SETTINGS: ClassVar[Kind]
    OTHER: ClassVar[Kind]
    """A link target that gets no findings."""

    is_prompt: bool
    """Markdown that an agent reads as instructions."""
    is_entry: bool
    """A prompt that is loaded without another file leading there."""

    def __reduce__(self) -> tuple[Callable[[str], Kind], tuple[str]]:
        return kind_named, (str(self),)


_KINDS: dict[str, Kind] = {}


def declare_kind(text: str, *, is_prompt: bool = False, is_entry: bool = False) -> Kind:
    if text in _KINDS:
        raise ValueError(f"The kind {text} is declared twice")
    kind = _KINDS[text] = Kind(text)
    kind.is_prompt, kind.is_entry = is_prompt or is_entry, is_entry
    return kind


def kind_named(text: str) -> Kind:
    return _KINDS[text]


Kind.SKILL = declare_kind("skill", is_entry=True)
Kind.SKILL_FILE = declare_kind("skill file", is_prompt=True)
Kind.COMMAND = declare_kind("command", is_entry=True)
Kind.AGENT = declare_kind("agent", is_entry=True)
Kind.RULE = declare_kind("rule", is_entry=True)
Kind.STYLE = declare_kind("output style", is_entry=True)
Kind.MEMORY = declare_kind("memory file", is_entry=True)
Kind.BUNDLE_FILE = declare_kind("bundle file", is_prompt=True)
Kind.IMPORTED = declare_kind("imported file", is_prompt=True)
Kind.STRAY = declare_kind("stray file")
Kind.PLUGIN = declare_kind("plugin manifest")
Kind.MARKETPLACE = declare_kind("marketplace")
Kind.HOOKS = declare_kind("hooks")
Kind.SETTINGS = declare_kind("settings")
Kind.OTHER = declare_kind("other")


class Kinds(Container[Kind]):
    """A set of kinds by a test, so that it takes in those that packs declare later."""

    def __init__(self, holds: Callable[[Kind], bool]) -> None:
        self._holds = holds

    def __contains__(self, kind: object) -> bool:
        return isinstance(kind, Kind) and self._holds(kind)

    def __or__(self, other: Container[Kind]) -> Kinds:
        return Kinds(lambda kind: kind in self or kind in other)

    def __sub__(self, other: Container[Kind]) -> Kinds:
        return Kinds(lambda kind: kind in self and kind not in other)


INVOCABLE = frozenset({Kind.SKILL, Kind.COMMAND, Kind.AGENT})
PARTS = frozenset({Kind.SKILL_FILE, Kind.BUNDLE_FILE})
"""Files that come with a skill or a bundle, and are read when they are needed."""
MANIFESTS = frozenset({Kind.PLUGIN, Kind.MARKETPLACE, Kind.HOOKS, Kind.SETTINGS})
PROMPTS = Kinds(lambda kind: kind.is_prompt)
EVERY_KIND = Kinds(lambda kind: kind is not Kind.OTHER)
