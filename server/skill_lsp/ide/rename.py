"""Renaming a file, heading, skill, command, agent, bundle or a pack's symbol."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import default_host
from skill_lsp.ide.portable_names import LONGEST_NAME, is_portable
from skill_lsp.ide.subjects import Subject
from skill_lsp.index.bundles import SHARED_FOLDERS
from skill_lsp.index.names import NAMESPACES, Name, last_part, names_ending, names_of
from skill_lsp.index.roles import role_of
from skill_lsp.index.territory import repository_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.text import Span
from skill_lsp.refactor.bundle_changes import namesake_plugin
from skill_lsp.refactor.name_changes import declared_span, name_changes
from skill_lsp.refactor.plan import complete
from skill_lsp.refactor.trial import Trial, is_mounted
from skill_lsp.resolve.bases import is_rooted
from skill_lsp.rules.pack import PackSymbol
from skill_lsp.syntax.markdown.anchors import slug

_LONGEST_FILE_NAME = 255


class RenameError(Exception):
    """Why a rename is refused, worded for the user."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


class Renaming(NamedTuple):
    edits: dict[str, list[Edit]]
    """By each file's path before the moves."""
    moves: dict[str, str]


def check_renamable(view: View, subject: Subject) -> None:
    """Refuse, before a name is asked for, what no name would help."""
    if is_mounted(view, subject.path):
        raise RenameError(f"{subject.text} is outside the workspace, so it cannot be renamed from here.")
    if repository := repository_of(view, subject.path):
        raise RenameError(
            f"{subject.text} belongs to the repository {repository}. Rename it from a file in there."
        )
    if subject.is_guess:
        raise RenameError(
            f"It is not certain that this means {subject.path}. To rename that, start from its file."
        )
    if subject.symbol and (reason := subject.symbol.why_not_renamable()):
        raise RenameError(reason)
    if not subject.path:
        raise RenameError("This is the workspace's own folder. Rename it outside the editor.")
    if subject.kind == "bundle" and subject.path in view.settings.bundles.values():
        raise RenameError(
            f"The bundle {subject.text} is named under bundles in {CONFIG_FILE}. Change it there."
        )


def rename(view: View, subject: Subject, new_name: str) -> Renaming:
    trial = plan_rename(view, subject, new_name)
    return Renaming(trial.edits, trial.moves)


def plan_rename(view: View, subject: Subject, new_name: str) -> Trial:
    check_renamable(view, subject)
    if not (new_name := new_name.strip()):
        raise RenameError("The new name is empty.")
    if re.search(r"[\x00-\x1f\x7f]", new_name):
        raise RenameError("The new name must be one line, with no control characters.")
    if new_name == subject.text:
        return Trial(view, {})
    if subject.symbol:
        return _rename_symbol(view, subject.symbol, new_name)
    start = {"file": _move_file, "anchor": _retitle, "name": _rename_invocable, "bundle": _rename_bundle}
    trial = complete(start[subject.kind](view, subject, new_name))
    _check_outcome(trial)
    return trial


def follow_moves(view: View, moves: Mapping[str, str]) -> Trial:
    """For moves that the editor makes itself. These cannot be refused, so each does what it can."""
    inside = {
        old: new
        for old, new in moves.items()
        if old and new and not is_mounted(view, old) and not is_mounted(view, new) and view.exists(old)
    }
    return complete(Trial(view, inside))


def _move_file(view: View, subject: Subject, written: str) -> Trial:
    """A bare name stays in the file's folder. A path starts where the one under the cursor does."""
    old, base = subject.path, subject.base
    if view.is_file(old) and not paths.suffix(written) and not written.endswith("/"):
        written += paths.suffix(old)
    if base and base.prefix and written.startswith(base.prefix):
        new = base.follow(written)
    elif is_rooted(written):
        raise RenameError(f"Give the new path from the same start as {subject.text}, inside the workspace.")
    else:
        new = paths.join(base.folder if base and "/" in written.rstrip("/") else paths.parent(old), written)
    if new is None:
        raise RenameError(f"{written} is outside the workspace.")
    if written.endswith("/") and view.is_file(old):
        new = paths.child(new, paths.name(old))
    if paths.name(old) == "SKILL.md" != paths.name(new):
        raise RenameError(
            "A skill's file must be called SKILL.md. To rename the skill, rename its name or its folder."
        )
    return _moving(view, old, new)


def _moving(view: View, old: str, new: str) -> Trial:
    if new == old:
        return Trial(view, {}, old)
    arriving = [part for part in (new, *paths.ancestors(new)) if not view.exists(part)]
    for name in map(paths.name, arriving):
        if re.search(r'[<>:"\\|?*]|[. ]$', name) or len(name.encode(errors="replace")) > _LONGEST_FILE_NAME:
            raise RenameError(f'{name} is not a valid file name. Keep it short, and avoid < > : " \\ | ? *.')
        if paths.is_device_name(name):
            raise RenameError(f"{name} is the name of a device on Windows, where git could not check it out.")
    folder = paths.parent(new)
    taken = (
        paths.child(folder, name)
        for name in view.listing(folder)
        if paths.fold(name) == paths.fold(paths.name(new))
    )
    if not new or (clash := next((path for path in taken if path != old), None)):
        raise RenameError(f"{clash if new else 'The workspace folder'} already exists.")
    above = next(path for path in paths.ancestors(new) if view.exists(path))
    home = view.entry(above)
    if not home or home.outside or is_mounted(view, new) or ".git" in new.split("/"):
        raise RenameError(f"{new} is outside the workspace.")
    if not home.is_folder:
        raise RenameError(f"{above} is a file, so nothing can be moved into it.")
    new = paths.child(home.path, new[len(above) :].lstrip("/"))
    if paths.is_within(new, old):
        raise RenameError(f"{old} cannot be moved into itself.")
    return Trial(view, {old: new})


def _retitle(view: View, subject: Subject, title: str) -> Trial:
    path, document = subject.path, view.document(subject.path)
    span = document.anchors[subject.anchor]
    if any(heading.text_span == span for heading in document.headings):
        title = re.sub(r"^#{1,6} +", "", title)
        anchor = slug(title)
        if not anchor.strip("-"):
            raise RenameError("A heading needs a letter or a digit, or no link can point at it.")
    elif not re.fullmatch(r"[\w-]+", anchor := title):
        raise RenameError(f"{title} is not a valid id. Use letters, digits, hyphens and underscores.")
    if anchor not in (subject.anchor, slug(subject.text)) and anchor in document.anchors:
        line = document.lines.line_of(document.anchors[anchor].start) + 1
        raise RenameError(f"{path} already has the anchor #{anchor}, on line {line}.")
    trial = Trial(view, {}, path)
    trial.replace(path, span, title)
    if len(trial.after.document(path).anchors) != len(document.anchors):
        raise RenameError(f"With the text {title}, the line would no longer be the same heading.")
    return trial


def _rename_invocable(view: View, subject: Subject, written: str) -> Trial:
    path, old = subject.path, subject.text
    role = role_of(view, path)
    new = _bare_name(written, names_of(view, role))
    _check_name(role.kind, new)
    place = paths.parent(path) if role.kind is Kind.SKILL else path
    stem, dot, ending = paths.name(place).partition(old)
    is_named_after = dot and not stem and (not ending or (ending.startswith(".") and place == path))
    moved = paths.child(paths.parent(place), new + ending)
    trial = _moving(view, place, moved) if is_named_after else Trial(view, {}, path)
    span = declared_span(view, path)
    if span and last_part(span.of(view.document(path).text)) == old:
        is_plain = view.document(path).text[span.start - 1] not in "\"':"
        needs_quotes = is_plain and re.fullmatch(r"\d+|true|false|yes|no|on|off|null", new)
        trial.replace(path, Span(span.end - len(old), span.end), f'"{new}"' if needs_quotes else new)
    if new != old and not trial.moves and not trial.edits:
        raise RenameError(
            f"{old} is the name of a symlink or of the workspace's folder. Rename that instead."
        )
    return trial


def _bare_name(written: str, names: list[Name]) -> str:
    """The user may type the name as it is invoked, with its slash and its namespace."""
    namespace, colon, name = written.lstrip("/@").rpartition(":")
    own = {spelling.rpartition(":")[0] for each in names for spelling in (each.name, each.qualified)}
    if colon and namespace not in own:
        raise RenameError(
            f"The namespace {namespace} comes from a folder or a plugin. Move the file to change it."
        )
    return name


def _check_name(kind: Kind, name: str) -> None:
    if kind is Kind.COMMAND:
        is_valid = bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name)) and len(name) <= LONGEST_NAME
        allowed = "a letter, then letters, digits, hyphens and underscores"
    else:
        is_valid, allowed = is_portable(name), "lower-case letters and digits, with single hyphens between"
    if not is_valid:
        raise RenameError(f"{name} is not a valid {kind} name. Use {allowed}, {LONGEST_NAME} at most.")


def _rename_symbol(view: View, symbol: PackSymbol, name: str) -> Trial:
    if reason := symbol.why_not_named(name):
        raise RenameError(reason)
    trial = Trial(view, {}, symbol.path)
    for path, span in (*symbol.declarations(), *symbol.uses()):
        trial.replace(path, span, name)
    return trial


def _rename_bundle(view: View, subject: Subject, name: str) -> Trial:
    if not is_portable(name):
        raise RenameError(f"{name} is not a valid bundle name. Use lower-case letters, digits and hyphens.")
    if name in SHARED_FOLDERS:
        raise RenameError(f"~/.claude/{name}/ is shared with other tools, so a bundle cannot have that name.")
    if namesake_plugin(view, subject.path) and view.facts(NAMESPACES, name):
        raise RenameError(f"A plugin or a folder of commands is already named {name}.")
    return _moving(view, subject.path, paths.child(paths.parent(subject.path), name))


def _check_outcome(trial: Trial) -> None:
    for old, new in name_changes(trial):
        if old.qualified != new.qualified:
            _check_name_is_free(trial.after, new)
    if obstacle := trial.obstacle():
        raise RenameError(obstacle)


def _check_name_is_free(after: View, name: Name) -> None:
    is_agent = name.kind is Kind.AGENT
    if name.qualified in (default_host().built_ins.agents if is_agent else default_host().built_ins.commands):
        raise RenameError(f"{name.qualified} is the name of a built-in {'agent' if is_agent else 'command'}.")
    for other in names_ending(after, last_part(name.name)):
        is_rival = other.path != name.path and (other.kind is Kind.AGENT) == is_agent
        if is_rival and (other.name, other.scope) == (name.name, name.scope):
            raise RenameError(f"The {other.kind} {other.path} is already named {other.name}.")
