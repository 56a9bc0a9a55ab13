"""Writing a report or a baseline to the file that the user names."""

from __future__ import annotations

import os
import re

from skill_lsp.cli.targets import Target, require_inside
from skill_lsp.disk.system import as_on_disk
from skill_lsp.disk.writing import write_atomically
from skill_lsp.model.errors import UsageError
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.source import decode


def refuse_input_as_output(file: str, targets: list[Target], baseline: str | None) -> None:
    """`check --output CLAUDE.md`, with the report's name forgotten, must not cost the user that file."""
    is_baseline = _is_configured_baseline(file, targets) or (baseline and _is_same(file, baseline))
    if is_baseline or _is_checked(file, targets):
        raise UsageError(f"{file} is one of the files that the check reads. Name another for the output.")


def refuse_other_file_as_baseline(file: str, targets: list[Target]) -> None:
    """A baseline replaces only another, however damaged, or an empty file."""
    if not os.path.isfile(file) or os.path.islink(file):
        return
    try:
        with open(file, "rb") as stream:
            source = decode(stream.read(), limit=None)
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from error
    if source.text.lstrip().startswith(("{", "<<<<<<<")) and re.search(r'"findings"\s*:\s*\[', source.text):
        return
    is_empty = not source.fault and source.text.strip() in ("", "{}", "[]")
    is_free = is_empty or _is_configured_baseline(file, targets)
    if not is_free or _is_checked(file, targets):
        raise UsageError(f"{file} exists and is no baseline. Name another file for --write-baseline.")


def _is_checked(file: str, targets: list[Target]) -> bool:
    return any(_path_in(target, file) in (CONFIG_FILE, *target.agent_files()) for target in targets)


def _is_configured_baseline(file: str, targets: list[Target]) -> bool:
    return any(
        _is_same(file, target.project.disk.absolute(path))
        for target in targets
        if (path := target.view.settings.baseline)
    )


def _path_in(target: Target, file: str) -> str | None:
    return target.project.disk.relative(as_on_disk(os.path.realpath(file)))


def _is_same(file: str, other: str) -> bool:
    return as_on_disk(os.path.realpath(file)) == as_on_disk(os.path.realpath(other))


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
