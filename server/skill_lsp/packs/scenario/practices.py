"""The four best practices."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.findings import Related
from skill_lsp.packs.scenario.components import written_outline
from skill_lsp.packs.scenario.files import scenario_number
from skill_lsp.packs.scenario.outline import Part
from skill_lsp.packs.scenario.personas import citations, cited_personas, is_persona_in_title
from skill_lsp.packs.scenario.samples import TITLE, item, varied
from skill_lsp.packs.scenario.trigger_map import trigger_map_of
from skill_lsp.rules.api import File, NotAssessedError, Problem
from skill_lsp.rules.wording import Phrase, require_english

_FORCES = {
    Part.WANT: Phrase("want|wish|hope|hoping|desire|positive driver|positive force|✅", ""),
    Part.FEAR: Phrase(
        "fear|afraid|worr|dread|anxi|frustrat|pain point|negative driver|negative force|❌", ""
    ),
}


def _check_title(file: File) -> Iterator[Problem]:
    written_outline(file)
    if (is_named := is_persona_in_title(file)) is None:
        raise NotAssessedError
    if not is_named:
        yield Problem(
            file.doc.title.text_span if file.doc.title else file.doc.head, "The title names no persona."
        )


def _check_first_scenario(file: File) -> Iterator[Problem]:
    written_outline(file)
    if scenario_number(file.view, file.path) != 1:
        return
    primary, cited = trigger_map_of(file.view, file.path).primary, citations(file)
    served = cited_personas(file, cited[0]) if cited else []
    if not primary or not served:
        raise NotAssessedError
    if not any(persona.first_names & primary.first_names for persona in served):
        yield Problem(
            cited[0],
            f"The first scenario serves {served[0].name}, but the primary persona is {primary.name}.",
            related=(Related(*primary.entry, "The primary persona"),),
        )


def _check_forces(file: File) -> Iterator[Problem]:
    outline = written_outline(file, Part.CONNECTIONS)
    connections, lacking = outline.filled(Part.CONNECTIONS)[0], []
    for part, phrase in _FORCES.items():
        if part in outline.parts:
            is_linked = bool(outline.first(part))
        else:
            spans = phrase.find(file.doc, connections.span)
            # "Does not want to wait" still names a force; "no fear applies" does not.
            is_linked = any(
                not file.doc.lower_prose.endswith(("no ", "nor "), 0, span.start) for span in spans
            )
            if not is_linked:
                require_english(file)
        if not is_linked:
            lacking.append(part.name.lower())
    if lacking:
        yield Problem(
            connections.label, f"The connections name no {' and no '.join(lacking)} of the persona."
        )


RULES = (
    item(
        "SC-4.1",
        "scenario-persona-in-title",
        _check_title,
        summary="The persona is not in the title.",
        rationale="A list of titles then shows who is served, and who is not.",
        remedy="Start the title with the persona's first name.",
        bad=varied((TITLE, "«01: Restocking Flour»")),
    ),
    item(
        "SC-4.2",
        "scenario-primary-persona-first",
        _check_first_scenario,
        summary="Scenario 01 does not serve the primary persona.",
        rationale="The first scenario is designed first, and sets the patterns for the rest.",
        remedy="Renumber the scenarios, or correct the map's Primary Design Target.",
        bad=varied(("Petra the Planner", "«Dario the Driver»"), ("Petra", "Dario"), with_map=True),
    ),
    item(
        "SC-4.3",
        "scenario-one-job",
        None,
        summary="A scenario tries to get more than one job done.",
        rationale="Two jobs make a path that is shortest for neither.",
        remedy="Give each job a scenario of its own.",
        bad=varied(("flour order.", "flour order, dispute an invoice and add a colleague.")),
    ),
    item(
        "SC-4.4",
        "scenario-want-and-fear",
        _check_forces,
        summary="The connections lack a want or a fear of the persona.",
        rationale="People act when a design both offers what they want and removes what they fear.",
        remedy="Add `**Want:**` and `**Fear:**` from the persona's driving forces.",
        bad=varied(
            ("## Trigger Map Connections", "«## Trigger Map Connections»"), (" and fears a late van", "")
        ),
    ),
)
