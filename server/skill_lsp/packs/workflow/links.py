"""Go-to-definition on the state file's paths and on markers."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.model import paths
from skill_lsp.model.text import Location, Span
from skill_lsp.packs.workflow.files import (
    STATE_KIND,
    State,
    knowledge_path,
    path_in,
    project_around,
    state_of,
)
from skill_lsp.packs.workflow.markers import (
    Trace,
    citable_ids,
    citations_in,
    section_key,
    sections_of,
    traced_files,
    traces_in,
)  # fmt: skip
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink


def links_in(file: File) -> Iterator[PackLink]:
    view = file.view
    project = project_around(view, file.role.seen_as)
    state = state_of(view, project) if project is not None else None
    if state and file.kind is STATE_KIND:
        for value in (
            *(entry.value for entry in state.outputs),
            state.fields.get("domain_knowledge", "file"),
        ):
            if value and (target := _location(view, path_in(state.project, value))):
                yield PackLink(value.inner, target)
        return
    for trace in traces_in(view, file.path):
        if state and (target := _traced(view, state, trace)):
            yield PackLink(trace.span, target)
    knowledge = knowledge_path(view, project or "")
    for citation in citations_in(file.doc):
        span = citable_ids(view, knowledge).get(citation.id.lower())
        if span and (target := _location(view, knowledge, span)):
            yield PackLink(citation.span, target)


def _traced(view: View, state: State, trace: Trace) -> Location | None:
    """The section, or the top of the output where it has no such section."""
    targets = traced_files(state, trace.step)
    for path in filter(paths.is_markdown, targets):
        if span := sections_of(view, path).get(section_key(trace.section)):
            return _location(view, path, span)
    return _location(view, targets[0]) if targets else None


def _location(view: View, path: str | None, span: Span | None = None) -> Location | None:
    entry = view.entry(path) if path else None
    if not entry or entry.outside or entry.is_folder:
        return None
    return Location(entry.path, view.document(entry.path).lines.range(span)) if span else Location(entry.path)
