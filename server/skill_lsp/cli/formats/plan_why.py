"""For each host, whether one file loads, why, and what would make it load."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.cli.formats.plan_words import (
    FOOTNOTE,
    padded,
    painted,
    sentence,
    starting_point,
    verdict,
    when_loaded,
    wrapped,
)
from skill_lsp.hosts.entries import Loads
from skill_lsp.loading.costs import about_tokens
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.model.quoting import one_line

_VERDICT_WIDTH = len("on demand")


def as_reasons(in_use: list[LoadPlan], others: list[LoadPlan]) -> str:
    """Each plan holds only that file's entry."""
    width = max(len(plan.host.name) for plan in (*in_use, *others))
    path = one_line(in_use[0].entries[0].path)
    lines = [f"{painted(path, 'bold')}, for a host {starting_point(in_use[0])}", ""]
    lines += [line for plan in in_use for line in _lines(plan, width)]
    if others:
        lines += ["", painted("Not in use here", "bold")]
        lines += [next(_lines(plan, width)) for plan in others]
    return "\n".join([*lines, "", wrapped(FOOTNOTE, 0, "dim")])


def _lines(plan: LoadPlan, width: int) -> Iterator[str]:
    entry = plan.entries[0]
    indent = width + _VERDICT_WIDTH + 6
    word = when_loaded(entry)
    why = sentence(entry.reason)
    if entry.seen_as != entry.path:
        why += f" Found as {one_line(entry.seen_as)}."
    if entry.tokens:
        why += f" It adds {about_tokens(entry.tokens)}."
    yield f"  {plan.host.name:<{width}}  {padded(word, _VERDICT_WIDTH, verdict(entry)[1])}  {wrapped(why, indent)}"
    if entry.cut:
        yield " " * indent + wrapped(entry.cut.text, indent, "warning")
    if entry.reason.remedy and entry.loads is not Loads.START:
        yield " " * indent + wrapped(f"→ {one_line(entry.reason.remedy)}", indent, "hint")
