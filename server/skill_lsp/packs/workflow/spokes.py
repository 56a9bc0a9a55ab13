"""A hub `AGENTS.md` and the hosts' own files around it: WF-06."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import aliases
from skill_lsp.loading.imports import loaded_by
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.workflow.hub import HUB, hub_of
from skill_lsp.rules.api import Example, File, NotAssessedError, Problem, rule
from skill_lsp.rules.wording import heading_words, words_of
from skill_lsp.syntax.markdown.blocks import Heading

LIKENESS = Threshold(
    "spoke-copy-likeness", 0.6, "the share of word pairs from which a section is a copy of the hub's"
)

_FEWEST_WORDS = 8
_LONGEST_POINTER = 400
# A copy that only swaps the host's name says the same.
_HOSTS = r"\b(?:(?:agents|claude|gemini)\.md|claude(?: code)?|gemini(?: cli)?|codex(?: cli)?|cursor|(?:github )?copilot)\b"
_HUB_TEXT = "# Orchard\n\n## Tests\n\nRun `make test` before each commit, and add a test for each fix.\n"


@rule(
    "WF-06",
    "hub-and-spoke",
    kinds={Kind.MEMORY, Kind.RULE},
    severity="info",
    applies=lambda file: hub_of(file) is not None,
    thresholds=(LIKENESS,),
    summary="Beside a hub `AGENTS.md`, a host's own file never refers to it, or has a copy of a section that has drifted.",
    rationale="Each tool then works from different rules, and a change to the hub reaches only some of them.",
    remedy="Import the hub (`@AGENTS.md`) or point to it, and keep only what is special to that host.",
    provenance="The hub-and-spoke layout of AgenticWorkflow",
    bad=Example({"CLAUDE.md": "«# Orchard»\n\nUse plan mode for migrations.\n", HUB: _HUB_TEXT}),
    good=Example({"CLAUDE.md": "# Orchard\n\n@AGENTS.md\n\nUse plan mode for migrations.\n", HUB: _HUB_TEXT}),
)
def hub_and_spoke(file: File) -> Iterator[Problem]:
    path = hub_of(file) or ""
    hub = file.view.document(path)
    if not hub.text.strip() or not file.text.strip():
        raise NotAssessedError
    if hub.text.split() == file.text.split() or _points_to(file, path):
        return
    if not _refers_to_hub(file, path):
        name = path if paths.name(path) == HUB else f"{HUB} (a link to {path})"
        yield Problem(
            file.doc.head, f"This file never refers to {name}, so the two can give different instructions."
        )
    originals = _sections(file.view, path)
    for name, (heading, words) in _sections(file.view, file.path).items():
        original, original_words = originals.get(name, (None, words))
        if original and words != original_words and _likeness(words, original_words) >= file.limit(LIKENESS):
            related = Related(path, hub.lines.range(original.text_span), "The hub's section.")
            message = f'This section is a copy of "{original.text}" in {path}, and the two now differ.'
            yield Problem(heading.text_span, message, related=(related,))


def _points_to(file: File, hub: str) -> bool:
    """Some projects turn the layout round, and keep only a pointer in `AGENTS.md`."""
    text = file.view.document(hub).text
    return (len(text) <= _LONGEST_POINTER and paths.name(file.path) in text) or file.path in loaded_by(
        file.view, hub
    )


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


@remembered
def _sections(view: View, path: str) -> dict[str, tuple[Heading, list[str]]]:
    """The words up to the next heading, for each heading that occurs once."""
    document = view.document(path)
    sections, repeated = {}, set()
    ends = [heading.span.start for heading in document.headings[1:]] + [len(document.text)]
    for heading, end in zip(document.headings, ends, strict=False):
        if (name := heading_words(heading)) in sections:
            repeated.add(name)
        # A line that names the hub is a note of where the copy came from.
        lines = (line for line in document.text[heading.span.end : end].split("\n") if HUB not in line)
        sections[name] = heading, words_of(re.sub(_HOSTS, "host", " ".join(lines).lower()))
    return {name: section for name, section in sections.items() if name not in repeated}


def _likeness(first: list[str], second: list[str]) -> float:
    if min(len(first), len(second)) < _FEWEST_WORDS:
        return 0
    ours, theirs = set(pairwise(first)), set(pairwise(second))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
