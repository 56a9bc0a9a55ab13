"""Which folder a diagram of folders shows. Its root line is often a mere name, so its entries decide."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.roles import Role
from skill_lsp.resolve.bases import folders_holding
from skill_lsp.resolve.resolution import Base, Origin, Resolution
from skill_lsp.syntax.code_scan import PLAIN_PATH, code_scan
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.diagrams import Diagram
from skill_lsp.syntax.markdown.references import Reference

_FILES_LOOKED_FOR = 5
_MOST_FOLDERS_TRIED = 40
_NO_REAL_FOLDER = r"""(?x) [{<\[*$] | \.(?:zip|tgz|gz|vsix|whl|jar)$
    | (?:skill|plugin|agent|feature|module|component|service)[-_]name\b | \bmy-skill\b"""


class Shown(NamedTuple):
    """The folder that a diagram shows, and how well it fits."""

    folder: str
    present: int
    drawn: int
    is_named: bool
    """The root line is its path."""


@remembered
def folder_shown(view: View, role: Role, diagram: Diagram) -> Shown | None:
    if diagram.root and re.search(_NO_REAL_FOLDER, diagram.root.name):
        return None  # It shows how each folder of a kind is laid out, or what an archive holds.
    drawn = [entry.path for entry in diagram.entries if PLAIN_PATH.fullmatch(entry.path)]
    fits = [
        Shown(folder, sum(view.exists(paths.child(folder, path)) for path in drawn), len(drawn), is_named)
        for folder, is_named in _candidates(view, role, diagram, drawn)
    ]
    best = max(fits, key=lambda shown: shown.present, default=None)
    if not best or (not best.is_named and (best.present < 2 or best.present * 3 < best.drawn)):
        return None
    return best


def _candidates(view: View, role: Role, diagram: Diagram, drawn: list[str]) -> Iterator[tuple[str, bool]]:
    """The likeliest first, each with whether the root line leads there."""
    label = diagram.root.name.strip("/") if diagram.root else ""
    around = list(paths.ancestors(role.path))
    for folder in around if PLAIN_PATH.fullmatch(label) and label != "." else ():
        if (named := paths.join(folder, label)) is not None and view.is_folder(named):
            yield named, True
    yield from ((folder, False) for folder in around)
    files = [path for path in drawn if paths.suffix(path)][:_FILES_LOOKED_FOR]
    holders = sorted({folder for path in files for folder in folders_holding(view, path)})
    fitting = [folder for folder in holders if not label or f"/{folder}".endswith(f"/{label}")]
    yield from ((folder, False) for folder in fitting[:_MOST_FOLDERS_TRIED])


def resolve_diagram_entry(view: View, role: Role, document: Document, reference: Reference) -> Resolution:
    """A miss is left for the rules on stale instructions to judge, with the place where it was expected."""
    diagram = code_scan(document).diagram_of.get(reference.span)
    shown = folder_shown(view, role, diagram) if diagram else None
    if not diagram or not shown:
        return Resolution(reason="its diagram shows no folder of this workspace")
    entry = next((entry for entry in diagram.entries if entry.span == reference.span), None)
    if entry is None:
        label = reference.target.strip("/").removeprefix("./")
        if not f"/{shown.folder}".endswith(f"/{label}"):
            return Resolution(reason="it only names the diagram")
        return Resolution(shown.folder, Base(Origin.DIAGRAM, shown.folder[: -len(label)].rstrip("/")))
    base = Base(Origin.DIAGRAM, paths.child(shown.folder, entry.folder).rstrip("/"))
    expected = base.follow(reference.target)
    found = view.entry(expected) if expected is not None else None
    if found and not found.outside:
        return Resolution(found.path, base)
    return Resolution(None, base, expected="" if found else expected or "", reason="it stands in a diagram")
