"""Passages that a bundle says more than once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import role_of
from skill_lsp.loading.imports import loaded_by
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import LAYERS
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.extraction import host_only_syntax
from skill_lsp.packs.gradient.fingerprints import (
    Passage,
    Statement,
    find_stretch,
    first_holders,
    repeated_passages,
)
from skill_lsp.packs.gradient.import_forms import import_of
from skill_lsp.packs.gradient.layout import MEMBERS, gradient_bundle, layer_of
from skill_lsp.packs.gradient.lines import body_lines
from skill_lsp.packs.gradient.samples import PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, NotAssessedError, Problem, Rule, rule

PASSAGE_LINES = Threshold("gradient-passage-lines", 3, "the fewest repeated lines that make a passage")
RATIO_TARGET = Threshold("gradient-ratio-target", 1.1, "the duplication ratio that the report aims at")
RATIO_WARNING = Threshold("gradient-ratio-warning", 1.2, "the duplication ratio over which the report warns")
RATIO_FAILURE = Threshold("gradient-ratio-failure", 1.3, "the duplication ratio over which the report fails")

_MOST_OTHER_COPIES = 3
_RULES = "A function's name starts with a verb.\nA class is named after one noun.\nA constant is written in capitals."
_SPEC = {"tidy/spec/naming-spec.md": f"# Naming\n\n{_RULES}\n"}
_GUIDE = "tidy/context/naming-guide.md"
_IMPORTING_GUIDE = "# Naming guide\n\n@~/.claude/tidy/spec/naming-spec.md\n"


@rule(
    "GR-13",
    "repeated-passage",
    kinds=MEMBERS,
    severity="warning",
    fix="unsafe",
    thresholds=(PASSAGE_LINES, RATIO_TARGET, RATIO_WARNING, RATIO_FAILURE),
    summary="Three or more lines repeat another file of the bundle, verbatim or lightly reworded.",
    rationale="Copies drift apart, and the agent then gets two versions of one rule and pays for both.",
    remedy="Keep the passage in the lowest layer that has it, and import that file.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle(_GUIDE, f"# Naming guide\n\n«{_RULES}»\n", _SPEC), fixed={_GUIDE: _IMPORTING_GUIDE}
    ),
    good=Example(in_bundle(_GUIDE, _IMPORTING_GUIDE, _SPEC)),
)
def repeated_passage(file: File) -> Iterator[Problem]:
    view = file.view
    if (bundle := gradient_bundle(view, file.role)) is None:
        raise NotAssessedError
    for passage in repeated_passages(file, bundle, file.limit(PASSAGE_LINES)):
        source, statements = passage.source, passage.statements
        span, place = _span_of(statements), view.document(source).lines.range(_span_of(passage.original))
        related = [Related(source, place, "The source of truth")]
        for path in _other_copies(file, passage):
            if stretch := find_stretch(view, path, bundle, passage.prints):
                related.append(
                    Related(path, view.document(path).lines.range(_span_of(stretch)), "Another copy")
                )
        known = {tuple(each.words) for each in passage.original}
        how = "" if all(tuple(each.words) in known for each in statements) else ", in nearly the same words"
        is_peer = layer_of(role_of(view, source)) == layer_of(file.role)
        advice = (
            "Keep one as the source of truth."
            if is_peer
            else "That is the source of truth: its layer is lowest."
        )
        message = f"{count(len(statements), 'line')} here repeat {source} from its line {place.line + 1}{how}. {advice}"
        yield Problem(span, message, _replace_with_import(file, bundle, source, span), related=tuple(related))


def _other_copies(file: File, passage: Passage) -> list[str]:
    holders = Counter(holder for each in passage.prints for holder in first_holders(file.view, each))
    return [
        path
        for (_, path), shared in sorted(holders.items())
        if path not in (file.path, passage.source) and shared >= 0.7 * len(passage.prints)
    ][:_MOST_OTHER_COPIES]


def _span_of(statements: list[Statement]) -> Span:
    return Span(statements[0].line.span.start, statements[-1].line.span.end)


@remembered
def _flowed_text(view: View, path: str) -> str:
    document = view.document(path)
    return f" {' '.join(document.text[document.body_start :].split())} "


def _replace_with_import(file: File, bundle: str, source: str, passage: Span) -> tuple[Fix, ...]:
    """Only where the source has every word of the file or section, in order, so that nothing is lost."""
    view = file.view
    if file.kind is Kind.COMMAND or role_of(view, source).layer not in LAYERS:
        return ()
    original = _flowed_text(view, source)
    for what, span in _enclosing_parts(file, passage):
        text = span.of(file.text)
        if f" {' '.join(text.split())} " not in original or host_only_syntax(text):
            continue
        if file.path in loaded_by(view, source) or not (written := import_of(file, bundle, source)):
            return ()
        return (Fix(f"Replace this {what} with an import of {source}", (Edit(span, written),)),)
    return ()


def _enclosing_parts(file: File, passage: Span) -> Iterator[tuple[str, Span]]:
    """The text of the file, then that of the section around a passage. Their own headings stay."""
    document, lines = file.doc, body_lines(file.view, file.path)
    parts = [("file", Span(document.body_start, len(file.text)))]
    if document.title and document.title.span.start == lines[0].span.start:
        parts = [("file", Span(document.title.span.end + 1, len(file.text)))]
    if heading := document.heading_above(passage.start):
        parts.append(("section", document.section(heading)))
    for what, part in parts:
        first = bisect_left(lines, part.start, key=lambda line: line.span.start)
        last = bisect_right(lines, part.end, key=lambda line: line.span.end) - 1
        while last > first and lines[last].span.of(file.text).strip() in ("---", "***", "___"):
            last -= 1
        span = Span(lines[first].span.start, lines[last].span.end)
        # A part that is mostly something else is not worth searching for.
        if span.end >= passage.end and span.end - span.start <= 4 * (passage.end - passage.start):
            yield what, span


concepts_defined_once = Rule(
    "GR-16",
    "concepts-defined-once",
    check=None,
    review=True,
    kinds={Kind.BUNDLE_FILE},
    severity="info",
    summary="The bundle uses a concept that no spec defines, or a file paraphrases a spec in other words.",
    rationale="A concept with no definition, or with two, leaves the agent to choose what it means.",
    remedy="List the terms that context and prompts rely on, and check that exactly one spec defines each.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(_GUIDE, "# Naming guide\n\nCall each routine by the action that it performs.\n")),
    good=Example(in_bundle(_GUIDE, _IMPORTING_GUIDE)),
)
