"""What a file's references and headings tell the rest of the workspace."""

from __future__ import annotations

from skill_lsp.db.facts import Extract, Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.anchors import Anchors


def _anchor_names(document: Document) -> Anchors:
    return Anchors(dict.fromkeys(document.anchors, Span(0, 0)))


def _sources_of_anchors(document: Document) -> object:
    """Most files are never linked into, so their headings are not turned into anchors."""
    has_explicit_ids = any(mark in document.text for mark in ("id=", "name=", "{#"))
    return list(document.anchors) if has_explicit_ids else [heading.text for heading in document.headings]


REFERRERS = FactTable[bool]("referrers", LINK_UP)
"""By target: the other checked files that refer to it in any form."""
_ANCHORS = Extract("anchors", LINK_UP, _anchor_names, cheaper=_sources_of_anchors)


def referrer_facts(view: View, path: str) -> Facts:
    from skill_lsp.resolve.resolver import resolved_references  # A warm check needs no resolver.

    targets = {found.resolution.target for found in resolved_references(view, path)}
    facts = REFERRERS.entries((target for target in targets if target and target != path), True)
    document = view.document(path)
    return facts | _ANCHORS.entry(path, document) if document.format == "markdown" else facts


@remembered
def anchors_of(view: View, path: str) -> Anchors:
    """The names alone. Their places are in the document."""
    return view.extract(_ANCHORS, path)
