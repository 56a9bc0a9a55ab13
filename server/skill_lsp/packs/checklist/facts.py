"""What the checklist's rules need to know of other files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.packs.checklist.template import layout_facts
from skill_lsp.rules.api import File
from skill_lsp.rules.wording import is_negated
from skill_lsp.syntax.markdown.references import Reference

SKILL_FOLDERS = ("modules", "references", "examples")
FOLDER_MENTIONS = FactTable[bool]("skill-folder-mentions", LINK_UP)
"""By the path of one of `SKILL_FOLDERS`, there or not: the skill's files that write a path through it."""
WRITERS = FactTable[bool]("agent-writes", LINK_UP)
"""By `writer_key`: the agents that write that path, or something below it."""

_WRITES = (
    r"\b(?:writ(?:e|es|ing|ten)|sav(?:e|es|ed)|creates?|outputs?|appends?|stores?|updates?)\b"
    r"(?:(?!\b(?:from|reads?|see|using|per|following|in line with)\b|[.;] ).)*$"
)


def facts(file: File) -> Facts:
    return layout_facts(file) | _path_facts(file)


def _path_facts(file: File) -> Facts:
    if file.kind in (Kind.COMMAND, Kind.RULE):
        return {}
    if file.kind is Kind.AGENT:
        written = (reference.target.rstrip("/") for reference in written_paths(file))
        places = (writer_key(file, place) for path in written for place in paths.descent(path))
        return WRITERS.entries(places, True)
    named = (folder for folder in SKILL_FOLDERS if f"{folder}/" in file.text)
    return FOLDER_MENTIONS.entries((paths.child(file.role.skill or "", folder) for folder in named), True)


def writer_key(file: File, path: str) -> str:
    """Only the agents of one folder work together."""
    return one_line(f"{file.role.collection or ''}:{path.removeprefix('./').rstrip('/')}")


def named_paths(file: File) -> list[Reference]:
    return [each for each in file.doc.references if each.kind == "path" and each.zone in ("prose", "code")]


def written_paths(file: File) -> Iterator[Reference]:
    """Paths that the text tells the agent to write."""
    document = file.doc
    for reference in named_paths(file):
        start = reference.span.start
        before = document.lower_prose[max(start - 80, 0) : start].rpartition("\n")[2]
        if re.search(_WRITES, before) and not is_negated(document, reference.span):
            yield reference
