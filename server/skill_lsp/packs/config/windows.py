"""Signs that a project's hooks are written on Windows and for it, where files have no execute bit."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.claude_plugins import DEFAULT_SERVERS
from skill_lsp.hosts.config.files import FILES_OF_HOOKS
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.packs.config.guards import is_guard
from skill_lsp.packs.config.places import plugin_of
from skill_lsp.packs.config.reading import read_config
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.schema.parts import parts_of

_ONLY_ON_WINDOWS = r"(?i)(?:^|\()(?:cmd|powershell)(?:\.exe)?(?: |$)|(?<!\w)[a-z]:(?:\\|/(?!/))\w"
_IN_USE = (nouns.COMMAND, nouns.PROGRAM, nouns.ARGUMENT, nouns.PATH, nouns.PERMISSION_RULE)


def is_for_windows(file: File, script: str) -> bool:
    """An executable neighbour shows that the bit was only forgotten."""
    if not _configures_windows(file):
        return False
    folder = paths.parent(script)
    return not any(file.view.is_executable(paths.child(folder, name)) for name in file.view.listing(folder))


@once_a_check
def _configures_windows(file: File) -> bool:
    if plugin_of(file.role) is not None:
        return False  # It runs on other people's machines.
    places = (paths.child(file.role.project, place) for place in (*FILES_OF_HOOKS, DEFAULT_SERVERS))
    return any(_uses_windows(file.view, path) for path in places if file.view.is_file(path))


def _uses_windows(view: View, path: str) -> bool:
    """A guard against a drive or a shell is no sign: careful people write those everywhere."""
    config = read_config(view, role_of(view, path))
    return any(
        part.noun in _IN_USE and not is_guard(part) and re.search(_ONLY_ON_WINDOWS, part.node.text)
        for part in (parts_of(config.shape, config.root) if config else ())
    )
