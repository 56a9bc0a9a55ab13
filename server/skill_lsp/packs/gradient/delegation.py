"""Whether delegating to a load command pays for its indirection."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nsmallest

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import role_of
from skill_lsp.loading.imports import imports_of
from skill_lsp.model.findings import Related
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.model.text import FILE_START
from skill_lsp.packs.gradient.consumers import CONSUMERS, delegated_commands
from skill_lsp.packs.gradient.layout import MEMBERS
from skill_lsp.packs.gradient.samples import PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, Problem, rule

FEWEST_CONSUMERS = Threshold("gradient-consumers", 3, "the fewest consumers that justify a load command")
MANY_REFERENCES = Threshold(
    "gradient-many-references", 5, "from how many references delegation is acceptable"
)
FEW_REFERENCES = Threshold(
    "gradient-few-references", 3, "under how many references direct imports are advised"
)

_MOST_LISTED = 10
_COMMAND = {"commands/load-naming.md": "@~/.claude/tidy/prompts/load-naming.md\n"}


@remembered
def _first_consumers(view: View, command: str) -> list[str]:
    return nsmallest(_MOST_LISTED, view.facts(CONSUMERS, command))


@remembered
def _references_behind(view: View, command: str) -> int:
    """The imports that a consumer would write itself: those of the command's prompt."""
    targets: set[str] = set()
    for path in imports_of(view, command):
        targets.update(imports_of(view, path) if role_of(view, path).layer == "prompts" else (path,))
    return len(targets)


@rule(
    "GR-14",
    "command-delegation",
    kinds=MEMBERS,
    severity="warning",
    thresholds=(FEWEST_CONSUMERS, MANY_REFERENCES, FEW_REFERENCES),
    summary="A file gets its context by running a load command. With three or more consumers this is only a note.",
    rationale="Delegation hides what is loaded. It pays only when several files share a long list of imports.",
    remedy="Import the files directly until at least three files need the same ones.",
    provenance=PROVENANCE,
    bad=Example(in_bundle("agents/reviewer.md", "Run «/load-naming» before you start.\n", _COMMAND)),
    good=Example(in_bundle("agents/reviewer.md", "@~/.claude/tidy/context/naming-guide.md\n", _COMMAND)),
)
def command_delegation(file: File) -> Iterator[Problem]:
    view = file.view
    first_mentions = {command: reference for reference, command in reversed(delegated_commands(file))}
    for command, reference in first_mentions.items():
        consumers, references = len(view.facts(CONSUMERS, command)), _references_behind(view, command)
        is_premature = consumers < (fewest := file.limit(FEWEST_CONSUMERS))
        if is_premature:
            verdict = f"Delegation is premature under {fewest:g} consumers: import the files directly."
        elif references >= file.limit(MANY_REFERENCES):
            verdict = "Delegation is acceptable here."
        elif references < file.limit(FEW_REFERENCES):
            verdict = "For so short a list, direct imports are clearer."
        else:
            verdict = "Delegation and direct imports would both do."
        counts = f"has {count(consumers, 'consumer')} and loads {count(references, 'reference')}"
        others = (path for path in _first_consumers(view, command) if path != file.path)
        yield Problem(
            reference.span,
            f"/{reference.target} {counts}. {verdict}",
            severity=None if is_premature else "info",
            related=tuple(Related(path, FILE_START, "Another consumer") for path in others),
        )
