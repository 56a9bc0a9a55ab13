"""The paths to source code that a project's own instructions hold, beyond what every file is scanned for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from weakref import WeakKeyDictionary, proxy

from skill_lsp.model.lazy import lazy
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.limits import MOST_REFERENCES
from skill_lsp.syntax.markdown.commands import Command, Word, find_commands
from skill_lsp.syntax.markdown.diagrams import Diagram, find_diagrams
from skill_lsp.syntax.markdown.references import Reference

_PART = r"(?:[\w.+-]|\[{1,2}(?:\.\.\.)?\w+\]{1,2}|\([\w-]+\))(?:[\w.+@$-]|\[\w+\])*+"
PLAIN_PATH = re.compile(rf"{_PART}(?:/[@$]?{_PART})*+/?")
"""A relative path with no glob or variable. `[id]` and `(shop)` are real names in web projects."""
_PLACE_IN_FILE = re.compile(r"::.*|:[\w,.-]+(?:\(\))?$|#.*")
_DOTTED_NAME = re.compile(r".*\.[A-Za-z]\w*|Makefile|Dockerfile|[Jj]ustfile|Gemfile|Rakefile|Procfile")
_TAKE_NAMES_WITH_SLASHES = ("git", "gh", "docker", "podman", "kubectl", "helm", "composer", "brew")
"""Branches, repositories, images and packages."""
TAKE_A_FOLDER = ("cd", "pushd", "-C", "--prefix", "--cwd", "--dir", "--directory")


class CodeScan:
    def __init__(self, document: Document) -> None:
        self._document: Document = proxy(document)

    @lazy
    def diagrams(self) -> list[Diagram]:
        return find_diagrams(self._document)

    @lazy
    def diagram_of(self) -> dict[Span, Diagram]:
        """By the span of each entry, roots included."""
        return {
            entry.span: diagram
            for diagram in self.diagrams
            for entry in (diagram.root, *diagram.entries)
            if entry
        }

    @lazy
    def commands(self) -> list[Command]:
        drawn = {span.start for span in self.diagram_of}
        return [
            command
            for command in find_commands(self._document)
            if not any(word.span.start in drawn for word in command.words[:12])
        ]

    @lazy
    def command_of(self) -> dict[int, Command]:
        """By each offset at which one of its words, or the value of an option, starts."""
        return {_value_of(word).span.start: command for command in self.commands for word in command.words}

    @lazy
    def references(self) -> list[Reference]:
        """The document's references, with these paths in place of any part of them that it had found."""
        document = self._document
        usual = {reference.target_span: reference for reference in document.references}
        taken = bytearray(len(document.text) + 1)
        kept = [each for each in document.references if each.kind in ("link", "import") or each.anchor_span]
        for reference in kept:
            taken[reference.span.start : reference.span.end] = b"\1" * len(range(*reference.span))
        own = islice(chain(self._in_diagrams(), self._in_commands(), self._in_code_spans()), MOST_REFERENCES)
        for reference in chain(own, document.references):
            start, end = reference.span
            if taken.find(1, start, end) >= 0:
                continue
            taken[start:end] = b"\1" * (end - start)
            known = usual.get(reference.span)
            needs_context = reference.form == "diagram" or reference.within
            kept.append(known if known and known.kind == "path" and not needs_context else reference)
        return sorted(kept, key=lambda reference: reference.span)

    def _in_diagrams(self) -> Iterator[Reference]:
        for diagram in self.diagrams:
            for entry in (diagram.root, *diagram.entries):
                if entry and PLAIN_PATH.fullmatch(entry.name) and entry.name.strip("."):
                    yield Reference("path", entry.span, entry.name, entry.span, "fence", "diagram")

    def _in_commands(self) -> Iterator[Reference]:
        for command in self.commands:
            previous = ""
            for word in command.words:
                value = _value_of(word)
                option = word.text.partition("=")[0] if value != word else previous
                written = _PLACE_IN_FILE.sub("", value.text).removesuffix("...")
                written = re.sub(r"(?<=\w)\.$", "", written)  # The full stop of a sentence.
                previous = word.text
                if written.startswith("-") or not PLAIN_PATH.fullmatch(written) or not written.strip("./"):
                    continue
                may_be_a_name = command.program in _TAKE_NAMES_WITH_SLASHES and not written.startswith(".")
                is_path = option in TAKE_A_FOLDER or ("/" in written and not may_be_a_name)
                if is_path or (command.is_shell and _DOTTED_NAME.fullmatch(written)):
                    span = Span(value.span.start, value.span.start + len(written))
                    zone = self._document.zone(span.start)
                    yield Reference("path", span, written, span, zone, "command", within=command.within)

    def _in_code_spans(self) -> Iterator[Reference]:
        document = self._document
        for _, content in document.code_spans:
            written = _PLACE_IN_FILE.sub("", content.of(document.text)[:500])
            if PLAIN_PATH.fullmatch(written) and ("/" in written or _DOTTED_NAME.fullmatch(written)):
                span = Span(content.start, content.start + len(written))
                yield Reference("path", span, written, span, document.zone(span.start), "span")


def _value_of(word: Word) -> Word:
    """The `x` of `--option=x`, or else the word itself."""
    option, equals, value = word.text.partition("=")
    if not equals or not option.startswith("-"):
        return word
    return word._replace(text=value, span=Span(word.span.end - len(value), word.span.end))


_SCANS: WeakKeyDictionary[Document, CodeScan] = WeakKeyDictionary()


def code_scan(document: Document) -> CodeScan:
    """It lives as long as the document does."""
    if (scan := _SCANS.get(document)) is None:
        scan = _SCANS[document] = CodeScan(document)
    return scan
