"""References that climb out of their workspace. The resolver leaves them, but an editor may know the place."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import PROMPTS
from skill_lsp.resolve.bases import bases_for
from skill_lsp.syntax.markdown.references import Reference


class Outward(NamedTuple):
    reference: Reference
    path: str
    """From the root, so it starts with `../`."""
    is_import: bool
    """The file's own host would load it."""


def outward_references(view: View, path: str) -> list[Outward]:
    """Each way out of each reference that has no target inside, likeliest first."""
    role, document = role_of(view, path), view.document(path)
    if role.kind not in PROMPTS or "../" not in document.text:
        return []
    imports = {each.span.start for each in host_of(role).possible_imports(document, role.kind)}
    found = []
    for reference in document.references:
        written = reference.target
        if reference.kind == "name" or not written.removeprefix("./").startswith("../") or "\0" in written:
            continue
        try:
            bases = list(bases_for(view, role, reference))
        except NotIndexedError:
            continue
        inside = [target for base in bases if (target := base.follow(written)) is not None]
        if any(map(view.exists, inside)):
            continue
        is_import = reference.span.start in imports
        found += [
            Outward(reference, posixpath.normpath(paths.child(base.folder, written)), is_import)
            for base in bases
            if base.follow(written) is None
        ]
    return found
