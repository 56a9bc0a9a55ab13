"""The `playbook:` map and the template's variables."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Related
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import NO_GUESSES, guess
from skill_lsp.packs.playbook.files import PLAYBOOK_KINDS, playbook_at
from skill_lsp.packs.playbook.format import AUTONOMY_KEYS, BUILT_INS, LEVELS, rank
from skill_lsp.packs.playbook.prompt import unknown_variables
from skill_lsp.packs.playbook.samples import CATALOGUE, OWN_FORMAT, sample
from skill_lsp.packs.playbook.subject import in_playbook, sound_playbook
from skill_lsp.packs.playbook.template import END, written
from skill_lsp.packs.playbook.versions import parse_version
from skill_lsp.rules.api import File, Problem, Rule, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import Node

RUNS = Threshold("playbook-runs", 10, "the passed runs that a battle-tested playbook needs")
RUN_DAYS = Threshold("playbook-run-days", 180, "the days for which a recorded run counts as recent")

_BODY = "Remove the unused imports."
_MOST_SUGGESTIONS = 10


@rule(
    "PB005",
    "repeated-playbook-id",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="error",
    summary="Two inputs, or two steps, have the same ID.",
    rationale="A value, a case or a report that uses the ID could mean either.",
    remedy="Rename or remove one of them.",
    provenance=CATALOGUE,
    bad=sample(_BODY, "inputs:\n  - id: folder\n  - id: «folder»"),
    good=sample(_BODY, "inputs:\n  - id: folder\n  - id: linter"),
)
def repeated_id(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    for noun, entries in (("input", playbook.inputs), ("step", playbook.steps)):
        seen: dict[str, Node] = {}
        for name in (entry.id for entry in entries):
            if first := seen.get(name.text):
                related = Related(file.path, file.doc.lines.range(first.span), "The first one")
                yield Problem(
                    name.span, f'Another {noun} already has the ID "{name.text}".', related=(related,)
                )
            seen.setdefault(name.text, name)


@rule(
    "PB006",
    "invalid-autonomy",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="error",
    summary="The autonomy range has an unknown level, is upside down, or leaves out its default.",
    rationale="The range decides what a run may do, so no prompt is rendered from a range that makes no sense.",
    remedy="Keep `min`, `default` and `max` in the order observe, plan, implement, release.",
    provenance=CATALOGUE,
    bad=sample(_BODY, "autonomy:\n  max: plan\n  default: «implement»"),
    good=sample(_BODY, "autonomy:\n  max: implement\n  default: plan"),
)
def invalid_autonomy(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    given = {
        key: node
        for key in AUTONOMY_KEYS
        if (node := playbook.autonomy.get(key)) and playbook.autonomy.string(key)
    }
    low, high, order = playbook.lowest, playbook.highest, " < ".join(LEVELS)
    if unknown := next((node for node in given.values() if node.text not in LEVELS), None):
        yield Problem(unknown.span, f'"{unknown.text}" is no level of autonomy. The levels are {order}.')
    elif rank(low) > rank(high):
        yield Problem(
            given["min"].span, f"The minimum, {low}, is above the maximum, {high}. The order is {order}."
        )
    elif playbook.default_level not in playbook.levels:
        yield Problem(
            given["default"].span,
            f"The default, {playbook.default_level}, is outside the range {low} to {high}.",
        )


@rule(
    "PB007",
    "unknown-variable",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="error",
    fix="unsafe",
    summary="The template uses a variable that is no input and not built in.",
    rationale="Nothing can give it a value, so the playbook cannot be rendered.",
    remedy="Correct the name or declare it under `inputs`. For literal braces, write `\\{{`.",
    provenance=CATALOGUE,
    bad=sample("Tidy {{«foldr»}}.", "inputs:\n  - id: folder", fixed="Tidy {{folder}}."),
    good=sample("Tidy {{folder}}.", "inputs:\n  - id: folder"),
)
def unknown_variable(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    known = [*BUILT_INS, *(declared.id.text for declared in playbook.inputs)]
    by_end = {tag.span.end: tag for tag in playbook.template.tags if tag.sigil == END}
    closers = {section.opener: by_end[section.span.end] for section in playbook.template.sections}
    for number, tag in enumerate(unknown_variables(playbook)):
        guesses = guess(tag.name, known, 0.75) if number < _MOST_SUGGESTIONS else NO_GUESSES
        pair = (tag, closers[tag]) if tag in closers else (tag,)
        fixes = tuple(
            Fix(
                f"Change to {meant}",
                tuple(Edit(each.name_span, meant) for each in pair),
                manual=not guesses.is_sure,
            )
            for meant in guesses.candidates
        )
        advice = (
            did_you_mean(*guesses.candidates).lstrip()
            or "Declare it under inputs, or write \\{{ for literal braces."
        )
        yield Problem(tag.name_span, f"{written(tag)} is no input and no built-in variable. {advice}", fixes)


@rule(
    "PB008",
    "no-changelog-entry",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="warning",
    summary="A playbook past draft has no changelog entry for its version.",
    rationale="Those who rely on it cannot tell what changed in the prompt that they now run.",
    remedy="Add the version under `changelog`, with what changed.",
    provenance=CATALOGUE,
    bad=sample(_BODY, "version: «1.1.0»\nstatus: reviewed"),
    good=sample(
        _BODY,
        "version: 1.1.0\nstatus: reviewed\nchangelog:\n  - version: 1.1.0\n    changes: Names the linter.",
    ),
)
def no_changelog_entry(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    status, version = playbook.fields.get("status"), playbook.fields.get("version")
    if not status or playbook.status == "draft":
        return
    if not (version and playbook.version):
        yield Problem(
            status.span,
            f"This playbook is {playbook.status}, and has no version for a changelog to describe.",
        )
    elif parse_version(playbook.version) not in (
        parse_version(entry.partition(" ")[0].rstrip(":")) for entry in playbook.logged_versions
    ):
        yield Problem(
            version.span,
            f"This playbook is {playbook.status}, and its changelog has no entry for {playbook.version}.",
        )


@rule(
    "PB009",
    "status-without-evidence",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="error",
    thresholds=(RUNS, RUN_DAYS),
    summary="A validated or battle-tested playbook records no passed run.",
    rationale="The status tells others that it has been tried, and nothing backs that up.",
    remedy="Record a run under `evidence`, or go back to `reviewed`. The scorecard lists what else the status needs.",
    provenance=CATALOGUE,
    bad=sample(_BODY, "status: «validated»"),
    good=sample(
        _BODY,
        "status: validated\nevidence:\n  - date: 2026-03-31\n    environment: Ubuntu 24.04\n    fixture: shop 1.0",
    ),
)
def status_without_evidence(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    status = playbook.fields.get("status")
    if (
        status
        and status.text in ("validated", "battle-tested")
        and not any(run.passed for run in playbook.runs)
    ):
        yield Problem(
            status.span, f"This playbook is {status.text}, and records no passed run under evidence."
        )


@rule(
    "PB010",
    "malformed-playbook",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="error",
    absorbs=("LD-02", "LD-03", "U-01"),
    summary="A playbook's frontmatter or template cannot be read.",
    rationale="It cannot be rendered, and the pack's other rules wait until it can.",
    remedy="Mend what the message names.",
    provenance=OWN_FORMAT,
    bad=sample("«{{#can.implement}}»\nRemove the unused imports."),
    good=sample("{{#can.implement}}\nRemove the unused imports.\n{{/can.implement}}"),
)
def malformed_playbook(file: File) -> Iterator[Problem]:
    if fault := playbook_at(file.view, file.path).fault:
        yield Problem(
            fault.span, f"This playbook is malformed: {fault.message}.", fatal=not file.text.strip()
        )


@rule(
    "PB011",
    "unknown-playbook-key",
    kinds=PLAYBOOK_KINDS,
    applies=in_playbook,
    severity="warning",
    absorbs=("LD-04",),
    summary="The `playbook:` map has a key that is unknown or repeated.",
    rationale="Its value is lost, so a misspelt `protected` protects nothing.",
    remedy="Correct the key. Start a key of your own with `x-`.",
    provenance=OWN_FORMAT,
    bad=sample(_BODY, "«protectd»: [vendor/]"),
    good=sample(_BODY, "protected: [vendor/]\nx-owner: platform"),
)
def unknown_playbook_key(file: File) -> Iterator[Problem]:
    for fault in sound_playbook(file).stray_keys:
        yield Problem(fault.span, f"A value is lost: {fault.message}.")


HUMAN_REVIEW = Rule(
    "PB012", "human-review", None, PLAYBOOK_KINDS, "info",
    summary="Has a person read this version of the playbook?",
    rationale="Static checks see that a mission and a scope are there, not that they are the right ones.",
    remedy="Have somebody other than the author read the rendered prompt before the status goes past draft.",
    provenance=CATALOGUE,
    bad=sample("## Mission\n\nRemove the imports."),
    good=sample("## Mission\n\nRemove the imports that no code uses."),
    applies=in_playbook,
    review=True,
)  # fmt: skip
