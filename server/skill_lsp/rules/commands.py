"""What a pack needs to add to the command line without doing any input or output itself."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from skill_lsp.db.view import View
from skill_lsp.loading.rendering import Rendering
from skill_lsp.model.findings import Finding


class Indexed(Protocol):
    """A workspace, and the paths in it that the user named."""

    @property
    def view(self) -> View: ...

    @property
    def paths(self) -> list[str]: ...

    def covers(self, path: str) -> bool: ...

    def agent_files(self) -> list[str]: ...

    def findings_of(self, path: str) -> list[Finding]: ...


class Shell(Protocol):
    """Its methods raise `UsageError`."""

    def open(self, arguments: Sequence[str], with_findings: bool = False) -> Indexed:
        """`with_findings` checks every file at once, which is faster than `findings_of` for each."""

    def open_revision(self, revision: str) -> AbstractContextManager[Indexed]:
        """What was last opened, as a git revision has it."""

    def paint(self, text: str, style: str) -> str: ...


class Output(NamedTuple):
    text: str
    status: int
    note: str = ""
    """For standard error."""


class Command(Protocol):
    """A module."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, options: argparse.Namespace, shell: Shell) -> Output: ...


class Filler(Protocol):
    """A module that fills a template in. Both functions give None for a file that is not one of its templates."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        """To the command `render`."""

    def files_named(self, options: argparse.Namespace) -> list[str]:
        """By those arguments. They follow the file to render in `Indexed.paths`."""

    def fill(self, target: Indexed, options: argparse.Namespace) -> Rendering | None: ...

    def preview(self, view: View, path: str) -> Rendering | None:
        """With defaults, for the editor."""
