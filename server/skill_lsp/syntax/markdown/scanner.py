"""Finding everything in a Markdown text that may refer to a file or a name.

Scanning is generous. Whether a candidate resolves, and whether a miss matters, is for the resolver.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from skill_lsp.syntax.limits import MOST_REFERENCES
from skill_lsp.syntax.markdown import scan_names, scan_paths
from skill_lsp.syntax.markdown.references import Reference
from skill_lsp.syntax.markdown.scannable import Scannable

# Where two scans claim the same text, the earlier one keeps it.
_SCANS = (
    scan_paths.links,
    scan_names.in_fields,
    scan_names.subagents,
    scan_paths.imports,
    scan_paths.in_code_spans,
    scan_names.in_code_spans,
    scan_paths.with_extensions,
    scan_paths.rooted,
    scan_names.after_slashes,
    scan_names.qualified,
)


def scan_references(document: Scannable) -> tuple[list[Reference], int | None]:
    """In order of position, and the offset from which they are left out if there are too many."""
    taken = bytearray(len(document.text) + 1)
    references: list[Reference] = []
    for scan in _SCANS:
        references += islice(_unclaimed(scan(document), taken), MOST_REFERENCES + 1)
    references.sort(key=attrgetter("span"))
    if len(references) > MOST_REFERENCES:
        return references[:MOST_REFERENCES], references[MOST_REFERENCES].span.start
    return references, None


def _unclaimed(found: Iterator[Reference], taken: bytearray) -> Iterator[Reference]:
    """A web address claims its text, so that no path is found in it, but is no reference itself."""
    for reference in found:
        start, end = reference.span
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            if reference.form != "external":
                yield reference
