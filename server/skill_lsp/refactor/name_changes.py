"""Following a skill, command or agent whose name changes."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.names import Name, last_part, names_of
from skill_lsp.index.roles import placed_role, role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.text import Span
from skill_lsp.refactor.mentions import mentions_of
from skill_lsp.refactor.search import firm_references, possible_referrers
from skill_lsp.refactor.trial import Trial
from skill_lsp.resolve.resolver import Resolved, resolve

_WRITABLE = r"[\w:-]+"


class NameChange(NamedTuple):
    old: Name
    new: Name


def declared_span(view: View, path: str) -> Span | None:
    """The name in a file's frontmatter."""
    document = view.document(path)
    node = document.fields.get("name")
    name = document.fields.string("name").strip()
    start = document.text.find(name, *node.span) if node and name else -1
    return Span(start, start + len(name)) if start >= 0 else None


def update_declared_names(trial: Trial) -> None:
    """A skill or command takes its name from its place, so a `name` that repeats the place follows it."""
    view = trial.before
    for path, new_path in trial.files.items():
        role = placed_role(view, path)
        if role.kind not in (Kind.SKILL, Kind.COMMAND) or not (span := declared_span(view, path)):
            continue
        new_role = placed_role(trial.after, new_path)
        if new_role.kind is not role.kind:
            continue
        if role.kind is Kind.SKILL:
            old, new = paths.name(paths.parent(path)), paths.name(paths.parent(new_path))
        else:
            old, new = names_of(view, role)[0].name, names_of(trial.after, new_role)[0].name
        declared = span.of(view.document(path).text)
        if not re.fullmatch(_WRITABLE, new):
            continue
        if declared == old:
            trial.replace(path, span, new)
        elif last_part(declared) == last_part(old):
            trial.replace(path, Span(span.end - len(last_part(old)), span.end), last_part(new))


def name_changes(trial: Trial) -> list[NameChange]:
    changes = []
    for path in trial.renaming:
        role = placed_role(trial.before, path)
        if role.kind not in INVOCABLE:
            continue
        new_names = names_of(trial.after, placed_role(trial.after, trial.moved(path)))
        old_names = names_of(trial.before, role)
        for old in old_names if new_names else ():
            new = _successor(old, old_names, new_names)
            is_same = (new.qualified, new.scope, new.path) == (old.qualified, old.scope, old.path)
            if not is_same and re.fullmatch(_WRITABLE, new.name):
                changes.append(NameChange(old, new))
    return changes


def _successor(old: Name, old_names: list[Name], new_names: list[Name]) -> Name:
    """The listed name follows the listed name. An alias stays if it can, else follows the new alias."""
    if not old.is_alias:
        return new_names[0]
    known = {name.name for name in old_names}
    kept = [new for new in new_names if new.name == old.name]
    fresh = [new for new in new_names if new.is_alias and new.name not in known]
    return (*kept, *fresh, *new_names)[0]


def update_names(trial: Trial, changes: list[NameChange]) -> None:
    by_path: dict[str, list[NameChange]] = {}
    for change in changes:
        by_path.setdefault(change.old.path, []).append(change)
    # The new names count too: one may capture a reference to a namesake elsewhere.
    words = {last_part(name.name) for change in changes for name in change}
    words |= {
        last_part(name.name)
        for path in trial.files
        for name in names_of(trial.before, placed_role(trial.before, path))
    }
    sources = possible_referrers(trial.before, (*by_path, *trial.files), words) | set(
        filter(paths.is_markdown, trial.files)
    )
    for path in sorted(sources):
        for found in firm_references(trial.before, path):
            # A code span that may be a name is a mention, and is as uncertain as the others.
            if found.resolution.base is None and found.reference.form != "word":
                _update_name(trial, path, found, by_path.get(found.resolution.target or "", []))


def _update_name(trial: Trial, path: str, found: Resolved, changes: list[NameChange]) -> None:
    after, reference = trial.after, found.reference
    role, goal = role_of(after, trial.moved(path)), trial.moved(found.resolution.target or "")
    own = next(filter(None, (_respelled(reference.target, change) for change in changes)), reference.target)
    names = names_of(after, placed_role(after, goal))
    # A plugin's workflow script declares no name: it is invoked by its file's.
    other = names[0].qualified if names else own.removesuffix(last_part(own)) + paths.stem(goal)
    for written in (own, other):
        tried = after.shifted(path, reference)._replace(target=written)
        resolution = resolve(after, role, after.document(role.path), tried)
        if resolution.target == goal and not (resolution.is_guess and written != other):
            trial.replace(path, reference.target_span, written)
            return
    trial.strand(path, reference)
    trial.replace(path, reference.target_span, own)


def _respelled(written: str, change: NameChange) -> str | None:
    """The new name, with as much of its namespace as was written before."""
    old, new = change
    if written == old.name:
        return new.name
    if written == old.qualified:
        return new.qualified
    for old_tail, new_tail in ((old.name, new.name), (last_part(old.name), last_part(new.name))):
        head = written.removesuffix(old_tail)
        if head != written and (head in ("", "agent-") or head.endswith(":")):
            return (f"{new.plugin}:" if new.plugin and head == f"{old.plugin}:" else head) + new_tail
    return None


def update_mentions(trial: Trial, changes: list[NameChange], in_prose: bool) -> None:
    """Without `in_prose`, only code spans that hold just the name."""
    for old, new in changes:
        word = last_part(new.name)
        if word == last_part(old.name):
            continue
        is_moved = old.path != new.path
        for path, span in mentions_of(trial.before, old, in_paths=is_moved):
            text = trial.before.document(path).text
            if in_prose or text[span.start - 1 : span.start] == text[span.end : span.end + 1] == "`":
                trial.replace(path, span, word)
