"""Plain pages for the editor, in which the names of files are links."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span


class PageLink(NamedTuple):
    line: int
    """Of the page."""
    columns: Span
    path: str
    target_line: int = 1
    """From 1."""
    tooltip: str = ""


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.links: list[PageLink] = []

    def add(self, line: str = "", path: str = "", target_line: int = 1) -> None:
        """Where the line names `path`, that is a link."""
        line, name = one_line(line), one_line(path)
        if name and (start := line.find(name)) >= 0:
            self.links.append(PageLink(len(self.lines), Span(start, start + len(name)), path, target_line))
        self.lines.append(line)
