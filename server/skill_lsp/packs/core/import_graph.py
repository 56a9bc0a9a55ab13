"""Faults that show only in the graph of references: cycles, depth and orphans."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.loading.imports import cycle_through, reach_of
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.model.text import FILE_START
from skill_lsp.packs.core.listed_files import LISTED_BY_SKILL
from skill_lsp.packs.core.samples import MEMORY_DOCS, SKILL, SKILL_SPEC, skill_text
from skill_lsp.resolve.missing_path import SCRIPT_SUFFIXES, is_in_sample
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule

_LONGEST_CHAIN_SHOWN = 8
_FOR_MAINTAINERS = (
    r"(?:EVALS?|TODO|ROADMAP|NOTES|AUDIT|SOURCES|CREDITS|ATTRIBUTION|MAINTENANCE|DESIGN|PLAN)\b|test-"
)
_MANY_FILES = 12


@rule(
    "REF-08",
    "import-cycle",
    kinds=PROMPTS,
    severity="error",
    covers=("SK-16",),
    absorbs=("REF-09",),
    summary="Files import each other in a circle. Links in both directions are no cycle.",
    rationale="Loading any one of them loads them all, and hosts do not say where they stop.",
    remedy="Turn one import of the circle into a link, or move the shared text to a file of its own.",
    provenance=f"{MEMORY_DOCS}; Gradient architecture",
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\n«@docs/guide.md»\n", "docs/guide.md": "# Guide\n\n@../CLAUDE.md\n"}
    ),
    good=Example(
        {"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n", "docs/guide.md": "# Guide\n\n[Back](../CLAUDE.md)\n"}
    ),
)
def import_cycle(file: File) -> Iterator[Problem]:
    for found in file.references:
        target = found.resolution.target
        if found.loads and target and (chain := cycle_through(file.view, file.path, target)):
            shown = [paths.relative(path, paths.parent(file.path)) for path in chain[:_LONGEST_CHAIN_SHOWN]]
            shown += ["…", shown[0]] if len(chain) > _LONGEST_CHAIN_SHOWN else []
            related = tuple(
                Related(path, FILE_START, "Part of the cycle") for path in chain[1:-1][:_LONGEST_CHAIN_SHOWN]
            )
            also = ("SK-16",) if file.role.skill is not None else ()
            yield Problem(
                found.reference.span,
                f"This import is part of a cycle: {' → '.join(shown)}.",
                also=also,
                related=related,
            )


def _chain(last: str) -> dict[str, str]:
    steps = {f"docs/{number}.md": f"@{number + 1}.md\n" for number in (1, 2, 3)}
    return {
        "docs/4.md": last,
        "CLAUDE.md": "@docs/1.md\n",
        **steps,
        "docs/5.md": "Dates are year, month, day.\n",
    }


@rule(
    "REF-09",
    "import-too-deep",
    kinds=PROMPTS,
    severity="warning",
    summary="An import lies past the host's limit of hops from a memory file: four, or five for Gemini.",
    rationale="The host stops following imports there, so the file is never loaded.",
    remedy="Import the file from higher up the chain.",
    provenance=f"{MEMORY_DOCS}; Gemini CLI documentation",
    bad=Example(_chain("«@5.md»\n")),
    good=Example(_chain("Dates are year, month, day.\n")),
)
def import_too_deep(file: File) -> Iterator[Problem]:
    for found in file.references:
        target = found.resolution.target
        if not found.loads or not target:
            continue
        own, theirs = reach_of(file.view, file.path), reach_of(file.view, target)
        if own and own.hops_left == 0 and theirs and theirs.hops_left < 0:
            start = own.memory_file
            message = (
                f"This import is one hop more than the host follows from {start}, so {target} is not loaded."
            )
            related = (Related(start, FILE_START, "The chain starts here"),)
            yield Problem(found.reference.span, message, related=related)


@rule(
    "REF-13",
    "unreferenced-file",
    kinds={Kind.SKILL_FILE, Kind.BUNDLE_FILE},
    severity="hint",
    summary="Nothing refers to this Markdown file of a skill or a bundle, or to its folder.",
    rationale="An agent learns of such files only from the text that it has loaded, so it will not read this one.",
    remedy="Say in `SKILL.md` or in a prompt when to read it, or remove it.",
    provenance=SKILL_SPEC,
    bad=Example(
        {"skills/notes/references/tone.md": "«# Tone»\n\nBe brief.\n", SKILL: skill_text("List the changes.")}
    ),
    good=Example(
        {
            "skills/notes/references/tone.md": "# Tone\n\nBe brief.\n",
            SKILL: skill_text("See `references/tone.md`."),
        }
    ),
)
def unreferenced_file(file: File) -> Iterator[Problem]:
    home = file.role.skill if file.kind is Kind.SKILL_FILE else file.role.bundle
    folders = (folder for folder in paths.ancestors(file.path) if len(folder) > len(home or ""))
    is_referred_to = any(file.view.facts(REFERRERS, path) for path in (file.path, *folders))
    is_set_aside = file.kind is Kind.SKILL_FILE and (
        paths.name(file.path).startswith("_") or _is_a_maintainers_note(file) or _may_be_read_otherwise(file)
    )
    if not (is_referred_to or is_set_aside or file.view.facts(LISTED_BY_SKILL, file.path)):
        yield Problem(
            file.doc.head, "No agent file refers to this file, so an agent will not know to read it."
        )


def _is_a_maintainers_note(file: File) -> bool:
    return bool(re.match(_FOR_MAINTAINERS, paths.stem(file.path)))


def _may_be_read_otherwise(file: File) -> bool:
    """A skill's scripts fill in its templates, and a large folder of which no file is named is picked from by a pattern."""
    folder = paths.parent(file.path)
    if len(file.view.listing(folder)) >= _MANY_FILES and not _names_any_file_of(file.view, folder):
        return True
    beside = file.view.files_under(file.role.skill or "")
    return is_in_sample(file.role) and any(path.endswith(SCRIPT_SUFFIXES) for path in beside)


@remembered
def _names_any_file_of(view: View, folder: str) -> bool:
    """Other than from within it."""
    referrers = (each for name in view.listing(folder) for each in view.facts(REFERRERS, f"{folder}/{name}"))
    return any(not paths.is_within(each, folder) for each in referrers)
