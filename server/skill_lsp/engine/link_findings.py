"""Findings on symlinks where a host looks. No rule can make them, as there is no file to check."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.tree import is_hidden
from skill_lsp.db.view import View
from skill_lsp.engine.checking import DANGLING_RULE, FLATTENED_RULE, UNREADABLE_RULE, findings_on_path
from skill_lsp.index.flattened_links import describe_flattened, flattened_target
from skill_lsp.index.roles import is_read_by_a_host
from skill_lsp.model import globs, paths
from skill_lsp.model.files import DANGLING
from skill_lsp.model.findings import Finding

_LINKED_FOLDERS = ("skills", "commands", "agents", "rules")


def link_findings(view: View) -> list[Finding]:
    excluded = globs.compiled(view.settings.exclude)
    return [
        finding
        for rule, path, message in (*_dead_ends(view), *_flattened_folders(view))
        if not excluded.cover(path) and not view.is_in_background(path)
        for finding in findings_on_path(view.settings, rule, path, [message])
    ]


def _dead_ends(view: View) -> Iterator[tuple[str, str, str]]:
    tree = view.tree
    for link, target in list(tree.links.items()):
        if paths.parent(link) not in tree.walked_folders:
            continue
        flags = tree.listing(paths.parent(link)).get(paths.name(link), 0)
        # Following a symlink ends at another symlink only in a loop.
        is_loop = target in tree.links
        if not (is_loop or flags & DANGLING) or (is_hidden(link, flags) and not tree.scopes.hold(link)):
            continue
        if not is_read_by_a_host(view, link):
            continue
        if is_loop:
            yield (
                UNREADABLE_RULE,
                link,
                "This symlink leads into a loop, so there is nothing to load or check.",
            )
        elif target is None:
            yield (
                DANGLING_RULE,
                link,
                "This symlink leads out of the workspace to nothing, so nothing is loaded.",
            )
        elif not view.exists(target):
            yield (
                DANGLING_RULE,
                link,
                f"This symlink leads to {target}, which does not exist, so nothing is loaded.",
            )


def _flattened_folders(view: View) -> Iterator[tuple[str, str, str]]:
    """A flattened link to a Markdown file is checked as that file. One to a folder has no suffix."""
    tree = view.tree
    candidates = {path for name in _LINKED_FOLDERS for path in tree.named(name)}
    for folder in [folder for folder in tree.walked_folders if folder.endswith("skills")]:
        plain = (name for name, flags in tree.listing(folder).items() if not flags and "." not in name)
        candidates.update(f"{folder}/{name}" for name in plain)
    for path in candidates:
        if is_read_by_a_host(view, path) and (target := flattened_target(view, path)):
            yield FLATTENED_RULE, path, describe_flattened(target)
