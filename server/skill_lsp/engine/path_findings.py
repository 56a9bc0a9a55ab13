"""Findings that no rule can make, as there is no agent file to check: on folders, symlinks and stray settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.tree import Tree
from skill_lsp.db.view import View
from skill_lsp.engine.checking import DANGLING_RULE, FLATTENED_RULE, UNREADABLE_RULE, findings_on_path
from skill_lsp.hosts.collections import SKILL_FILE
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.flattened_links import describe_flattened, flattened_target
from skill_lsp.index.roles import is_read_by_a_host
from skill_lsp.index.territory import is_in_absent_submodule
from skill_lsp.model import globs, paths
from skill_lsp.model.files import DANGLING
from skill_lsp.model.findings import Finding, Severity
from skill_lsp.model.roles import MANIFEST_FOLDER
from skill_lsp.model.settings import CONFIG_FILE

_LINKED_FOLDERS = ("skills", "commands", "agents", "rules")
_INSTALLED_OR_BUILT = frozenset({"node_modules", "dist"})
_MISNAMED_RULE = "LS-03"
_NEAR_NAMES = r"(?i)\.skill[-_]?lsp(?:rc)?(?:\.(?:ya?ml|json|toml))?|skill[-_]lsp\.ya?ml"


class _Fault(NamedTuple):
    rule: str
    path: str
    message: str
    severity: Severity | None = None


def path_findings(view: View, tree: Tree) -> list[Finding]:
    excluded = globs.compiled(view.settings.exclude)
    found = [
        fault
        for fault in (*_dead_ends(view, tree), *_flattened_folders(view), *_misnamed_configurations(view))
        if not excluded.cover(fault.path) and not view.is_in_background(fault.path)
    ]
    found += [
        _Fault(UNREADABLE_RULE, folder, f"The folder {fault}, so nothing in it is checked.")
        for folder, fault in tree.unreadable.items()
        if folder in tree.walked_folders and not excluded.cover(f"{folder}/x")
    ]
    return sorted(
        finding
        for rule, path, message, severity in found
        for finding in findings_on_path(view.settings, rule, path, [message], severity)
    )


def _dead_ends(view: View, tree: Tree) -> Iterator[_Fault]:
    for link, target in view.symlinks().items():
        flags = tree.listing(paths.parent(link)).get(paths.name(link), 0)
        # Following a symlink ends at another symlink only in a loop.
        is_loop = target in tree.links
        if not (is_loop or flags & DANGLING) or (tree.is_hidden(link, flags) and not tree.scopes.hold(link)):
            continue
        if not is_read_by_a_host(view, link) or _is_in_a_tools_folder(link):
            continue
        if is_loop:
            message = "This symlink leads into a loop, so there is nothing to load or check."
            yield _Fault(UNREADABLE_RULE, link, message)
        elif (
            target is None and paths.name(paths.parent(link)) == "skills" and not _has_a_namesake(view, link)
        ):
            message = "This symlink leads out of the workspace, to a skill that this machine lacks."
            yield _Fault(DANGLING_RULE, link, message, "info")
        elif target is None:
            message = "This symlink leads out of the workspace to nothing, so nothing is loaded."
            yield _Fault(DANGLING_RULE, link, message)
        elif not view.exists(target) and not _comes_with_setting_up(view, link, target):
            message = f"This symlink leads to {target}, which does not exist, so nothing is loaded."
            yield _Fault(DANGLING_RULE, link, message)


def _comes_with_setting_up(view: View, link: str, target: str) -> bool:
    if not _INSTALLED_OR_BUILT.isdisjoint(target.split("/")) or is_in_absent_submodule(view, target):
        return True
    return view.is_ignored(target) and not _has_a_namesake(view, link)


def _has_a_namesake(view: View, link: str) -> bool:
    """A skill of its name is here, so the link has only lost its way."""
    return any(paths.name(paths.parent(path)) == paths.name(link) for path in view.named(SKILL_FILE))


def _is_in_a_tools_folder(link: str) -> bool:
    """A hidden folder that is no host's, or a host's inside another, holds a tool's copies or logs."""
    hidden = [folder for folder in link.split("/")[:-1] if folder.startswith(".")]
    return len(hidden) > 1 or any(folder not in (*host_folders(), MANIFEST_FOLDER) for folder in hidden)


def _flattened_folders(view: View) -> Iterator[_Fault]:
    """A flattened link to a Markdown file is checked as that file. One to a folder has no suffix."""
    candidates = {path for name in _LINKED_FOLDERS for path in view.named(name)}
    for folder in [folder for folder in view.all_folders() if folder.endswith("skills")]:
        plain = (name for name, flags in view.listing(folder).items() if not flags and "." not in name)
        candidates.update(f"{folder}/{name}" for name in plain)
    for path in candidates:
        if is_read_by_a_host(view, path) and (target := flattened_target(view, path)):
            yield _Fault(FLATTENED_RULE, path, describe_flattened(target))


def _misnamed_configurations(view: View) -> Iterator[_Fault]:
    for name in view.listing(""):
        if name != CONFIG_FILE and re.fullmatch(_NEAR_NAMES, name) and view.is_file(name):
            message = f"Only {CONFIG_FILE} is read, so the settings here have no effect."
            yield _Fault(_MISNAMED_RULE, name, message)
