"""What a check reports."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from skill_lsp.model.text import Range

Severity = Literal["error", "warning", "info", "hint"]
Safety = Literal["safe", "unsafe"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info", "hint")
LOUD = frozenset(SEVERITIES[:2])


class Related(NamedTuple):
    path: str
    range: Range
    message: str


class Finding(NamedTuple):
    path: str
    range: Range
    rule: str
    severity: Severity
    message: str
    also: tuple[str, ...] = ()
    fix: Safety | None = None
    related: tuple[Related, ...] = ()
    vendored: str = ""
    """Why its file is not the author's, if the finding is therefore only counted."""


FindingsByFile = Mapping[str, list[Finding]]


def louder(first: Severity, second: Severity) -> Severity:
    return min(first, second, key=SEVERITIES.index)
