"""What the user has configured. Rule references are already IDs here."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from skill_lsp.model import globs
from skill_lsp.model.findings import Severity

CONFIG_FILE = ".skill-lsp.yaml"

Level = Severity | Literal["off", "on"]

_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Threshold(NamedTuple):
    """A number that users can change under `thresholds`."""

    name: str
    default: float
    description: str


class Override(NamedTuple):
    files: tuple[str, ...]
    preset: str | None = None
    packs: Mapping[str, str] = _NOTHING
    rules: Mapping[str, Level] = _NOTHING
    thresholds: Mapping[str, float] = _NOTHING


class Settings(NamedTuple):
    preset: str = "default"
    packs: Mapping[str, str] = _NOTHING
    rules: Mapping[str, Level] = _NOTHING
    thresholds: Mapping[str, float] = _NOTHING
    exclude: tuple[str, ...] = ()
    overrides: tuple[Override, ...] = ()
    bundles: Mapping[str, str] = _NOTHING
    known_names: tuple[str, ...] = ()
    runtime_paths: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    """The IDs of the hosts in use. Empty if they are to be detected."""
    vendored: tuple[str, ...] = ()
    baseline: str = ""
    select: frozenset[str] | None = None
    """From `--select`: the only rules to show, on even where their pack is not detected."""
    ignore: frozenset[str] = frozenset()

    def for_file(self, path: str) -> Settings:
        settings = self
        for override in self.overrides:
            if globs.compiled(override.files).cover(path):
                settings = settings._replace(
                    preset=override.preset or settings.preset,
                    packs={**settings.packs, **override.packs},
                    rules={**settings.rules, **override.rules},
                    thresholds={**settings.thresholds, **override.thresholds},
                )
        return settings

    def asks_for(self, rule_id: str) -> bool:
        """It is selected, or has a level of its own."""
        return self.rules.get(rule_id, "off") != "off" or rule_id in (self.select or ())
