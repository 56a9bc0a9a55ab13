"""The names that a bundle's install script uses. The script is read as text and never run."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.index.bundles import SHARED_FOLDERS
from skill_lsp.model.text import Span

INSTALLER = "install.sh"

_NAME = r"(?P<name>\w[\w.-]*+)/?(?=[\"'\s;]|$)"
_IN_HOST = rf"(?:\.claude|CLAUDE_(?:DIR|HOME)\}}?)\"?/{_NAME}"
_ASSIGNS = r"(?m)^[ \t]*+(?:(?:readonly|export|local|declare -r)[ \t]+)?"
_DECLARATIONS = (
    rf"{_ASSIGNS}(?:SOURCE_SUBDIR|BUNDLE_NAME)=[\"']?(?:\./)?{_NAME}",
    rf"{_ASSIGNS}TARGET_DIR=\S{{0,80}}?{_IN_HOST}",
)
_COPY = (
    r"(?m)^[ \t]*+(?:cp|rsync|ln)(?: -[\w-]++)+ \"?(?:\./|\$\{?\w+\}?\"?/)?(?P<source>\w[\w.-]*+)[/.*\"]*+"
    rf" \S{{0,40}}?{_IN_HOST}\"?[ \t]*$"
)


class InstalledName(NamedTuple):
    name: str
    span: Span


def installed_names(script: str, bundles: list[str]) -> list[InstalledName]:
    """The convention's variables or, without them, where a copy of the bundle goes."""
    matches = [match for pattern in _DECLARATIONS for match in re.finditer(pattern, script)]
    if not matches:
        matches = [match for match in re.finditer(_COPY, script) if match["source"] in bundles]
    names = (InstalledName(match["name"], Span(*match.span("name"))) for match in matches)
    return sorted(
        (found for found in names if found.name not in SHARED_FOLDERS), key=lambda found: found.span
    )
