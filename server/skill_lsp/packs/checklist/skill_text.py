"""Skill items about the text of `SKILL.md`: its sections, its title and its size."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.index.plugins import folder_name
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, insert
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.checklist.gaps import Item, examples, gap_rules
from skill_lsp.packs.checklist.headings import title_for
from skill_lsp.packs.checklist.outline import ANTI_PATTERNS, DEPENDENCIES, OVERVIEW, USAGE, has_section
from skill_lsp.packs.checklist.size_limits import KB, size_between
from skill_lsp.packs.checklist.source import PROVENANCE, SKILL, SKILL_TEXT
from skill_lsp.packs.checklist.template import template_item
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule, unmarked
from skill_lsp.rules.appending import append_section
from skill_lsp.rules.wording import Phrase, require_english, words_of
from skill_lsp.syntax.markdown.anchors import slug

_OVERVIEW_STUB = "## Overview\n\nTODO: say what this skill does.\n"
_ANTI_PATTERNS_STUB = "## Anti-Patterns\n\nTODO: list the mistakes to avoid.\n"
_DEPENDENCIES_STUB = "## Dependencies\n\nTODO: list what this skill needs, or write None.\n"
_NEEDS_NOTHING = Phrase("no |zero |without ", r"(?:[\w-]+ ){0,2}(?:dependenc|prerequisite|requirements\b)")
_STATES_NEEDS = Phrase("dependencies|prerequisites|requires", r"\**:")
_FILLER = frozenset({"a", "an", "and", "for", "in", "of", "on", "skill", "the", "to", "with"})


def _has(file: File, stub: str, pattern: str) -> bool | None:
    """A section that a fix added is not yet the author's answer."""
    return has_section(file, pattern) and (None if stub in file.text else True)


def _states_dependencies(file: File) -> bool | None:
    if file.doc.fields.get("dependencies") or file.doc.fields.get("compatibility"):
        return True
    found = _has(file, _DEPENDENCIES_STUB, DEPENDENCIES)
    return found if found is not False else _NEEDS_NOTHING.occurs(file.doc) or _STATES_NEEDS.occurs(file.doc)


def _shows_usage(file: File) -> bool:
    if has_section(file, USAGE):
        return True
    name = folder_name(file.view, paths.parent(file.path))
    calls = (f"/{name}", f":{name}", "scripts/", "Skill(")
    bodies = (fence.body.of(file.text) for fence in file.doc.fences)
    return any(call in body for body in bodies for call in calls)


def _append(file: File, section: str) -> tuple[Fix, ...]:
    name, edit = section.partition("\n")[0].removeprefix("## "), append_section(file.doc, section)
    return (Fix(f"Add the section {name}", (edit,)),) if edit else ()


def _add_overview(file: File) -> tuple[Fix, ...]:
    """Text that already stands under the title is the overview, and only lacks its heading."""
    headings = file.doc.headings
    if not headings or headings[0].level != 1:
        return _append(file, _OVERVIEW_STUB)
    after = file.doc.lines.line_of(headings[0].span.end) + 1
    while after < len(file.doc.lines) and not file.doc.lines.line_text(after).strip():
        after += 1
    start = file.doc.lines.line_span(after).start
    if start == len(file.text):
        return _append(file, _OVERVIEW_STUB)
    is_heading = len(headings) > 1 and headings[1].span.start == start
    return (
        Fix(
            "Add the section Overview",
            (insert(start, f"{_OVERVIEW_STUB}\n" if is_heading else "## Overview\n\n"),),
        ),
    )


def _fixable(text: str, fixed: str, good: str) -> tuple[Example, Example]:
    return Example({SKILL: text}, fixed={SKILL: unmarked(fixed)}), Example({SKILL: unmarked(good)})


_WITH_OVERVIEW = SKILL_TEXT.replace("List", "## Overview\n\nList")
_WITH_ANTI_PATTERNS = f"{_WITH_OVERVIEW}\n## Anti-Patterns\n\nPasting commit messages.\n"

sections = gap_rules(
    Kind.SKILL,
    "No {} section.",
    Item(
        "SK-02",
        "skill-overview",
        "Overview",
        lambda file: _has(file, _OVERVIEW_STUB, OVERVIEW),
        "A skill has no Overview section.",
        "The overview lets the agent confirm that it loaded the right skill before it follows the steps.",
        "Add `## Overview` with a sentence or two. Purpose, Introduction and the like also count.",
        *_fixable(SKILL_TEXT, _WITH_OVERVIEW, _WITH_OVERVIEW),
        fixes=_add_overview,
    ),
    Item(
        "SK-03",
        "skill-anti-patterns",
        "Anti-Patterns",
        lambda file: _has(file, _ANTI_PATTERNS_STUB, ANTI_PATTERNS),
        "A skill has no Anti-Patterns section.",
        "An agent repeats the mistakes that nobody named.",
        "Add `## Anti-Patterns`. Pitfalls, Common Mistakes and the like also count.",
        *_fixable(_WITH_OVERVIEW, f"{_WITH_OVERVIEW}\n{_ANTI_PATTERNS_STUB}", _WITH_ANTI_PATTERNS),
        fixes=lambda file: _append(file, _ANTI_PATTERNS_STUB),
    ),
    Item(
        "SK-12",
        "skill-dependencies",
        "Dependencies",
        _states_dependencies,
        "A skill neither lists its dependencies nor says that it has none.",
        "A tool or skill that is silently assumed fails in the middle of the task.",
        "Add `## Dependencies`, or a `compatibility` field, or say that there are no dependencies.",
        *_fixable(
            _WITH_ANTI_PATTERNS,
            f"{_WITH_ANTI_PATTERNS}\n{_DEPENDENCIES_STUB}",
            f"{_WITH_ANTI_PATTERNS}\n## Dependencies\n\nNone.\n",
        ),
        fixes=lambda file: _append(file, _DEPENDENCIES_STUB),
    ),
    Item(
        "SK-04",
        "skill-usage",
        "Usage",
        _shows_usage,
        "A skill has no Quick Start or Usage section, and no invocation in a code block.",
        "One concrete call shows the input and the first step faster than a description does.",
        "Add `## Quick Start`, or show a call in a code block.",
        *examples(SKILL, SKILL_TEXT, "```\n/notes v1.2.0\n```"),
    ),
)


def _roughly_matches(title: str, folder: str) -> bool:
    """They share the start of a word, or one abbreviates the other."""
    for first, second in ((words_of(title), words_of(folder)), (words_of(folder), words_of(title))):
        squashed, initials = "".join(second), "".join(word[0] for word in second if word not in _FILLER)
        for word in set(first) - _FILLER:
            if (
                word in second
                or (len(word) > 2 and word[:4] in squashed)
                or (len(word) > 1 and word in initials)
            ):
                return True
    return False


def _is_linked(file: File, anchor: str) -> bool:
    sources = (file.path, *file.view.facts(REFERRERS, file.path))
    references = (reference for path in sources for reference in file.view.document(path).references)
    return any(reference.anchor.lower().startswith(anchor) for reference in references if reference.anchor)


@rule(
    "SK-11",
    "skill-title",
    kinds={Kind.SKILL},
    severity="hint",
    fix="unsafe",
    applies=lambda file: bool(file.doc.headings) and file.doc.headings[0].level == 1,
    when=template_item("SK-11"),
    summary="A skill's title has nothing in common with its folder's name.",
    rationale="The skill is called by one name and then introduces itself by another, often after a copy.",
    remedy="Name the skill in its title. The fix puts the name in front, unless a link points at the title.",
    provenance=PROVENANCE,
    bad=Example(
        {SKILL: SKILL_TEXT.replace("# Notes", "# Changelog")},
        fixed={SKILL: unmarked(SKILL_TEXT).replace("# Notes", "# Notes: Changelog")},
    ),
    good=Example({SKILL: unmarked(SKILL_TEXT).replace("# Notes", "# Release Notes")}),
)
def skill_title(file: File) -> Iterator[Problem]:
    title, folder = file.doc.headings[0], folder_name(file.view, paths.parent(file.path))
    name = title_for(file)
    if _roughly_matches(title.text[:200], folder) or title.text.startswith(name):
        return
    require_english(file)
    fix = Fix(f"Put {name} in the title", (insert(title.text_span.start, f"{name}: "),))
    fixes = (fix,) if title.text and not _is_linked(file, slug(title.text)) else ()
    yield Problem(file.doc.head, f"The title does not resemble the folder's name, {folder}.", fixes)


skill_size = size_between("SK-13", "skill", {Kind.SKILL}, (2 * KB, 50 * KB), (SKILL, SKILL_TEXT))
