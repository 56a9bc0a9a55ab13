"""What to say about the text under the cursor."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.ide.previews import preview_field, preview_reference
from skill_lsp.index.roles import role_of
from skill_lsp.model.findings import SEVERITIES, Finding
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File
from skill_lsp.rules.explain import explain, explain_briefly
from skill_lsp.rules.registry import find_rule, packs
from skill_lsp.syntax.document import Document


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover_at(
    view: View, path: str, offset: int, findings: list[Finding], own: Hover | None = None
) -> Hover | None:
    """`own` is what the caller has to say of this place."""
    document = view.document(path)
    is_ours = path == CONFIG_FILE or role_of(view, path).kind is not Kind.OTHER
    parts = [_written_rule(document, offset, is_ours), _findings(document, offset, findings)]
    previews = (preview_reference(view, path, offset), preview_field(view, path, offset))
    of_packs = [pack.hover(File(view, path), offset) for pack in packs() if pack.hover and is_ours]
    found = [Hover(*part) for part in (*previews, *of_packs, own, *parts) if part]
    return Hover(found[0].span, "\n\n---\n\n".join(part.markdown for part in found)) if found else None


def _written_rule(document: Document, offset: int, is_ours: bool) -> Hover | None:
    """A rule's ID anywhere. Its name only in our own files, where `broken-link` is unlikely to mean something else."""
    line = document.lines.line_at(offset)
    for word in re.compile(r"[A-Za-z][\w-]*(?:\.\d+)?").finditer(
        document.text, max(line.start, offset - 60), offset + 60
    ):
        if word.start() <= offset <= word.end() and re.search(r"[\d-]", word[0]):
            rule = find_rule(word[0])
            if rule and (is_ours or word[0] == rule.id):
                return Hover(Span(*word.span()), explain(rule, in_editor=True))
    return None


def _findings(document: Document, offset: int, findings: list[Finding]) -> Hover | None:
    here = [finding for finding in findings if document.lines.span(finding.range).touches(offset)]
    if not here:
        return None
    here.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    worst = {finding.rule: finding.severity for finding in reversed(here)}
    rules = filter(None, map(find_rule, dict.fromkeys(finding.rule for finding in here)))
    parts = [
        explain_briefly(rule, worst[rule.id], with_reasons=index == 0) for index, rule in enumerate(rules)
    ]
    return Hover(document.lines.span(here[0].range), "\n\n".join(parts)) if parts else None
