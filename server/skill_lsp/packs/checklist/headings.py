"""Universal items about a file's title and sections."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix, insert
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.checklist.source import ARTIFACTS, PROVENANCE, is_finished_text, is_full_document, memory
from skill_lsp.packs.checklist.template import is_published, style_item, template_item
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.markdown.anchors import slug
from skill_lsp.syntax.markdown.blocks import Heading

_TEXT = re.compile(r"\S")
_A_STEP = r"\d+[.)] "
_A_STAGE = r"(?i)(?:phase|stage|part) \w+\b"
_STATEMENT = (
    r"^(?!(?i:step|phase|part) \w+:)[^:：]+[:：]\s*\S| -- |[.!?。…}]$|(?:\S+ ){4}|\w/\w+\.\w|^$|\d\.\d+\.\d"
)
"""A heading that says its thing itself, such as "Language: Go"."""
_HEADINGS_OF_A_LONG_OUTLINE = 10
_USES_OF_A_PATTERN = 3
"""A heading that recurs so often is a part of each entry in a list."""


def title_for(file: File) -> str:
    is_named_by_folder = file.kind in (Kind.SKILL, Kind.MEMORY)
    name = (
        (paths.name(paths.parent(file.path)) or file.view.root_name)
        if is_named_by_folder
        else paths.stem(file.path)
    )
    return " ".join(re.findall(r"[^\W_]+", name)).capitalize() or "Instructions"


def first_line(file: File) -> Span:
    """The first line of the body that is neither blank nor a comment."""
    document = file.doc
    at = document.body_start
    for comment in [*document.comments, Span(len(file.text), len(file.text))]:
        if found := _TEXT.search(file.text, at, comment.start):
            return document.lines.line_at(found.start())
        at = max(at, comment.end)
    return document.head


def add_title(file: File) -> tuple[Fix, ...]:
    """No fix where a title would change what the host makes of the first line, or be a second title."""
    document, line = file.doc, first_line(file)
    frontmatter = document.frontmatter
    describes_itself = file.kind in (Kind.SKILL, Kind.COMMAND) and not document.fields.string("description")
    if (
        document.title
        or describes_itself
        or line.start < document.body_start
        or line.of(file.text).startswith("---")
    ):
        return ()
    if (frontmatter and not frontmatter.closed) or document.zone(line.start) == "comment":
        return ()
    title = title_for(file)
    word = title.lower().partition(" ")[0]
    if any(word in each.text.lower() and slug(each.text) == slug(title) for each in document.headings):
        return ()  # Links to that section would land on the title.
    # A template is copied into the agent's output, and a title would be copied with it.
    inner_path = paths.relative(file.path, file.role.skill or file.role.bundle or "")
    is_template = re.search("template|example|assets/", inner_path.lower())
    is_part = file.kind in (Kind.SKILL_FILE, Kind.BUNDLE_FILE, Kind.IMPORTED)
    return (
        Fix("Add a title", (insert(line.start, f"# {title}\n\n"),), manual=is_part and bool(is_template)),
    )


def title_problems(file: File) -> Iterator[Problem]:
    line, title = first_line(file), file.doc.title
    if not title or title.span.start != line.start:
        yield Problem(line, "The file does not start with a title.", add_title(file))


@rule(
    "U-03",
    "missing-title",
    kinds=ARTIFACTS,
    severity="hint",
    fix="unsafe",
    applies=is_full_document,
    when=template_item("U-03"),
    summary="The first line after the frontmatter is not a level-1 heading.",
    rationale="Once several files are in one prompt, the title shows where this one starts and what it is for.",
    remedy="Start with `# Title`.",
    provenance=PROVENANCE,
    bad=Example(
        {".claude/rules/tests.md": "«Run make before each commit.»\n"},
        fixed={".claude/rules/tests.md": "# Tests\n\nRun make before each commit.\n"},
    ),
    good=Example({".claude/rules/tests.md": "# Tests\n\nRun make before each commit.\n"}),
)
def missing_title(file: File) -> Iterator[Problem]:
    return title_problems(file)


@rule(
    "U-05",
    "empty-section",
    kinds=ARTIFACTS,
    severity="info",
    when=lambda file: is_finished_text(file) and style_item("U-05")(file),
    summary="A section has no content, and no subsection. Among ten or more headings, one right above a filled "
    "section of its own level is taken to group such sections.",
    rationale="The heading promises guidance that the agent never gets.",
    remedy="Fill the section or remove its heading.",
    provenance=PROVENANCE,
    bad=Example(memory("# Orchard\n\n«## Tests»\n\n## Style\n\nUse tabs.\n")),
    good=Example(memory("# Orchard\n\n## Tests\n\n### Unit\n\nRun make.\n")),
)
def empty_section(file: File) -> Iterator[Problem]:
    headings = file.doc.headings
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        end = following.span.start if following else len(file.text)
        is_last_of_branch = not following or following.level <= heading.level
        holds_a_quote = file.text.startswith(">", file.doc.lines.line_at(end).start) and bool(following)
        is_empty = (
            is_last_of_branch and not holds_a_quote and not _TEXT.search(file.text, heading.span.end, end)
        )
        if (
            is_empty
            and not _needs_no_content(file, heading, following)
            and not re.search(_STATEMENT, heading.text)
        ):
            yield Problem(
                file.doc.lines.line_at(heading.span.start), f'The section "{heading.text}" is empty.'
            )


def _needs_no_content(file: File, heading: Heading, following: Heading | None) -> bool:
    """It introduces what follows, or is a comment as in a script: below the title, or several lines in a row."""
    if heading.level == 1 and len(file.doc.headings) > 1:
        return True
    if following and following.level == 1:
        return True  # The heading introduces a template that has a title of its own.
    if following and following.level < heading.level and re.match(_A_STEP, heading.text):
        return True  # The step is to show the template that follows.
    if following and re.match(_A_STAGE, heading.text) and not re.match(_A_STAGE, following.text):
        return following.level == heading.level  # It groups the steps that follow.
    is_long = len(file.doc.headings) >= _HEADINGS_OF_A_LONG_OUTLINE and not is_published(file, "U-05")
    if following and following.level == heading.level and is_long and file.doc.has_content(following):
        return True  # It groups the sections that follow, whose level was not lowered.
    lines = file.doc.lines
    return bool(following and lines.line_of(following.span.start) == lines.line_of(heading.span.start) + 1)


def _raised(text: str, headings: list[Heading], first: int) -> Iterator[Edit]:
    """Close the gap above a heading and above those after it, so that each keeps its parent."""
    top = headings[first - 1].level
    parents = [top]
    for heading in islice(headings, first, None):
        if heading.level <= top + 1:
            return
        while parents[-1] >= heading.level:
            parents.pop()
        if excess := heading.level - top - len(parents):
            mark = text.index("#", heading.span.start)
            yield Edit(Span(mark, mark + excess), "")
        parents.append(heading.level)


@rule(
    "U-06",
    "skipped-heading-level",
    kinds=ARTIFACTS,
    severity="info",
    fix="safe",
    when=style_item("U-06"),
    summary="A heading is more than one level below the one before it.",
    rationale="Levels tell the agent what belongs to what, and a gap blurs that.",
    remedy="Go down one level at a time. The fix raises the headings so that each keeps its parent.",
    provenance=PROVENANCE,
    bad=Example(
        memory("# Orchard\n\n«### Tests»\n\nRun make.\n"),
        fixed=memory("# Orchard\n\n## Tests\n\nRun make.\n"),
    ),
    good=Example(memory("# Orchard\n\n## Tests\n\nRun make.\n")),
)
def skipped_heading_level(file: File) -> Iterator[Problem]:
    headings = file.doc.headings
    for index in range(1, len(headings)):
        above, heading = headings[index - 1], headings[index]
        is_a_comment = above.level == 1 and index > 1 and headings[0].level == 1  # As in a script.
        if heading.level <= above.level + 1 or (is_a_comment and not file.is_scored):
            continue
        edits = tuple(_raised(file.text, headings, index))
        # In a file whose fences are in doubt, the heading may be a comment in code.
        is_sure = not file.doc.nests and all(fence.closed for fence in file.doc.fences)
        fix = Fix(f"Raise to level {above.level + 1}", edits, safe=is_sure)
        message = f"This level-{heading.level} heading follows one of level {above.level}."
        yield Problem(heading.span, message, (fix,))


@rule(
    "U-12",
    "repeated-section",
    kinds=ARTIFACTS,
    severity="info",
    when=lambda file: is_finished_text(file) and style_item("U-12")(file),
    summary="Two level-2 headings under one title are alike.",
    rationale="Guidance on one topic is split, and the two parts may disagree.",
    remedy="Merge the sections or name them apart.",
    provenance=PROVENANCE,
    bad=Example(memory("# Orchard\n\n## Tests\n\nRun make.\n\n«## Tests»\n\nRun tox.\n")),
    good=Example(memory("# Orchard\n\n## Tests\n\nRun make.\n\n## Style\n\nUse tabs.\n")),
)
def repeated_section(file: File) -> Iterator[Problem]:
    """A pasted passage repeats several headings in a row, and is one fault."""
    lines = file.doc.lines
    for is_repeat, run in groupby(
        _with_first_use(file.doc.headings), key=lambda pair: pair[0] is not pair[1]
    ):
        if is_repeat:
            (heading, first), *others = run
            message = f'"{heading.text}" is also the heading on line {lines.line_of(first.span.start) + 1}.'
            more = f" It starts a run of {len(others) + 1} repeated sections." if others else ""
            related = (Related(file.path, lines.range(first.span), "The first one"),)
            yield Problem(lines.line_at(heading.span.start), message + more, related=related)


def _with_first_use(headings: list[Heading]) -> Iterator[tuple[Heading, Heading]]:
    """Each level-2 heading, with the first of that text under the same title."""
    seen: dict[str, Heading] = {}
    uses = Counter(heading.text.casefold() for heading in headings if heading.level == 2)
    for heading in headings:
        if heading.level == 1:
            seen = {}
        elif heading.level == 2 and uses[heading.text.casefold()] < _USES_OF_A_PATTERN:
            yield heading, seen.setdefault(heading.text.casefold(), heading)
