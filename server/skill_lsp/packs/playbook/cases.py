"""Evaluation cases, as diagnostics in their own files."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.packs.playbook.files import PLAYBOOK_CASE
from skill_lsp.packs.playbook.samples import OWN_FORMAT, PATH, playbook_text
from skill_lsp.rules.api import Example, File, NotAssessedError, Problem, rule


def _case(rest: str) -> Example:
    case = f"format: 1\nid: basic\ntarget:\n  playbook: {PATH}\n{rest}\n"
    return Example(
        {"basic.playbook-case.yaml": case, PATH: playbook_text("## Mission\n\nList the unused imports.")}
    )


@rule(
    "EV001",
    "malformed-case",
    kinds={PLAYBOOK_CASE},
    severity="error",
    summary="An evaluation case cannot be read, or its target is no playbook.",
    rationale="It asserts nothing, so the playbook only seems to be covered.",
    remedy="Mend what the message names.",
    provenance=OWN_FORMAT,
    bad=_case("«expects»:\n  headings: [Mission]"),
    good=_case("expect:\n  headings: [Mission]"),
)
def malformed_case(file: File) -> Iterator[Problem]:
    from skill_lsp.packs.playbook.evaluation import evaluate

    result = evaluate(file.view, file.path)
    if result.status == "malformed" and result.reason:
        yield Problem(result.reason.span, f"This case is malformed: {result.reason.message}.")


@rule(
    "EV002",
    "failing-case",
    kinds={PLAYBOOK_CASE},
    severity="error",
    summary="The rendered playbook does not have a property that its case asserts.",
    rationale="The prompt that an agent would get is not the one that the author meant.",
    remedy="Mend the playbook, or the case if the change is meant. `skill-lsp render --case` shows the prompt.",
    provenance=OWN_FORMAT,
    bad=_case("expect:\n  headings: [Mission, «Scope»]"),
    good=_case("expect:\n  headings: [Mission]"),
)
def failing_case(file: File) -> Iterator[Problem]:
    from skill_lsp.packs.playbook.evaluation import evaluate

    result = evaluate(file.view, file.path)
    if result.reason:
        raise NotAssessedError
    for assertion in result.failures:
        yield Problem(assertion.span, f"This case fails: {assertion.failure}.")
