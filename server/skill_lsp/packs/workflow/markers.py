"""`[trace:step-N:section]` and `[dks:id]` markers, and what they lead to."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.files import State
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.anchors import slug


class Trace(NamedTuple):
    span: Span
    step: int
    section: str
    section_span: Span


class Citation(NamedTuple):
    span: Span
    id: str
    id_span: Span


def _outside_fences(document: Document, pattern: str) -> list[re.Match[str]]:
    return [match for match in re.finditer(pattern, document.text) if document.zone(match.start()) != "fence"]


@remembered
def traces_in(view: View, path: str) -> list[Trace]:
    found = _outside_fences(
        view.document(path), r"\[trace:step-([0-9]{1,6}):([\w.-]{1,200})(?::[\w.-]{1,200})?\]"
    )
    return [Trace(Span(*match.span()), int(match[1]), match[2], Span(*match.span(2))) for match in found]


def citations_in(document: Document) -> list[Citation]:
    found = _outside_fences(document, r"\[dks:([\w-]{1,200})\]")
    return [Citation(Span(*match.span()), match[1], Span(*match.span(1))) for match in found]


def traced_files(state: State, step: int) -> list[str]:
    """The step's own output, then any that a team recorded under suffixes."""
    entries = sorted(state.by_step.get(step, {}).items())
    return [entry.path for _, entry in entries if entry.path and not entry.is_translation]


def section_key(name: str) -> str:
    """Upstream's slugs and GitHub's differ in runs of hyphens and in underscores."""
    return re.sub("-+", "-", re.sub(r"[._]", "", name.lower())).strip("-")


@remembered
def sections_of(view: View, path: str) -> dict[str, Span]:
    """By `section_key`. A numbered heading also answers to its words alone, and to `section-` and its number."""
    document = view.document(path)
    sections = {section_key(name): span for name, span in reversed(document.anchors.items())}
    for heading in document.headings:
        names = [re.sub(r"[^a-z0-9-]", "", re.sub(r"\s", "-", heading.text.lower()))]
        if numbered := re.match(r"([0-9][0-9.]*)\)?\s+(.+)", heading.text):
            names += [slug(numbered[2]), f"section-{numbered[1]}"]
        for name in names:
            sections.setdefault(section_key(name), heading.text_span)
    sections.pop("", None)
    return sections


def entries_of(root: Node, key: str) -> list[Node]:
    """The well-formed members of `entities`, `relations` or `constraints`."""
    listed = root.get(key)
    return [item for item in listed.items if item.type == "map"] if listed else []


@remembered
def citable_ids(view: View, path: str) -> dict[str, Span]:
    """The IDs of entities and relations, in lower case."""
    root = view.document(path).data.root
    ids = (entry.get("id") for key in ("entities", "relations") for entry in entries_of(root, key))
    return {node.text.lower(): node.inner for node in reversed(list(ids)) if node}
