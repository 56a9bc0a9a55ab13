"""The hosts' files of standing instructions for one project. Detection imports this, so it stays small."""

from __future__ import annotations

from skill_lsp.model import paths
from skill_lsp.rules.api import File

HUB = "AGENTS.md"
CURSOR_RULES = ".cursor/rules"
_PLACES = (
    (HUB,),
    ("AGENT.md",),
    (".claude/CLAUDE.md", "CLAUDE.md"),
    (".gemini/GEMINI.md", "GEMINI.md"),
    (".github/copilot-instructions.md",),
    (".cursorrules", CURSOR_RULES),
)
"""By host. Of two copies, the earlier is taken for the original."""


def _place_of(file: File) -> tuple[str, int] | None:
    """The project that a file gives standing instructions for, and its row in `_PLACES`."""
    path = f"/{file.role.seen_as}"
    if paths.parent(path).endswith(f"/{CURSOR_RULES}"):
        # A Cursor rule for some files only is no version of the project's instructions.
        if not file.doc.fields.is_true("alwaysApply"):
            return None
        path = paths.parent(path)
    for row, places in enumerate(_PLACES):
        if place := next((each for each in places if path.endswith(f"/{each}")), None):
            return path.removesuffix(f"/{place}")[1:], row
    return None


def _other_file(file: File, path: str) -> str | None:
    """Two names for one file, through a symlink, are no original and copy."""
    entry = file.view.entry(path)
    return entry.path if entry and not (entry.is_folder or entry.outside or entry.path == file.path) else None


def hub_of(file: File) -> str | None:
    """The `AGENTS.md` beside a host's own file."""
    place = _place_of(file)
    return _other_file(file, paths.child(place[0], HUB)) if place else None


def originals_of(file: File) -> list[str]:
    """The files of other hosts from which this one's sections may have been copied, the hub first."""
    if not (place := _place_of(file)):
        return []
    project, row = place
    found = (_other_file(file, paths.child(project, each)) for places in _PLACES[:row] for each in places)
    return [path for path in dict.fromkeys(found) if path]
