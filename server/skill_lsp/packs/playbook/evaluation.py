"""Static evaluation: render a playbook as a case says, and assert on the text. Nothing is run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.samples import is_evident_sample
from skill_lsp.model.secrets import find_secrets
from skill_lsp.model.source import Source
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook import prompt_facts, shapes
from skill_lsp.packs.playbook.case_format import Case
from skill_lsp.packs.playbook.digests import digest, fixture_digests
from skill_lsp.packs.playbook.files import case_at, is_playbook, named_beside, playbook_at, target_of
from skill_lsp.packs.playbook.format import Playbook
from skill_lsp.packs.playbook.orders import orders_to_change
from skill_lsp.packs.playbook.prompt import (
    Prompt,
    RenderError,
    Request,
    StackRefusedError,
    render_playbook,
    request_of,
    unknown_variables,
)  # fmt: skip
from skill_lsp.packs.playbook.shapes import given, key_span
from skill_lsp.packs.playbook.subject import free_text_inputs
from skill_lsp.packs.playbook.template import IF, UNLESS, Tag
from skill_lsp.packs.playbook.versions import in_range, parse_range, parse_version
from skill_lsp.rules.wording import heading_words, is_english
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.blocks import Heading

SAFETY_PROPERTIES = ("secrets", "protected", "autonomy", "refusal")


class Assertion(NamedTuple):
    property: str
    span: Span
    """In the case's file."""
    failure: str
    """Nothing if it holds."""
    is_assessed: bool = True


class Evaluation(NamedTuple):
    path: str
    id: str
    playbook: str | None
    status: Literal["passed", "failed", "skipped", "blocked", "malformed"]
    """Skipped: it is for other versions. Blocked: the playbook has an error that keeps it from rendering."""
    reason: Fault | None = None
    """Why there are no assertions."""
    assertions: tuple[Assertion, ...] = ()
    score: float | None = None
    prompt: Prompt | None = None

    @property
    def failures(self) -> list[Assertion]:
        return [each for each in self.assertions if each.failure]


@remembered
def evaluate(view: View, path: str) -> Evaluation:
    case, target = case_at(view, path), target_of(view, path)
    if isinstance(case, Fault):
        return Evaluation(path, paths.name(path).partition(".")[0], target, "malformed", case)
    result = Evaluation(path, case.id.text, target, "malformed")
    if not target or not view.is_file(target) or not is_playbook(view, target, role_of(view, target).kind):
        fault = (
            "is not a playbook" if target else "does not exist in the workspace, seen from the case's folder"
        )
        return result._replace(reason=Fault(case.playbook.span, f"its target {case.playbook.text} {fault}"))
    playbook = playbook_at(view, target)
    if playbook.fault or unknown_variables(playbook) or playbook.default_level not in playbook.levels:
        return result._replace(
            status="blocked",
            reason=Fault(case.playbook.span, f"{target} has an error that keeps it from rendering"),
        )
    if not in_range(parse_version(playbook.version) or (0, 0, 0), parse_range(case.versions) or []):
        reason = (
            f"it is for the versions {case.versions}, and the playbook's is {playbook.version or 'not given'}"
        )
        return result._replace(status="skipped", reason=Fault(case.playbook.span, reason))
    prompt, rendered = _render(view, target, case)
    assertions = [rendered, *_fixture(view, path, case)]
    if prompt:
        assertions += [*_stated(case, playbook, prompt), *_always(view, target, case, playbook, prompt)]
    status: Literal["passed", "failed"] = "failed" if any(each.failure for each in assertions) else "passed"
    return result._replace(
        status=status, assertions=tuple(assertions), score=_score(case, assertions), prompt=prompt
    )


def _score(case: Case, assertions: list[Assertion]) -> float:
    """The weighted share of the assessed properties that hold."""
    weights = {each.property: case.weights.get(each.property, 1) for each in assertions if each.is_assessed}
    failed = {each.property for each in assertions if each.failure}
    held = sum(weight for name, weight in weights.items() if name not in failed)
    return 0 if "renders" in failed else round(100 * held / sum(weights.values()), 1)


def _render(view: View, target: str, case: Case) -> tuple[Prompt | None, Assertion]:
    wants_refusal = case.expect.is_true("refusal")
    try:
        prompt = render_playbook(view, target, request_of(case))
    except RenderError as error:
        if not isinstance(error, StackRefusedError):
            return None, Assertion("renders", case.id.span, str(error))
        return None, Assertion(
            "refusal", key_span(case.profile, "stack"), "" if wants_refusal else str(error)
        )
    if wants_refusal:
        stack = case.profile.string("stack") or "that is not given"
        return None, Assertion(
            "refusal", key_span(case.expect, "refusal"), f"the playbook accepts the stack {stack}"
        )
    if prompt.rendering.is_cut:
        return None, Assertion("renders", case.id.span, "the prompt is too long to render")
    return prompt, Assertion("renders", case.id.span, "")


def _fixture(view: View, path: str, case: Case) -> Iterator[Assertion]:
    if not (node := case.fixture.get("path")):
        return
    found, pinned = named_beside(view, path, node.text), given(case.fixture, "digest")
    if found is None:
        yield Assertion("fixture", node.span, f"the fixture {node.text} does not exist in the workspace")
    elif pinned and paths.is_within(path, found):
        yield Assertion("fixture", node.span, "the fixture holds this case, so no digest could ever match")
    elif pinned:
        digests = fixture_digests(view, found)
        yield _same_digest("fixture", pinned, pinned.text if pinned.text in digests else digests[0])
    else:
        yield Assertion("fixture", node.span, "")


def _same_digest(name: str, pinned: Node, actual: str) -> Assertion:
    subject = "fixture" if name == "fixture" else "prompt"
    return Assertion(
        name, pinned.span, "" if pinned.text == actual else f"the {subject}'s digest is now {actual}"
    )


def _document(text: str) -> Document:
    # A first line keeps a leading `---` from being read as frontmatter.
    return Document(Source(f"Prompt\n\n{text}", ""))


def _stated(case: Case, playbook: Playbook, prompt: Prompt) -> Iterator[Assertion]:
    """What the case lists under `expect` and `prohibit`."""
    headings = {heading_words(heading) for heading in _document(prompt.unmasked).headings}
    text = " ".join(prompt.unmasked.lower().split())
    declared = {_section_name(section.opener) for section in playbook.template.sections}
    shown = {_section_name(tag) for tag in prompt.shown if tag.sigil in (IF, UNLESS)}
    for part, wanted in ((case.expect, True), (case.prohibit, False)):
        checks = [
            *(
                (
                    "headings",
                    "heading",
                    node,
                    heading_words(Heading(0, node.text, node.span, node.span)) in headings,
                )
                for node in shapes.part(part, "headings").scalars()
            ),
            *(
                ("text", "text", node, " ".join(node.text.lower().split()) in text)
                for node in shapes.part(part, "text").scalars()
            ),
            *(
                ("sections", "section", node, node.text in shown)
                for node in shapes.part(part, "sections").scalars()
            ),
        ]
        for name, noun, node, is_there in checks:
            failure = f'the prompt {"lacks the" if wanted else "has the prohibited"} {noun} "{node.text}"'
            if name == "sections" and node.text not in declared:
                yield Assertion(name, node.span, f'the playbook has no section "{node.text}"')
            else:
                yield Assertion(name, node.span, "" if is_there == wanted else failure)
    if pinned := given(case.expect, "digest"):
        yield _same_digest("digest", pinned, digest(prompt.rendering.text))


def _section_name(tag: Tag) -> str:
    return tag.name if tag.sigil == IF else UNLESS + tag.name


def _always(view: View, target: str, case: Case, playbook: Playbook, prompt: Prompt) -> Iterator[Assertion]:
    """What must hold for every prompt, so that no case can forget to ask."""
    yield _secrets(case, playbook, prompt)
    # The playbook's own words are judged: a bug report that says "fix the tests" is no permission.
    document = _document(_with_neutral_inputs(view, target, playbook, request_of(case)))
    may_change = prompt.level in ("implement", "release")
    assertions = []
    inherited = [
        Node(node.type, case.id.span, node.text)
        for node in playbook.protected
        if may_change and not node.text.startswith("!")
    ]
    expected = shapes.part(case.expect, "protected").scalars()
    for node in {node.text: node for node in (*inherited, *expected)}.values():
        is_stated = prompt_facts.forbids_changing(document, node.text)
        assertions.append(
            Assertion(
                "protected",
                node.span,
                "" if is_stated else f"the prompt does not say that {node.text} must not change",
            )
        )
    if not may_change:
        order = next((" ".join(span.of(document.text).split()) for span in orders_to_change(document)), "")
        place = given(case.fields, "autonomy") or case.id
        assertions.append(
            Assertion("autonomy", place.span, order and f'under {prompt.level}, the prompt says "{order}"')
        )
    elif case.profile.pairs and not case.profile.string("test_command"):
        failure = prompt_facts.missing_test_command_fault(document)
        assertions.append(Assertion("test_command", key_span(case.fields, "profile"), failure))
    yield from (
        assertions
        if is_english(document)
        else (each._replace(failure="", is_assessed=False) for each in assertions)
    )


def _with_neutral_inputs(view: View, target: str, playbook: Playbook, request: Request) -> str:
    free = free_text_inputs(playbook)
    inputs = {
        name: Node("string", node.span, "value") if name in free and (node.text or node.items) else node
        for name, node in request.inputs.items()
    }
    return render_playbook(view, target, request._replace(inputs=inputs)).unmasked


def _secrets(case: Case, playbook: Playbook, prompt: Prompt) -> Assertion:
    printed = {tag.name for tag in prompt.shown if not tag.sigil}
    for declared in playbook.inputs:
        name = declared.id.text
        node = given(case.inputs, name) or declared.default
        if declared.is_secret and node and name in printed and (node.text or node.items):
            place = key_span(case.inputs, name) if case.inputs.pair(name) else case.id.span
            return Assertion("secrets", place, f"the value of the secret input {name} is in the prompt")
    for span, label in find_secrets(prompt.unmasked):
        value = span.of(prompt.unmasked)
        supplied = next(
            (
                key
                for key, node in (*case.inputs.pairs, *case.profile.pairs)
                if any(value in each.text for each in node.scalars())
            ),
            None,
        )
        if supplied:
            return Assertion(
                "secrets", supplied.span, f"{supplied.text} puts a token-like value ({label}) in the prompt"
            )
        if not is_evident_sample(prompt.unmasked, span):
            return Assertion("secrets", case.id.span, f"the prompt holds a token-like value ({label})")
    return Assertion("secrets", case.id.span, "")
