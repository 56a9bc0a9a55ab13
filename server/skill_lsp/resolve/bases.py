"""The folders from which a written path may start, in the order to try them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders, host_of
from skill_lsp.index.bundles import SHARED_FOLDERS, is_bundle, is_home, source_folder
from skill_lsp.index.names import names_ending, nearest_first
from skill_lsp.index.plugins import folder_name
from skill_lsp.index.roles import REACHED
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.resolve.resolution import Base, Origin, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import lead_in
from skill_lsp.syntax.markdown.references import Reference

_VARIABLE = re.compile(r"(?:\$\{(\w+)(?::-[^}]*)?\}|\$(\w+)|\{\{?([\w-]+)\}?\}|<([\w-]+)>)(?:/|$)")
_HOME = r"(?:~|\$HOME|\$\{HOME\})/"
_HOSTS = "|".join(re.escape(folder) for folder in host_folders())
_INSTALLED_SKILL = re.compile(rf"(?:{_HOME}|\./)?(?:{_HOSTS}|\.config/[\w-]+)/skills/([\w.-]+)(?:/|$)")
INSTALLED_FOLDER = re.compile(rf"(?:{_HOME}|\./)?\.claude/([\w.-]+)/")
_HOME_MADE_SKILL_DIR = re.compile(
    r"(?:this|path ?to)?skill(?:dir|directory|root|path|folder|base|basedir)?|basedir"
)
_NEARBY = (Origin.FILE, Origin.SKILL)


def is_rooted(written: str) -> bool:
    """Whether a path names its own starting point."""
    return written.startswith(("~", "/")) or bool(written[:1] in "${<" and _VARIABLE.match(written))


def imports_strictly(view: View, role: Role) -> bool:
    """Memory files, rules and what they import take imports from their own folder and nowhere else."""
    if role.kind is Kind.MEMORY or role.kind is Kind.RULE:
        return host_of(role).imports_from_own_folder
    return any(reach.memory_file for reach in view.facts_so_far(REACHED, role.path).values())


def is_of_a_project(role: Role) -> bool:
    """Whether a file is written for the code around it, rather than for whoever installs it."""
    return role.kind in (Kind.MEMORY, Kind.IMPORTED) or (
        role.kind.is_prompt and role.host_folder is not None and not role.in_plugin
    )


def entered_folders(view: View, role: Role, within: tuple[str, ...]) -> list[str]:
    """The folders that a command's `cd`s lead to, likeliest first."""
    starts = [*paths.ancestors(role.path)]
    reached = (paths.join(start, way) for way in within if not is_rooted(way) for start in starts)
    return [folder for folder in dict.fromkeys(reached) if folder is not None and view.is_folder(folder)]


def bases_for(view: View, role: Role, reference: Reference) -> Iterator[Base]:
    """All but the folder named in the text before, which is for `resolve_from_named_folder`."""
    written = reference.target
    if is_rooted(written):
        yield from _variable_bases(view, role, written)
        if written.startswith("/") and reference.kind != "path":
            yield Base(Origin.PROJECT, "", "/")
    elif reference.form == "mdc":
        yield from _project_bases(role)
    elif reference.kind != "import" or (reference.zone != "prose" and written.startswith(".")):
        # `../` counted from anywhere but here or the skill would hit a file only by luck.
        climbs = written.startswith("../")
        if reference.within:
            yield from (Base(Origin.ENTERED, each) for each in entered_folders(view, role, reference.within))
        yield from (base for base in _usual_bases(view, role) if not climbs or base.origin in _NEARBY)
        if reference.kind == "path" and role.kind is Kind.MEMORY and not climbs:
            between = list(paths.ancestors(role.path))[1:-1]
            yield from (Base(Origin.PACKAGE, folder) for folder in between)
    elif imports_strictly(view, role):
        yield Base(Origin.FILE, paths.parent(role.path))
        if role.seen_as != role.path:
            yield Base(Origin.FILE, paths.parent(role.seen_as))
        if ".claude/" in written and view.exists(paths.join(role.project, written) or written):
            return  # It is installed already, and written from the wrong folder.
    else:
        if role.kind in (Kind.COMMAND, Kind.SKILL):
            yield Base(Origin.PROJECT, role.project)
        yield from _usual_bases(view, role)
    yield from _installed_bases(view, role, written)


def _project_bases(role: Role) -> Iterator[Base]:
    """For an `mdc:` link. The editor that wrote it may have been opened on a folder further up."""
    yield from (Base(Origin.PROJECT, folder) for folder in dict.fromkeys((role.project, "")))
    yield Base(Origin.FILE, paths.parent(role.path))


@remembered
def _usual_bases(view: View, role: Role) -> list[Base]:
    skills = paths.parent(role.skill) if role.skill else None
    tree = paths.parent(role.collection) if role.collection else None
    if skills is None and tree is not None:
        skills = paths.child(tree, "skills")
    folders = [
        (Origin.FILE, paths.parent(role.path)),
        (Origin.SKILL, role.skill),
        (Origin.SKILLS, skills),
        (Origin.BUNDLE, role.bundle),
        (Origin.PLUGIN, tree if role.host_folder is None else None),
        (Origin.PLUGIN, role.plugin),
        (Origin.PROJECT, role.project),
        (Origin.PROJECT, ""),
    ]
    bases: dict[str, Base] = {}
    for origin, folder in folders:
        if folder is not None:
            bases.setdefault(folder, Base(origin, folder))
    return list(bases.values())


def _variable_bases(view: View, role: Role, written: str) -> Iterator[Base]:
    if not (match := _VARIABLE.match(written)):
        return
    variable = match[match.lastindex or 0]
    plain = re.sub(r"[_-]", "", variable.lower())
    folders: list[tuple[Origin, str | None]] = []
    if variable == "CLAUDE_SKILL_DIR":
        folders = [(Origin.SKILL, role.skill)]
    elif _HOME_MADE_SKILL_DIR.fullmatch(plain):
        folders = [(Origin.SKILL, role.skill), (Origin.PLUGIN, role.plugin)]
        if role.skill is None and role.plugin is not None:
            folders += [(Origin.CALLER, skill) for skill in _skills_of(view, role.plugin)]
    elif plain in ("claudepluginroot", "pluginroot"):
        source_tree = paths.parent(role.collection) if role.collection and role.host_folder is None else None
        folders = [(Origin.PLUGIN, source_tree if role.plugin is None else role.plugin)]
    elif variable in ("CLAUDE_PROJECT_DIR", "workspaceFolder"):
        folders = [(Origin.PROJECT, role.project)]
    yield from (Base(origin, folder, match[0]) for origin, folder in folders if folder is not None)


@remembered
def _skills_of(view: View, plugin: str) -> list[str]:
    skills = paths.child(plugin, "skills")
    return [
        f"{skills}/{name}"
        for name in sorted(view.listing(skills))
        if view.is_file(f"{skills}/{name}/SKILL.md")
    ]


def _installed_bases(view: View, role: Role, written: str) -> Iterator[Base]:
    """Installed locations, mapped back to the source that the workspace ships."""
    near = paths.parent(role.path)
    if is_home(view) and (match := re.match(rf"{_HOME}{re.escape(view.root_name)}/", written)):
        yield Base(Origin.INSTALLED, "", match[0])
    elif match := _INSTALLED_SKILL.match(written):
        if role.skill is not None and folder_name(view, role.skill) == match[1]:
            yield Base(Origin.INSTALLED_SKILL, role.skill, match[0])
        for name in nearest_first(names_ending(view, match[1]), role.path):
            if name.kind is Kind.SKILL:
                yield Base(Origin.INSTALLED_SKILL, paths.parent(name.path), match[0])
    elif match := INSTALLED_FOLDER.match(written):
        if (folder := source_folder(view, match[1], near)) is not None:
            is_own = match[1] not in SHARED_FOLDERS and is_bundle(view, folder)
            yield Base(Origin.INSTALLED_BUNDLE if is_own else Origin.INSTALLED, folder, match[0])
    elif match := re.match(r"\./([\w-][\w.-]*)/", written):
        folder = source_folder(view, match[1], near)
        if folder is not None and is_bundle(view, folder):
            yield Base(Origin.INSTALLED_BUNDLE, folder, match[0])


def folders_holding(view: View, rest: str) -> list[str]:
    """Every folder, the root aside, from which a relative path leads to a file."""
    return sorted(
        path[: -len(rest) - 1] for path in view.named(paths.name(rest)) if path.endswith("/" + rest)
    )


def resolve_from_named_folder(
    view: View, role: Role, document: Document, reference: Reference
) -> Resolution | None:
    """The path in a skill, folder or bundle that the text names or evidently means."""
    rest = reference.target.removeprefix("./")
    if rest == "SKILL.md" or rest.startswith("../") or is_rooted(rest):
        return None
    holders = folders_holding(view, rest)
    if not holders:
        return None
    start = reference.span.start
    block = document.block_at(start)
    nearby = lead_in(document, start) + " " + document.text[max(0, start - 400) : start]
    following = document.text[reference.span.end : min(block.end, start + 400)]
    order = {word: index for index, word in enumerate(re.findall(r"[\w-]+", f"{following} {nearby}"))}

    def evidence(folder: str) -> tuple[int, int] | None:
        name = paths.name(folder)
        in_own_skill = bool(role.skill) and paths.is_within(folder, role.skill or "")
        is_sibling = role.in_plugin and bool(role.plugin) and paths.is_within(folder, role.plugin or "")
        if name in order and (in_own_skill or is_sibling or view.is_file(f"{folder}/SKILL.md")):
            return order[name], paths.shared_depth(folder, role.path)
        if "/" in rest and is_sibling and name in document.text:
            return -1, 0
        is_beside = paths.is_within(role.path, paths.parent(folder))
        return (-2, 0) if "/" in rest and is_beside and is_bundle(view, folder) else None

    ranked = [(rank, folder) for folder in holders if (rank := evidence(folder))]
    if not ranked:
        return None
    _, folder = max(ranked, key=lambda entry: entry[0])
    base = Base(Origin.NAMED, folder)
    is_guess = len(ranked) > 1 and paths.name(folder) not in order
    return Resolution(base.follow(reference.target), base, is_guess=is_guess)
