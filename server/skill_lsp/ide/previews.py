"""Hover text for a reference and for a frontmatter key. The workspace's words stay inert in it."""

from __future__ import annotations

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.hosts.registry import schema_for
from skill_lsp.ide.code_references import preview_glob, preview_invocation
from skill_lsp.ide.costs import describe_cost
from skill_lsp.ide.definition import reference_at, target_of
from skill_lsp.index.names import names_of
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import cost_of
from skill_lsp.loading.rendering import holds_credentials
from skill_lsp.model.files import FOLDER
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import markdown_block, markdown_code, markdown_text, printable
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Location, Span
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.schema.shape import ANY, Shape
from skill_lsp.syntax.document import Document

_LINES_SHOWN = 10
_LONGEST_LINE = 160
_VALUES_SHOWN = 12


def preview_reference(view: View, path: str, offset: int) -> tuple[Span, str] | None:
    if role_of(view, path).kind is Kind.OTHER:
        return None
    try:
        if of_code := preview_invocation(view, path, offset) or preview_glob(view, path, offset):
            return of_code
        found = reference_at(view, path, offset)
    except NotIndexedError:
        return None
    if not found:
        return None
    reference, resolution = found
    if resolution.target is not None:
        text = preview_target(view, found, _route(view, found, resolution.target))
    elif resolution.reason and reference.kind != "path" and reference.zone == "prose":
        text = f"Nothing in the workspace is at this path. That is not reported, because {resolution.reason}."
    else:
        return None
    span = reference.span
    # On a link's label the hover still has to cover the cursor, or editors hide it.
    covered = Span(min(span.start, offset), max(span.end, offset))
    return covered, text


def preview_target(view: View, found: Resolved, route: str) -> str:
    """`route` says how it was found."""
    return "\n\n".join(filter(None, _describe(view, found, found.resolution.target or "", route)))


def _describe(view: View, found: Resolved, target: str, route: str) -> list[str]:
    if view.is_folder(target):
        entries = sorted(name + "/" * bool(flags & FOLDER) for name, flags in view.listing(target).items())
        title = f"{markdown_code((target or '.') + '/')} · folder, {count(len(entries), 'entry', 'entries')}"
        return [title, route, _excerpt(entries, "text")]
    document, kind = view.document(target), role_of(view, target).kind
    title = markdown_code(target) + ("" if kind is Kind.OTHER else f" · {kind}")
    if fault := document.source.fault:
        return [title, route, markdown_text(f"The file {fault}.")]
    description = document.fields.string("description").strip()
    return [
        f"{title} · {markdown_text(describe_cost(cost_of(view, target)))} (estimated)",
        route,
        markdown_text(description),
        ""
        if holds_credentials(target)
        else _excerpt(_first_lines(document, target_of(view, found)), document.format),
    ]


def _route(view: View, found: Resolved, target: str) -> str:
    if (base := found.resolution.base) is None and found.reference.kind == "path":
        return "Found by its last parts."
    if base is None:
        names = names_of(view, role_of(view, target)) if view.is_file(target) else []
        return f"Found by name: {markdown_code(names[0].qualified)}." if names else "Found by name."
    folder = markdown_code((base.folder or ".") + "/")
    if not found.reference.target:
        return "In this file."
    if base.prefix:
        return f"{markdown_code(base.prefix)} stands for {base.origin}, {folder}."
    return f"Resolved from {base.origin}, {folder}."


def _first_lines(document: Document, place: Location | None) -> list[str]:
    """From the anchor, else from the body. Masked before they are cut, so that no secret is split."""
    line = place.range.line if place else 0
    start = document.lines.line_span(line).start if line else document.body_start
    return printable(document.text)[start:].strip("\n").split("\n", _LINES_SHOWN)


def _excerpt(lines: list[str], language: str) -> str:
    shown = [
        line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in lines[:_LINES_SHOWN]
    ]
    shown += ["…"] * (len(lines) > _LINES_SHOWN)
    return markdown_block("\n".join(shown), language) if any(shown) else ""


def preview_field(view: View, path: str, offset: int) -> tuple[Span, str] | None:
    key = next((key for key, _ in view.document(path).fields.pairs if key.span.touches(offset)), None)
    schema = schema_for(role_of(view, path))
    if not (key and schema and (field := schema.fields.get(key.text))):
        return None
    facts = [
        f"{schema.host} {schema.noun} field",
        field.type.name if field.type is not ANY else "",
        "required" if field.required else "",
    ]
    parts = [
        f"{markdown_code(key.text)} · {', '.join(filter(None, facts))}",
        markdown_text(field.description),
        _values(field),
        f"**Source:** {schema.source}",
    ]
    return key.span, "\n\n".join(filter(None, parts))


def _values(field: Shape) -> str:
    if not 0 < len(field.values) <= _VALUES_SHOWN:
        return ""
    return (
        f"**{'Known values' if field.is_open else 'Values'}:** {', '.join(map(markdown_code, field.values))}"
    )
