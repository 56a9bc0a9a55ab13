"""Repositories whose product is a set of files for agents, which are put to work in other projects."""

from __future__ import annotations

import re

from skill_lsp.db.view import View, remembered
from skill_lsp.model.roles import MANIFEST_FOLDER

_INSTALLER = r"(?i)(?:install|setup)(?:[-_]\w+)?\.(?:sh|ps1|py|m?js)"
_COLLECTIONS = ("skills", "agents", "commands")


@remembered
def has_installer(view: View) -> bool:
    """It may move the files, fill them in or make them executable, so how they lie here says less."""
    has_files_to_install = any(view.is_folder(name) for name in _COLLECTIONS)
    names = (
        (name for folder in ("", "scripts") for name in view.listing(folder)) if has_files_to_install else ()
    )
    return any(re.fullmatch(_INSTALLER, name) and name != "setup.py" for name in names)


def is_a_kit(view: View) -> bool:
    return view.is_folder(MANIFEST_FOLDER) or has_installer(view)
