"""Which record of a workflow a file is, and whether it is in a state to be checked."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.files import (
    KNOWLEDGE_KIND,
    LOG_KIND,
    OUTPUT_KIND,
    STATE_KIND,
    WORKFLOW_KIND,
    Log,
    Output,
    log_at,
    output_at,
    project_of_state,
    state_of,
)
from skill_lsp.rules.api import File, NotAssessedError
from skill_lsp.syntax.document import Document

OUTPUT_BYTES = Threshold("workflow-output-bytes", 100, "the fewest bytes in an output or a translation")
LOG_BYTES = Threshold(
    "workflow-log-bytes", 100, "the fewest bytes in a verification, review or diagnosis log"
)
PACS_CHARACTERS = Threshold("workflow-pacs-characters", 50, "the fewest characters in a pACS log")
WORKFLOW_CHARACTERS = Threshold("workflow-characters", 500, "the fewest characters in a workflow")
BLANK_OPENING = 110

KINDS = {
    "workflow": WORKFLOW_KIND, "state": STATE_KIND, "knowledge": KNOWLEDGE_KIND,
    "output": OUTPUT_KIND, "translation": OUTPUT_KIND, "verification": LOG_KIND,
    "pacs": LOG_KIND, "review": LOG_KIND, "diagnosis": LOG_KIND,
}  # fmt: skip

_MINIMUMS = {
    "workflow": ("WF-W2", WORKFLOW_CHARACTERS, "character"),
    "output": ("WF-L0b", OUTPUT_BYTES, "byte"),
    "translation": ("WF-T2", OUTPUT_BYTES, "byte"),
    "verification": ("WF-V1a", LOG_BYTES, "byte"),
    "pacs": ("WF-PA2", PACS_CHARACTERS, "character"),
    "review": ("WF-R2", LOG_BYTES, "byte"),
    "diagnosis": ("WF-AD2", LOG_BYTES, "byte"),
}


class FatalFault(NamedTuple):
    """Why a file is beyond checking, and the one rule that says so."""

    rule: str
    span: Span
    message: str


def record_of(file: File) -> str:
    """A key of `KINDS`, or "" for any other file."""
    if file.kind is LOG_KIND:
        return this_log(file).type
    if file.kind is OUTPUT_KIND:
        return "translation" if this_output(file).is_translation else "output"
    return next((record for record, kind in KINDS.items() if kind is file.kind), "")


def this_log(file: File) -> Log:
    log = log_at(file.path) or log_at(file.role.seen_as)
    assert log
    return log


def this_output(file: File) -> Output:
    output = output_at(file.view, file.path) or output_at(file.view, file.role.seen_as)
    assert output
    return output


def sound_document(view: View, path: str) -> Document:
    """Another file that a check depends on. A faulty one has its own finding, so the check stands down."""
    entry = view.entry(path)
    if not entry or view.document(path).source.fault or fatal_fault_of(view, entry.path):
        raise NotAssessedError
    return view.document(path)


@remembered
def fatal_fault_of(view: View, path: str) -> FatalFault | None:
    file = File(view, path)
    record = record_of(file)
    if record in ("state", "knowledge"):
        return _fatal_data_fault(file, record)
    if record not in _MINIMUMS:
        return None
    rule, threshold, unit = _MINIMUMS[record]
    noun = record if KINDS[record] is not LOG_KIND else "log"
    head, trimmed = file.doc.head, file.text.strip()
    size, least = file.doc.size if unit == "byte" else len(trimmed), file.limit(threshold)
    if not trimmed and record in ("workflow", "translation"):
        return FatalFault("WF-W1" if record == "workflow" else "WF-T5", head, f"The {noun} is blank.")
    if size < least:
        return FatalFault(
            rule, head, f"The {noun} looks unfinished: it has {count(size, unit)}, and needs {least:g}."
        )
    if record == "output" and opens_blank(file.text):
        return FatalFault(
            "WF-L0c", head, f"The output's first {BLANK_OPENING} characters are blank, so it counts as empty."
        )
    last = file.doc.fences[-1] if file.kind is not OUTPUT_KIND and file.doc.fences else None
    if last and not last.closed and re.search(r"^##+ ", last.body.of(file.text), re.M):
        message = f"This fence is never closed, so the rest of the {noun} reads as code and is not checked."
        return FatalFault(
            "WF-W1" if record == "workflow" else rule, file.doc.lines.line_at(last.span.start), message
        )
    return None


def opens_blank(text: str) -> bool:
    return text[:BLANK_OPENING].isspace()


def _fatal_data_fault(file: File, record: str) -> FatalFault | None:
    rule, noun = ("WF-S1", "state file") if record == "state" else ("WF-DK1", "knowledge file")
    root, fault = file.doc.data
    if not file.text.strip():
        return FatalFault(rule, file.doc.head, f"The {noun} is blank.")
    if fault:
        return FatalFault(
            rule,
            fault.span,
            f"The {noun} is not valid {file.doc.format.upper()}: {fault.message.rstrip('.')}.",
        )
    if root.type != "map":
        return FatalFault(rule, file.doc.head, f"The {noun} must be a map of keys and values.")
    state = state_of(file.view, project_of_state(file.role.seen_as)) if record == "state" else None
    if state and not state.is_readable and (pair := root.pair("workflow")):
        return FatalFault(
            rule, pair[0].span, "workflow must be a map that holds current_step, status and outputs."
        )
    return None
