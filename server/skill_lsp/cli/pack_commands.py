"""Running a command that a pack adds."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from skill_lsp.cli import terminal
from skill_lsp.cli.targets import Target, open_target
from skill_lsp.db.stages import CHECK
from skill_lsp.engine.workspace import TooManyFilesError, Workspace
from skill_lsp.model.errors import UsageError
from skill_lsp.model.findings import Finding
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.commands import Command


def run_pack_command(command: Command, options: argparse.Namespace) -> int:
    output = command.run(options, _Shell())
    print(output.text)
    if output.note:
        print(f"skill-lsp: {output.note}", file=sys.stderr)
    return output.status


class _Shell:
    def open(self, arguments: Sequence[str], with_findings: bool = False) -> Target:
        self._target = open_target(arguments, until=CHECK + 1 if with_findings else CHECK)
        return self._target

    @contextmanager
    def open_revision(self, revision: str) -> Iterator[_Revision]:
        from skill_lsp.disk.git import GitError
        from skill_lsp.disk.revision import RevisionFiles

        try:
            with RevisionFiles(self._target.project.disk.root, revision) as files:
                yield _Revision(Workspace(files, self._target.view.settings), self._target)
        except (GitError, TooManyFilesError) as error:
            raise UsageError(one_line(str(error))) from error

    def paint(self, text: str, style: str) -> str:
        return terminal.paint(text, style)


class _Revision:
    def __init__(self, workspace: Workspace, present: Target) -> None:
        for path in present.paths:
            workspace.include(path)
        workspace.settle(until=CHECK)
        self.view, self.paths = workspace.view, present.paths
        self._workspace, self._present = workspace, present

    def covers(self, path: str) -> bool:
        return self._present.covers(path)

    def agent_files(self) -> list[str]:
        return self._workspace.agent_files()

    def findings_of(self, path: str) -> list[Finding]:
        return self._workspace.current_findings(path)
