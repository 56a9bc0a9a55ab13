"""Whether a diagram is a map of this repository, so that an entry which is absent is gone."""

from __future__ import annotations

from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.stale.doubts import (
    is_customary,
    is_written_as_the_work_goes_on,
)
from skill_lsp.packs.stale.survey import Evidence, Survey
from skill_lsp.packs.stale.traces import has_left_a_trace, names_a_file
from skill_lsp.packs.stale.wording import (
    is_in_a_lesson,
    is_introduced_as_an_order,
)
from skill_lsp.resolve.diagrams import folder_shown
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import File
from skill_lsp.syntax.code_scan import PLAIN_PATH

_FEWEST_THAT_IDENTIFY = 3
_MOST_GONE_FROM_A_MAP = 3
_MOST_GONE_WITH_OTHER_SIGNS = 12


def in_a_diagram(survey: Survey, found: Resolved) -> Evidence | None:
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
    if is_written_as_the_work_goes_on(expected):
        return True
    if name.endswith("/") and not has_children and is_customary(expected):
        return True
    # A design is written before the code, and a rule or an order shows how things are to be.
    is_a_model = file.kind in (Kind.IMPORTED, Kind.RULE) or is_introduced_as_an_order(
        file.doc, found.reference.span
    )
    if is_a_model and not has_left_a_trace(file, expected):
        return True
    return is_in_a_lesson(file.doc, found.reference.span)
