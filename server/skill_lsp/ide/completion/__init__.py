"""What may be typed at the cursor. It never waits for the index: it offers what is known so far."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.ide.completion.fields import complete_field
from skill_lsp.ide.completion.items import Completions, Cursor
from skill_lsp.ide.completion.names import complete_name
from skill_lsp.ide.completion.suppressions import complete_suppression
from skill_lsp.ide.completion.targets import complete_target
from skill_lsp.ide.completion.variables import complete_variable
from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind


def complete(view: View, path: str, offset: int) -> Completions | None:
    role, document = role_of(view, path), view.document(path)
    if role.kind is Kind.OTHER:
        return None
    cursor = Cursor(view, role, document, offset)
    if document.format != "markdown":
        return complete_suppression(cursor) if document.format == "yaml" else None
    return (
        complete_suppression(cursor)
        or complete_variable(cursor)
        or complete_field(cursor)
        or complete_target(cursor)
        or complete_name(cursor)
    )
