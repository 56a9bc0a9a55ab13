"""Instructions that the code has left behind."""

from __future__ import annotations

from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import Pack


def _may_find(file: File) -> bool:
    return file.view.earlier is not None or speaks_of_repository(file.view, file.role)


PACK = Pack(
    "stale",
    "Paths, scripts, targets and globs that the code no longer has. Always on.",
    modules=("paths", "commands", "globs", "since"),
    may_find=_may_find,
)
