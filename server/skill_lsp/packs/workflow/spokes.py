"""Hosts' files that ignore the hub `AGENTS.md`, or whose copies of a section have drifted apart: WF-06."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import aliases
from skill_lsp.loading.imports import loaded_by
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import printable
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.packs.workflow.drift import Difference, Section, differences, original_of, sections_of
from skill_lsp.packs.workflow.hub import HUB, hub_of, originals_of
from skill_lsp.rules.api import Example, File, NotAssessedError, Problem, rule

LIKENESS = Threshold(
    "spoke-copy-likeness", 0.6, "the share of word pairs from which a section is a copy of another host's"
)

_LONGEST_POINTER = 400
_GENERATED = r"(?i)\bgenerated\b"
_MARKDOWN_PATH = r"[\w./-]+\.md\b"
_MOST_DIFFERENCES_SHOWN = 8
_LONGEST_QUOTE = 70
_LEAD_OF_A_QUOTE = 25
_HUB_TEXT = "# Orchard\n\n## Tests\n\nRun `make test` before each commit, and add a test for each fix.\n"


@rule(
    "WF-06",
    "hub-and-spoke",
    kinds={Kind.MEMORY, Kind.RULE},
    severity="info",
    applies=lambda file: bool(originals_of(file)),
    thresholds=(LIKENESS,),
    summary="Two hosts' files hold drifted copies of a section, or one never refers to the `AGENTS.md` beside it.",
    rationale="Each tool then works from different rules, and a change to one file reaches only some of them.",
    remedy="Keep the shared text in `AGENTS.md`, import it (`@AGENTS.md`), and keep only what is special to each host.",
    provenance="The hub-and-spoke layout of AgenticWorkflow",
    bad=Example({"CLAUDE.md": "«# Orchard»\n\nUse plan mode for migrations.\n", HUB: _HUB_TEXT}),
    good=Example({"CLAUDE.md": "# Orchard\n\n@AGENTS.md\n\nUse plan mode for migrations.\n", HUB: _HUB_TEXT}),
)
def hub_and_spoke(file: File) -> Iterator[Problem]:
    originals = [path for path in originals_of(file) if file.view.document(path).text.strip()]
    if not originals or not file.text.strip():
        raise NotAssessedError
    if (hub := hub_of(file)) and hub in originals:
        yield from _unaware_of_hub(file, hub)
    yield from _drifted_sections(file, [path for path in originals if not _points_to(file, path)])


def _unaware_of_hub(file: File, hub: str) -> Iterator[Problem]:
    if _is_read_beside_the_hub(file) and file.settings.packs.get("workflow") != "on":
        return
    is_copy = _are_copies(file.text, file.view.document(hub).text)
    if not (is_copy or _points_to(file, hub) or _refers_to_hub(file, hub) or _share_a_source(file, hub)):
        name = hub if paths.name(hub) == HUB else f"{HUB} (a link to {hub})"
        yield Problem(
            file.doc.head, f"This file never refers to {name}, so the two can give different instructions."
        )


def _are_copies(ours: str, theirs: str) -> bool:
    are_generated = all(re.search(_GENERATED, text[:_LONGEST_POINTER]) for text in (ours, theirs))
    return are_generated or _below_the_title(ours) == _below_the_title(theirs)


def _below_the_title(text: str) -> list[str]:
    """A copy names its own host above the first section."""
    return text[max(text.find("\n## "), 0) :].split()


def _is_read_beside_the_hub(file: File) -> bool:
    """Some hosts read `AGENTS.md` as well as their own file, which so has no need to name it."""
    return file.kind is Kind.RULE or file.role.seen_as.endswith((".cursorrules", "copilot-instructions.md"))


def _drifted_sections(file: File, originals: list[str]) -> Iterator[Problem]:
    own = sections_of(file.view, file.path)
    # A section that the copy has under its own heading is not the original of another.
    candidates = {path: sections_of(file.view, path) for path in originals}
    renamed = {
        path: {name: each for name, each in sections.items() if name not in own}
        for path, sections in candidates.items()
    }
    for name, section in own.items():
        for path in originals:
            among = candidates[path] if name in candidates[path] else renamed[path]
            if original := original_of(name, section, among, file.limit(LIKENESS)):
                if found := differences(section, original):
                    yield _drift(file, section, path, original, found)
                break


def _drift(file: File, copy: Section, path: str, original: Section, found: list[Difference]) -> Problem:
    other = file.view.document(path)
    related = [Related(path, other.lines.range(original.heading.text_span), "The other copy")]
    for ours, theirs in found[:_MOST_DIFFERENCES_SHOWN]:
        for place, line, counterpart in ((file.path, ours, theirs), (path, theirs, ours)):
            if line:
                document = file.view.document(place)
                lead = "Differs" if counterpart else "Only here"
                text = line.span.of(document.text)
                related.append(Related(place, document.lines.range(line.span), f"{lead}: {text}"))
    message = (
        f'This section is a copy of "{original.heading.text}" in {path}, and the two now differ in '
        f"{count(len(found), 'line')}. {_describe(file, path, found[0])}"
    )
    return Problem(copy.heading.text_span, message, related=tuple(related))


def _describe(file: File, path: str, difference: Difference) -> str:
    ours, theirs = difference
    other = file.view.document(path)
    # Masked before it is cut, as the rest of a secret is not recognised.
    our_text = printable(ours.span.of(file.text)) if ours else ""
    their_text = printable(theirs.span.of(other.text)) if theirs else ""
    pairs = enumerate(zip_longest(our_text, their_text))
    shared = next((index for index, (first, second) in pairs if first != second), 0)
    here = f"Line {file.doc.lines.line_of(ours.span.start) + 1}" if ours else ""
    there = f"{path}:{other.lines.line_of(theirs.span.start) + 1}" if theirs else ""
    if ours and theirs:
        return f"{here} has {_quote(our_text, shared)} where {there} has {_quote(their_text, shared)}."
    return f"{here} is only here: {_quote(our_text)}." if ours else f"Only {there} has {_quote(their_text)}."


def _quote(line: str, around: int = 0) -> str:
    is_short = len(line) <= _LONGEST_QUOTE
    start = 0 if is_short else line.rfind(" ", 0, max(around - _LEAD_OF_A_QUOTE, 0)) + 1
    end = start + _LONGEST_QUOTE
    return f'"{"…" * (start > 0)}{line[start:end]}{"…" * (end < len(line))}"'


def _points_to(file: File, hub: str) -> bool:
    """Some projects turn the layout round, and keep only a pointer in `AGENTS.md`."""
    text = file.view.document(hub).text
    return (len(text) <= _LONGEST_POINTER and paths.name(file.path) in text) or file.path in loaded_by(
        file.view, hub
    )


def _share_a_source(file: File, hub: str) -> bool:
    """Both import a third file, or are mere pointers to it."""
    if not set(loaded_by(file.view, file.path)).isdisjoint(loaded_by(file.view, hub)):
        return True
    texts = (file.text, file.view.document(hub).text)
    ours, theirs = (
        set(re.findall(_MARKDOWN_PATH, text)) if len(text) <= _LONGEST_POINTER else set() for text in texts
    )
    return not ours.isdisjoint(theirs)


def _refers_to_hub(file: File, hub: str) -> bool:
    names = (HUB, hub, *aliases(file.view, hub))
    if any(paths.name(name) in file.text for name in names) or hub in loaded_by(file.view, file.path):
        return True
    # Cursor's standing rules are one spoke between them, and the first answers for all.
    return file.kind is Kind.RULE and _silent_cursor_rule(file.view, paths.parent(file.path)) != file.path


@remembered
def _silent_cursor_rule(view: View, folder: str) -> str | None:
    documents = {
        f"{folder}/{name}": view.document(f"{folder}/{name}") for name in sorted(view.listing(folder))
    }
    if any(HUB in document.text for document in documents.values()):
        return None
    return next(
        (path for path, document in documents.items() if document.fields.is_true("alwaysApply")), None
    )
