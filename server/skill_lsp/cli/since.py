"""`check --since`: a workspace beside its state at the merge base."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from skill_lsp.cli.targets import Target
from skill_lsp.disk.git import Git, GitError
from skill_lsp.disk.revision import RevisionFiles
from skill_lsp.engine.since import Comparison
from skill_lsp.engine.workspace import TooManyFilesError, Workspace
from skill_lsp.model.errors import UsageError
from skill_lsp.model.quoting import one_line
from skill_lsp.project.earlier import EarlierFiles

_SHORT_COMMIT = 10


@contextmanager
def compared(target: Target, revision: str) -> Iterator[Target]:
    """The target, checked against the merge base. Write and print only after the block: its end may refuse."""
    project = target.project
    try:
        base = Git(project.disk.root).merge_base(revision)
        with RevisionFiles(project.disk.root, base) as committed:
            files = EarlierFiles(committed, project)
            then = Workspace(files, project.view.settings)
            for path in target.paths:
                then.include(path)
            comparison = Comparison(
                base[:_SHORT_COMMIT], then, project.workspace, project.overlay, lambda: files.renames
            )
            project.workspace.settle()
            yield target._replace(comparison=comparison)
            files.require_whole()
    except (GitError, TooManyFilesError) as error:
        raise UsageError(one_line(str(error))) from error
