"""Following headings whose anchors change, whichever edit changed them."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.model import paths
from skill_lsp.refactor.search import firm_references, inline_links, label_span, possible_referrers
from skill_lsp.refactor.trial import Trial
from skill_lsp.resolve.escaping import escape_anchor
from skill_lsp.syntax.markdown.anchors import match_anchor
from skill_lsp.syntax.markdown.references import Reference


def anchored_references(view: View, target: str) -> Iterator[tuple[str, Reference, str]]:
    """Each reference to an anchor of a file: where it is, and the anchor that it means."""
    anchors = view.document(target).anchors
    for path in sorted({target} | possible_referrers(view, [target], [paths.name(target)])):
        for reference, resolution in firm_references(view, path):
            is_sample = not reference.target and reference.zone != "prose"
            if resolution.target != target or not reference.anchor or is_sample:
                continue
            if anchor := match_anchor(reference.anchor, anchors):
                yield path, reference, anchor


def update_anchors(trial: Trial) -> None:
    view = trial.before
    for target in list(filter(paths.is_markdown, trial.edits)):
        document = view.document(target)
        edited_lines = {document.lines.line_of(edit.span.start) for edit in trial.edits[target]}
        if all(document.lines.line_of(span.start) not in edited_lines for span in document.anchors.values()):
            continue
        edited = trial.after.document(trial.moved(target))
        if len(edited.anchors) != len(document.anchors):
            continue
        # By position, so that the `-1` of a repeated heading follows too.
        changed = {old: new for old, new in zip(document.anchors, edited.anchors, strict=True) if old != new}
        for path, reference, anchor in anchored_references(view, target) if changed else ():
            if anchor not in changed or not reference.anchor_span:
                continue
            source = view.document(path)
            old = reference.anchor_span.of(source.text)
            trial.replace(path, reference.anchor_span, escape_anchor(old, changed[anchor]))
            old_title = document.anchors[anchor].of(document.text)
            new_title = edited.anchors[changed[anchor]].of(edited.text)
            _update_label(trial, path, reference, (old_title, new_title), (old, changed[anchor]))


def _update_label(
    trial: Trial, path: str, reference: Reference, titles: tuple[str, str], anchors: tuple[str, str]
) -> None:
    """A label that is the heading, as in a table of contents, or that ends in the anchor."""
    document = trial.before.document(path)
    link = inline_links(trial.before, path).get(reference.span)
    if not link:
        return
    span = label_span(document, link)
    label = span.of(document.text)
    if label.endswith(f"#{anchors[0]}"):
        trial.replace(path, span._replace(start=span.end - len(anchors[0])), anchors[1])
    elif not {"[", "]", "|"} & set(titles[1]):
        for whole in (link.label, span):
            if whole.of(document.text) == titles[0]:
                trial.replace(path, whole, titles[1])
