"""Where a text names a file by a name that does not resolve, but that only one file of the plugin has."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.roles import is_test_data, role_of
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.refactor.search import files_holding
from skill_lsp.refactor.trial import Trial
from skill_lsp.resolve.missing_path import SAMPLE_FOLDERS
from skill_lsp.resolve.near_misses import COMMON_NAMES, is_common_name
from skill_lsp.resolve.resolver import references_in, resolved_references
from skill_lsp.syntax.intent import intent_of
from skill_lsp.syntax.markdown.references import Reference


def file_mentions(view: View, target: str) -> list[tuple[str, Reference]]:
    """None at all if the same name is also given to another file, such as one that the agent writes."""
    name = paths.name(target)
    home = _home_of(role_of(view, target))

    def is_at_home(path: str) -> bool:
        is_beside = territory_of(view, path) == territory_of(view, target) and not is_test_data(view, path)
        return is_beside and _home_of(role_of(view, path)) == home

    if not _is_telling(view, target) or [path for path in view.named(name) if is_at_home(path)] != [target]:
        return []
    mentions = []
    for path in filter(is_at_home, files_holding(view, [name])):
        if _is_for_another_tool(path, target):
            continue
        document = view.document(path)
        resolved = {each.reference for each in resolved_references(view, path) if each.resolution.target}
        for reference in references_in(role_of(view, path), document):
            if reference.kind != "path" or paths.name(reference.target) != name or reference in resolved:
                continue
            if intent_of(document, reference) == "create":
                return []
            if f"/{target}".endswith(f"/{reference.target}"):
                mentions.append((path, reference))
            elif paths.name(paths.parent(reference.target)) != paths.name(paths.parent(target)):
                return []
    return mentions


def _home_of(role: Role) -> str:
    return next((folder for folder in (role.plugin, role.bundle) if folder is not None), "")


def _is_for_another_tool(path: str, target: str) -> bool:
    """In `.kiro/`, the name of a rule in `.cursor/` means Kiro's own copy."""
    tops = {each.partition("/")[0] for each in (path, target)}
    return len(tops) == 2 and all(top.startswith(".") for top in tops)


def _is_telling(view: View, target: str) -> bool:
    """A user's project may have a `plan.md` or a `main.py` too, and a template is named after its output."""
    folders = target.split("/")[:-1]
    if paths.name(target).lower() in COMMON_NAMES or not SAMPLE_FOLDERS.isdisjoint(folders):
        return False
    if re.search(r"[-_]", paths.stem(target)) or "scripts" in folders:
        return True
    return paths.is_markdown(target) and role_of(view, target).kind is not Kind.COMMAND


def update_file_mentions(trial: Trial) -> None:
    """Each keeps as many parts of the path as it had, and gains a folder if the new name alone tells nothing."""
    for old, new in trial.moves.items():
        if not trial.before.is_file(old):
            continue
        for path, reference in file_mentions(trial.before, old):
            parts = max(reference.target.count("/") + 1, 2 if is_common_name(paths.name(new)) else 1)
            written = "/".join(new.split("/")[-parts:])
            if re.fullmatch(r"[\w./-]+", written) and not reference.within:
                trial.replace(path, reference.target_span, written)
