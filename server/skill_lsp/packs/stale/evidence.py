"""What in the tree says that an absent path is this repository's. Words can only weaken that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skill_lsp.hosts.registry import host_folders
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.packs.stale.survey import Survey, Tally
from skill_lsp.packs.stale.traces import has_left_a_trace, has_moved, names_a_file, was_probably_here
from skill_lsp.packs.stale.wording import (
    is_a_tools_boilerplate,
    is_given_as_a_place,
    is_in_a_lesson,
    is_introduced_as_a_step,
    is_introduced_as_an_order,
)
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.repo.whereabouts import topmost_absent, whereabouts
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.diagrams import folder_shown
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import File
from skill_lsp.syntax.code_scan import PLAIN_PATH
from skill_lsp.syntax.intent import is_set_apart, lead_in, starts_item
from skill_lsp.syntax.markdown.references import Reference

_DATA = r"\.(?:jsonl?|txt|[ct]sv|plist|xlsx?|parquet)$"
_RECORD = r"""(?ix)
    (?:^|[_-]) (?: log | state | status | queue | history | report | plans? | progress | todo | notes
               | changelog | handoff | scratch | lessons | learnings | memory | memories | auto )
    (?:[_-].*)? \.(?: mdc? | txt | jsonl? | toml | ya?ml )$"""
_FOR_TESTS = (
    r"(?i)(?:^|/)(?:tests?|__tests__|spec)/"
    r"(?:data|fixtures|mocks|helpers|utils|factories|e2e|integration|unit|feature|browser)$"
)
_FOR_RECORDS = r"(?:^|/)docs?/(?:adrs?|decisions|plans|specs|rfcs)$|^(?:memory|sessions|data/[^/.]+)$"
_A_LOG = r"(?i)decision|changelog|history|(?<![a-z])plan(?![a-z])"
_OUTSIDE_FOLDER = r"\b(?:at|in|under) `(?:~/|/Users/|/home/|\.\./)(?!\.)[\w./-]+`(?:(?!\. ).)*$"
_DEED = (
    r"[-*+\s]*(?:Added|Updated|Fixed|Refactored|Implemented|Extracted|Migrated|Changed) (?!in\b|by\b|via\b)"
)
_USUAL_TOOL = r"cat|bat|less|more|glow|head|tail|sed|awk|grep|rg|wc|diff|ls|cp|mv|open|code|n?vim?|nano|Read"
_OF_A_SCRIPT = r"(?m)^(?:#!/|set -[a-z]*e)"
_A_PROGRAM = r"^\./|\.(?:sh|ps1|bat)$"
_AN_UPWARD_IMPORT = r"\.\./.*\.(?:[jt]sx?|mjs|dart|h)"
_WRITTEN_BY_PEOPLE = r"\.(?:[cm]?[jt]sx?|py|sh|ya?ml|toml)$"
_REACH = 300
_FEWEST_THAT_IDENTIFY = 3
_SEVERAL_OTHERS = 3
_MOST_GONE_FROM_A_MAP = 3
_MOST_GONE_WITH_OTHER_SIGNS = 12
_FENCE_FOLLOWS = re.compile(r"\s*(?:```|~~~)")
_BETWEEN_ENTRIES = r"[`*\s]*[,、，+&][`*\s]*"


class Evidence(NamedTuple):
    base: Base
    expected: str
    is_strong: bool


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
        _in_a_diagram(survey, found) if reference.form == "diagram" else _in_the_text(survey, reference, gone)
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
    if not is_moved and _is_yet_to_be_written(survey, reference):
        return None
    if survey.may_be_borrowed:
        fits_in_part = survey.fit.present > 0 and survey.fit.present * 2 >= survey.fit.absent
        is_ours = evidence.is_strong and (is_moved or fits_in_part)
        return evidence._replace(is_strong=False) if is_ours else None
    is_weak = (
        _is_told_of_elsewhere(survey, reference)
        or _is_an_imported_record(survey.file)
        or is_a_tools_boilerplate(survey.file.doc, reference.span)
        or _may_quote_an_import(survey, reference)
    )
    if is_weak or (not is_moved and _may_never_have_been_here(survey, reference, evidence.expected)):
        return evidence._replace(is_strong=False)
    return evidence


def _may_never_have_been_here(survey: Survey, reference: Reference, expected: str) -> bool:
    return (
        _is_in_an_imagined_list(survey, reference)
        or _is_in_passing(survey, reference)
        or is_in_a_lesson(survey.file.doc, reference.span)
        or _is_customary(expected)
        or _is_a_sample_input(survey, reference)
        or _is_in_a_sample_fence(survey, reference)
        or _is_in_a_hidden_folder_to_be(survey.file, expected)
        or bool(re.search(_DATA, reference.target))  # Programs write these.
    )


def _is_a_sample_input(survey: Survey, reference: Reference) -> bool:
    """A document that is handed to a program shows how to call it, where a script is needed to run at all."""
    command = survey.code.command_of.get(reference.span.start)
    is_for_a_program = command is not None and not re.fullmatch(_USUAL_TOOL, command.program)
    return is_for_a_program and paths.is_markdown(reference.target)


def _is_in_a_sample_fence(survey: Survey, reference: Reference) -> bool:
    """The text of a script, or the report that a command or an agent is to give."""
    command = survey.code.command_of.get(reference.span.start)
    if not command or reference.zone != "fence":
        return False
    if is_introduced_as_a_step(survey.file.doc, reference.span):
        return False
    starts_its_line = command.program == reference.target and not re.search(_A_PROGRAM, reference.target)
    is_a_report = survey.file.kind in INVOCABLE and not command.is_shell and starts_its_line
    return is_a_report or bool(re.search(_OF_A_SCRIPT, command.block.of(survey.file.text)))


def _is_in_a_hidden_folder_to_be(file: File, expected: str) -> bool:
    """Programs make these for their state. People write the ones that hold configuration."""
    absent = topmost_absent(file.view, expected)
    is_hidden = paths.name(absent).startswith(".") and paths.name(absent) not in host_folders()
    return absent != expected and is_hidden and not re.search(_WRITTEN_BY_PEOPLE, expected)


def _may_quote_an_import(survey: Survey, reference: Reference) -> bool:
    """Then it starts from the file that imports it, and no such path works from here."""
    if reference.zone != "code" or not re.fullmatch(_AN_UPWARD_IMPORT, reference.target):
        return False
    upward = (each for each in survey.paths if re.fullmatch(_AN_UPWARD_IMPORT, each.reference.target))
    return not any(each.resolution.target for each in upward)


def _is_an_imported_record(file: File) -> bool:
    """An imported record or plan tells how things were, or were to be."""
    is_named_so = re.search(_FOR_RECORDS, paths.parent(file.path)) or re.search(_A_LOG, paths.name(file.path))
    return file.kind is Kind.IMPORTED and bool(is_named_so)


def _is_customary(path: str) -> bool:
    """A place where a kind of file would go, or one in which a tool keeps its state."""
    first, name = path.partition("/")[0], paths.name(path)
    is_a_tools = first.startswith(".") and first not in host_folders() and paths.suffix(name) in ("", ".md")
    return is_a_tools or bool(re.search(_FOR_TESTS, path) or re.search(_FOR_RECORDS, path))


def _is_told_of_elsewhere(survey: Survey, reference: Reference) -> bool:
    """Its sentence has just named a folder outside the repository, or tells of a change that was made."""
    document = survey.file.doc
    before = document.text[document.block_at(reference.span.start).start : reference.span.start][-_REACH:]
    return reference.zone != "fence" and bool(re.search(_OUTSIDE_FOLDER, before) or re.match(_DEED, before))


def _is_in_passing(survey: Survey, reference: Reference) -> bool:
    """In the midst of a sentence that does not give it as a place. About half of those speak of something else."""
    document = survey.file.doc
    if (
        reference.zone == "fence"
        or is_set_apart(document, reference)
        or reference.span.start in survey.code.command_of
    ):
        return False
    return not is_given_as_a_place(document, reference.span)


def _is_in_an_imagined_list(survey: Survey, reference: Reference) -> bool:
    """A map starts its items with their paths. In another list of which nothing is here, they are mostly samples."""
    others = [each for each in survey.neighbours(reference) if each.reference.target != reference.target]
    document = survey.file.doc
    is_in_an_item = bool(lead_in(document, reference.span.start)) and not starts_item(document, reference)
    return (
        is_in_an_item
        and len(others) >= _SEVERAL_OTHERS
        and not any(each.resolution.target for each in others)
    )


def _is_yet_to_be_written(survey: Survey, reference: Reference) -> bool:
    """Records are written as the work goes on, and a fence's caption names a file to write."""
    if re.search(_RECORD, paths.name(reference.target)):
        return True
    text, line = survey.file.text, survey.file.doc.lines.line_at(reference.span.start)
    stands_alone = not re.search(
        r"\w", text[line.start : reference.span.start] + text[reference.span.end : line.end]
    )
    return stands_alone and reference.zone != "fence" and bool(_FENCE_FOLLOWS.match(text, line.end))


def _has_the_shape(survey: Survey, reference: Reference) -> bool:
    """`a/b` alone is as often a branch, a package or two choices."""
    written = reference.target
    if reference.zone == "prose" and "/" not in written:
        return False
    if written.endswith("/") or names_a_file(written):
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
    entry = diagram.entry_at(reference.span)
    if any(
        file.view.exists(paths.child(home, entry.path))
        for home in (file.role.project, paths.parent(file.path))
    ):
        return None  # The diagram mixes a package's files with those around it.
    if entry.name.endswith("/") and file.view.is_folder(
        paths.child(resolution.base.folder, f"src/{entry.name.rstrip('/')}")
    ):
        return None  # It shows modules, and not the folder that holds them all.
    has_children = diagram.has_children(entry)
    if not (entry.name.endswith("/") or has_children or names_a_file(entry.name)):
        return None
    folders = (
        paths.join(shown.folder, each.folder) for each in diagram.entries if PLAIN_PATH.fullmatch(each.name)
    )
    judged = sum(folder is not None and file.view.is_folder(folder) for folder in folders)
    # A rule's diagram is as often a convention as a map.
    fits = shown.present * 3 >= judged if file.kind is Kind.MEMORY else shown.present * 2 > judged
    if shown.present < 2 or (survey.may_be_borrowed and not (fits and survey.fit.present)):
        return None
    if file.role.skill is not None and paths.is_within(shown.folder, file.role.skill) and not shown.is_named:
        return None  # Any skill's layout fits the one that shows it.
    # Any folder may have two of its entries.
    is_identified = not diagram.root or shown.is_named or shown.present >= _FEWEST_THAT_IDENTIFY
    is_a_map = fits and is_identified and _lacks_few(survey, found, judged - shown.present)
    is_strong = is_a_map and not survey.may_be_borrowed and not _may_be_drawn_ahead(file, found, has_children)
    return Evidence(resolution.base, resolution.expected, is_strong)


def _lacks_few(survey: Survey, found: Resolved, absent: int) -> bool:
    """A map that rots loses an entry or two. One that lacks many is as often a plan or a template."""
    if absent <= _MOST_GONE_FROM_A_MAP:
        return True
    if absent > _MOST_GONE_WITH_OTHER_SIGNS:
        return False
    name = paths.name(found.resolution.expected)
    in_the_text = (each.reference for each in survey.paths if each.reference.form != "diagram")
    is_relied_on = any(name in each.target.split("/") for each in in_the_text)
    return is_relied_on or has_left_a_trace(survey.file, found.resolution.expected)


def _may_be_drawn_ahead(file: File, found: Resolved, has_children: bool) -> bool:
    """The diagram shows what is yet to be written, or where such files would go."""
    name, expected = found.reference.target, found.resolution.expected
    if re.search(_DATA, name) or re.search(_RECORD, paths.name(expected)):
        return True
    if name.endswith("/") and not has_children and _is_customary(expected):
        return True
    # A design is written before the code, and a rule or an order shows how things are to be.
    is_a_model = file.kind in (Kind.IMPORTED, Kind.RULE) or is_introduced_as_an_order(
        file.doc, found.reference.span
    )
    if is_a_model and not has_left_a_trace(file, expected):
        return True
    return is_in_a_lesson(file.doc, found.reference.span)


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
