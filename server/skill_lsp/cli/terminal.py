"""The output's encoding, and colour and progress where it is a terminal."""

from __future__ import annotations

import io
import os
import re
import sys
import time
import unicodedata
from typing import TYPE_CHECKING

from skill_lsp.disk.system import terminal_shows_colour
from skill_lsp.model.quoting import one_line

if TYPE_CHECKING:
    from skill_lsp.engine.workspace import Workspace

_STYLES = {
    "error": "1;31", "warning": "1;33", "info": "1;34", "hint": "1;36", "good": "32", "bold": "1", "dim": "2",
}  # fmt: skip
_QUIET_SECONDS = 0.5


def prepare_streams() -> None:
    """A file or a pipe gets the same bytes on every system. The Windows code page would lose what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding, newline = (stream.encoding, None) if stream.isatty() else ("utf-8", "\n")
            stream.reconfigure(encoding=encoding, errors="replace", newline=newline)


def warn(message: str) -> None:
    print(f"skill-lsp: {one_line(message)}", file=sys.stderr)


def paint(text: str, style: str) -> str:
    wants_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if wants_colour and terminal_shows_colour() else text


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def width_of(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(each) in "WF" else not unicodedata.combining(each) for each in text
    )


class Progress:
    """One line on standard error, shown only once a run has proved long."""

    def __init__(self) -> None:
        self._next = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._width = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._write("")

    def show(self, workspace: Workspace) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + 0.1
            self._write(workspace.status)

    def _write(self, line: str) -> None:
        print(f"\r{line:{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)
