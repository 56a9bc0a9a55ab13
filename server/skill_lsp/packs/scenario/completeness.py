"""The seven components that every scenario has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.packs.scenario.components import (
    gaps_of,
    is_half_written,
    mental_state_in_prose,
    written_outline,
)
from skill_lsp.packs.scenario.outline import Part, outline_of
from skill_lsp.packs.scenario.personas import is_persona_in_title
from skill_lsp.packs.scenario.samples import SCENARIO, TITLE, item, varied
from skill_lsp.rules.api import Check, File, NotAssessedError, Problem
from skill_lsp.rules.messages import listed
from skill_lsp.rules.wording import require_english

_COMPONENTS = ("SC-1.1", "SC-1.2", "SC-1.3", "SC-1.4", "SC-1.5", "SC-1.7")
_ID = re.compile(r"(?i)^\W*(?:scenario\W*)?(?:[a-z]{1,4}-?)?\d|\(\W*(?:id\W*)?\d+\)")


def report_gap(file: File, rule_id: str) -> Iterator[Problem]:
    """Components that are absent altogether share one message on the title, and so fold into one finding."""
    gaps = gaps_of(file.view, file.path)
    if not (gap := gaps.get(rule_id)):
        return
    if is_half_written(file):
        lacking = listed([name for each in gaps.values() for name in each.lacking], "or")
        yield Problem(
            file.doc.head,
            f"This scenario is unfinished: it has no {lacking}. The other checks wait for these.",
        )
    elif gap.place:
        yield Problem(gap.place, f"This scenario has no {listed(gap.lacking, 'or')}.")
    else:
        absent = [name for each in gaps.values() if not each.place for name in each.lacking]
        yield Problem(file.doc.head, f"This scenario has no {listed(absent, 'or')}.")


def _has(rule_id: str) -> Check:
    return lambda file: report_gap(file, rule_id)


def _after(rule_id: str) -> tuple[str, ...]:
    """The rules that can report the same gaps later on, two of the mistakes included."""
    return (*_COMPONENTS[_COMPONENTS.index(rule_id) + 1 :], "SC-3.3", "SC-3.6")


def check_mental_state(file: File) -> Iterator[Problem]:
    if mental_state_in_prose(outline_of(file.view, file.path)):
        require_english(file)
    return report_gap(file, "SC-1.3")


def _check_name(file: File) -> Iterator[Problem]:
    outline = written_outline(file)
    if not (title := file.doc.title):
        yield Problem(file.doc.head, "This scenario has no title. Give it one with its ID and its persona.")
        return
    has_persona = is_persona_in_title(file)
    lacking = ["persona"] if has_persona is False else []
    if not _ID.search(title.text) and not outline.first(Part.ID):
        lacking.append("ID")
    if lacking:
        message = f'The title names no {" and no ".join(lacking)}. The form is "01: Name\'s Purpose".'
        yield Problem(title.text_span, message)
    elif has_persona is None:
        raise NotAssessedError


def _section(heading: str) -> str:
    start = SCENARIO.index(f"## {heading}")
    return SCENARIO[start:].partition("\n## ")[0].rstrip("\n") + "\n"


_ON_TITLE = (f"# {TITLE}", f"«# {TITLE}»")

RULES = (
    item(
        "SC-1.1",
        "scenario-core-feature",
        _has("SC-1.1"),
        absorbs=_after("SC-1.1"),
        summary="A scenario does not say what it covers, under Transaction or Core Feature.",
        rationale="Without it, nobody can tell where this scenario ends and the next begins.",
        remedy="Say in one sentence what the person gets done.",
        bad=varied(_ON_TITLE, (_section("Transaction"), "")),
    ),
    item(
        "SC-1.2",
        "scenario-entry-point",
        _has("SC-1.2"),
        absorbs=_after("SC-1.2"),
        summary="A scenario has no entry point.",
        rationale="The first page is designed for wherever the person has just come from.",
        remedy="Add Device & Starting Point, or Entry Point.",
        bad=varied(_ON_TITLE, (_section("Device"), "")),
    ),
    item(
        "SC-1.3",
        "scenario-mental-state",
        check_mental_state,
        absorbs=_after("SC-1.3"),
        summary="The mental state lacks a trigger, a hope or a worry. A Situation counts as the trigger.",
        rationale="These three decide what each page must say first.",
        remedy="Add the missing label with one sentence.",
        bad=varied(
            ("## Driving Forces (Q4)", "«## Driving Forces (Q4)»"),
            ("**Worry:** Empty shelves on Saturday.\n", ""),
        ),
    ),
    item(
        "SC-1.4",
        "scenario-success-goals",
        _has("SC-1.4"),
        absorbs=_after("SC-1.4"),
        summary="A scenario lacks its user success or its business success.",
        rationale="A design is judged by whether both sides get what they came for.",
        remedy="Add User Success and Business Success under Best Outcome or Success Goals.",
        bad=varied(("## Best Outcome (Q7)", "«## Best Outcome (Q7)»"), ("Ordered within a minute.", "TBD")),
    ),
    item(
        "SC-1.5",
        "scenario-shortest-path",
        _has("SC-1.5"),
        absorbs=_after("SC-1.5"),
        summary="A scenario has no shortest path.",
        rationale="The path is the list of pages to design.",
        remedy="Under Shortest Path, number the pages from the entry point to success.",
        bad=varied(_ON_TITLE, (_section("Shortest"), "")),
    ),
    item(
        "SC-1.6",
        "scenario-name",
        _check_name,
        absorbs=("SC-3.2", "SC-4.1"),
        summary="The title lacks the scenario's ID or its persona.",
        rationale="The index and the pages refer to a scenario by its ID, and people by whom it serves.",
        remedy="Write the title as `01: Name's Purpose`.",
        bad=varied((TITLE, "«Petra Restocks Flour»")),
    ),
    item(
        "SC-1.7",
        "scenario-trigger-map-connections",
        _has("SC-1.7"),
        summary="A scenario has no trigger map connections.",
        rationale="They show why the scenario is worth building.",
        remedy="Under Trigger Map Connections, name the persona, a want, a fear and the business goal.",
        bad=varied(_ON_TITLE, (_section("Trigger Map"), "")),
    ),
)
