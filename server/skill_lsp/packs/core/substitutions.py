"""Text of a skill or command that Claude Code replaces or runs, though it was meant to be read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Fix, insert
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span
from skill_lsp.packs.core.samples import COMMAND, DESCRIPTION, SKILL_DOCS, with_fields
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.intent import table_at

_UNIT = (
    r"(?:mo|month|yr|year|week|day|hr|hour|min|minute|user|seat|request|call|million|[GT]B|MTok)\b(?![-./]\w)"
)
_USUAL_ARGUMENTS = 2
_WORDS_OF_A_TASK = 6
_MOST_ARGUMENTS = 20
_FREE_TEXT = (
    r"(?i)\.\.\.|…|descri|prompt|task|question|quer|topic|message|text|idea|request|goal|context|\w \w"
)
_PRICE = re.compile(
    rf"""\$(?<![\\\w$]\$)(\d{{1,2}})(?:
        (?:\.\d\d++|(?<=\$0)\.\d|(?:,\d{{3}})++)(?!\.?\d)
        | (?=(?:\ ?/\ ?|\ (?:per|an?)\ ){_UNIT}|\ (?:USD|dollars|million|billion)\b)
    )""",
    re.VERBOSE,
)
_INJECTION = re.compile(r"!(?<!\S!)`([^`]++)`")
_SHOWN_COMMAND = 50


def _takes_arguments(file: File) -> bool:
    fields = file.doc.fields
    return bool(fields.get("argument-hint") or fields.get("arguments")) or "$ARGUMENTS" in file.text


def _most_arguments(file: File) -> int:
    """Each word of free text is one. A hint such as `[product-name]` asks for no more than it shows."""
    hint = file.doc.fields.get("argument-hint")
    written = hint.span.of(file.text) if hint else ""
    if not written or re.search(_FREE_TEXT, written) or not written.isascii():
        return _MOST_ARGUMENTS
    return max(_WORDS_OF_A_TASK, 2 * len(written.split()))


def _is_in_sample_figures(file: File, offset: int) -> bool:
    return file.doc.zone(offset) == "fence" or table_at(file.doc, offset) is not None


def _quoting(price: str) -> str:
    return with_fields(DESCRIPTION, body=f"Count the crates in $ARGUMENTS. Each costs {price}.")


@rule(
    "LD-09",
    "price-as-argument",
    kinds={Kind.SKILL, Kind.COMMAND},
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.host.expands_prompts,
    summary="A price such as `$0.75` stands in a file that takes arguments. It is an info where only many "
    "arguments would reach it, and is left alone where `argument-hint` asks for far fewer.",
    rationale="Claude Code replaces `$0` with the first argument, `$1` with the second and so on, in code blocks too.",
    remedy="Put a backslash before the dollar sign.",
    provenance=SKILL_DOCS,
    bad=Example({COMMAND: _quoting("«$0.75»")}, fixed={COMMAND: _quoting("\\$0.75")}),
    good=Example({COMMAND: _quoting("\\$0.75")}),
)
def price_as_argument(file: File) -> Iterator[Problem]:
    if "$" not in file.text or not _takes_arguments(file):
        return
    most_arguments = _most_arguments(file)
    for match in _PRICE.finditer(file.text, file.doc.body_start):
        if file.text.endswith("/", 0, match.start()) and file.text.startswith("/", match.end()):
            continue  # A folder in a path.
        if (index := int(match[1])) >= most_arguments:
            continue
        likely = _USUAL_ARGUMENTS if _is_in_sample_figures(file, match.start()) else _WORDS_OF_A_TASK
        when = f"given {index + 1} or more arguments" if index else "given an argument"
        yield Problem(
            Span(*match.span()),
            f"When {when}, Claude Code puts one in place of the ${match[1]} of this price.",
            (Fix("Escape the dollar sign", (insert(match.start(), "\\"),)),),
            "warning" if index < likely else "info",
        )


@rule(
    "LD-10",
    "accidental-shell-command",
    kinds={Kind.SKILL, Kind.COMMAND},
    severity="warning",
    applies=lambda file: file.host.expands_prompts,
    summary="A code span holds a space, an exclamation mark and a backtick, which start an injected shell command.",
    rationale="Claude Code does not see code spans: it runs the text up to the next backtick, and a failure aborts it all.",
    remedy="Remove the space before the exclamation mark, or describe the text in words.",
    provenance=SKILL_DOCS,
    bad=Example({COMMAND: with_fields(DESCRIPTION, body="List crates marked `ripe «!`» under `Today`.")}),
    good=Example({COMMAND: with_fields(DESCRIPTION, body="List crates marked `ripe!` under `Today`.")}),
)
def accidental_shell_command(file: File) -> Iterator[Problem]:
    if "!`" not in file.text:
        return
    for match in _INJECTION.finditer(file.text, file.doc.body_start):
        if file.doc.zone(match.start()) == "code":
            command = one_line(match[1].strip(), _SHOWN_COMMAND)
            message = f'Claude Code runs what follows as a shell command, even from a code span: "{command}".'
            yield Problem(Span(match.start(), match.start() + 2), message)
