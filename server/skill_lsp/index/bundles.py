"""Bundles: folders that are installed as `~/.claude/<name>/` and referred to by that path."""

from __future__ import annotations

import re

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.plugins import folder_name
from skill_lsp.model import paths
from skill_lsp.model.roles import LAYERS

BUNDLE_USERS = FactTable[bool]("bundle", DECLARE)
"""By bundle folder: the files that refer to it by its installed path."""

# What a host, or nearly everyone, keeps in `~/.claude/`. A source folder of such a name is no bundle.
SHARED_FOLDERS = frozenset({
    "agents", "commands", "skills", "rules", "hooks", "plugins", "projects", "output-styles", "scripts", "workflows",
    "cache", "docs", "logs", "memory", "plans", "sessions", "tasks", "teams", "todos", "config", "bin", "lib", "src",
    "templates", "contexts", "context", "prompts", "tools", "data", "state", "tmp", "tests", "spec", "specs",
})  # fmt: skip

_INSTALLED_PATH = re.compile(r"\.claude/([\w.-]+)/([\w./-]*\w)")


def is_home(view: View) -> bool:
    """Whether the workspace is a host's own folder, such as `~/.claude`."""
    return view.root_name in host_folders()


@remembered
def has_layers(view: View, folder: str) -> bool:
    """At least two of Gradient's layers, with Markdown in them: source code has such folders too."""
    present = [path for layer in LAYERS if view.is_folder(path := paths.child(folder, layer))]
    return (
        len(present) >= 2
        and sum(any(map(paths.is_markdown, view.files_under(path))) for path in present) >= 2
    )


@remembered
def is_bundle(view: View, folder: str) -> bool:
    if folder in view.settings.bundles.values() or view.facts_so_far(BUNDLE_USERS, folder):
        return True
    if not has_layers(view, folder) or view.exists(paths.child(folder, "SKILL.md")):
        return False
    # Layers alone also describe a project's own `docs/spec/` and `docs/context/`.
    signs = ("commands", "agents", ".claude-plugin", "install.sh")
    homes = (folder, paths.parent(folder)) if paths.name(folder) not in ("", "docs") else (folder,)
    return all(view.is_folder(paths.child(folder, layer)) for layer in LAYERS) or any(
        view.exists(paths.child(home, sign)) for home in homes for sign in signs
    )


def bundle_name(view: View, folder: str) -> str:
    configured = (name for name, path in view.settings.bundles.items() if path == folder)
    return next(configured, folder_name(view, folder))


@remembered
def source_folder(view: View, name: str, near: str) -> str | None:
    """The folder that is installed as `~/.claude/<name>/`, as seen from the folder `near`."""
    if name in view.settings.bundles:
        return view.settings.bundles[name]
    for above in (near, *paths.ancestors(near)):
        if paths.name(above) in SHARED_FOLDERS:
            continue  # `commands/<name>/` is installed as `~/.claude/commands/<name>/`.
        for folder in (paths.child(above, name), paths.child(above, f".claude/{name}")):
            if (entry := view.entry(folder)) and entry.is_folder and not entry.outside:
                return entry.path
    return "" if name == view.root_name and has_layers(view, "") else None


def bundle_facts(view: View, path: str) -> Facts:
    """A folder counts as a bundle once an agent file imports from it, or names a file that it has."""
    text = view.document(path).text
    facts: Facts = {}
    for match in _INSTALLED_PATH.finditer(text):
        name, member = match.groups()
        if name in SHARED_FOLDERS or (folder := source_folder(view, name, paths.parent(path))) is None:
            continue
        before = text[max(0, match.start() - 9) : match.start()]
        is_import = before.endswith("@~/")
        is_installed = "@" in before or "~" in before or "HOME" in before
        if is_import or (is_installed and view.is_file(paths.child(folder, member))):
            facts |= BUNDLE_USERS.entry(folder, True)
    return facts
