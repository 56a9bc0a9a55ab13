"""Thin commands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model.edits import Fix
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.extraction import (
    ImmovableError,
    argument_pattern,
    extract_to_prompt,
    is_caption,
)
from skill_lsp.packs.gradient.layout import gradient_bundle
from skill_lsp.packs.gradient.lines import body_lines, length_of, written_imports
from skill_lsp.packs.gradient.samples import PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, Problem, rule

COMMAND_LINES = Threshold("gradient-command-lines", 5, "the most lines in a command, frontmatter included")

_HEAD = "---\ndescription: Review names\n---\n\n"
_STEPS = "List the functions.\nCheck each name.\n"
_THIN = Example(in_bundle("commands/load-naming.md", f"{_HEAD}@~/.claude/tidy/prompts/load-naming.md\n"))


@rule(
    "GR-06",
    "long-command",
    kinds={Kind.COMMAND},
    severity="warning",
    fix="unsafe",
    absorbs=("GR-07",),
    thresholds=(COMMAND_LINES,),
    summary="A command has more than five lines, frontmatter included.",
    rationale="A command is only an entry point. Logic kept in it cannot be loaded by an agent or another prompt.",
    remedy="Move the body to a file in `prompts/` and import that.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle("commands/review.md", f"«---»{_HEAD[3:]}{_STEPS}"),
        fixed={
            "commands/review.md": f"{_HEAD}@~/.claude/tidy/prompts/review-workflow.md\n",
            "tidy/prompts/review-workflow.md": _STEPS,
        },
    ),
    good=_THIN,
)
def long_command(file: File) -> Iterator[Problem]:
    lines, most = length_of(file.doc), file.limit(COMMAND_LINES)
    if lines <= most:
        return
    message = f"This command has {lines} lines, and a Gradient command has at most {most:g}."
    fixes: tuple[Fix, ...] = ()
    if not body_lines(file.view, file.path) or not _departure(file):
        message += " Frontmatter and blank lines count too."
    elif (bundle := gradient_bundle(file.view, file.role)) is not None:
        try:
            fixes = (extract_to_prompt(file, bundle, most),)
        except ImmovableError as reason:
            message += f" Its body cannot move to a prompt as it is, because {reason}."
    yield Problem(file.doc.head, message, fixes)


@rule(
    "GR-07",
    "command-with-logic",
    kinds={Kind.COMMAND},
    severity="warning",
    summary="A command is not exactly one import of a prompt.",
    rationale="What a command says or loads by itself is missed by everything that loads its prompt instead.",
    remedy="Leave one import of a file in `prompts/`. A title, and a line that hands on the arguments, may stay.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle(
            "commands/load-naming.md",
            "@~/.claude/tidy/prompts/load-naming.md\n«If a name is bad, change it.»\n",
        )
    ),
    good=_THIN,
)
def command_with_logic(file: File) -> Iterator[Problem]:
    if problem := _departure(file):
        is_long = length_of(file.doc) > file.limit(COMMAND_LINES)
        yield problem._replace(span=file.doc.head) if is_long else problem


def _departure(file: File) -> Problem | None:
    """The first way in which the body is more, or less, than one import of a prompt."""
    imports = written_imports(file.doc)
    if not imports:
        return Problem(file.doc.head, "This command imports no prompt.")
    if len(imports) > 1:
        return Problem(
            imports[1].span, f"This command has {len(imports)} imports. Let one prompt load the rest."
        )
    entry = imports[0]
    for found in file.references:
        target = found.resolution.target
        if found.reference == entry and target and role_of(file.view, target).layer != "prompts":
            return Problem(entry.span, f"This command imports {target}, which is not a prompt.")
    lines = [line for line in body_lines(file.view, file.path) if line.kind != "layout"]
    for line in lines[is_caption(file, lines[0]) :] if lines else ():
        text = line.span.of(file.text)
        if line.span.holds(entry.span.start):
            text = (
                Span(line.span.start, entry.span.start).of(file.text)
                + file.text[entry.span.end : line.span.end]
            )
        rest, arguments = re.subn(argument_pattern(file), "", text)
        # A word or two, as in "Follow @x" or "Arguments: $ARGUMENTS", is a label and not logic.
        allowed = 2 if arguments or line.span.holds(entry.span.start) else 0
        if len(re.findall(r"[^\W_]+", rest)) > allowed or "!`" in rest:
            return Problem(
                line.span, "This command holds instructions of its own. They belong in its prompt."
            )
    return None
