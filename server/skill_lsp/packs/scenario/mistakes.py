"""The seven common mistakes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.completeness import check_mental_state, report_gap
from skill_lsp.packs.scenario.components import written_outline
from skill_lsp.packs.scenario.outline import Part, outline_of
from skill_lsp.packs.scenario.personas import citations, cited_name, is_anyone, is_persona_in_title
from skill_lsp.packs.scenario.samples import TITLE, item, varied
from skill_lsp.packs.scenario.steps import conditions, steps_of, without_quotations
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.wording import plain_words, require_english

SENTENCES = Threshold("scenario-sentences", 2, "the most sentences in one value of a scenario")

_SOFTWARE = r"feature|functionality|module|component|implementation|page|screen|api|crud|ui|widget"
_FEATURES = (
    rf"{_SOFTWARE}|flow|system|management|dashboard|settings|form|wizard|integration|authentication|login"
    r"|registration|checkout|search|notifications|portal|panel"
)
_GENERIC_SUBJECT = re.compile(
    r"(?:^|(?<=[.;] ))[\s*_:–—-]{0,8}((?:the|a) user\b(?= (?:can|will|\w+s|\w+ed)\b)|user\b(?= (?:is|has|can|will|wants"
    r"|needs|clicks|taps|sees|opens|enters|selects|lands|arrives|fills|views|reads|submits|gets|finds|chooses)\b))"
)
_NO_VALUE = re.compile(
    r"(?:there is )?(?:(?:no|zero) (?:direct |real |clear |particular )?(?:business )?(?:value|benefit|impact|goal)"
    r"|none|nothing|not applicable|not relevant|unknown)(?:$| (?:here|yet|really|in particular|for|to|this|it)\b)"
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b(?:Mr|Ms|Dr|St|vs|No))(?<!\b(?:Mrs|etc))(?<!\.)[.!?][)*_]{0,3}\s[\s*_(-]{0,8}(?=[^\W\d_a-zà-ÿ])"
    r"|[。！？]\s?(?=\w)"
)
_SHORT_VALUES = (
    Part.FEATURE, Part.GOAL, Part.SITUATION, Part.TRIGGER, Part.HOPE, Part.WORRY, Part.DEVICE, Part.ENTRY,
    Part.START, Part.USER_SUCCESS, Part.BUSINESS_SUCCESS, Part.WANT, Part.FEAR,
)  # fmt: skip
_PERSONAL_VALUES = (Part.SITUATION, Part.TRIGGER, Part.HOPE, Part.WORRY, Part.ENTRY, Part.USER_SUCCESS)


def _check_conditions(file: File) -> Iterator[Problem]:
    written_outline(file, Part.PATH)
    require_english(file)
    for span in conditions(file):
        yield Problem(
            span, "A condition or an error state belongs in the page's specification, not in the path."
        )


def _check_feature_name(file: File) -> Iterator[Problem]:
    written_outline(file)
    require_english(file)
    if not (title := file.doc.title):
        raise NotAssessedError
    words = plain_words(title.text)
    # "Petra's Order Page" names a thing, and "Petra Shares a Page" does not.
    pattern = rf"\bs (?:\w+ ){{0,2}}(?:{_SOFTWARE})$" if is_persona_in_title(file) else rf"\b(?:{_FEATURES})$"
    if re.search(pattern, words[-200:]):
        yield Problem(title.text_span, "This title names a feature. Name what the persona wants to get done.")


def _check_purposes(file: File) -> Iterator[Problem]:
    path = written_outline(file, Part.PATH).filled(Part.PATH)[0]
    if not (steps := steps_of(file, path)):
        raise NotAssessedError
    for step in steps:
        if not step.has_purpose(file.text):
            yield Problem(step.span, "This step names a page, but not what the person does there.")


def _check_generic_user(file: File) -> Iterator[Problem]:
    outline = written_outline(file)
    require_english(file)
    if anyone := next((each for each in citations(file) if is_anyone(cited_name(file, each))), None):
        yield Problem(anyone, "This could be anyone. Name a persona of the trigger map.")
        return
    places = [line for value in outline.filled(*_PERSONAL_VALUES) for line in value.lines]
    places += [step.purpose for path in outline.filled(Part.PATH)[:1] for step in steps_of(file, path)]
    for place in sorted(places):
        if match := _GENERIC_SUBJECT.search(without_quotations(place.of(file.doc.lower_prose))):
            span = Span(place.start + match.start(1), place.start + match.end(1))
            yield Problem(span, "Call the persona by name, here and in the rest of the scenario.")
            return
    if not citations(file) and is_persona_in_title(file) is not True:
        raise NotAssessedError


def _check_business_value(file: File) -> Iterator[Problem]:
    if not (value := outline_of(file.view, file.path).first(Part.BUSINESS_SUCCESS)):
        yield from report_gap(file, "SC-1.4")
        return
    written_outline(file)
    require_english(file)
    if _NO_VALUE.match(plain_words(value.text)):
        yield Problem(
            value.span, "This scenario gives the business nothing. Say what it gains, or drop the scenario."
        )


def _check_length(file: File) -> Iterator[Problem]:
    outline, most = written_outline(file), file.limit(SENTENCES)
    labelled = {line for value in outline.filled(*Part) if not value.is_section for line in value.lines}
    for value in outline.filled(*_SHORT_VALUES):
        if value.is_section and not labelled.isdisjoint(value.lines):
            continue  # Each of its labels is judged by itself.
        sentences = 1 + len(_SENTENCE_END.findall(without_quotations(value.text)))
        if sentences > most:
            yield Problem(value.label, f"This has {sentences} sentences, and an outline keeps to {most:g}.")


RULES = (
    item(
        "SC-3.1",
        "scenario-edge-case-in-path",
        _check_conditions,
        absorbs=("SC-2.4",),
        summary="The path has a condition or an error state.",
        rationale="Edge cases hide the route that most people take.",
        remedy="Move them to the specification of the page on which they arise.",
        bad=varied(("taps Repeat", "taps Repeat, «unless» her card has expired")),
    ),
    item(
        "SC-3.2",
        "scenario-named-after-feature",
        _check_feature_name,
        summary="A scenario is named after a feature.",
        rationale="A feature's name settles the solution before the need is understood.",
        remedy="Name the persona and what they want to get done.",
        bad=varied((TITLE, "«01: Petra's Reorder Module»")),
    ),
    item(
        "SC-3.3",
        "scenario-without-mental-state",
        check_mental_state,
        summary="The mental state is left out, in whole or in part.",
        rationale="A list of actions says nothing of why the person might stop.",
        remedy="Give a trigger, a hope and a worry.",
        bad=varied(
            ("## Driving Forces (Q4)", "«## Driving Forces (Q4)»"),
            ("**Hope:** Flour at the door by five.\n**Worry:** Empty shelves on Saturday.\n", ""),
        ),
    ),
    item(
        "SC-3.4",
        "scenario-step-without-purpose",
        _check_purposes,
        summary="A step does not say what it is for.",
        rationale="A page's name alone gives its designer nothing to aim at.",
        remedy="After the page, add a dash and what the person does or learns there.",
        bad=varied(("**Last order** — taps Repeat", "«**Last order**»")),
    ),
    item(
        "SC-3.5",
        "scenario-generic-user",
        _check_generic_user,
        absorbs=("SC-2.1",),
        summary='A scenario is about "the user", not a named persona.',
        rationale="What suits everyone is designed for no one.",
        remedy="Use the persona's name.",
        bad=varied(("She has opened", "«The user» has opened")),
    ),
    item(
        "SC-3.6",
        "scenario-without-business-value",
        _check_business_value,
        summary="The business gains nothing from a scenario.",
        rationale="A scenario that serves only one side does not get built, or does not last.",
        remedy="State a business success that moves one of the map's objectives.",
        bad=varied(("One order taken without a call.", "«No direct business value.»")),
    ),
    item(
        "SC-3.7",
        "scenario-long-value",
        _check_length,
        thresholds=(SENTENCES,),
        summary="A value is longer than two sentences. Quotations and a template's quoted notes do not count.",
        rationale="An outline is read at a glance. Detail belongs to the pages.",
        remedy="Keep the sentence that matters most.",
        bad=varied(
            ("**Hope:** Flour at the door by five.", "**«Hope»:** Flour by five. It is dry. Nobody calls.")
        ),
    ),
)
