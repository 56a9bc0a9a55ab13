"""What the cursor is on, for finding references and renaming."""

from __future__ import annotations

from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.bundles import bundle_name, is_bundle, source_folder
from skill_lsp.index.names import last_part, names_ending, names_of
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.refactor.bundle_changes import bundle_mentions, manifest_names
from skill_lsp.refactor.mentions import mentions_of
from skill_lsp.refactor.name_changes import declared_span
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved, resolved_references
from skill_lsp.rules.pack import PackSymbol
from skill_lsp.rules.registry import packs
from skill_lsp.syntax.markdown.anchors import match_anchor


class Subject(NamedTuple):
    kind: Literal["file", "anchor", "name", "bundle", "symbol"]
    """A "file" may be a folder; a "name" is that of a skill, command or agent; a "symbol" is a pack's."""
    path: str
    """The file or folder that it is, or that declares it."""
    span: Span
    """Where it is written at the cursor."""
    text: str
    """What a rename starts from."""
    anchor: str = ""
    base: Base | None = None
    """Where the written path of a file starts."""
    symbol: PackSymbol | None = None
    is_guess: bool = False
    """The reference under the cursor may as well mean something else."""


def subject_at(view: View, path: str, offset: int) -> Subject | None:
    for pack in packs():
        if pack.symbol_at and (symbol := pack.symbol_at(view, path, offset)):
            return Subject(
                "symbol", symbol.path, symbol.span, symbol.span.of(view.document(path).text), symbol=symbol
            )
    under = [found for found in resolved_references(view, path) if found.reference.span.touches(offset)]
    if under:
        found = min(under, key=lambda found: not found.reference.span.holds(offset))
        subject = _referred_to(view, path, found, offset)
        return subject._replace(is_guess=found.resolution.is_guess) if subject else None
    return (
        _declared_name(view, path, offset)
        or _link_label(view, path, offset)
        or _mentioned(view, path, offset)
        or _declared_anchor(view, path, offset)
        or _first_line(view, path, offset)
    )


def _referred_to(view: View, path: str, found: Resolved, offset: int) -> Subject | None:
    reference, (target, base, *_) = found
    text = view.document(path).text
    if target is None:
        return None
    if (bundle := _mentioned_bundle(view, path, offset, base)) is not None:
        return bundle
    if base is None:
        return _named(view, target, text, reference.target_span)
    on_anchor = reference.anchor_span and (offset >= reference.anchor_span.start or not reference.target)
    if on_anchor and reference.anchor_span and (reference.form != "use" or not reference.target):
        document = view.document(target)
        anchor = match_anchor(reference.anchor, document.anchors)
        title = document.anchors[anchor].of(document.text) if anchor else ""
        span = reference.anchor_span if reference.anchor_span.touches(offset) else reference.span
        return Subject("anchor", target, span, title, anchor) if anchor else None
    span = reference.target_span if reference.target_span.touches(offset) else reference.span
    return Subject("file", target, span, reference.target, base=base)


def _named(view: View, target: str, text: str, span: Span) -> Subject:
    names = names_of(view, role_of(view, target))
    written = span.of(text)
    if not names:
        return Subject("file", target, span, paths.name(target))
    words = [last_part(name.name) for name in names]
    word = next((word for word in words if written.endswith(word)), words[0])
    return Subject("name", target, span, word)


def _declared_name(view: View, path: str, offset: int) -> Subject | None:
    document, span = view.document(path), declared_span(view, path)
    pair = document.fields.pair("name")
    if (
        span
        and pair
        and pair[0].span.start <= offset <= pair[1].span.end
        and names_of(view, role_of(view, path))
    ):
        name = _named(view, path, document.text, span)
        return (
            name if span.touches(offset) else name._replace(span=Span(pair[0].span.start, pair[1].span.end))
        )
    return None


def _link_label(view: View, path: str, offset: int) -> Subject | None:
    """On a label, the link is meant: its heading if it has one."""
    link = next((link for link in view.document(path).links if link.span.holds(offset)), None)
    for found in resolved_references(view, path) if link else ():
        if link and found.reference.span == link.destination:
            subject = _referred_to(view, path, found, link.destination.end)
            return subject._replace(span=link.span) if subject else None
    return None


def _word_at(text: str, offset: int) -> Span:
    start = end = offset
    while start > max(0, offset - 100) and _is_name_part(text[start - 1]):
        start -= 1
    while end < min(len(text), offset + 100) and _is_name_part(text[end]):
        end += 1
    return Span(start, end)


def _is_name_part(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character in "-_")


def _mentioned(view: View, path: str, offset: int) -> Subject | None:
    if bundle := _mentioned_bundle(view, path, offset, None):
        return bundle
    document = view.document(path)
    if any(heading.span.touches(offset) for heading in document.headings):
        return None
    span = _word_at(document.text, offset)
    for name in names_ending(view, word := span.of(document.text)):
        if (path, span) in mentions_of(view, name, in_paths=False, within=[path]):
            return Subject("name", name.path, span, word)
    return None


def _mentioned_bundle(view: View, path: str, offset: int, base: Base | None) -> Subject | None:
    text = view.document(path).text
    span = _word_at(text, offset)
    if not (word := span.of(text)):
        return None
    is_installed = base and base.origin is Origin.INSTALLED_BUNDLE
    folder = base.folder if base and is_installed else source_folder(view, word, paths.parent(path))
    if folder is None or bundle_name(view, folder) != word or not is_bundle(view, folder):
        return None
    if (path, span) in (*manifest_names(view, folder), *bundle_mentions(view, folder, within=[path])):
        return Subject("bundle", folder, span, word)
    return None


def _declared_anchor(view: View, path: str, offset: int) -> Subject | None:
    document = view.document(path)
    anchors = {span: anchor for anchor, span in document.anchors.items()}
    line = next((heading for heading in document.headings if heading.span.touches(offset)), None)
    spans = [span for span in anchors if span.touches(offset)] or ([line.text_span] if line else [])
    if not spans:
        return None
    span = spans[-1]  # An explicit id comes after the heading that holds it.
    shown = line.span if line and not span.touches(offset) else span
    return Subject("anchor", path, shown, span.of(document.text), anchors[span])


def _first_line(view: View, path: str, offset: int) -> Subject | None:
    document, role = view.document(path), role_of(view, path)
    if document.lines.line_of(offset) or (role.kind is Kind.OTHER and not paths.is_markdown(path)):
        return None
    span = document.lines.line_span(0)
    if names := names_of(view, role):
        return Subject("name", path, span, last_part(names[0].name))
    return Subject("file", path, span, paths.name(path))
