"""The files that a skill lists by name alone, as in a table or a fence. The agent finds those too."""

from __future__ import annotations

import re

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File

LISTED_BY_SKILL = FactTable[bool]("listed-by-skill", LINK_UP)
"""By the file's path."""


def listing_facts(file: File) -> Facts:
    if file.kind is not Kind.SKILL:
        return {}
    own = filter(paths.is_markdown, file.view.files_under(paths.parent(file.path)))
    return LISTED_BY_SKILL.entries((path for path in own if _names(file.text, path)), True)


def _names(text: str, path: str) -> bool:
    """Without its ending, only a name that is no ordinary word counts."""
    stem, folder = paths.stem(path), paths.name(paths.parent(path))
    if any(f"{folder}/{blank}" in text for blank in "<{*"):
        return True  # As in `rules/<topic>.md`.
    written = stem if "-" in stem or "_" in stem else paths.name(path)
    start = text.find(written)
    while start >= 0:
        around = text[max(start - 1, 0) : start] + text[start + len(written) : start + len(written) + 1]
        if not re.search(r"[\w-]", around):
            return True
        start = text.find(written, start + 1)
    return False
