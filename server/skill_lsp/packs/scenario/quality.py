"""The seven criteria of a scenario's quality."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import nearest
from skill_lsp.model.text import Span
from skill_lsp.packs.scenario.components import gaps_of, written_outline
from skill_lsp.packs.scenario.navigation import cited_objectives
from skill_lsp.packs.scenario.outline import Part
from skill_lsp.packs.scenario.personas import citations, cited_name, cited_personas
from skill_lsp.packs.scenario.samples import item, varied
from skill_lsp.packs.scenario.steps import forks
from skill_lsp.packs.scenario.trigger_map import trigger_map_of
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.wording import Phrase, in_english, plain_words, require_english


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A success made of these words alone could close any scenario of any product.
_GENERIC = _words("""
    a an the and with of to is are be it its their our her his they she he we has have had get gets more very all
    user users customer customers people everyone business company product app site service platform s
    happy happier satisfied satisfaction pleased delighted content enjoy enjoys like likes love loves feel feels
    good great better best nice positive smooth seamless easy easily overall well experience ux
    success successful successfully succeed succeeds complete completes completed finish finishes done achieve
    achieves achieved reach reaches goal goals task tasks job what want wants need needs met work works everything
    increase increased increases improve improved improves boost boosts higher grow grows growth drive drives up go
    goes make makes money revenue sales profit value engagement conversion conversions retention traffic metrics
""")
_DEVICE = Phrase(
    "mobile|phone|smartphone|iphone|android|ios|tablet|ipad|desktop|laptop|notebook|macbook|mac|pc|computer"
    "|workstation|browser|kiosk|terminal|tv|television|smartwatch|console|headset|handheld|speaker|chromebook",
    r"s?\b",
)
_ARRIVAL = Phrase(
    "from|via|through|after|click|tap|open|launch|search|googl|scan|follow|link|types|typing|bookmark|notification"
    "|email|e-mail|advert|referr|recommend|invit|reminder|navigat|arriv|lands|visit|logs|signs|redirect|menu|qr|sms"
    "|select|press|paste|returns|receiv|install|shortcut|direct|→",
    "",
)
_LISTED_CHOICES = 6
_SHORTEST_STATEMENT = 3
_SHORTEST_ACCOUNT = 6


def _check_persona(file: File) -> Iterator[Problem]:
    written_outline(file)
    known, cited = trigger_map_of(file.view, file.path).personas, citations(file)
    if not known or not cited:
        raise NotAssessedError
    choices = list({persona.first_names: persona.name for persona in reversed(known)}.values())[::-1]
    strangers = {cited_name(file, each): each for each in reversed(cited) if not cited_personas(file, each)}
    for name, citation in strangers.items():
        meant = nearest(name, choices, 0.8)
        hint = (
            f"Did you mean {meant}?" if meant else f"It has {', '.join(sorted(choices)[:_LISTED_CHOICES])}."
        )
        yield Problem(citation, f"The trigger map has no persona {one_line(name, 60)}. {hint}")


def _check_successes(file: File) -> Iterator[Problem]:
    outline = written_outline(file, Part.USER_SUCCESS, Part.BUSINESS_SUCCESS)
    require_english(file)
    names = {word for citation in citations(file) for word in plain_words(cited_name(file, citation)).split()}
    for value in outline.filled(Part.USER_SUCCESS, Part.BUSINESS_SUCCESS):
        if set(plain_words(value.text).split()) <= _GENERIC | names:
            yield Problem(
                value.span, "This could be said of any scenario. Name an outcome that can be observed."
            )


def _check_linear(file: File) -> Iterator[Problem]:
    written_outline(file, Part.PATH)
    require_english(file)
    for span in forks(file):
        yield Problem(
            span, "The path forks here. Keep to one route, and leave the others to the page specifications."
        )


def _check_entry(file: File) -> Iterator[Problem]:
    outline = written_outline(file)
    start, entry = outline.first(Part.START, Part.ENTRY), outline.first(Part.ENTRY)
    if not start or "SC-1.2" in gaps_of(file.view, file.path):
        raise NotAssessedError
    has_device = outline.first(Part.DEVICE) or _DEVICE.affirmed(file.doc, start.span)
    # Under its own label, a whole sentence is taken to answer the question, whatever its words.
    is_told = entry and (len(entry.text.split()) >= _SHORTEST_ACCOUNT or not in_english(file))
    has_arrival = is_told or _ARRIVAL.affirmed(file.doc, (entry or start).span)
    lacking = [what for what, has in (("on which device", has_device), ("how", has_arrival)) if not has]
    if lacking:
        require_english(file)
        yield Problem(start.label, f"The entry point does not say {' or '.join(lacking)} the person arrives.")


def _check_goal(file: File) -> Iterator[Problem]:
    outline, known = written_outline(file), trigger_map_of(file.view, file.path)
    cited: dict[str, Span] = {number: span for span, number in reversed(cited_objectives(file))}
    if not cited or not known.objectives:
        stated = plain_words(" ".join(value.text for value in outline.filled(Part.GOAL, Part.CONNECTIONS)))
        statements = (each for each in known.statements if len(each.split()) >= _SHORTEST_STATEMENT)
        if not any(f" {statement} " in f" {stated} " for statement in statements):
            raise NotAssessedError
        return
    for number, span in cited.items():
        if number not in known.objectives and number.partition(".")[0] not in known.objectives:
            numbers = ", ".join(list(known.objectives)[:20])
            yield Problem(span, f"The trigger map has no objective {number}. It has {numbers}.")


RULES = (
    item(
        "SC-2.1",
        "scenario-known-persona",
        _check_persona,
        summary="The persona's first name is not in the trigger map.",
        rationale="A persona that is not in the map has no researched wants or fears to design for.",
        remedy="Use a persona of the map, or add this one to it.",
        bad=varied(("Petra the Planner", "«Pietra the Planner»"), with_map=True),
    ),
    item(
        "SC-2.2",
        "scenario-vivid-mental-state",
        None,
        summary="The mental state is not vivid: a reader cannot feel the person's situation.",
        rationale="A mood that fits anyone guides no choice of words or layout.",
        remedy="Name the moment, and what is at stake in it.",
        bad=varied(
            ("Flour at the door by five.", "That it goes well."), ("Empty shelves on Saturday.", "Problems.")
        ),
    ),
    item(
        "SC-2.3",
        "scenario-specific-success",
        _check_successes,
        summary="A success is a generic phrase.",
        rationale="Nobody can tell whether a design achieves it.",
        remedy="Say what has happened by the end, with a number if there is one.",
        bad=varied(("Ordered within a minute.", "«She has a good experience.»")),
    ),
    item(
        "SC-2.4",
        "scenario-linear-path",
        _check_linear,
        summary="The path forks, with an optional or alternative step.",
        rationale="A scenario shows the one route on which everything goes right.",
        remedy="Keep the likeliest route, and make another a scenario of its own.",
        bad=varied(("taps Repeat", "taps Repeat or, «alternatively», calls")),
    ),
    item(
        "SC-2.5",
        "scenario-fewest-steps",
        None,
        summary="A step could go without losing either success.",
        rationale="Each page is one more place to give up.",
        remedy="Take each step away in turn, and keep it only if the scenario then fails.",
        bad=varied(("2. **Receipt**", "2. **Offers** — scrolls past them\n3. **Receipt**")),
    ),
    item(
        "SC-2.6",
        "scenario-realistic-entry",
        _check_entry,
        summary="The entry point does not name a device, or how the person arrived.",
        rationale="A link in a message on a phone calls for another first page than a search at a desk.",
        remedy="Name the device, and the search, link or habit that leads here.",
        bad=varied(
            ("## Device & Starting Point (Q5 + Q6)", "«## Device & Starting Point (Q5 + Q6)»"),
            ("On her phone, from the mill's reminder.", "The home page."),
        ),
    ),
    item(
        "SC-2.7",
        "scenario-known-goal",
        _check_goal,
        summary="The business goal is not one of the trigger map's. One that is only paraphrased is not assessed.",
        rationale="Scenarios are prioritised by the objectives that they serve.",
        remedy="Cite the objective by its number in the map.",
        bad=varied(("Objective 1", "«Objective 4»"), with_map=True),
    ),
)
