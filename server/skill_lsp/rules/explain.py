"""A rule's declaration as Markdown, for hovers, `explain` and the rule pages."""

from __future__ import annotations

from collections.abc import Mapping

from skill_lsp.model.findings import Severity
from skill_lsp.model.quoting import markdown_block
from skill_lsp.rules.api import Example, Rule, unmarked
from skill_lsp.rules.registry import pack_of
from skill_lsp.syntax.formats import format_of

_LONGEST_EXAMPLE = 40


def explain_briefly(rule: Rule, severity: Severity, with_reasons: bool) -> str:
    """For a finding, whose own message the editor shows beside this."""
    title = f"**{rule.id} {rule.name}** · {severity}"
    if not with_reasons:
        return f"{title} · {rule.remedy}"
    return f"{title}\n\n**Why:** {rule.rationale}\n\n**Remedy:** {rule.remedy}"


def explain(rule: Rule, heading: str = "###", in_editor: bool = False) -> str:
    """Safe and unsafe tell apart what the command line applies in bulk. An editor offers both alike."""
    level = "a review item, which no program can assess" if rule.review else rule.severity
    fix = "quick fix" if in_editor else f"{rule.fix} fix"
    facts = [f"{pack_of(rule)} pack", level, *([fix] if rule.fix else [])]
    parts = [
        f"{heading} {rule.id} {rule.name}",
        f"{rule.summary} ({', '.join(facts)})",
        f"**Why:** {rule.rationale}",
        f"**Remedy:** {rule.remedy}",
        *(f"**Threshold** `{each.name}` ({each.default:g}): {each.description}" for each in rule.thresholds),
        _example("Bad", rule.bad, {}),
        _example("Good", rule.good, rule.bad.files),
        f"**Source:** {rule.provenance}",
    ]
    return "\n\n".join(parts) + "\n"


def _example(label: str, example: Example, shown: Mapping[str, str | bytes]) -> str:
    """The subject in full, then the other files by name."""
    (path, content), *others = example.files.items()
    text = repr(content)[2:-1].replace("\\n", "\n") if isinstance(content, bytes) else content
    lines = unmarked(text).split("\n")
    lines = [line if len(line) <= 200 else line[:200] + "…" for line in lines]
    if len(lines) > _LONGEST_EXAMPLE:
        lines = [*lines[:_LONGEST_EXAMPLE], "…"]
    notes = [f"`{name}` at {value:g}" for name, value in example.thresholds.items()]
    notes += [f"`{link}` a symlink to `{target}`" for link, target in example.symlinks.items()]
    gone = [name for name in example.earlier or () if name not in example.files]
    notes += [f"`{name}` at the merge base" for name in gone]
    beside = [f"`{name}`" for name, other in others if shown.get(name) != other][:4]
    caption = f"**{label}:** `{path}`"
    caption += f", beside {', '.join(beside)}" if beside else ""
    caption += f", with {', '.join(notes)}" if notes else ""
    return f"{caption}\n\n{markdown_block(chr(10).join(lines), format_of(path))}"
