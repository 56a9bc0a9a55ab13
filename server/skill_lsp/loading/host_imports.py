"""A file's imports as one host reads them, and why it does not load the others."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Mention, Reason
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.source import from_text
from skill_lsp.model.text import Span
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference


class HostImport(NamedTuple):
    span: Span
    """With its `@`."""
    written: str
    target: str | None
    """The file that is meant, if there is one."""
    refusal: Reason | None = None
    read_as: str = ""
    """The path as the host reads it."""
    is_recognised: bool = True
    """False for an `@` that only the host takes for a path, such as `@alice`."""

    @property
    def loads(self) -> bool:
        return self.refusal is None


class _Meant(NamedTuple):
    reference: Reference
    target: str | None


@remembered
def imports_for(view: View, host: Host, path: str) -> list[HostImport]:
    """Each `@` that the host or a reader would take for an import, in order. Hops are not counted."""
    document = view.document(path)
    if "@" not in document.text:
        return []
    role = role_of(view, path)
    if not host.expands_imports_in(role.seen_as, role.kind):
        return unexpanded_imports(view, host, path)
    meant = _meant_imports(view, path)
    if document.format != "markdown":
        document = Document(from_text(document.text))  # Hosts look for imports in whatever they import.
    folders = host.import_folders(role)
    found = []
    for mention in host.mentions(document):
        judged = _judge(view, host, folders, mention, meant.get(mention.span.start))
        if judged:
            found.append(judged)
    return found


def _meant_imports(view: View, path: str) -> dict[int, _Meant]:
    """By where each starts: those that resolve or are broken."""
    meant = {}
    for found in resolved_references(view, path):
        if found.reference.kind == "import" and not found.is_mention:
            meant[found.reference.span.start] = _Meant(found.reference, found.resolution.target)
    return meant


def unexpanded_imports(view: View, host: Host, path: str) -> list[HostImport]:
    """For a host that leaves them all as text."""
    where = " in this file" if host.expands_imports_in("", Kind.MEMORY) else ""
    reason = Reason(
        Cause.NO_IMPORTS,
        f"{host.name} expands no imports{where}, so the line stays as text.",
        "Put the text in place of the import, or tell the agent to read the file.",
    )
    in_prose = (each for each in _meant_imports(view, path).values() if each.reference.zone == "prose")
    return [HostImport(reference.span, reference.target, target, reason) for reference, target in in_prose]


def possible_imports(view: View, path: str) -> list[HostImport]:
    """As the resolver sees them, for files of which no host's grammar is known."""
    found = []
    for each in resolved_references(view, path):
        reference, target = each.reference, each.resolution.target
        if each.loads and target and view.is_file(target):
            found.append(HostImport(reference.span, reference.target, target))
        elif reference.kind == "import" and reference.zone == "prose" and each.resolution.miss:
            found.append(
                HostImport(reference.span, reference.target, target, Reason(Cause.MISSING, "It is broken."))
            )
    return found


def _judge(
    view: View, host: Host, folders: list[str], mention: Mention, meant: _Meant | None
) -> HostImport | None:
    """None for an `@` that neither the host nor a reader takes for a path."""
    outcomes = [_follow(view, folder, mention.path) for folder in folders]
    outcome = next((each for each in outcomes if isinstance(each, str)), outcomes[0])
    found = outcome if isinstance(outcome, str) else None
    span, written = (meant.reference.span, meant.reference.target) if meant else (mention.span, mention.path)
    target = meant.target if meant and meant.target is not None else found
    if mention.refusal:
        return HostImport(span, written, target, mention.refusal, mention.path) if meant or found else None
    if isinstance(outcome, str):
        return HostImport(span, written, outcome, host.target_refusal(mention.path), mention.path)
    if target is not None and view.is_file(target) and mention.path != written:
        outcome = _misread(host, mention.path, written)
    return HostImport(span, written, target, outcome, mention.path, is_recognised=meant is not None)


def _follow(view: View, folder: str, written: str) -> str | Reason:
    path = None if written.startswith(("/", "~/")) else paths.join(folder, written)
    entry = None if path is None else view.entry(path)
    if path is None or (entry and entry.outside):
        return Reason(
            Cause.OUTSIDE, f"{written} leads out of the workspace.", "Write the path from this file's folder."
        )
    if not entry:
        return Reason(Cause.MISSING, f"There is no {path}.", "Write the path from this file's folder.")
    if entry.is_folder:
        return Reason(Cause.FOLDER, f"{written} is a folder.", "Import each file in it.")
    return entry.path


def _misread(host: Host, read_as: str, written: str) -> Reason:
    remedy = "Put white space directly after the path." if read_as.startswith(written) else "Rename the file."
    return Reason(Cause.MISREAD, f'{host.name} takes "{read_as}" for the path.', remedy)
