"""What weakens the evidence that a path in the text is gone: it may be a sample, a plan or a program's."""

from __future__ import annotations

import re

from skill_lsp.hosts.registry import host_folders
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.packs.stale.survey import Survey
from skill_lsp.packs.stale.wording import (
    is_given_as_a_place,
    is_in_a_lesson,
    is_introduced_as_a_step,
)
from skill_lsp.repo.whereabouts import topmost_absent
from skill_lsp.rules.api import File
from skill_lsp.syntax.boilerplate import is_a_tools_boilerplate
from skill_lsp.syntax.intent import is_set_apart, lead_in, starts_item
from skill_lsp.syntax.markdown.references import Reference

_DATA = r"\.(?:jsonl?|txt|[ct]sv|plist|xlsx?|parquet|np[yz]|pkl|pth?|onnx|h5|ckpt|safetensors)$"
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
    r"|[-*+\s\[(]*20\d\d-\d\d-\d\d(?! [a-z])"  # An entry in a log.
)
_USUAL_TOOL = r"cat|bat|less|more|glow|head|tail|sed|awk|grep|rg|wc|diff|ls|cp|mv|open|code|n?vim?|nano|Read"
_OF_A_SCRIPT = r"(?m)^(?:#!/|set -[a-z]*e)"
_A_PROGRAM = r"^\./|\.(?:sh|ps1|bat)$"
_AN_UPWARD_IMPORT = r"\.\./.*\.(?:[jt]sx?|mjs|dart|h)"
_WRITTEN_BY_PEOPLE = r"\.(?:[cm]?[jt]sx?|py|sh|ya?ml|toml)$"
_SCAFFOLDS = r"(?:scaffold|bootstrap)(?:[-_.]|$)"
_A_SOURCE_SET = r"[\w-]+/(?:common|android|ios|jvm|js|desktop)(?:Main|Test)/?"
"""Kotlin projects write it without the `src/` between."""
_REACH = 300
_SEVERAL_OTHERS = 3
_FENCE_FOLLOWS = re.compile(r"\s*(?:```|~~~)")


def speaks_of_something_else(survey: Survey, reference: Reference) -> bool:
    """These hold even for a path that has left a trace."""
    return (
        _is_told_of_elsewhere(survey, reference)
        or _is_an_imported_record(survey.file)
        or is_a_tools_boilerplate(survey.file.doc, reference.span)
        or _may_quote_an_import(survey, reference)
        or _makes_what_it_names(survey.file)
        or bool(re.fullmatch(_A_SOURCE_SET, reference.target))
    )


def may_never_have_been_here(survey: Survey, reference: Reference, expected: str) -> bool:
    return (
        _is_in_an_imagined_list(survey, reference)
        or _is_in_passing(survey, reference)
        or is_in_a_lesson(survey.file.doc, reference.span)
        or is_customary(expected)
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


def _makes_what_it_names(file: File) -> bool:
    return file.kind is Kind.COMMAND and bool(re.match(_SCAFFOLDS, paths.stem(file.path)))


def _is_an_imported_record(file: File) -> bool:
    """An imported record or plan tells how things were, or were to be."""
    is_named_so = re.search(_FOR_RECORDS, paths.parent(file.path)) or re.search(_A_LOG, paths.name(file.path))
    return file.kind is Kind.IMPORTED and bool(is_named_so)


def is_customary(path: str) -> bool:
    """A place where a kind of file would go, or one in which a tool keeps its state."""
    first, name = path.partition("/")[0], paths.name(path)
    is_a_tools = first.startswith(".") and first not in host_folders() and paths.suffix(name) in ("", ".md")
    return is_a_tools or bool(re.search(_FOR_TESTS, path) or re.search(_FOR_RECORDS, path))


def is_written_as_the_work_goes_on(path: str) -> bool:
    return bool(re.search(_DATA, path) or re.search(_RECORD, paths.name(path)))


def _is_told_of_elsewhere(survey: Survey, reference: Reference) -> bool:
    """Its sentence has just named a folder outside the repository, or tells of a change that was made."""
    document = survey.file.doc
    before = document.text[document.block_at(reference.span.start).start : reference.span.start]
    is_told_so = re.search(_OUTSIDE_FOLDER, before[-_REACH:]) or re.match(_DEED, before)
    return reference.zone != "fence" and bool(is_told_so)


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


def is_yet_to_be_written(survey: Survey, reference: Reference) -> bool:
    """Records are written as the work goes on, and a fence's caption names a file to write."""
    if re.search(_RECORD, paths.name(reference.target)):
        return True
    text, line = survey.file.text, survey.file.doc.lines.line_at(reference.span.start)
    stands_alone = not re.search(
        r"\w", text[line.start : reference.span.start] + text[reference.span.end : line.end]
    )
    return stands_alone and reference.zone != "fence" and bool(_FENCE_FOLLOWS.match(text, line.end))
