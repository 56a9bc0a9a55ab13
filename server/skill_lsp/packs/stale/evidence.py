"""What in the tree says that an absent path is this repository's. Words can only weaken that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skill_lsp.hosts.registry import host_folders
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.stale.diagrams import in_a_diagram
from skill_lsp.packs.stale.doubts import (
    is_yet_to_be_written,
    may_never_have_been_here,
    speaks_of_something_else,
)
from skill_lsp.packs.stale.survey import Evidence, Survey, Tally
from skill_lsp.packs.stale.traces import has_moved, names_a_file, was_probably_here
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.repo.whereabouts import whereabouts
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.syntax.intent import starts_item
from skill_lsp.syntax.markdown.references import Reference

_BETWEEN_ENTRIES = r"[`*\s]*[,、，+&][`*\s]*"


class _Trail(NamedTuple):
    """How far a written path can be followed from one base."""

    base: Base
    expected: str
    present: int
    absent: int


def evidence_for(survey: Survey, found: Resolved, gone: Collection[str] = ()) -> Evidence | None:
    """`gone` holds the folders that other lines of the file have shown to be gone."""
    reference = found.reference
    evidence = (
        in_a_diagram(survey, found) if reference.form == "diagram" else _in_the_text(survey, reference, gone)
    )
    if evidence and evidence.is_strong and not was_probably_here(survey, reference, evidence.expected, gone):
        return evidence._replace(is_strong=False)
    return evidence


def _in_the_text(survey: Survey, reference: Reference, gone: Collection[str]) -> Evidence | None:
    if not _has_the_shape(survey, reference):
        return None
    tests = (
        _by_its_folders(survey, reference),
        _by_its_neighbours(survey, reference),
        _in_a_folder_that_is_gone(survey, reference, gone),
    )
    evidence = max(filter(None, tests), key=lambda each: each.is_strong, default=None)
    if not evidence:
        return None
    is_moved = has_moved(survey.file, evidence.expected)
    if not is_moved and is_yet_to_be_written(survey, reference):
        return None
    if survey.may_be_borrowed:
        fits_in_part = survey.fit.present > 0 and survey.fit.present * 2 >= survey.fit.absent
        is_ours = evidence.is_strong and (is_moved or fits_in_part)
        return evidence._replace(is_strong=False) if is_ours else None
    is_weak = speaks_of_something_else(survey, reference)
    if is_weak or (not is_moved and may_never_have_been_here(survey, reference, evidence.expected)):
        return evidence._replace(is_strong=False)
    return evidence


def _has_the_shape(survey: Survey, reference: Reference) -> bool:
    """`a/b` alone is as often a branch, a package or two choices."""
    written = reference.target
    if reference.zone == "prose" and "/" not in written:
        return False
    if written.endswith("/") or names_a_file(written):
        return True
    command = survey.code.command_of.get(reference.span.start)
    return written.count("/") >= 2 or bool(command and command.program == "cd" and "/" in written)


def _by_its_folders(survey: Survey, reference: Reference) -> Evidence | None:
    """Its first folders exist. The more do, and the fewer are missing, the surer."""
    trail = max(_trails(survey, reference), key=lambda each: each.present, default=None)
    if not trail or not trail.present:
        return None
    file, fit = survey.file, survey.fit
    if len(whereabouts(file.view, trail.expected, file.path).candidates) == 1:
        return Evidence(trail.base, trail.expected, is_strong=True)
    is_close = trail.present >= 2 or trail.absent == 1
    if not is_close and not fit.is_mostly_present:
        return None
    is_document = paths.is_markdown(trail.expected) and trail.absent == 1
    is_from_a_usual_folder = trail.base.origin is not Origin.NAMED or trail.present >= 2
    return Evidence(trail.base, trail.expected, is_from_a_usual_folder and (fit.present > 0 or is_document))


def _trails(survey: Survey, reference: Reference) -> Iterator[_Trail]:
    parts = sum(part not in ("", ".", "..") for part in reference.target.split("/"))
    for base in _starts(survey, reference):
        if expected := base.follow(reference.target):
            absent = sum(not survey.file.view.is_folder(part) for part in paths.descent(expected))
            yield _Trail(base, expected, max(parts - absent, 0), absent)


def _starts(survey: Survey, reference: Reference) -> Iterator[Base]:
    """The usual ones, then the nearest that holds the folder which it is said to be in."""
    file = survey.file
    yield from bases_for(file.view, file.role, reference)
    folder = paths.parent(reference.target.removeprefix("./").rstrip("/"))
    is_from_the_root = folder.partition("/")[0] in host_folders()
    if not folder or reference.within or is_from_the_root:
        return
    holders = ending_in(file.view, folder, file.path)
    home = paths.parent(file.path)
    if home and file.view.is_folder(paths.child(home, folder.partition("/")[0])):
        # A package's own `src/` is not short for that of another.
        holders = [each for each in holders if paths.is_within(each, home)]
    if holders:
        yield Base(Origin.NAMED, holders[0].removesuffix(folder).rstrip("/"))


def _in_a_folder_that_is_gone(survey: Survey, reference: Reference, gone: Collection[str]) -> Evidence | None:
    if not gone or "/" not in reference.target:
        return None
    for trail in _trails(survey, reference):
        if any(part in gone for part in paths.descent(trail.expected)):
            return Evidence(trail.base, trail.expected, is_strong=True)
    return None


def _by_its_neighbours(survey: Survey, reference: Reference) -> Evidence | None:
    """It is one of a series whose other entries are there, all from one folder."""
    entries = _series_of(survey, reference)
    starts = Counter(_start_of(each) for each in entries if each.resolution.target)
    if not starts:
        return None
    folder, present = starts.most_common(1)[0]
    base = Base(Origin.NAMED, folder)
    expected = base.follow(reference.target)
    if not expected or present < 2:
        return None
    is_strong = Tally(present, len(entries) - present).is_mostly_present
    if "/" in reference.target.rstrip("/"):
        return Evidence(base, expected, is_strong)
    # A bare name needs to be of a kind with the others, and any project may have those at its top.
    alike = sum(paths.suffix(each.reference.target) == paths.suffix(reference.target) for each in entries)
    if not alike or reference.target.startswith("."):
        return None
    if survey.file.kind is Kind.RULE and reference.target.endswith("/"):
        return None  # A rule's list of folders is as often a convention as a map.
    is_a_file_of_ours = bool(folder) and not reference.target.endswith("/")
    return Evidence(
        base, expected, is_strong and (is_a_file_of_ours or starts_item(survey.file.doc, reference))
    )


def _series_of(survey: Survey, reference: Reference) -> list[Resolved]:
    """The others that start the items of its list or table, or that stand in a row with it between commas."""
    document, neighbours = survey.file.doc, survey.neighbours(reference)
    in_a_row: list[Resolved] = []
    earlier = [each for each in neighbours if each.reference.span < reference.span]
    for side in (reversed(earlier), neighbours[len(earlier) :]):
        last = reference.span
        for each in side:
            first, second = sorted((last, each.reference.span))
            if not re.fullmatch(_BETWEEN_ENTRIES, document.text[first.end : second.start]):
                break
            in_a_row.append(each)
            last = each.reference.span
    if len(in_a_row) >= 2 or not starts_item(document, reference):
        return in_a_row
    return [each for each in neighbours if starts_item(document, each.reference)]


def _start_of(found: Resolved) -> str:
    reference, resolution = found
    if resolution.base:
        return resolution.base.folder
    return (resolution.target or "").removesuffix(reference.target.removeprefix("./").rstrip("/")).rstrip("/")
