"""The builder of "size between" items: over the maximum is loud, and the minimum is a template item."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator

from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import PARTS, Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.checklist.source import PROVENANCE, is_full_document
from skill_lsp.packs.checklist.template import is_published
from skill_lsp.rules.api import Example, File, Problem, Rule, unmarked

KB = 1024
_LEEWAY = 2
"""A limit that is mere advice is the template's. Elsewhere only a file far over it is worth a word."""


def format_size(size: float) -> str:
    return f"{size:,.0f} B" if size < KB else f"{size / KB:,.1f} KB".replace(".0 ", " ")


def size_between(
    id: str,
    noun: str,
    kinds: Container[Kind],
    bounds: tuple[int, int],
    sample: tuple[str, str],
    over: Severity = "warning",
    absorbs: tuple[str, ...] = ("U-08", "SZ-01"),
    applies: Callable[[File], bool] = is_full_document,
) -> Rule:
    """`sample` is a path and a short text of that kind, with its title marked."""
    least = Threshold(f"{noun}-min-bytes", bounds[0], f"the smallest {noun}")
    most = Threshold(f"{noun}-max-bytes", bounds[1], f"the largest {noun}")

    def check(file: File) -> Iterator[Problem]:
        size, is_part = file.doc.size, file.kind in PARTS
        if size > file.limit(most):
            message = f"This {noun} is {format_size(size)}, over {format_size(file.limit(most))}."
            if is_published(file, id):
                yield Problem(file.doc.head, message, severity="info" if is_part else None)
            # A part is searched, or read in pieces, when it is needed.
            elif not is_part and size > file.limit(most) * (_LEEWAY if over == "info" else 1):
                message += " All of it loads at once, so move detail to files that are read when needed."
                yield Problem(file.doc.head, message, severity="info" if file.kind is Kind.SKILL else None)
        elif size < file.limit(least) and is_published(file, id):
            message = f"This {noun} is {format_size(size)}, under {format_size(file.limit(least))}."
            yield Problem(file.doc.head, message, severity="hint")

    path, text = sample
    return Rule(
        id,
        f"{noun}-size",
        check,
        kinds=kinds,
        severity=over,
        applies=applies,
        absorbs=absorbs,
        thresholds=(least, most),
        summary=f"A {noun} is not between {format_size(bounds[0])} and {format_size(bounds[1])}. Too small is a hint.",
        rationale="A very large file crowds out the task, and a very small one is often unfinished.",
        remedy="Split a large file by topic. Finish a small one, or merge it into another.",
        provenance=PROVENANCE,
        bad=Example({path: text}, thresholds={least.name: 1, most.name: 10}),
        good=Example({path: unmarked(text)}, thresholds={least.name: 1}),
    )
