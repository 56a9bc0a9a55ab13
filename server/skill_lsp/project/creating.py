"""Putting a new file on disk, under the same guards as a fix."""

from __future__ import annotations

from skill_lsp.disk.writing import WriteError, create_file
from skill_lsp.ide.new_files import NewFile
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.quoting import one_line
from skill_lsp.model.source import from_text
from skill_lsp.project.project import Project


def create(project: Project, file: NewFile) -> None:
    view = project.view
    home = next(entry for folder in paths.ancestors(file.path) if (entry := view.entry(folder)))
    if not home.is_folder:
        raise UsageError(one_line(f"{file.path} cannot be made, because {home.path} is a file."))
    try:
        create_file(project.disk, file.path, from_text(file.text).encode())
    except WriteError as error:
        raise UsageError(one_line(f"{file.path} {error}.")) from error
