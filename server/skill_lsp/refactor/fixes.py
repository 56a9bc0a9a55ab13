"""All the edits of a fix, with those that follow from its moves."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.model.edits import Edit, Fix, Move
from skill_lsp.refactor.plan import complete
from skill_lsp.refactor.trial import Trial


def edits_for_fix(view: View, path: str, fix: Fix) -> dict[str, list[Edit]] | None:
    """A fix's own edits in `path`, and those that its moves need, by each file's path before the move.

    Where the two overlap, its own win. None if a move would break something.
    """
    moves = {operation.path: operation.to for operation in fix.operations if isinstance(operation, Move)}
    edits: dict[str, list[Edit]] = {}
    if moves:
        trial = complete(Trial(view, moves), in_prose=False)
        if trial.obstacle():
            return None
        edits = trial.edits
    if fix.edits:
        others = (
            edit for edit in edits.get(path, ()) if not any(edit.span.overlaps(own.span) for own in fix.edits)
        )
        edits[path] = [*others, *fix.edits]
    return edits
