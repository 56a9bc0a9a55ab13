"""The builder of "lies in its folder" items."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.kinds import Kind
from skill_lsp.packs.checklist.source import PROVENANCE, is_full_document
from skill_lsp.packs.checklist.template import template_item
from skill_lsp.rules.api import Example, File, Problem, Rule


def lies_in(id: str, kind: Kind, folders: tuple[str, ...], bad: Example, good: Example) -> Rule:
    """`folders` are the names that hosts give such a folder, the usual one first."""

    def check(file: File) -> Iterator[Problem]:
        if {*file.path.split("/")[:-1], *file.role.seen_as.split("/")[:-1]}.isdisjoint(folders):
            yield Problem(file.doc.head, f"This {kind} lies outside a {folders[0]}/ folder.")

    return Rule(
        id,
        f"{kind}-location",
        check,
        kinds={kind},
        severity="hint",
        applies=is_full_document,
        when=template_item(id),
        summary=f"A {kind} does not lie in a `{folders[0]}/` folder.",
        rationale="That is where hosts look by default, and where readers look first.",
        remedy=f"Move it to `{folders[0]}/`.",
        provenance=PROVENANCE,
        bad=bad,
        good=good,
    )
