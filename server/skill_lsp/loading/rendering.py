"""A prompt with its imports expanded."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause
from skill_lsp.loading.costs import loaded_files
from skill_lsp.loading.expansion import Expansion, expansion_from
from skill_lsp.loading.host_imports import HostImport
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit
from skill_lsp.model.quoting import one_line, printable
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

MAX_RENDERED_LENGTH = 4 * 1024 * 1024
_NOT_MEANT_TO_LOAD = (Cause.IN_CODE, Cause.IN_COMMENT, Cause.IN_FRONTMATTER, Cause.FOLDER)
_CREDENTIALS = (
    r"\.env(?!.*\.(?:example|sample|template)$)(?:\..+|rc)?|\.(?:netrc|npmrc|pypirc)|.+\.(?:pem|key)"
)


class Rendering(NamedTuple):
    text: str
    """With secrets masked and control characters replaced."""
    notes: list[str]
    """What was left out and why, one line each."""
    is_cut: bool
    """Whether the text ends early, at `MAX_RENDERED_LENGTH`."""


class _Import(NamedTuple):
    target: str


def holds_credentials(path: str) -> bool:
    """Such files hold passwords of no recognisable shape, so masking would miss them."""
    return bool(re.fullmatch(_CREDENTIALS, paths.name(path))) or ".git" in path.split("/")


def why_withheld(view: View, path: str) -> str | None:
    fault = view.document(path).fault or ("may hold credentials" if holds_credentials(path) else "")
    return f"{path} is left out: it {fault}" if fault else None


def marker(text: str) -> str:
    return f"<!-- {one_line(text).replace('-->', '--&gt;')} -->\n"


def render(
    view: View,
    path: str,
    markers: bool = True,
    edits: Sequence[Edit] = (),
    masked: bool = True,
    host: Host | None = None,
) -> Rendering:
    """The body of a file with each import expanded once. `markers` adds comments that name the files.

    `edits`, in order, change the file's own text and drop the imports under them. Text that is not
    `masked` is only to examine, never to show. The default `host` is the one whose file it is.
    """
    renderer = _Renderer(expansion_from(view, path, host), path, markers, edits)
    pieces, length = [], 0
    for piece in renderer.pieces():
        pieces.append(piece)
        if (length := length + len(piece)) > MAX_RENDERED_LENGTH:
            break
    text = printable("".join(pieces)) if masked else "".join(pieces)
    if is_cut := length > MAX_RENDERED_LENGTH:
        note = renderer.note(f"The rest is left out: the limit is {MAX_RENDERED_LENGTH:,} characters")
        text = f"{text[:MAX_RENDERED_LENGTH]}\n{note}"
    return Rendering(text, list(renderer.notes), is_cut)


class _Renderer:
    def __init__(self, expansion: Expansion, root: str, markers: bool, edits: Sequence[Edit]) -> None:
        self.view, self.expansion = expansion.view, expansion
        self.root, self.markers, self.edits = root, markers, edits
        self.notes: dict[str, None] = {}
        self.limit = expansion.hop_limit
        self.within = loaded_files(expansion, root)
        self.drops_comments = self.limit is not None and expansion.host.drops_comments

    def pieces(self) -> Iterator[str]:
        """Without recursion, as a chain of imports may be thousands long."""
        seen, chain = {self.root}, {self.root: self._parts(self.root)}
        while chain:
            path = next(reversed(chain))
            part = next(chain[path], None)
            if part is None:
                chain.popitem()
                yield self._marker(f"end of {path}") if chain else ""
            elif isinstance(part, str):
                yield part
            elif part.target in chain:
                yield self.note(f"{part.target} is not expanded again in {path}: the imports form a cycle")
            elif part.target in seen:
                yield self._marker(f"{part.target} is already loaded above")
            elif part.target not in self.within:
                yield self.note(
                    f"{part.target} is not loaded: the host stops after {self.limit} imports in a row"
                )
            else:
                seen.add(part.target)
                chain[part.target] = self._parts(part.target)
                yield self._marker(f"start of {part.target}")

    def note(self, text: str) -> str:
        self.notes[one_line(text) + "."] = None
        return self._marker(text)

    def _marker(self, text: str) -> str:
        return marker(text) if self.markers else ""

    def _parts(self, path: str) -> Iterator[str | _Import]:
        document = self.view.document(path)
        if withheld := why_withheld(self.view, path):
            yield self.note(withheld)
            return
        text = document.text if document.text[-1:] in ("", "\n") else document.text + "\n"
        position = 0
        if path == self.root and document.body_start:
            position = len(text) - len(text[document.body_start :].lstrip("\n"))
        splices: list[tuple[Span, str | _Import]] = [
            (span, target and _Import(target)) for span, target in self._splices(path, document)
        ]
        splices += self.edits if path == self.root else ()
        for span, replacement in sorted(splices, key=lambda splice: splice[0]):
            yield text[position : span.start]
            position = max(position, span.end)
            yield replacement
        yield text[position:]

    def _is_edited(self, offset: int) -> bool:
        index = bisect_right(self.edits, offset, key=lambda edit: edit.span.start)
        return index > 0 and self.edits[index - 1].span.holds(offset)

    def _splices(self, path: str, document: Document) -> Iterator[tuple[Span, str]]:
        """An import alone on its line gives way to the file. One in a sentence stays, and the file follows."""
        for found in self.expansion.imports(path):
            if path == self.root and self._is_edited(found.span.start):
                continue
            if found.loads and found.target:
                end = document.block_at(found.span.start).end + 1
                yield _own_lines(document, found.span) or Span(end, end), found.target
            else:
                self._note_refusal(path, found)
        for comment in document.comments if self.drops_comments else ():
            if lines := _own_lines(document, comment):
                yield lines, ""

    def _note_refusal(self, path: str, found: HostImport) -> None:
        refusal = found.refusal
        if not refusal or not found.is_recognised or refusal.cause in _NOT_MEANT_TO_LOAD:
            return
        if refusal.cause is Cause.MISSING:
            self.note(f"@{found.written} in {path} is broken, so it stays as text")
        else:
            self.note(f"@{found.written} in {path} is not loaded. {refusal.text.removesuffix('.')}")


def _own_lines(document: Document, span: Span) -> Span | None:
    """The whole lines of a span, if nothing else is on them."""
    start, end = document.lines.line_at(span.start).start, document.lines.line_at(span.end).end
    if (span.start - start) + (end - span.end) > 200:
        return None  # Not to copy a huge line once for each import on it.
    around = document.text[start : span.start] + document.text[span.end : end]
    return None if around.strip() else Span(start, end + 1)
