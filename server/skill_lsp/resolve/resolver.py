"""The one resolver. Diagnostics, definition, references, rename and completion all ask here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import MANIFESTS, Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import certainly
from skill_lsp.resolve.bases import bases_for, imports_strictly, is_of_a_project, resolve_from_named_folder
from skill_lsp.resolve.diagrams import resolve_diagram_entry
from skill_lsp.resolve.manifests import manifest_references, resolve_manifest_path
from skill_lsp.resolve.misses import judge_miss
from skill_lsp.resolve.name_resolver import resolve_mention, resolve_name
from skill_lsp.resolve.near_misses import MEMORY_NAMES
from skill_lsp.resolve.resolution import UNKNOWN, Base, Miss, Origin, Resolution
from skill_lsp.syntax.code_scan import code_scan
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

_LONGEST_PATH = 500
_OF_OTHERS_BEFORE = r"""(?ix)
    \b(?: (?:an)?other | their | your | users?['’]s? | each | every | any | target | consumer | downstream | an? )
    (?: \ (?:project|repo\w*|package|user|team) s? (?:['’]s?)? )? (?:\ own)? \s+ [`*]* $"""


class Resolved(NamedTuple):
    reference: Reference
    resolution: Resolution

    @property
    def is_mention(self) -> bool:
        """`@reviewer`: written like an import, but naming an agent."""
        return self.reference.kind == "import" and self.resolution.resolves and self.resolution.base is None

    @property
    def loads(self) -> bool:
        """Whether this is an edge of the import graph."""
        return self.resolution.is_imported


def references_in(role: Role, document: Document) -> list[Reference]:
    if role.kind in MANIFESTS:
        return manifest_references(role, document)
    return code_scan(document).references if is_of_a_project(role) else document.references


def resolved_references(view: View, path: str) -> list[Resolved]:
    """Every reference of a file that resolves or is broken. While indexing, those known so far."""
    try:
        return _all_resolved(view, path)
    except NotIndexedError:
        return list(_resolve_each(view, path, skip=(NotIndexedError,)))


@remembered
def _all_resolved(view: View, path: str) -> list[Resolved]:
    return list(_resolve_each(view, path, skip=()))


def _resolve_each(view: View, path: str, skip: tuple[type[Exception], ...]) -> Iterator[Resolved]:
    role, document = role_of(view, path), view.document(path)
    imports = {each.span.start: each.path for each in host_of(role).possible_imports(document, role.kind)}
    for reference in references_in(role, document):
        try:
            resolution = resolve(view, role, document, reference)
        except skip:
            continue
        if resolution.resolves and resolution.base and imports.get(reference.span.start) == reference.target:
            yield Resolved(reference, resolution._replace(is_imported=True))
        elif resolution.target is not None or resolution.miss:
            yield Resolved(reference, resolution)


def resolve(view: View, role: Role, document: Document, reference: Reference) -> Resolution:
    written, kind = reference.target, reference.kind
    if len(written) > _LONGEST_PATH or "\0" in written:
        return UNKNOWN
    if kind == "name":
        return resolve_name(view, role, document, reference)
    if reference.zone == "data":
        return resolve_manifest_path(view, role, document, reference)
    if reference.form == "diagram":
        return resolve_diagram_entry(view, role, document, reference)
    if not written:
        return Resolution(role.path, Base(Origin.FILE, paths.parent(role.path)))
    if not written.strip("./~") and kind != "link":
        return UNKNOWN
    is_word = kind == "import" and "/" not in written and "." not in written
    bases = []
    if kind != "path" or "/" in written or reference.form == "command" or view.named(written):
        for base in bases_for(view, role, reference):
            bases.append(base)
            if (path := base.follow(written)) is None or not (entry := view.entry(path)):
                continue
            if entry.outside:
                return UNKNOWN
            if not (is_word and entry.is_folder):
                return _found(view, role, document, reference, Resolution(entry.path, base))
    if is_word:
        return resolve_mention(view, role, written)
    if bases and kind == "path" and (named := resolve_from_named_folder(view, role, document, reference)):
        return named
    return judge_miss(view, role, document, reference, bases)


def _found(
    view: View, role: Role, document: Document, reference: Reference, resolution: Resolution
) -> Resolution:
    if resolution.base and resolution.base.origin is Origin.CALLER:
        callers = (base for base in bases_for(view, role, reference) if base.origin is Origin.CALLER)
        holders = [base for base in callers if view.exists(base.follow(reference.target) or "\0")]
        return resolution._replace(is_guess=len(holders) > 1)
    if reference.within and resolution.base and resolution.base.origin is not Origin.ENTERED:
        return resolution._replace(is_guess=not resolution.base.prefix)
    if reference.kind == "import" and reference.zone == "prose":
        if _is_read_with_its_colon(view, role, document, reference):
            return resolution._replace(miss=Miss.CUT_SHORT, expected=resolution.target or "")
        if _is_read_from_the_disks_root(view, role, reference, resolution):
            meant = Base(Origin.FILE, paths.parent(role.path)).spell(resolution.target or "")
            return resolution._replace(
                miss=Miss.WRONG_BASE, expected=reference.target, guesses=certainly(meant)
            )
    elif reference.kind == "path" and _is_of_another_project(role, document, reference, resolution):
        return UNKNOWN
    return resolution


def _is_of_another_project(role: Role, document: Document, reference: Reference, found: Resolution) -> bool:
    """In a distributed file, a bare `package.json` or `CLAUDE.md` is its user's."""
    if "/" in reference.target:
        return False
    is_memory = reference.target.lower() in MEMORY_NAMES
    is_distributed = role.host_folder is None and role.kind not in (Kind.MEMORY, Kind.IMPORTED, Kind.OTHER)
    if is_distributed and found.base and found.base.origin in (Origin.PLUGIN, Origin.PROJECT):
        return is_memory or not paths.is_markdown(reference.target)
    start = reference.span.start
    return is_memory and bool(re.search(_OF_OTHERS_BEFORE, document.text[max(0, start - 60) : start]))


def _is_read_from_the_disks_root(view: View, role: Role, reference: Reference, found: Resolution) -> bool:
    """`@/docs/guide.md`. For source code, `@/` is an alias that bundlers know."""
    is_document = paths.is_markdown(found.target or "")
    return reference.target.startswith("/") and is_document and imports_strictly(view, role)


def _is_read_with_its_colon(view: View, role: Role, document: Document, reference: Reference) -> bool:
    """Some hosts take the colon of `@guide.md: read it` for a part of the path."""
    if not document.text.startswith(":", reference.span.end) or not imports_strictly(view, role):
        return False
    mentions = host_of(role).mentions(document)
    return any(each.span.start == reference.span.start and each.path.endswith(":") for each in mentions)
