"""Paths in the commands of hooks and of permission rules, in JSON or frontmatter, that a move must not respell."""

from __future__ import annotations

import re

from skill_lsp.model import paths
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference
from skill_lsp.syntax.remote_commands import runs_elsewhere

_LOOK_AROUND = 400
_IN_COMMAND_RULE = r"\b(?:Bash|PowerShell)\(([^()]*)$"
_IN_HOOK = r"""\bcommand["']?: *+["']?(.*)$"""


def must_stay(document: Document, reference: Reference, written: str) -> bool:
    if reference.kind != "path" or not (reference.zone == "frontmatter" or reference.form == "hook"):
        return False
    start, end = reference.span
    before = document.text[max(0, start - _LOOK_AROUND) : start].rpartition("\n")[2]
    after = document.text[end : end + _LOOK_AROUND].partition("\n")[0]
    if (words := _command_before(reference, before)) is None:
        return False
    old_name = paths.name(reference.target)
    is_guarded = old_name.startswith(".") and old_name != paths.name(written) and "exit 2" in after
    up_to_name = words + document.text[start:end]  # Quotes may close after a variable.
    is_in_quotes = up_to_name.count("'") % 2 or up_to_name.count('"') % 2
    is_split = " " in written and not is_in_quotes
    return is_guarded or is_split or (runs_elsewhere(words) and "CLAUDE_" not in reference.target)


def _command_before(reference: Reference, before: str) -> str | None:
    """The command up to the path. None if it stands in no text for a shell, such as an item of `args`."""
    if reference.zone == "data":
        found = re.search(r'"command"\s*:\s*"((?:\\.|[^"\\])*+)$', before)
    else:
        found = re.search(_IN_COMMAND_RULE, before) or re.search(_IN_HOOK, before)
    return found[1] if found else None
