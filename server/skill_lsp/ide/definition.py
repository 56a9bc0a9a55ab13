"""Where a reference leads, down to the heading."""

from __future__ import annotations

import re

from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View
from skill_lsp.ide.code_references import definition_in_code
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Location, Range
from skill_lsp.repo.citations import with_guess
from skill_lsp.resolve.resolver import Resolved, references_in, resolve
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink
from skill_lsp.rules.registry import packs
from skill_lsp.syntax.markdown.anchors import match_anchor


def reference_at(view: View, path: str, offset: int) -> Resolved | None:
    """The reference under a cursor. A link's label counts as the link."""
    role, document = role_of(view, path), view.document(path)
    references = references_in(role, document)
    for link in document.links:
        if link.form == "inline" and link.span.holds(offset):
            offset = link.destination.start
            break
    reference = next((reference for reference in references if reference.span.touches(offset)), None)
    if not reference:
        return None
    return with_guess(view, role, Resolved(reference, resolve(view, role, document, reference)))


def faces_of(folder: str) -> list[str]:
    """An editor cannot open a folder, so a folder leads to the first of these files that it has."""
    return [paths.child(folder, name) for name in ("SKILL.md", "README.md", ".claude-plugin/plugin.json")]


def target_of(view: View, found: Resolved) -> Location | None:
    reference, target = found.reference, found.resolution.target
    if target is None:
        return None
    if view.is_folder(target):
        return next((Location(face) for face in faces_of(target) if view.is_file(face)), None)
    if line := re.match(r"L([1-9]\d{0,6})", reference.anchor):
        return Location(target, Range(int(line[1]) - 1, 0, int(line[1]) - 1, 0))
    if reference.anchor and paths.is_markdown(target):
        document = view.document(target)
        if anchor := match_anchor(reference.anchor, document.anchors):
            return Location(target, document.lines.range(document.anchors[anchor]))
    return Location(target)


def find_definition(view: View, path: str, offset: int) -> PackLink | None:
    """Raises `NotIndexedError` if the answer could still change."""
    file = File(view, path)
    if file.kind is not Kind.OTHER:
        for pack in packs():
            if pack.links and (
                link := next((link for link in pack.links(file) if link.span.touches(offset)), None)
            ):
                return link
        if link := definition_in_code(view, path, offset):
            return link
    found = reference_at(view, path, offset)
    target = target_of(view, found) if found else None
    if found and (not target or found.reference.kind == "path"):
        view.require(DECLARE)
    return PackLink(found.reference.span, target) if found and target else None
