"""Whose a configuration file is, and from which folders its paths start."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.config.contents import Hooks
from skill_lsp.hosts.config.files import KEPT_IN_HOME
from skill_lsp.hosts.registry import hosts
from skill_lsp.index.bundles import is_home
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import MANIFEST_FOLDER, Role
from skill_lsp.packs.config.reading import Config
from skill_lsp.rules.api import File

_SIGNS_OF_DOTFILES = (
    ".zshrc",
    ".bashrc",
    ".gitconfig",
    ".vimrc",
    ".tmux.conf",
    ".config/nvim",
    ".stow-local-ignore",
)
START = r"""
    (?: \$\{ (?P<braced>\w+) (?: :?- [^}]* )? \} | \$ (?P<plain>\w+) | (?P<top> \$\(git\ rev-parse\ --show-toplevel\) ) )
    (?: \\?" )? /
"""
"""A variable that stands for a folder, as a verbose pattern."""


class Place(NamedTuple):
    path: str
    is_relative: bool = False
    """Written from the working folder, with no variable before it."""


def is_users_own(file: File) -> bool:
    """Whether it is the home folder's copy, there, in a repository of dotfiles or copied whole."""
    view, project = file.view, file.role.project
    if is_home(view) or "dotfiles" in f"{view.root_name}/{project}".lower():
        return True
    folder = file.role.host_folder
    if folder and any(view.exists(paths.child(folder, sign)) for sign in KEPT_IN_HOME):
        return True
    return any(view.exists(paths.child(project, sign)) for sign in _SIGNS_OF_DOTFILES)


def shows_use_of_host(file: File, config: Config) -> bool:
    """For a file that other programs read too, in forms of their own."""
    host = hosts()[config.about.host]
    names = (
        *host.folders,
        MANIFEST_FOLDER,
        *(each.name for each in host.locations if each.kind is Kind.MEMORY),
    )
    return any(
        file.view.exists(paths.child(folder, name)) for folder in paths.ancestors(file.path) for name in names
    )


def plugin_of(role: Role) -> str | None:
    """The folder of the plugin that loads the file."""
    return role.plugin if role.in_plugin or role.kind is Kind.HOOKS else None


def project_of(view: View, role: Role) -> str | None:
    """The folder that the host starts in. None for the files of a plugin or of the user's home."""
    folder = paths.parent(role.path)
    if is_home(view) or role.in_plugin or (role.plugin and role.host_folder is None):
        return None
    if role.host_folder is not None or role.kind in INVOCABLE:
        return None if role.host_folder is None else role.project
    return paths.parent(folder) if paths.name(folder).startswith(".") else folder


def place_of(view: View, role: Role, hooks: Hooks, written: str) -> Place | None:
    """Where a path in a hook's command leads. None where that depends on more than the workspace."""
    project = None if role.host_folder is None or is_home(view) or role.in_plugin else role.project
    start = re.match(START, written, re.VERBOSE)
    rest = written[start.end() :] if start else written
    if re.search(r"[$*?{}<>`%\\:~]", rest) or rest.startswith("/"):
        return None
    variable = start and (start["braced"] or start["plain"])
    if not start or variable in hooks.project_variables:
        folder = project
    elif start["top"]:
        folder = project if project == "" else None
    else:
        folder = plugin_of(role) if variable in hooks.plugin_variables else None
    path = None if folder is None else paths.join(folder, rest)
    return Place(path, is_relative=not start) if path else None
