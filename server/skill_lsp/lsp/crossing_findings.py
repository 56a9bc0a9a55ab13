"""References into another folder of a multi-root workspace that point at nothing."""

from __future__ import annotations

from skill_lsp.engine.checking import Result, admit
from skill_lsp.engine.suppression import BROKEN_ANCHOR, BROKEN_IMPORT, BROKEN_LINK
from skill_lsp.lsp.crossings import Crossing, Roots, crossings
from skill_lsp.lsp.root import Place
from skill_lsp.model import globs, paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.text import Span
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.resolve.misses import reads_as_placeholder
from skill_lsp.resolve.near_misses import misspellings
from skill_lsp.rules.api import File, Problem, Rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.rules.registry import get_rule
from skill_lsp.syntax.intent import intent_of
from skill_lsp.syntax.markdown.anchors import match_anchor

_NEED_NOT_EXIST = ("example", "optional", "create")


def crossing_results(roots: Roots, place: Place) -> list[Result]:
    if not (found := crossings(roots, place)):
        return []
    view, file = place.view, File(place.view, place.path)
    if globs.compiled(view.settings.exclude).cover(place.path):
        return []
    return admit(file, [entry for crossing in found if (entry := _judge(file, crossing))])


def _judge(file: File, crossing: Crossing) -> tuple[Rule, Problem] | None:
    reference, (other, path) = crossing.outward.reference, crossing.there
    if reference.zone != "prose" or reference.kind == "path" or reference.form == "use":
        return None
    if other.view.exists(path):
        return _missing_anchor(crossing)
    if reference.kind == "import" and not crossing.outward.is_import:
        return None
    if _need_not_exist(file, crossing):
        return None
    meant = [crossing.spell(each) for each in misspellings(other.view, path)]
    old = reference.target_span.of(file.text)
    fixes = tuple(
        Fix(f"Change to {each}", (Edit(reference.target_span, escape_target(reference, old, each)),))
        for each in meant
    )
    is_import = reference.kind == "import"
    consequence = "nothing is imported" if is_import else "the link leads nowhere"
    message = f"{crossing.outward.path} does not exist, so {consequence}.{did_you_mean(*meant)}"
    return get_rule(BROKEN_IMPORT if is_import else BROKEN_LINK), Problem(reference.span, message, fixes)


def _need_not_exist(file: File, crossing: Crossing) -> bool:
    reference, (other, path) = crossing.outward.reference, crossing.there
    return (
        reads_as_placeholder(reference.target)
        or intent_of(file.doc, reference) in _NEED_NOT_EXIST
        or other.view.is_ignored(path)
        or globs.compiled(other.view.settings.runtime_paths).cover(path)
    )


def _missing_anchor(crossing: Crossing) -> tuple[Rule, Problem] | None:
    reference, target = crossing.outward.reference, crossing.target
    if not (target and reference.anchor_span and paths.is_markdown(crossing.there.path)):
        return None
    anchor, document = reference.anchor, crossing.there.view.document(target.path)
    if not anchor.replace("-", "").isalpha() or anchor == "top" or document.fault:
        return None
    if match_anchor(anchor, document.anchors):
        return None
    span = Span(reference.anchor_span.start - 1, reference.anchor_span.end)
    return get_rule(BROKEN_ANCHOR), Problem(span, f"{crossing.outward.path} has no heading for #{anchor}.")
