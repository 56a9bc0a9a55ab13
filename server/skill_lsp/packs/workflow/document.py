"""The workflow document as a whole: W1 to W8."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.declaring import fatal_fault_rule, workflow_rule
from skill_lsp.packs.workflow.plan import mentions, traceability_mentions
from skill_lsp.packs.workflow.records import WORKFLOW_CHARACTERS
from skill_lsp.packs.workflow.samples import STATE, WORKFLOW, edited, marked, rewritten, sample
from skill_lsp.rules.api import File, Problem
from skill_lsp.rules.wording import Phrase, find_section

PATTERN_ROWS = Threshold(
    "workflow-inherited-patterns", 3, "the fewest rows in the table of inherited patterns"
)

_GOOD = sample(WORKFLOW)
_INHERITED = "inherited dna"
_KNOWLEDGE = Phrase("domain", r"[ -]knowledge\b( structure)?")
_USES_KNOWLEDGE = "Choose the trees"

unreadable_workflow = fatal_fault_rule(
    "W1",
    "unreadable-workflow",
    "workflow",
    summary="The workflow is blank, or a fence that is never closed hides its sections.",
    rationale="The orchestrator takes every step from this file. One that is not text at all is reported as LD-14.",
    remedy="Write the workflow, or close the fence.",
    bad=edited(_GOOD, "## Research\n", "«```yaml»\nautopilot: false\n\n## Research\n"),
    good=_GOOD,
)

short_workflow = fatal_fault_rule(
    "W2",
    "short-workflow",
    "workflow",
    thresholds=(WORKFLOW_CHARACTERS,),
    summary="The workflow has fewer than 500 characters.",
    rationale="Three stages of steps do not fit in so little, so its writing was probably cut short.",
    remedy="Finish the workflow.",
    bad=rewritten(sample(WORKFLOW, STATE), "«# Orchard plan»\n\n## Research\n"),
    good=_GOOD,
)


@workflow_rule(
    "W3",
    "no-inherited-dna",
    "workflow",
    "info",
    absorbs=("WF-W4", "WF-W5", "WF-W6"),
    summary="The workflow has no Inherited DNA section.",
    rationale="It carries the parent project's principles into this one. Working projects do leave it out, so this is advice.",
    remedy="Add `## Inherited DNA`, with the constitutional principles and a table of inherited patterns.",
    bad=marked(edited(_GOOD, "## Inherited DNA", "## Background"), "# Orchard plan"),
    good=_GOOD,
)
def no_inherited_dna(file: File) -> Iterator[Problem]:
    if not find_section(file.doc, _INHERITED):
        yield Problem(file.doc.head, "The workflow has no Inherited DNA section.")


def _lacks(file: File, what: str) -> Problem:
    """Without the section this folds into W3, and is as quiet."""
    if heading := find_section(file.doc, _INHERITED):
        return Problem(heading.text_span, f"Inherited DNA lacks {what}.")
    return Problem(file.doc.head, f"The workflow lacks {what}.", severity="info")


@workflow_rule(
    "W4",
    "few-inherited-patterns",
    "workflow",
    thresholds=(PATTERN_ROWS,),
    summary="No table of at least three inherited patterns follows `Inherited Patterns`.",
    rationale="The table says what form each of the parent's mechanisms takes in this workflow.",
    remedy="Put a table with a row for each pattern directly under `**Inherited Patterns**:`.",
    bad=marked(edited(_GOOD, "| Gates | After each step |\n", ""), "Inherited DNA"),
    good=_GOOD,
)
def few_inherited_patterns(file: File) -> Iterator[Problem]:
    document, least = file.doc, file.limit(PATTERN_ROWS)
    for table in document.blocks.tables:
        start = table.span.start
        line_above = document.lower_prose[max(0, start - 300) : start].rstrip().rpartition("\n")[2]
        is_labelled = "inherited pattern" in line_above + document.lines.line_at(start).of(
            document.lower_prose
        )
        if is_labelled and len(table.rows(file.text)) - 1 >= least:
            return
    yield _lacks(file, f"a table of at least {count(int(least), 'row')} under Inherited Patterns")


@workflow_rule(
    "W5",
    "no-constitutional-principles",
    "workflow",
    summary="The workflow does not state its Constitutional Principles.",
    rationale="They decide between quality, speed and cost wherever a step is silent.",
    remedy="List them under `**Constitutional Principles**` in Inherited DNA.",
    bad=marked(edited(_GOOD, "**Constitutional Principles**", "**Values**"), "Inherited DNA"),
    good=_GOOD,
)
def no_constitutional_principles(file: File) -> Iterator[Problem]:
    if not re.search(r"constitutional\s{1,9}principles?", file.doc.lower_prose):
        yield _lacks(file, "its Constitutional Principles")


@workflow_rule(
    "W6",
    "no-coding-anchor-points",
    "workflow",
    summary="The workflow does not refer to the Coding Anchor Points.",
    rationale="Agents that change code are held to CAP-1 to CAP-4 only if the workflow names them.",
    remedy="Name the Coding Anchor Points among the principles.",
    bad=marked(edited(_GOOD, ", and the Coding Anchor Points", ""), "Inherited DNA"),
    good=_GOOD,
)
def no_coding_anchor_points(file: File) -> Iterator[Problem]:
    if not re.search(r"\bcap-[1-4]|coding\s{1,9}anchor\s{1,9}point|코딩 ?기준점", file.text.lower()):
        yield _lacks(file, "the Coding Anchor Points (CAP-1 to CAP-4)")


def _unvalidated(file: File, uses: list[Span], what: str, script: str) -> Iterator[Problem]:
    if uses and script not in file.text:
        yield Problem(uses[0], f"The workflow uses {what}, but no step runs {script}.")


@workflow_rule(
    "W7",
    "unvalidated-traceability",
    "workflow",
    summary="The workflow asks for trace markers and never runs `validate_traceability`.",
    rationale="Nothing then stops a step whose markers lead nowhere.",
    remedy="Run `validate_traceability.py` in the Post-processing of the steps that use markers.",
    bad=marked(
        edited(_GOOD, "- **Post-processing**: `python3 validate_traceability.py`\n", ""), "trace:step-"
    ),
    good=_GOOD,
)
def unvalidated_traceability(file: File) -> Iterator[Problem]:
    return _unvalidated(
        file, traceability_mentions(file.doc), "cross-step traceability", "validate_traceability"
    )


@workflow_rule(
    "W8",
    "unvalidated-knowledge",
    "workflow",
    summary="The workflow uses domain knowledge and never runs `validate_domain_knowledge`.",
    rationale="Nothing then stops a step that cites an entity which does not exist.",
    remedy="Run `validate_domain_knowledge.py` in the Post-processing of the steps that build or cite it.",
    bad=edited(_GOOD, _USES_KNOWLEDGE, f"{_USES_KNOWLEDGE} from `«domain-knowledge.yaml»`"),
    good=edited(
        _GOOD, _USES_KNOWLEDGE, f"{_USES_KNOWLEDGE} from `domain-knowledge.yaml`",
        "traceability.py`", "traceability.py`, `python3 validate_domain_knowledge.py`",
    ),
)  # fmt: skip
def unvalidated_knowledge(file: File) -> Iterator[Problem]:
    words = _KNOWLEDGE.affirmed(file.doc)
    certain = mentions(file.doc, "[dks:") + mentions(file.doc, "domain-knowledge.yaml")
    certain += [span for span in words if span.of(file.doc.lower_prose).endswith("structure")]
    for problem in _unvalidated(
        file, sorted(certain) or words, "domain knowledge", "validate_domain_knowledge"
    ):
        # The bare words may mean no more than expertise.
        yield problem if certain else problem._replace(severity="info")
