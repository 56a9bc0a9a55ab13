"""Instructions that the code has left behind."""

from __future__ import annotations

from skill_lsp.rules.pack import Pack

PACK = Pack(
    "stale",
    "Paths, scripts, targets and globs that the code no longer has. Always on.",
    modules=("paths", "commands", "globs", "since"),
)
