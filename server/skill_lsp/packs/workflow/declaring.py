"""What the pack's declarations share: the records they apply to, and standing down on a flawed file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypedDict, Unpack

from skill_lsp.model.findings import Safety, Severity
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.workflow.records import KINDS, fatal_fault_of, record_of
from skill_lsp.rules.api import Check, Example, File, NotAssessedError, Problem, Rule
from skill_lsp.rules.messages import listed
from skill_lsp.rules.wording import find_section


class _Texts(TypedDict):
    summary: str
    rationale: str
    remedy: str
    bad: Example
    good: Example


class Declaration(_Texts, total=False):
    fix: Safety
    covers: tuple[str, ...]
    absorbs: tuple[str, ...]
    thresholds: tuple[Threshold, ...]
    review: bool


def declare(
    code: str, name: str, on: str, check: Check | None, severity: Severity = "warning",
    only: Callable[[File], bool] | None = None, **declaration: Unpack[Declaration],
) -> Rule:  # fmt: skip
    """`code` is upstream's ID. `on` names records, separated by spaces, and `only` narrows them."""
    rule_id, records = f"WF-{code}", on.split()

    def guarded(file: File) -> Iterable[Problem]:
        if not (fault := fatal_fault_of(file.view, file.path)):
            return check(file) if check else ()
        if fault.rule != rule_id:
            raise NotAssessedError
        return [Problem(fault.span, fault.message, severity="warning", fatal=True)]

    return Rule(
        rule_id,
        name,
        guarded if check else None,
        kinds={KINDS[record] for record in records},
        severity=severity,
        provenance="The conventions of AgenticWorkflow"
        if code.isdigit()
        else f"AgenticWorkflow, check {code}",
        applies=lambda file: record_of(file) in records and (only is None or only(file)),
        **declaration,
    )


def workflow_rule(
    code: str, name: str, on: str, severity: Severity = "warning",
    only: Callable[[File], bool] | None = None, **declaration: Unpack[Declaration],
) -> Callable[[Check], Rule]:  # fmt: skip
    return lambda check: declare(code, name, on, check, severity, only, **declaration)


def fatal_fault_rule(
    code: str,
    name: str,
    on: str,
    only: Callable[[File], bool] | None = None,
    **declaration: Unpack[Declaration],
) -> Rule:
    """A rule that reports just what `fatal_fault_of` finds under its ID."""
    return declare(code, name, on, lambda file: (), "warning", only, **declaration)


class Part(NamedTuple):
    lack: Callable[[File], str]
    """What is missing, worded to follow "lacks", or "" if the part is there."""
    heading: str = ""
    """The section where it belongs, for `find_section`."""


class Outline:
    """The parts that a file must have, by upstream's ID. However many are missing, there is one finding."""

    def __init__(self, on: str, noun: str, only: Callable[[File], bool] | None = None, **parts: Part) -> None:
        self._on, self._noun, self._only, self._parts = on, noun, only, parts

    def rule(self, code: str, name: str, **declaration: Unpack[Declaration]) -> Rule:
        codes = list(self._parts)
        declaration["absorbs"] = tuple(f"WF-{later}" for later in codes[codes.index(code) + 1 :])
        return declare(
            code, name, self._on, lambda file: self.check(file, code), "warning", self._only, **declaration
        )

    def lacking(self, file: File) -> list[str]:
        return [lack for part in self._parts.values() if (lack := _assessed_lack(part, file))]

    def check(self, file: File, code: str) -> Iterator[Problem]:
        part = self._parts[code]
        if not part.lack(file):
            return
        lacking = self.lacking(file)
        heading = find_section(file.doc, part.heading) if part.heading and len(lacking) == 1 else None
        verb = "lacks" if len(lacking) == 1 else "looks unfinished. It lacks"
        yield Problem(
            heading.text_span if heading else file.doc.head, f"The {self._noun} {verb} {listed(lacking)}."
        )


def _assessed_lack(part: Part, file: File) -> str:
    try:
        return part.lack(file)
    except NotAssessedError:
        return ""
