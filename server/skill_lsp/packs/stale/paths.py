"""Files and folders that the instructions name, and the repository no longer has."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import PROMPTS
from skill_lsp.packs.stale.evidence import evidence_for
from skill_lsp.packs.stale.lookalikes import is_to_be_made, why_not_stale
from skill_lsp.packs.stale.survey import (
    PROVENANCE,
    Evidence,
    Survey,
    is_held_to_the_code,
    is_unknown_to_history,
    survey_of,
)
from skill_lsp.repo.whereabouts import has_several_new_places, topmost_absent, whereabouts
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.code_scan import PLAIN_PATH
from skill_lsp.syntax.markdown.references import Reference

_MOST_ROUNDS = 3
"""A file that is gone vouches for a folder, and that for the paths inside it."""
_CODE = {"src/routes/firings.py": "", "src/storage/postgres/queries.py": ""}


def _layout(queries: str) -> str:
    return f"# Kiln\n\n- Handlers are in `src/routes/`.\n- Queries are in `{queries}`.\n"


@rule(
    "ST-01",
    "stale-path",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    applies=is_held_to_the_code,
    summary="The text names a file or folder of this repository that is gone. On weak evidence, or if no "
    "commit has had it, it is an info.",
    rationale="The agent believes it: it searches for the file, or writes new code where the old code was.",
    remedy="Name the new place, or drop the mention. List what is made at run time under `runtime-paths`.",
    provenance=PROVENANCE,
    bad=Example(
        {"AGENTS.md": _layout("«src/postgres/»"), **_CODE},
        fixed={"AGENTS.md": _layout("src/storage/postgres/")},
    ),
    good=Example({"AGENTS.md": _layout("src/storage/postgres/"), **_CODE}),
)
def stale_path(file: File) -> Iterator[Problem]:
    survey = survey_of(file)
    labels = {at for link in file.doc.links for at in range(*link.label)}  # There, the link is what counts.
    absent = [
        found
        for found in survey.paths
        if found.reference.kind == "path" and found.resolution.target is None and not found.resolution.miss
        if found.reference.span.start not in labels
    ]
    gone: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        stale = _judged(survey, absent, gone)
        shown = {topmost_absent(file.view, each.expected) for each in stale.values() if each.is_strong}
        if shown <= gone:
            break
        gone |= shown
    return (_problem(file, reference, evidence) for reference, evidence in stale.items())


def _judged(survey: Survey, absent: list[Resolved], gone: set[str]) -> dict[Reference, Evidence]:
    """What one line says is made later is no fault on another."""
    found = {each.reference: evidence for each in absent if (evidence := evidence_for(survey, each, gone))}
    made = {evidence.expected for reference, evidence in found.items() if is_to_be_made(survey, reference)}
    return {
        reference: evidence
        for reference, evidence in found.items()
        if evidence.expected not in made and not why_not_stale(survey, reference, evidence.expected)
    }


def _problem(file: File, reference: Reference, evidence: Evidence) -> Problem:
    guesses = whereabouts(file.view, evidence.expected, file.path)
    consequence = "so this may be out of date"
    if evidence.is_strong and is_unknown_to_history(file, evidence.expected):
        evidence, consequence = evidence._replace(is_strong=False), "and no commit has had it"
    elif evidence.is_strong:
        consequence = "so the agent is sent to something that is gone"
    spellings = (_spelling(file, reference, evidence.base, path) for path in guesses.candidates)
    is_sure = guesses.is_sure and not has_several_new_places(file.view, evidence.expected, file.path)
    fixes = tuple(
        Fix(
            f"Change to {meant}",
            (Edit(reference.target_span, meant),),
            manual=not (is_sure and evidence.is_strong),
        )
        for meant in spellings
        if meant and PLAIN_PATH.fullmatch(meant)
    )
    shown = evidence.expected + "/" * reference.target.endswith("/")
    message = f"{shown} does not exist, {consequence}.{did_you_mean(*guesses.candidates)}"
    return Problem(reference.span, message, fixes, severity=None if evidence.is_strong else "info")


def _spelling(file: File, reference: Reference, base: Base, path: str) -> str | None:
    """None where a diagram would have to be redrawn."""
    if reference.form == "diagram":
        return base.spell(path, reference.target) if paths.parent(path) == base.folder else None
    keeps_base = paths.is_within(path, base.folder) or base.origin is Origin.ENTERED
    return (base if keeps_base else Base(Origin.PROJECT, file.role.project)).spell(path, reference.target)
