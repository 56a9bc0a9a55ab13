"""From the paths on the command line to an indexed workspace."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from skill_lsp.cli.terminal import Progress, warn
from skill_lsp.db.stages import CHECK, DECLARE
from skill_lsp.db.view import View
from skill_lsp.disk.roots import enclosing_root, find_root, leaves_its_workspace
from skill_lsp.disk.system import as_on_disk, from_here
from skill_lsp.engine.configuration import Configuration
from skill_lsp.engine.workspace import TooManyFilesError
from skill_lsp.hosts.registry import host_folders
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.findings import Finding
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.project.project import Project

if TYPE_CHECKING:
    from skill_lsp.engine.since import Comparison

_FILES_WORTH_SHARING = 300


class Target(NamedTuple):
    project: Project
    paths: list[str]
    """What was named, as workspace paths."""
    comparison: Comparison | None = None
    """Under `--since`."""

    @property
    def view(self) -> View:
        return self.project.view

    def agent_files(self) -> list[str]:
        return self.project.workspace.agent_files()

    def findings_of(self, path: str) -> list[Finding]:
        return self.project.workspace.current_findings(path)

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Of all the findings of one path."""
        return self.comparison.new_among(findings) if self.comparison else findings

    def covers(self, path: str) -> bool:
        """A file that a fix has moved is still the one that was named."""
        origin = self.project.overlay.origins.get(path, path)
        return "" in self.paths or any(paths.is_within(origin, named) for named in self.paths)

    def names_vendored(self, path: str) -> bool:
        """Whoever names another's file, or a folder in an installed pack, wants to see its findings."""
        named = [each for each in self.paths if each and paths.is_within(path, each)]
        if not named:
            return False
        from skill_lsp.index.vendored import why_vendored

        return any(each == path or why_vendored(self.view, f"{each}/x") for each in named)


def group_by_root(arguments: Sequence[str]) -> dict[str, list[str]]:
    """Real absolute paths, by the root of their workspace."""
    groups: dict[str, list[str]] = {}
    for argument in arguments or ["."]:
        if not os.path.exists(argument):
            raise UsageError(f"{argument} does not exist.")
        require_inside(argument)
        path = as_on_disk(os.path.realpath(argument))
        groups.setdefault(find_root(path, host_folders(), os.path.realpath(os.getcwd())), []).append(path)
    merged: dict[str, list[str]] = {}
    for root, named in groups.items():
        merged.setdefault(enclosing_root(root, groups), []).extend(named)
    return merged


def require_inside(argument: str) -> None:
    if leaves_its_workspace(argument, host_folders()):
        raise UsageError(
            f"{argument} leads out of its workspace through a symlink. "
            f"If you mean {os.path.realpath(argument)}, name that."
        )


def open_target(arguments: Sequence[str], until: int = CHECK + 1) -> Target:
    """The one workspace that the paths lie in, indexed up to a stage."""
    groups = group_by_root(arguments)
    if len(groups) > 1:
        raise UsageError(
            f"These paths lie in different workspaces ({', '.join(groups)}). Give one at a time."
        )
    return open_workspace(*groups.popitem(), until=until)


def open_workspace(
    root: str,
    named: list[str],
    select: frozenset[str] | None = None,
    ignore: frozenset[str] = frozenset(),
    until: int = CHECK + 1,
    use_cache: bool = True,
) -> Target:
    project = Project(root, Configuration({"select": select, "ignore": ignore}))
    _report_mistakes(project)
    target = Target(project, [project.disk.relative(path) or "" for path in named])
    if use_cache:
        project.load_cache()
    for path in target.paths:
        project.workspace.include(path)
    try:
        _index(project, until)
    except TooManyFilesError as error:
        raise UsageError(str(error)) from error
    if use_cache:
        project.store_cache()
    return target


def _report_mistakes(project: Project) -> None:
    file = from_here(project.disk.absolute(CONFIG_FILE))
    mistakes = project.settings_file.mistakes
    lines = [f"{file}:{each.range.line + 1}:{each.range.column + 1}: {each.message}" for each in mistakes]
    if any(mistake.severity == "error" for mistake in mistakes):
        raise UsageError("\n".join(lines))
    for line in lines:
        warn(line)


def _index(project: Project, until: int) -> None:
    workspace = project.workspace
    with Progress() as progress:
        workspace.settle(until=DECLARE)
        if (due := workspace.most_due) >= _FILES_WORTH_SHARING:
            from skill_lsp.project.parallel import process_count, share_work

            if (processes := process_count(due)) > 1:
                share_work(project, processes, until, lambda: progress.show(workspace))
        while workspace.step(until):
            progress.show(workspace)
