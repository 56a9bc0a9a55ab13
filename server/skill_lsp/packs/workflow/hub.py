"""Which files are spokes of a hub `AGENTS.md`. Detection imports this, so it stays small."""

from __future__ import annotations

from skill_lsp.model import paths
from skill_lsp.rules.api import File

HUB = "AGENTS.md"
_SPOKES = (
    ".claude/CLAUDE.md", ".gemini/GEMINI.md", ".github/copilot-instructions.md", "CLAUDE.md", "GEMINI.md",
    ".cursorrules",
)  # fmt: skip
CURSOR_RULES = ".cursor/rules"


def hub_of(file: File) -> str | None:
    """The hub beside a spoke. Two names for one file, through a symlink, are no hub and spoke."""
    path = f"/{file.role.seen_as}"
    place = next((spoke for spoke in _SPOKES if path.endswith(f"/{spoke}")), None)
    if place is None and paths.parent(path).endswith(f"/{CURSOR_RULES}"):
        place = f"{CURSOR_RULES}/{paths.name(path)}"
    hub = file.view.entry(path.removesuffix(place)[1:] + HUB) if place else None
    if not hub or hub.is_folder or hub.outside or hub.path == file.path:
        return None
    # A Cursor rule for some files only is no version of the project's instructions.
    is_scoped = place not in _SPOKES and not file.doc.fields.is_true("alwaysApply")
    return None if is_scoped else hub.path
