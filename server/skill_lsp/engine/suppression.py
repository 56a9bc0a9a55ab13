"""Applying inline suppressions, and reporting the needless ones."""

from __future__ import annotations

from skill_lsp.db.stages import REACH
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.text import Span
from skill_lsp.rules.api import File, Problem, Rule
from skill_lsp.rules.registry import UnknownRuleError, doubt_about, expand, get_rule
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.suppressions import Suppression

NEEDLESS_RULE = "LS-02"
BROKEN_IMPORT, BROKEN_LINK, BROKEN_ANCHOR = ACROSS_FOLDERS = ("REF-01", "REF-02", "REF-03")
"""An editor also reports these on references into its other workspace folders."""

Reported = list[tuple[Rule, Problem]]


def suppress(file: File, suppressions: list[Suppression], reported: Reported, judged: set[str]) -> Reported:
    """`judged` are the rules that ran to the end: only their suppressions can be called unused."""
    if not suppressions:
        return reported
    at: dict[tuple[str, int | None], list[int]] = {}
    for index, (rule, problem) in enumerate(reported):
        for rule_id in (rule.id, *problem.also):
            for line in (file.doc.lines.line_of(problem.span.start), None):
                at.setdefault((rule_id, line), []).append(index)
    silenced: set[int] = set()
    needless = []
    for suppression in suppressions:
        if suppression.action not in ("ignore", "ignore-file") or not suppression.rules:
            message = "This comment suppresses nothing. Write `ignore` or `ignore-file`, then the rules."
            needless.append(Problem(suppression.span, message))
            continue
        lines = [None] if suppression.action == "ignore-file" else suppression.lines
        for word, span in suppression.rules:
            try:
                ids = expand([word])
            except UnknownRuleError as error:
                meant = error.suggestion
                needless.append(
                    Problem(
                        span, str(error), (Fix(f"Change to {meant}", (Edit(span, meant),)),) if meant else ()
                    )
                )
                continue
            hits = {index for rule_id in ids for line in lines for index in at.get((rule_id, line), ())}
            silenced |= hits
            if not hits and (doubt := doubt_about(word)):
                needless.append(Problem(span, doubt))
            elif not hits and ids & judged and _is_surely_unused(file, ids, suppression):
                removal = Fix("Remove the unused suppression", (_removal(file.doc, suppression, span),))
                needless.append(
                    Problem(span, f"{word} reports nothing here, so this suppression is unused.", (removal,))
                )
    kept = [entry for index, entry in enumerate(reported) if index not in silenced]
    return kept + [(get_rule(NEEDLESS_RULE), problem) for problem in needless]


def _is_surely_unused(file: File, ids: frozenset[str], suppression: Suppression) -> bool:
    if not file.view.has_finished(REACH):
        return False
    if ids.isdisjoint(ACROSS_FOLDERS):
        return True
    from skill_lsp.resolve.outward import outward_references

    return not any(
        suppression.action == "ignore-file"
        or file.doc.lines.line_of(outward.reference.span.start) in suppression.lines
        for outward in outward_references(file.view, file.path)
    )


def _removal(document: Document, suppression: Suppression, word: Span) -> Edit:
    spans = [span for _, span in suppression.rules]
    if len(spans) > 1:
        index = spans.index(word)
        return Edit(Span(spans[index - 1].end, word.end) if index else Span(word.start, spans[1].start), "")
    start, end = suppression.span
    first, last = document.lines.line_at(start), document.lines.line_at(end)
    before = document.text[first.start : start]
    if before.strip() or document.text[end : last.end].strip():
        return Edit(Span(first.start + len(before.rstrip()), end), "")
    return Edit(Span(first.start, min(last.end + 1, len(document.text))), "")
