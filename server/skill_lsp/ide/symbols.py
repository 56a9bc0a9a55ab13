"""A file's outline, and the search for names across a workspace."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.ide.inventory import BUNDLE, Component, components
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span

MAX_MATCHES = 500


class Symbol(NamedTuple):
    name: str
    is_key: bool
    span: Span
    """A heading with its section, or a frontmatter key with its value."""
    name_span: Span
    children: list[Symbol]


def outline(view: View, path: str) -> list[Symbol]:
    document = view.document(path)
    if role_of(view, path).kind is Kind.OTHER or document.format != "markdown":
        return []
    top = [
        Symbol(
            one_line(key.text, 200),
            True,
            Span(key.span.start, max(key.span.end, value.span.end)),
            key.span,
            [],
        )
        for key, value in document.fields.pairs
        if key.text.strip()
    ]
    open_sections = [(0, top)]
    for heading in document.headings:
        if not heading.text.strip():
            continue  # Editors reject a symbol with no name.
        while open_sections[-1][0] >= heading.level:
            open_sections.pop()
        span = Span(heading.span.start, max(heading.span.end, document.section(heading).end - 1))
        symbol = Symbol(one_line(heading.text, 200), False, span, heading.text_span, [])
        open_sections[-1][1].append(symbol)
        open_sections.append((heading.level, symbol.children))
    return top


def search(view: View, query: str) -> list[Component]:
    """Names that hold the query's letters in order, the closest first. A bundle leads to its first file."""
    wanted = "".join(query.lower().split()).lstrip("/@")
    found = [component for component in components(view) if _holds_in_order(component.name.lower(), wanted)]
    found.sort(key=lambda component: (wanted not in component.name.lower(), len(component.name)))
    located = (_first_file(view, each) if each.kind == BUNDLE else each for each in found[:MAX_MATCHES])
    return [component for component in located if component.path]


def _holds_in_order(name: str, letters: str) -> bool:
    rest = iter(name)
    return all(letter in rest for letter in letters)


def _first_file(view: View, bundle: Component) -> Component:
    return bundle._replace(path=next(filter(paths.is_markdown, view.files_under(bundle.path)), ""))
