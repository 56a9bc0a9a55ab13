"""What may be typed at the cursor. It never waits for the index: it offers what is known so far."""

from __future__ import annotations

from collections.abc import Callable

from skill_lsp.db.view import View
from skill_lsp.ide.completion.commands import complete_command
from skill_lsp.ide.completion.fields import complete_field
from skill_lsp.ide.completion.names import complete_name
from skill_lsp.ide.completion.starters import complete_empty_file
from skill_lsp.ide.completion.suppressions import complete_suppression
from skill_lsp.ide.completion.targets import complete_glob, complete_target
from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.completion import Completions, Cursor
from skill_lsp.rules.registry import packs


def complete(view: View, path: str, offset: int) -> Completions | None:
    role, document = role_of(view, path), view.document(path)
    if role.kind is Kind.OTHER:
        return None
    cursor = Cursor(view, role, document, offset)
    is_markdown = document.format == "markdown"
    completers: list[Callable[[Cursor], Completions | None]] = [complete_empty_file]
    if is_markdown or document.format == "yaml":
        completers.append(complete_suppression)
    completers += [pack.complete for pack in packs() if pack.complete]
    if is_markdown:
        completers += [complete_glob, complete_field, complete_command, complete_target, complete_name]
    return next(filter(None, (completer(cursor) for completer in completers)), None)
