"""Which files can be held to the code around them."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.index.bundles import is_home
from skill_lsp.index.roles import is_a_tools_copy
from skill_lsp.model import paths
from skill_lsp.model.roles import Role
from skill_lsp.resolve.bases import is_of_a_project

_BUILT_FOR_OTHERS = ("dist", "build", "out")
_HELD_FOR_OTHERS = frozenset({"assets", "embedded", "resources", "templates", "scaffold"})


def speaks_of_repository(view: View, role: Role) -> bool:
    """Plugins, source collections, bundles, build output and a home folder speak of the projects of those who use them."""
    if not is_of_a_project(role) or is_home(view) or is_a_tools_copy(role):
        return False
    if role.host_folder is not None and _is_shipped(role.project):
        return False
    return role.bundle is None or role.host_folder is None


def _is_shipped(project: str) -> bool:
    """A host's folder there is one that a program writes into its users' projects."""
    return project.partition("/")[0] in _BUILT_FOR_OTHERS or paths.name(project) in _HELD_FOR_OTHERS
