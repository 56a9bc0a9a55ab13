"""Rule items. The checklist takes a rule file to be a catalogue of patterns to detect and mend."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.checklist.gaps import Item, examples, gap_rules
from skill_lsp.packs.checklist.outline import has_section
from skill_lsp.packs.checklist.patterns import list_to_table, patterns_of
from skill_lsp.packs.checklist.placement import lies_in
from skill_lsp.packs.checklist.size_limits import KB, size_between
from skill_lsp.packs.checklist.source import PROVENANCE
from skill_lsp.packs.checklist.template import template_item
from skill_lsp.rules.api import Example, File, Problem, rule, unmarked
from skill_lsp.rules.wording import Phrase, require_english

LEAST_PATTERNS = Threshold("rule-min-patterns", 3, "the fewest patterns in a rule file")

_RULE = ".claude/rules/tests.md"
_LIST = "«# Tests»\n\n- Sleeping: wait for the event\n- Shared state: use a fixture\n"
_TABLE = "«# Tests»\n\n| Pattern | Guidance |\n|---|---|\n| Sleeping | wait for the event |\n| Shared state | use a fixture |\n"
_AUTOMATIC = (
    Phrase("auto-detect|autodetect|grep|linter|pre-commit|self-check", ""),
    Phrase("automatic|automated", r"(?:ally)? (?:detect|check|flag|scan|enforc|caught|catch)"),
    Phrase("detect|check|flag|enforc|caught", r"\w*(?: \w+){0,3}? (?:automatically|(?:by|in|with) (?:ci|a hook|a script)\b)"),
)  # fmt: skip
_VAGUE = (
    Phrase("bad|poor|low|ugly|messy|sloppy", r"[ -](?:code|quality|design|style|practices?)\b"),
    Phrase("be careful|use common sense|do the right thing|do your best|make it nice|write good code"),
    Phrase("as appropriate|where appropriate|as you see fit|and so on|and stuff"),
)


def _each_pattern(column: str, words: str) -> Callable[[File], bool | None]:
    """Met where every pattern fills such a column, or has such words of its own."""

    def is_met(file: File) -> bool | None:
        patterns, prose = patterns_of(file), file.doc.lower_prose
        in_column, in_words = re.compile(rf"\b(?:{column})"), re.compile(rf"\b(?:{words})\b")
        if not patterns:
            return None
        return all(in_column.search(each.columns) or in_words.search(prose, *each.span) for each in patterns)

    return is_met


def _column_examples(header: str, cell: str) -> tuple[Example, Example]:
    text = "«# Tests»\n\n| Pattern | Why |{}\n|---|---|{}\n| Sleeping | Slow |{}\n"
    good = text.format(f" {header} |", "---|", f" {cell} |")
    return Example({_RULE: text.format("", "", "")}), Example({_RULE: unmarked(good)})


rule_location = lies_in(
    "RL-01",
    Kind.RULE,
    ("rules", "instructions", "steering"),
    Example({"notes/tests.mdc": _LIST}),
    Example({".cursor/rules/tests.mdc": unmarked(_LIST)}),
)

catalogue = gap_rules(
    Kind.RULE,
    "As a catalogue of patterns, this rule has no {}.",
    Item(
        "RL-04",
        "rule-table",
        "table",
        lambda file: any(len(table.rows(file.text)[0]) > 1 for table in file.doc.blocks.tables),
        "A rule's patterns are not in a table of two or more columns.",
        "A table shows at a glance which pattern lacks its signal or its fix.",
        "Give each pattern a row. The fix converts a list whose items read `Name: text`.",
        Example({_RULE: _LIST}, fixed={_RULE: unmarked(_TABLE)}),
        Example({_RULE: unmarked(_TABLE)}),
        fixes=list_to_table,
        reads_wording=False,
    ),
    Item(
        "RL-02",
        "pattern-signal",
        "signal for each",
        _each_pattern(
            "signal|detect|symptom|sign|trigger|when|indicator|looks like|how to spot|smell",
            r"signals?|detect\w*|symptoms?|signs?|when(?:ever)?|if|looks like|indicat\w+",
        ),
        "A pattern of a rule has no signal by which to detect it.",
        "An agent cannot avoid what it cannot recognise.",
        "Say for each pattern what gives it away, best in a Signal column.",
        *_column_examples("Signal", "A call of `sleep`"),
    ),
    Item(
        "RL-03",
        "pattern-fix",
        "fix for each",
        _each_pattern(
            r"fix|remed|action|instead|solution|correct|resolution|mitigation|do\b(?! not)|use\b|prefer",
            r"fix|remedy|action|instead|solution|replace|prefer|(?<!not )(?<!n't )(?<!never )use",
        ),
        "A pattern of a rule has no fix, remedy or action.",
        "Told only what is wrong, an agent picks a way out of its own.",
        "Say for each pattern what to do instead, best in a Fix column.",
        *_column_examples("Fix", "Wait for the event"),
    ),
    Item(
        "RL-07",
        "pattern-severity",
        "severity for each",
        _each_pattern(
            "severity|level|priority|enforcement", r"severity|block(?:s|ing|er)?|warn(?:s|ing)?|flag|critical"
        ),
        "A pattern of a rule has no severity.",
        "The agent has to know whether to stop, to warn or only to note it.",
        "Mark each pattern block, warn or flag.",
        *_column_examples("Severity", "Warn"),
    ),
    Item(
        "RL-05",
        "pattern-count",
        "full set of patterns",
        lambda file: len(patterns_of(file)) >= file.limit(LEAST_PATTERNS),
        "A rule has fewer than three patterns.",
        "One or two patterns are easier to find in a related rule than in a file of their own.",
        "Add the patterns that are missing, or merge the file into another.",
        Example({_RULE: _TABLE}),
        Example({_RULE: unmarked(_TABLE) + "| Real network | use a fake |\n"}),
        reads_wording=False,
        thresholds=(LEAST_PATTERNS,),
    ),
    Item(
        "RL-08",
        "rule-detection",
        "automatic detection",
        lambda file: (
            has_section(file, "detection|enforcement") or any(each.affirmed(file.doc) for each in _AUTOMATIC)
        ),
        "A rule does not say how to detect its patterns automatically.",
        "A rule that a command can check is kept even when the agent forgets it.",
        "Name the linter, hook or search that finds them.",
        *examples(_RULE, _TABLE, "To find them, grep for `sleep(`."),
    ),
)


@rule(
    "RL-06",
    "vague-pattern",
    kinds={Kind.RULE},
    severity="hint",
    when=template_item("RL-06"),
    summary='A pattern of a rule is vague, such as "bad code" or "be careful".',
    rationale="Nobody can tell whether it was followed, so it changes nothing.",
    remedy="Name what can be seen in the code or the output.",
    provenance=PROVENANCE,
    bad=Example({_RULE: "# Tests\n\n- Avoid «bad code».\n"}),
    good=Example({_RULE: "# Tests\n\n- Avoid functions of over 50 lines.\n"}),
)
def vague_pattern(file: File) -> Iterator[Problem]:
    require_english(file)
    for pattern in patterns_of(file) if any(each.occurs(file.doc) for each in _VAGUE) else ():
        for span in (span for phrase in _VAGUE for span in phrase.find(file.doc, pattern.span)):
            is_quoted = file.text[span.start - 1 : span.start] in ('"', "“", "'")
            # "Be careful with the order of migrations" goes on to name its subject.
            if not is_quoted and not re.match(
                r" (?:with|to|not|about|when|that|of)\b", file.text[span.end : span.end + 8]
            ):
                yield Problem(span, f'"{span.of(file.text)}" is too vague to check.')


rule_size = size_between("RL-09", "rule", {Kind.RULE}, (200, 10 * KB), (_RULE, _LIST), "info")
