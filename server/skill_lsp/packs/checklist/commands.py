"""Command items: arguments, usage and size."""

from __future__ import annotations

import re

from skill_lsp.index.names import names_of
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.checklist.gaps import Item, examples, gap_rules
from skill_lsp.packs.checklist.outline import has_section
from skill_lsp.packs.checklist.placement import lies_in
from skill_lsp.packs.checklist.size_limits import KB, size_between
from skill_lsp.packs.checklist.source import COMMAND, COMMAND_TEXT, is_full_document
from skill_lsp.rules.api import Example, File, once_a_check, unmarked
from skill_lsp.rules.wording import Phrase

_INPUT = r"(?:arg(?:ument)?s?|param(?:eter)?s?|input)\b"
_TAKES_NONE = Phrase("take|accept|need|require|has|have", rf"s? no {_INPUT}")
_TAKES_NONE_EITHER = Phrase("not |doesn't ", rf"(?:take|accept|need) (?:any )?{_INPUT}")
_USAGE = Phrase("usage|syntax|synopsis", r"\**:")
_ABSENT = r"(?:empty|blank|missing|omitted|absent|(?:not|n't) (?:provided?|given?|specif|suppl|pass|set\b))"
_WITHOUT_ARGUMENTS = (
    Phrase("no |without ", rf"(?:\w+ )?{_INPUT}"),
    Phrase(
        "if |when |unless ",
        rf"(?:[^.\n]{{0,60}}?{_ABSENT}|(?:no|none|nothing)\b[^.\n]{{0,40}}?(?:provided|given|specified|supplied|passed))",
    ),
    Phrase("default", r"(?:s to\b|\**:| is\b)|(?<=by default)"),
)
_WITH_ARGUMENTS = "«# Tag»\n\nTag the release as $ARGUMENTS.\n"


@once_a_check
def _takes_arguments(file: File) -> bool:
    """`$0.75` is a price, and `$1` within a shell sample may be an argument: hosts replace it there too."""
    text = file.text[file.doc.body_start :]
    if (
        "$ARGUMENTS" in text
        or "{{args}}" in text
        or "${input:" in text
        or re.search(r"\$\d(?![\d.,]?\d)", text)
    ):
        return True
    declared = file.doc.fields.get("arguments")
    return any(
        f"${name}" in text for node in (declared.scalars() if declared else ()) for name in node.text.split()
    )


def _shows_invocation(file: File) -> bool:
    """A call by name: with real arguments if it takes any, since `/tag <version>` is only the usage line."""
    body, needs_arguments = file.text[file.doc.body_start :], _takes_arguments(file)
    names = {name.name.rpartition(":")[2] for name in names_of(file.view, file.role)}
    for name in filter(None, names):
        at = body.find(name)
        while at >= 0:
            end = at + len(name)
            is_call = body[at - 1 : at] in ("/", ":") and re.search(
                r"(?<![\w./~}-])/(?:[\w-]+:)*$", body[max(at - 80, 0) : at]
            )
            after = r" +[^\s<\[$|—–]" if needs_arguments else r"(?![\w/-]|\.\w)"
            if is_call and re.match(after, body[end : end + 20]):
                return True
            at = body.find(name, end)
    return False


command_location = lies_in(
    "CM-01",
    Kind.COMMAND,
    ("commands", "prompts"),
    Example(
        {
            "tools/tag.md": COMMAND_TEXT,
            ".claude-plugin/plugin.json": '{"name": "orchard", "commands": ["./tools/tag.md"]}\n',
        }
    ),
    Example({COMMAND: unmarked(COMMAND_TEXT)}),
)

interface = gap_rules(
    Kind.COMMAND,
    "This command has no {}.",
    Item(
        "CM-02",
        "command-arguments",
        "$ARGUMENTS",
        lambda file: (
            _takes_arguments(file) or _TAKES_NONE.occurs(file.doc) or _TAKES_NONE_EITHER.occurs(file.doc)
        ),
        "A command does not use its arguments.",
        "The host then adds them at the end, and the agent has to guess what they are for.",
        "Put `$ARGUMENTS` where they belong, or say that the command takes no arguments.",
        *examples(COMMAND, COMMAND_TEXT, "The version is $ARGUMENTS."),
        reads_wording=False,
    ),
    Item(
        "CM-05",
        "command-usage",
        "usage line",
        lambda file: (
            file.doc.fields.get("argument-hint") is not None
            or has_section(file, "usage|syntax|synopsis|how to (?:use|run)")
            or _USAGE.occurs_in(file.text)
        ),
        "A command has neither a usage line nor `argument-hint`.",
        "Its user cannot tell what to type after the name.",
        "Add `argument-hint` to the frontmatter, or a line that starts with `Usage:`.",
        *examples(COMMAND, _WITH_ARGUMENTS, "Usage: `/tag <version>`"),
    ),
    Item(
        "CM-06",
        "command-example",
        "example call",
        _shows_invocation,
        "A command shows no example of a call.",
        "A real call settles the form of the arguments for the user and the agent alike.",
        "Show one call with real arguments.",
        *examples(COMMAND, _WITH_ARGUMENTS, "Example: `/tag v1.2.0`"),
        reads_wording=False,
    ),
    Item(
        "CM-11",
        "command-without-arguments",
        "fallback for empty arguments",
        lambda file: any(phrase.occurs(file.doc) for phrase in _WITHOUT_ARGUMENTS),
        "A command that takes arguments does not say what happens without them.",
        "Called bare, it leaves the agent with a gap in a sentence, which it fills by guessing.",
        "Give a default, or tell the agent to ask.",
        *examples(COMMAND, _WITH_ARGUMENTS, "If no version is given, ask for one."),
        applies=lambda file: is_full_document(file) and _takes_arguments(file),
    ),
)

command_size = size_between(
    "CM-09", "command", {Kind.COMMAND}, (500, 20 * KB), (COMMAND, COMMAND_TEXT), "info"
)
