"""Respelling an import. A fix is offered only if every reader's own grammar then loads the file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from skill_lsp.hosts.api import Host
from skill_lsp.loading.host_imports import HostImport
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, apply_edits, insert
from skill_lsp.model.source import from_text
from skill_lsp.rules.api import File
from skill_lsp.syntax.document import Document

_LONGEST_TRIED = 100_000
"""Each trial parses the file again."""
_OPENERS = "([{\"'“‘（:,;"
_CLOSERS = ".,;:!?)]}\"'”’。，、；：）"


def respelling(file: File, found: HostImport, readers: Sequence[Host]) -> tuple[Fix, ...]:
    if not readers or len(file.text) > _LONGEST_TRIED:
        return ()
    # Its whole text would go to the model, and such a file may hold secrets.
    target = found.target or ""
    is_private = paths.name(target).startswith(".") or file.view.is_ignored(target)
    working = (fix for fix in _candidates(file, found) if _works(file, found, fix, readers))
    return next(((fix._replace(manual=is_private),) for fix in working), ())


def _candidates(file: File, found: HostImport) -> Iterator[Fix]:
    """White space next to mark-up would break it, so only plain punctuation gets any."""
    text, (start, end) = file.text, found.span
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    is_in_link = any(link.span.holds(start) for link in file.doc.links)
    spaces = []
    if before and before in _OPENERS:
        spaces.append(insert(start, " "))
    if after and after in _CLOSERS and not text[end + 1 : end + 2].isdigit():
        spaces.append(insert(end, " "))
    if spaces and not is_in_link:
        yield Fix("Set the import apart with a space", tuple(spaces))
    if found.written[:1] not in ("", ".", "/", "~"):
        yield Fix("Put ./ before the path", (insert(start + 1, "./"),))
    line = file.doc.lines.line_at(start)
    if text.startswith("@", line.start) and text[: line.start].rstrip(" \n").endswith(">"):
        yield Fix("Put a blank line before the import", (insert(line.start, "\n"),))


def _works(file: File, found: HostImport, fix: Fix, readers: Sequence[Host]) -> bool:
    document = Document(apply_edits(from_text(file.text), fix.edits))
    start = found.span.start + sum(
        len(edit.text) for edit in fix.edits if edit.span.start <= found.span.start
    )
    for host in readers:
        mention = next((each for each in host.mentions(document) if each.span.start == start), None)
        if not mention or mention.refusal or host.target_refusal(mention.path):
            return False
        if mention.path.removeprefix("./") != found.written.removeprefix("./"):
            return False
    return True
