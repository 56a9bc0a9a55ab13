"""Symlinks through which a host loads nothing."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.index.flattened_links import describe_flattened, flattened_target
from skill_lsp.model.kinds import EVERY_KIND, PROMPTS, Kind
from skill_lsp.rules.api import Example, File, Problem, Rule, rule

_AGENTS = {"AGENTS.md": "# Orchard\n\nRun make.\n"}


@rule(
    "LD-15",
    "flattened-symlink",
    kinds=PROMPTS | {Kind.STRAY},
    severity="warning",
    stops_loading=True,
    summary="A file holds only a path, as a symlink does in a checkout without symlinks.",
    rationale="The host reads the path as the instructions. Any edit to the file breaks the link for everyone else.",
    remedy="Run `git config core.symlinks true` and check it out again, or agree to replace the link with an import.",
    provenance="The git manual, core.symlinks",
    bad=Example({"CLAUDE.md": "«AGENTS.md»", **_AGENTS}),
    good=Example({"CLAUDE.md": "@AGENTS.md\n", **_AGENTS}),
)
def flattened_symlink(file: File) -> Iterator[Problem]:
    if target := flattened_target(file.view, file.path):
        yield Problem(file.doc.head, describe_flattened(target), fatal=True)


dangling_symlink = Rule(
    "LD-16",
    "dangling-symlink",
    None,
    kinds=EVERY_KIND,
    severity="warning",
    summary="A symlink in a place that a host reads leads to nothing. One to a skill outside the workspace is "
    "an info.",
    rationale="The host passes over it without a word, so the skill or the instructions are absent.",
    remedy="Point the link at the file's present place, or remove it. List a link to a generated file under `exclude`, "
    "unless git ignores that file.",
    provenance="skill-lsp",
    bad=Example(_AGENTS, symlinks={"CLAUDE.md": "AGENT.md"}),
    good=Example(_AGENTS, symlinks={"CLAUDE.md": "AGENTS.md"}),
)
