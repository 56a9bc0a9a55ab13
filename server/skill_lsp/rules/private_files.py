"""The files in which a user's own tokens belong."""

from __future__ import annotations

from skill_lsp.index.bundles import is_home
from skill_lsp.rules.api import File

_CONFIGURATION_FORMATS = ("json", "jsonc", "toml")


def is_private_configuration(file: File) -> bool:
    """Whether it configures a host and is shared with nobody."""
    if file.doc.format not in _CONFIGURATION_FORMATS:
        return False
    is_in_home = file.role.host_folder == "" and is_home(file.view)
    return is_in_home or file.path.endswith("settings.local.json") or file.view.is_ignored(file.path)
