"""Files that cannot be read at all."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.kinds import EVERY_KIND
from skill_lsp.model.text import Span
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.limits import MOST_REFERENCES


@rule(
    "LD-14",
    "unreadable-file",
    kinds=EVERY_KIND,
    severity="warning",
    stops_loading=True,
    summary="A file or folder cannot be read, is not text, or is over a limit such as 2 MiB or 50,000 lines.",
    rationale="What is not read is not checked, and the host is unlikely to get instructions from it either.",
    remedy="Mend its permissions, save it as text, or split it. If it is no agent file, list it under `exclude`.",
    provenance="The limits of skill-lsp",
    bad=Example({"CLAUDE.md": b"PK\x03\x04\x00\x00\x08"}),
    good=Example({"CLAUDE.md": "# Orchard\n\nRun make.\n"}),
)
def unreadable_file(file: File) -> Iterator[Problem]:
    if fault := file.doc.fault:
        yield Problem(Span(0, 0), f"The file {fault}, so it is not checked.", fatal=True)
    elif (end := file.doc.references_end) is not None:
        message = (
            f"The file has more than {MOST_REFERENCES:,} references. Those from here on are not checked."
        )
        yield Problem(Span(end, end + 1), message)
