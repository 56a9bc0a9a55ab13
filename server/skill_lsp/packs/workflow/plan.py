"""Reading `workflow.md`: its stages, its steps and their fields."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View, remembered
from skill_lsp.model.text import Span
from skill_lsp.packs.workflow.files import workflow_path
from skill_lsp.packs.workflow.records import sound_document
from skill_lsp.rules.wording import Phrase, heading_words
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading

STAGES = ("research", "planning", "implementation")

_STAGE = r"(?:(?:phase|stage|part) \w+ )?(research|planning|implementation)\b"
_STEP = r"(?i)\W{0,8}(?:\((?:human|team|hook)\) )?(?:step[ -]?)?([0-9]{1,6})(?![-.][0-9]|\w)"
_FIELD = (
    r"(?m)^([ \t]{0,12})(?:[-*+][ \t]{1,4})?[*_]{0,2}([A-Za-z][A-Za-z -]{1,24}?)"
    r"(?: ?\([^()\n]{0,40}\))?[*_]{0,2} ?:[*_]{0,2}"
)
_TRACEABILITY = Phrase("cross-step|cross step", r"[ -]traceability")


class Field(NamedTuple):
    label: str
    """In lower case."""
    label_span: Span
    value: Span
    """The rest of its line and what is indented below it."""
    indent: int


class Step(NamedTuple):
    number: int
    heading: Heading
    body: Span
    tag: str
    """`human`, `team`, `hook` or nothing."""
    fields: list[Field]

    def labelled(self, *labels: str) -> list[Field]:
        return [field for field in self.fields if field.label in labels]

    @property
    def is_run_by_agents(self) -> bool:
        return self.tag not in ("human", "hook")


class Plan(NamedTuple):
    document: Document
    stages: dict[str, Heading]
    steps: dict[int, Step]
    uses_pacs: bool

    def assigns(self, number: int, label: str) -> bool:
        """Whether a step's Review or Translation field names an agent, as against `none`."""
        step = self.steps.get(number)
        values = (field.value.of(self.document.text) for field in (step.labelled(label) if step else ()))
        return any(
            "@" in value and not re.match(r"(?i)\W*(?:none|no|n/a|optional)\b", value) for value in values
        )


def plan_of(view: View, project: str) -> Plan | None:
    """None where the project has no workflow. A faulty one leaves the asker not assessed."""
    view.require(DECLARE)
    if (path := workflow_path(view, project)) is None:
        return None
    sound_document(view, path)
    return read_plan(view, path)


@remembered
def read_plan(view: View, path: str) -> Plan:
    document = view.document(path)
    stages: dict[str, Heading] = {}
    with_steps: dict[str, Heading] = {}
    steps: dict[int, Step] = {}
    stage: tuple[str, Heading] | None = None
    taken = 0
    for heading in document.headings:
        if heading.level <= 2:
            match = re.match(_STAGE, heading_words(heading)) if heading is not document.title else None
            stage = (match[1], heading) if match else None
            stages |= {stage[0]: heading} if stage and stage[0] not in stages else {}
            continue
        step = _read_step(document, heading) if heading.span.start >= taken else None
        if step and step.number not in steps and (stage or step.labelled("agent", "task", "action")):
            steps[step.number], taken = step, step.body.end
            if stage:
                with_steps.setdefault(*stage)
    disabled = re.search(r"(?m)^[-*+_ ]{0,6}pacs[*_: ]{1,8}(?:disabled|off|no|false)\b", document.lower_prose)
    return Plan(document, stages | with_steps, steps, not disabled)


def _read_step(document: Document, heading: Heading) -> Step | None:
    if not (number := re.match(_STEP, heading.text)):
        return None
    body = document.section(heading)
    tag = re.search(r"\((human|team|hook)\b", heading.text.lower())
    fields = []
    for match in re.compile(_FIELD).finditer(document.prose, *body):
        rest = re.compile(rf".*(?:\n+[ \t]{{{len(match[1]) + 1}}}.*)*").match(
            document.text, match.end(), body.end
        )
        value = Span(match.end(), rest.end() if rest else match.end())
        fields.append(Field(match[2].lower().strip(), Span(*match.span(2)), value, len(match[1])))
    return Step(int(number[1]), heading, body, tag[1] if tag else "", fields)


def mentions(document: Document, literal: str) -> list[Span]:
    """Where a name or a marker is written in prose or a code span. Fences hold samples."""
    found = (Span(*match.span()) for match in re.finditer(re.escape(literal), document.text))
    return [span for span in found if document.zone(span.start) in ("prose", "code")]


def traceability_mentions(document: Document) -> list[Span]:
    return sorted(_TRACEABILITY.affirmed(document) + mentions(document, "trace:step-"))
