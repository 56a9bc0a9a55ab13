"""Writing a report or a baseline to the file that the user names."""

from __future__ import annotations

import os

from skill_lsp.cli.targets import Target, require_inside
from skill_lsp.disk.writing import write_atomically
from skill_lsp.model.errors import UsageError
from skill_lsp.model.settings import CONFIG_FILE


def refuse_input_as_output(file: str, targets: list[Target]) -> None:
    """`check --output CLAUDE.md`, with the report's name forgotten, must not cost the user that file."""
    for target in targets:
        path = target.project.disk.relative(os.path.realpath(file))
        if path in (CONFIG_FILE, target.view.settings.baseline, *target.agent_files()):
            raise UsageError(f"{file} is one of the files that the check reads. Name another for the output.")


def write_named_file(file: str, text: str) -> None:
    if os.path.islink(file):
        raise UsageError(f"{file} is a symlink, which could lead anywhere. Name the file itself.")
    if os.path.exists(file) and not os.path.isfile(file):
        raise UsageError(f"{file} is not a regular file.")
    require_inside(file)
    try:
        write_atomically(file, text.encode("utf-8", "replace"))
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from error
