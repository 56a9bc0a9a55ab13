"""What looks like a path of the work tree and is git's: the branch `docs/<topic>`, or `v1:docs/a.md`."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

_PREFIXED = r"(?:docs?|tests?|ci|build|release|perf|style|refactor|deps|infra|features?|spike)/[^./]*"
_NEVER_A_FOLDER = r"(?<![\w./-])(?:feat|fix|bugfix|hotfix|chore)/"
_MAKES_A_BRANCH = r"(?i)\bbranch(?:es)?\b|\b(?:checkout -b|switch -c)\b"
_IN_A_REVISION = r"\bgit show (?!HEAD:)\S+:$"
_LOOK_BEHIND = 120


def is_a_name_in_git(document: Document, reference: Reference) -> bool:
    if reference.kind != "path":
        return False
    text, (start, end) = document.text, reference.span
    before = text[max(document.lines.line_at(start).start, start - _LOOK_BEHIND) : start]
    if before.endswith(":") and re.search(_IN_A_REVISION, before):
        return True
    if not re.fullmatch(_PREFIXED, reference.target):
        return False
    if re.search(_MAKES_A_BRANCH, before):
        return True
    return bool(re.compile(_NEVER_A_FOLDER).search(text, *_unbroken_lines(text, start, end)))


def _unbroken_lines(text: str, start: int, end: int) -> Span:
    """A list, a table or a paragraph: as far as the blank line on either side."""
    after = text.find("\n\n", end)
    return Span(max(text.rfind("\n\n", 0, start), 0), len(text) if after < 0 else after)
