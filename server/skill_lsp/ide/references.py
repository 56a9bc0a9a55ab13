"""Find references: every place that a rename of the subject would have to consider."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.ide.subjects import Subject
from skill_lsp.index.names import last_part, names_of
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Location, Span
from skill_lsp.refactor.anchor_changes import anchored_references
from skill_lsp.refactor.bundle_changes import bundle_mentions, manifest_names
from skill_lsp.refactor.file_mentions import file_mentions
from skill_lsp.refactor.mentions import mentions_of
from skill_lsp.refactor.name_changes import declared_span
from skill_lsp.refactor.search import likely_references, possible_referrers

_Place = tuple[str, Span]


def find_references(view: View, subject: Subject, with_declaration: bool = False) -> list[Location]:
    declarations = set(_declarations(view, subject))
    places = set(_uses(view, subject)) - declarations
    return [
        Location(path, view.document(path).lines.range(span))
        for path, span in sorted(places | declarations if with_declaration else places)
    ]


def for_whole_file(view: View, subject: Subject, path: str) -> Subject:
    """A heading that opens its file stands for the file, when asked about from there."""
    if subject.kind != "anchor" or subject.path != path:
        return subject
    document = view.document(path)
    title = document.anchors[subject.anchor]
    opens = not document.text[document.body_start : document.lines.line_at(title.start).start].strip()
    return subject._replace(kind="file") if opens and title.overlaps(subject.span) else subject


def _declarations(view: View, subject: Subject) -> Iterator[_Place]:
    path = subject.path
    if subject.kind == "bundle":
        yield from manifest_names(view, path)
    elif subject.symbol:
        yield from subject.symbol.declarations()
    elif subject.anchor:
        yield path, view.document(path).anchors[subject.anchor]
    elif view.is_file(path):
        is_named = bool(names_of(view, role_of(view, path)))
        yield path, (is_named and declared_span(view, path)) or Span(0, 0)


def _uses(view: View, subject: Subject) -> Iterator[_Place]:
    if subject.kind == "bundle":
        yield from bundle_mentions(view, subject.path)
    elif subject.symbol:
        yield from subject.symbol.uses()
    elif subject.kind == "anchor":
        for path, reference, anchor in anchored_references(view, subject.path):
            if anchor == subject.anchor:
                yield path, reference.span
    else:
        yield from _uses_of_path(view, subject.path)


def _uses_of_path(view: View, target: str) -> Iterator[_Place]:
    """A folder is also referred to by what leads into it from outside, and a skill by its folder."""
    role = role_of(view, target)
    names = names_of(view, role)
    inside = set(view.files_under(target))
    targets = {target, paths.parent(target)} if role.kind is Kind.SKILL and role.skill else {target}
    words = {*map(paths.name, targets), *(last_part(name.name) for name in names)}
    if role.kind is Kind.SKILL and role.skill:
        words.remove("SKILL.md")  # Nearly every file says it, and from outside the folder is named too.
    near = view.files_under(role.skill) if role.kind is Kind.SKILL and role.skill else ()
    for path in {*possible_referrers(view, targets | inside, words), *filter(paths.is_markdown, near)}:
        for reference, resolution in likely_references(view, path):
            leads_in = resolution.target in inside and path not in inside
            if (resolution.target in targets or leads_in) and reference.target and reference.form != "word":
                yield path, reference.span
    for name in names:
        yield from mentions_of(view, name, in_paths=True)
    if view.is_file(target):
        yield from ((path, reference.span) for path, reference in file_mentions(view, target))
