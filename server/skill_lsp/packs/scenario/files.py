"""Where Whiteport Design Studio keeps its UX scenarios."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.model.kinds import declare_kind

SCENARIO_KIND = declare_kind("scenario")

_FOLDERS = ("c-ux-scenarios", "c-scenarios")
_OVERVIEW = "00-scenario-overview.md"


def scenario_number(view: View, path: str) -> int | None:
    """The number of the scenario that a file outlines. None for the index, page specifications and the rest."""
    lower = f"{view.root_name}/{path}".lower()
    if "scenarios/" not in lower or not lower.endswith(".md"):
        return None
    *folders, name = lower.split("/")
    own = _leading_number(name)
    if folders[-1] in _FOLDERS:
        return own or None
    if len(folders) < 2 or folders[-2] not in _FOLDERS:
        return None
    number = _leading_number(folders[-1])
    is_outline = name in (_OVERVIEW, f"{folders[-1]}.md")
    return number if is_outline else None


def _leading_number(name: str) -> int | None:
    match = re.match(r"([0-9]{1,4})[-_ ]", name)
    return int(match[1]) if match else None
