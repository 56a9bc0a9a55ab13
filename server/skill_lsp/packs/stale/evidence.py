"""What in the tree says that an absent path is this repository's. No word of the text counts here."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model import paths
from skill_lsp.packs.stale.survey import Survey, Tally
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.repo.whereabouts import whereabouts
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.diagrams import folder_shown
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.syntax.intent import starts_item
from skill_lsp.syntax.markdown.references import Reference

_FILE_NAME = r".*[^/.]\.[a-z][a-z0-9]{0,9}|(?:.*/)?(?:Makefile|Dockerfile|\.\w[\w.-]+)"


class Evidence(NamedTuple):
    base: Base
    expected: str
    is_strong: bool


def evidence_for(survey: Survey, found: Resolved) -> Evidence | None:
    reference = found.reference
    if reference.form == "diagram":
        return _in_a_diagram(survey, found)
    if not _has_the_shape(survey, reference):
        return None
    evidence = _by_its_folders(survey, reference) or _by_its_name(survey, reference)
    evidence = (
        evidence if evidence and evidence.is_strong else _by_its_neighbours(survey, reference) or evidence
    )
    return evidence._replace(is_strong=False) if evidence and survey.may_be_borrowed else evidence


def _has_the_shape(survey: Survey, reference: Reference) -> bool:
    """`a/b` alone is as often a branch, a package or two choices."""
    written = reference.target
    if reference.zone == "prose" and "/" not in written:
        return False
    if written.endswith("/") or re.fullmatch(_FILE_NAME, written):
        return True
    command = survey.code.command_of.get(reference.span.start)
    return written.count("/") >= 2 or bool(command and command.program == "cd" and "/" in written)


def _in_a_diagram(survey: Survey, found: Resolved) -> Evidence | None:
    """Only the topmost entry that is gone, for all under it goes with it."""
    file, (reference, resolution) = survey.file, found
    diagram = survey.code.diagram_of[reference.span]
    shown = folder_shown(file.view, file.role, diagram)
    if not shown or not resolution.base or not resolution.expected:
        return None
    if not file.view.is_folder(resolution.base.folder):
        return None
    entry = next(entry for entry in diagram.entries if entry.span == reference.span)
    has_children = any(other.folder == entry.path for other in diagram.entries)
    if not (entry.name.endswith("/") or has_children or re.fullmatch(_FILE_NAME, entry.name)):
        return None
    judged = [
        each for each in diagram.entries if file.view.is_folder(paths.join(shown.folder, each.folder) or "")
    ]
    is_strong = shown.present >= 2 and shown.present * 2 >= len(judged) and not survey.may_be_borrowed
    return Evidence(resolution.base, resolution.expected, is_strong)


def _by_its_folders(survey: Survey, reference: Reference) -> Evidence | None:
    """Its first folders exist. The more do, and the fewer are missing, the surer."""
    view = survey.file.view
    parts = [part for part in reference.target.split("/") if part not in ("", ".", "..")]
    best: tuple[int, Base, str] | None = None
    for base in _starts(survey, reference):
        if not (expected := base.follow(reference.target)):
            continue
        present = len(parts) - sum(not view.is_folder(part) for part in paths.descent(expected))
        if present > (best[0] if best else 0):
            best = present, base, expected
    if not best:
        return None
    present, base, expected = best
    fit = survey.fit
    is_close = present >= 2 or len(parts) - present == 1
    is_usual = base.origin is not Origin.NAMED or present >= 2
    is_moved = bool(whereabouts(view, expected, survey.file.path).candidates)
    return Evidence(
        base, expected, is_moved or (is_usual and (fit.is_mostly_present or (is_close and fit.present > 0)))
    )


def _starts(survey: Survey, reference: Reference) -> Iterator[Base]:
    """The usual ones, then each folder that holds the folder which it is said to be in."""
    file = survey.file
    yield from bases_for(file.view, file.role, reference)
    folder = paths.parent(reference.target.removeprefix("./").rstrip("/"))
    for holder in ending_in(file.view, folder, file.path)[:1] if folder and not reference.within else ():
        yield Base(Origin.NAMED, holder.removesuffix(folder).rstrip("/"))


def _by_its_name(survey: Survey, reference: Reference) -> Evidence | None:
    """None of its folders is left, but a file of its name lies elsewhere."""
    file, written = survey.file, reference.target
    base = next(iter(bases_for(file.view, file.role, reference)), None)
    expected = base.follow(written) if base else None
    if not base or not expected or "/" not in written.strip("./") or written.endswith("/"):
        return None
    if not whereabouts(file.view, expected, file.path).candidates:
        return None
    return Evidence(base, expected, is_strong=False)


def _by_its_neighbours(survey: Survey, reference: Reference) -> Evidence | None:
    """It is one entry of a list or a table whose other entries are there, all from one folder."""
    document = survey.file.doc
    if not starts_item(document, reference):
        return None
    entries = [each for each in survey.neighbours(reference) if starts_item(document, each.reference)]
    starts = Counter(_start_of(each) for each in entries if each.resolution.target)
    if not starts:
        return None
    folder, present = starts.most_common(1)[0]
    base = Base(Origin.NAMED, folder)
    expected = base.follow(reference.target)
    if not expected or present < 2:
        return None
    return Evidence(base, expected, Tally(present, len(entries) - present).is_mostly_present)


def _start_of(found: Resolved) -> str:
    reference, resolution = found
    if resolution.base:
        return resolution.base.folder
    return (resolution.target or "").removesuffix(reference.target.removeprefix("./").rstrip("/")).rstrip("/")
