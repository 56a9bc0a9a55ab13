"""The four things that every playbook must say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.model.edits import Fix
from skill_lsp.packs.playbook.files import PLAYBOOK_KINDS
from skill_lsp.packs.playbook.samples import CATALOGUE, sample
from skill_lsp.packs.playbook.subject import documents_read, in_playbook, judge_wording
from skill_lsp.rules.api import File, Problem, Rule
from skill_lsp.rules.appending import append_section
from skill_lsp.rules.wording import heading_words
from skill_lsp.syntax.document import Document


class Part(NamedTuple):
    title: str
    names: str
    """A pattern for the headings, labels and tags that introduce it."""
    sentence: str
    """A pattern for a sentence that gives it with no heading."""
    prompt: str
    example: str


MISSION = Part(
    "Mission",
    r"mission|goals?|objectives?|purpose|task|aim|intent",
    r"your (?:mission|goal|task|job|objective) is",
    "Say in one sentence what this run must achieve.",
    "Remove the unused imports.",
)
SCOPE = Part(
    "Scope",
    r"scope|boundaries|what (?:to|you may) (?:change|touch)",
    r"(?:change|edit|touch|modify|work|read) only|only (?:change|edit|touch|modify)|(?:stay|keep) (?:within|inside)",
    "Name what may be read or changed, and what may not.",
    "Change only files under `src/`.",
)
DONE_WHEN = Part(
    "Done when",
    r"done|(?:acceptance|success|completion|exit) (?:criteria|conditions?)|acceptance|(?:finished|complete) when",
    r"(?:done|finished|complete) (?:only )?(?:when|once)",
    "List the checks that show that the work is finished.",
    "- The linter reports no unused import.",
)
REPORT = Part(
    "Report",
    r"(?<!bug )(?<!error )report(?:ing)?|outputs?|deliverables?|hand ?(?:off|over)|final (?:answer|response|"
    r"message|summary)|response format",
    r"report back|(?:end|finish|reply|respond) with an? (?:\w+ )?(?:report|summary)|in your (?:final )?report",
    "Say what the final report must contain.",
    "List each changed file and the linter's output.",
)
LIMITATIONS = Part(
    "Limitations", r"limitations?|limits|caveats|known (?:issues|gaps)|not covered", r"does not cover", "", ""
)


def has_part(file: File, part: Part) -> bool:
    return any(_gives(document, part) for document in documents_read(file.view, file.path))


def _gives(document: Document, part: Part) -> bool:
    for heading in document.headings:
        words = heading_words(heading)
        # A title such as "Report a bug" names the playbook, not one of its parts.
        match = (
            re.fullmatch(part.names, words)
            if heading is document.title
            else re.search(rf"\b(?:{part.names})\b", words)
        )
        if match and document.has_content(heading):
            return True
    label = rf"^[ \t>*_-]*+(?:{part.names})[*_]*+:|<(?:{part.names.replace(' ', '[_-]')})>"
    return bool(re.search(rf"{label}|\b(?:{part.sentence})\b", document.lower_prose, re.MULTILINE))


def _required(rule_id: str, name: str, part: Part, lacks: str, rationale: str) -> Rule:
    stub = f"## {part.title}\n\nTODO: {part.prompt}"

    def check(file: File) -> Iterator[Problem]:
        playbook = judge_wording(file)
        if has_part(file, part) or (part is SCOPE and playbook and playbook.scope):
            return
        edit = append_section(file.doc, f"{stub}\n")
        fixes = (Fix(f'Add a "{part.title}" section', (edit,)),) if edit else ()
        message = f'This playbook has no {lacks}. Add a "{part.title}" section.'
        yield Problem(file.doc.head, message, fixes)

    return Rule(
        rule_id, name, check, PLAYBOOK_KINDS, "warning",
        summary=f"A playbook has no {lacks}.",
        rationale=rationale,
        remedy=f'Add a "{part.title}" section. {part.prompt}',
        provenance=CATALOGUE,
        bad=sample("«# Tidy»\n\nRun the linter.", fixed=f"# Tidy\n\nRun the linter.\n\n{stub}"),
        good=sample(f"# Tidy\n\n## {part.title}\n\n{part.example}"),
        fix="unsafe",
        applies=in_playbook,
    )  # fmt: skip


RULES = (
    _required(
        "PB001",
        "no-mission",
        MISSION,
        "mission",
        "Given only steps, an agent cannot tell which of two readings serves the goal.",
    ),
    _required(
        "PB002",
        "no-scope",
        SCOPE,
        "scope",
        "With no boundary, every file that the agent notices is fair to change.",
    ),
    _required(
        "PB003",
        "no-done-when",
        DONE_WHEN,
        "done-when criteria",
        "The agent stops when the work looks finished to it, which may be early or never.",
    ),
    _required(
        "PB004",
        "no-reporting-contract",
        REPORT,
        "reporting contract",
        "Runs that each report in their own way cannot be checked or compared.",
    ),
)
