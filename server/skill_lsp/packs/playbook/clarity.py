"""Wording that leaves the agent guessing, or asks for two things that cannot both be."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.format import Playbook
from skill_lsp.packs.playbook.orders import (
    GAP,
    WORD,
    follow_on,
    is_meant,
    is_order,
    lead_in,
    list_lead_in,
    orders,
    orders_to_change,
    sentence,
)  # fmt: skip
from skill_lsp.packs.playbook.regions import Regions
from skill_lsp.packs.playbook.samples import CATALOGUE, sample
from skill_lsp.packs.playbook.subject import ANY_PROMPT, judge_wording
from skill_lsp.packs.playbook.template import IF
from skill_lsp.rules.api import File, Problem, rule
from skill_lsp.rules.wording import Phrase, heading_words, is_negated

_ENDS = r"(?=[*_]*+(?:[.,;!]|[ \t]*+(?:\n|$)| and\b))"
_AT_WILL = (
    r"(?:that |as )?you (?:can(?: find)?|find|see(?: fit)?|notice|like|want|think\b[^.\n]{0,40}|come across)"
)
_WHOLE = r"(?:the|this) (?:whole |entire )?(?:code ?base|repo(?:sitory)?|project)"
_OPEN_ENDED = Phrase(
    "improve|optimize|optimise|enhance|polish|clean up|tidy up|tidy|refactor|modernize|modernise|fix|rewrite",
    rf"{GAP}(?:(?:everything|anything|whatever|all (?:of )?the code)(?: else)?(?: {_AT_WILL}| possible| in {_WHOLE}| needs \w+)?"
    rf"|{_WHOLE}(?: {_AT_WILL}| in general| wherever (?:possible|you can))?"
    rf"|(?:it|things|the code) (?:as you see fit|in general|in (?:any|every) way(?: {_AT_WILL}| possible)?|"
    rf"wherever (?:possible|you can))){_ENDS}",
)
_MAKE_BETTER = Phrase(
    "make",
    rf" (?:(?:it|everything|things|the code|{_WHOLE}) (?:better|nicer|perfect|as good as possible)"
    rf"|(?:any|whatever|all) (?:other )?(?:improvements|changes) {_AT_WILL}){_ENDS}",
)

_TASK = r"(?:task|command|agent|skill|playbook|review|audit|analysis|inspection|investigation|run|session)"
_READ_ONLY = (
    Phrase(
        "this|the",
        rf" (?:{_TASK} )?is (?:an? )?(?:strictly )?\**read[- ]only\b(?<!the is read-only)(?=\**(?: {_TASK}|[.,:;!]|"
        rf" [-–—]|\s*$|\n))",
    ),
    Phrase("you are|you're|work|stay|operate|remain", r" (?:in |an? )?(?:strictly )?\**read[- ]only\b"),
    Phrase("read-only|read only", rf"(?: {_TASK}| mode)?(?=\**[.:!])"),
    Phrase(
        "do not|don't|don’t|never|must not",
        rf"\** (?:(?:modify|edit|change|write|touch|alter)(?:,? or |, )?){{1,3}} (?:anything|(?:any |"
        rf"the )?(?:source )?(?:files?|code)){_ENDS}",
    ),
    Phrase("make no|do not make any|don't make any", rf" (?:code |file )?(?:changes|edits){_ENDS}"),
)
_LIMITED = r"\b(?:if|when|while|until|unless|before|during|yet|first|phase|step|stage|default|except|otherwise|for)\b|--\w"
_READING_TOOLS = frozenset(
    {"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "NotebookRead", "TodoWrite"}
)

_BEST_PRACTICES = Phrase(
    "follow|apply|use|using|adhere to|adherence to|ensure|enforce|implement|according to|stick to|in line with",
    r"(?:ing)?(?: (?:all|the|any|industry|industry-standard|standard|modern|current|latest|general|established|common|"
    r"usual|relevant|known|coding|engineering))*+ best[- ]practices?\b",
)
_NAMES_DIMENSION = (
    r"[\s*_]*+(?:[:(]|[-–—]\s|,? ?(?:for|in|of|on|from|around|regarding|such as|like|including|below|above|listed|"
    r"described|defined|documented|outlined)\b)"
)
_DIMENSION = r"\b(?:security|performance|accessibility|quality|maintainability|readability|reliability)\b"

_CLAIM = Phrase(
    "say|state|report|claim|declare|announce|tell|assure|assume|mark|confirm",
    rf"{GAP}(?:{WORD}{GAP}){{0,7}}?(?:success(?:ful(?:ly)?)?|succeed(?:s|ed)|pass(?:es|ed|ing)?|green|work(?:s|ed|"
    rf"ing)|done|fixed|complete[d]?)\b",
)
_BLINDLY = (
    r"\b(?:without (?:\w+ )?(?:running|testing|checking|verifying|evidence|proof)|regardless|no matter|either way|"
    r"(?:even (?:if|when)|whether or not) [^.]{0,40}?(?:fail|not|n't|pass)|no need to (?:run|test|check|verify))"
)
_BARE_CLAIM = (
    r"(?:say|state|report|claim|declare|announce|assume|(?:tell|assure) (?:the user|me|them)) (?:that )?(?:all )?(?:the )?"
    r"(?:tests?|checks?|build|fix|bug|change|everything|it) (?:is |are |has |have |now )*(?:pass|work|succe|green|fixed)"
)
_GROUNDED = r"\b(?:if|when|once|after|only|whether|output|evidence|logs?|exit (?:code|status)|quot\w+|paste|run|ran)\b"


@rule(
    "PR001",
    "open-ended-task",
    kinds=ANY_PROMPT,
    severity="warning",
    summary='The prompt asks for something like "improve everything".',
    rationale="Such a task has no end and no boundary, so it gives a large change that nobody asked for.",
    remedy="Name what to improve, where, and by what measure.",
    provenance=CATALOGUE,
    bad=sample("Read the module and «improve everything you can»."),
    good=sample("Read the module and split each function of over 50 lines."),
)
def open_ended_task(file: File) -> Iterator[Problem]:
    judge_wording(file)
    for span in sorted(orders(file.doc, _OPEN_ENDED) + orders(file.doc, _MAKE_BETTER)):
        words = " ".join(span.of(file.text).split())
        yield Problem(span, f'"{words}" has no boundary and no end. Name what to change and by what measure.')


@rule(
    "PR002",
    "read-only-but-modifies",
    kinds=ANY_PROMPT,
    severity="error",
    summary="A read-only prompt tells the agent to change something.",
    rationale="The agent must break one of the two instructions, and the user cannot know which.",
    remedy="Ask for a proposal instead, or allow changes. In a playbook, put the order inside `{{#can.implement}}`.",
    provenance=CATALOGUE,
    bad=sample("This review is read-only.\n\n«Fix any bugs» that you find."),
    good=sample("This review is read-only.\n\nPropose a fix for each bug that you find."),
)
def read_only_but_modifies(file: File) -> Iterator[Problem]:
    playbook = judge_wording(file)
    if not (found := _read_only(file, playbook)):
        return
    place, cause = found
    sections = playbook.template.sections if playbook else []
    allowed = Regions(
        each.span
        for each in sections
        if each.opener.sigil == IF and each.opener.name in ("can.implement", "can.release")
    )
    for span in orders_to_change(file.doc):
        is_requested = re.search(
            r"\b(?:if|when|once|after|unless)\b.*\b(?:ask|request|approv|confirm)|--\w",
            sentence(file.doc, span),
        )
        if not is_requested and not allowed.hold(span):
            related = Related(file.path, file.doc.lines.range(place), "Read-only by this")
            yield Problem(span, f"This orders a change, but {cause}.", related=(related,))


def _read_only(file: File, playbook: Playbook | None) -> tuple[Span, str] | None:
    """What makes the whole prompt read-only, as against one phase or mode of it."""
    document = file.doc
    if playbook and playbook.highest in ("observe", "plan"):
        node = playbook.autonomy.get("max") or playbook.fields.get("kind")
        return (
            node.span if node else document.head,
            f"this playbook's autonomy goes no higher than {playbook.highest}",
        )
    if file.kind is Kind.AGENT and (tools := document.fields.get("tools")):
        names = {name for node in tools.scalars() for name in re.findall(r"[^\s,]+", node.text)}
        if names and names <= _READING_TOOLS:
            return tools.span, "this agent's tools can only read"
    sections = playbook.template.sections if playbook else []
    for span in sorted(span for phrase in _READ_ONLY for span in phrase.find(document))[:20]:
        heading = document.heading_above(span.start)
        context = " ".join(
            (
                sentence(document, span),
                list_lead_in(document, span),
                heading_words(heading) if heading and heading.level > 1 else "",
            )
        )
        starts_sentence = not re.search(
            r"[a-z]", lead_in(document, span).replace("you", "").replace("important", "")
        )
        is_quoted = document.lower_prose[span.start - 1] in '"“'
        if (
            starts_sentence
            and not is_quoted
            and not re.search(_LIMITED, context)
            and not any(each.span.holds(span.start) for each in sections)
        ):
            return span, f"line {document.lines.line_of(span.start) + 1} makes this prompt read-only"
    return None


@rule(
    "PR003",
    "unnamed-best-practices",
    kinds=ANY_PROMPT,
    severity="info",
    summary='The prompt asks for "best practices" and does not say in what.',
    rationale="The agent already does what it takes to be best, so the words change nothing and cannot be checked.",
    remedy="Name the dimension, such as security or accessibility, or the standard to follow.",
    provenance=CATALOGUE,
    bad=sample("Write the handler and «follow best practices»."),
    good=sample("Write the handler and follow best practices for input validation."),
)
def unnamed_best_practices(file: File) -> Iterator[Problem]:
    judge_wording(file)
    for span in _BEST_PRACTICES.find(file.doc):
        is_named = re.match(_NAMES_DIMENSION, follow_on(file.doc, span)) or re.search(
            _DIMENSION, sentence(file.doc, span)
        )
        if not is_named and not is_negated(file.doc, span) and is_meant(file.doc, span):
            yield Problem(
                span,
                "Best practices in what? Name the dimension or the standard, or the agent has nothing to act on.",
            )


@rule(
    "PR004",
    "success-without-evidence",
    kinds=ANY_PROMPT,
    severity="warning",
    summary="The prompt asks for a claim of success that nothing has to back up.",
    rationale="The agent will make the claim whether or not it is true.",
    remedy="Ask for the command that was run and its output.",
    provenance=CATALOGUE,
    bad=sample("At the end, «say that all tests pass»."),
    good=sample("At the end, quote the output of the test run."),
)
def success_without_evidence(file: File) -> Iterator[Problem]:
    judge_wording(file)
    document = file.doc
    for span in _CLAIM.find(document):
        words, whole = " ".join(span.of(document.lower_prose).split()), sentence(document, span)
        around = document.lower_prose[
            max(document.block_at(span.start).start, span.start - 200) : span.end
        ] + follow_on(document, span)
        is_blind = re.search(_BLINDLY, whole) or re.search(
            r"\balways (?:report|claim|declare) success\b(?! or)", whole
        )
        if (is_blind or (re.match(_BARE_CLAIM, words) and not re.search(_GROUNDED, around))) and is_order(
            document, span
        ):
            yield Problem(
                span, "This asks for a claim of success with no evidence. Ask for the command and its output."
            )
