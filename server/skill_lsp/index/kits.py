"""Repositories whose product is a set of files for agents, which are put to work in other projects."""

from __future__ import annotations

import re

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import is_for_people
from skill_lsp.model import paths
from skill_lsp.model.roles import MANIFEST_FOLDER

_INSTALLER = r"(?i)(?:install|setup)(?:[-_]\w+)?\.(?:sh|ps1|py|m?js)"
_COLLECTIONS = ("skills", "agents", "commands")


@remembered
def has_installer(view: View) -> bool:
    """It may move the files, fill them in or make them executable, so how they lie here says less."""
    names = (*view.listing(""), *view.listing("scripts"))
    if not any(re.fullmatch(_INSTALLER, name) and name != "setup.py" for name in names):
        return False
    files = (path for folder in _COLLECTIONS if view.is_folder(folder) for path in view.files_under(folder))
    return any(paths.is_markdown(path) and not is_for_people(path) for path in files)


def is_a_kit(view: View) -> bool:
    return view.is_folder(MANIFEST_FOLDER) or has_installer(view)
