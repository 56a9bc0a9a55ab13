"""Keeping the paths in configuration files on their targets when files move."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit
from skill_lsp.model.text import Span
from skill_lsp.packs.config.editing import readable_configs
from skill_lsp.packs.config.guards import is_grant, is_guard, may_be_guarding_hook
from skill_lsp.packs.config.json_edits import member_after
from skill_lsp.packs.config.written_paths import PathReader, WrittenPath
from skill_lsp.refactor.moves import moved_path
from skill_lsp.schema.parts import Part
from skill_lsp.syntax.data.nodes import Node

_WRITABLE = {"word": r"[\w./@+-]+", "value": r"[\w./@+ -]+", "rule": r"[\w./@+ -]+"}
_SAMPLE_OR_BACKUP = r"(?i)[._-](?:example|sample|template|dist|bak|backup|old|orig)\b"


def edits_after_moves(view: View, path: str, moves: Mapping[str, str]) -> Iterator[Edit]:
    role, document = role_of(view, path), view.document(path)
    reader = PathReader(view, role, document.text)
    for config in readable_configs(view, role, document):
        for written in reader.paths_in(config):
            yield from _follow(view, document.text, written, moves)


def _follow(view: View, text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    target, part = written.target(text) or "", written.part
    goal = moves.get(target)
    if goal and is_grant(part) and _is_private(view, goal) and paths.name(goal) != paths.name(target):
        return  # What was allowed for `.env.example` is not meant for `.env`.
    if written.form == "rule" and matches_at_any_depth(text, written):
        yield from _follow_name(view, text, written, moves)
    elif written.lead == "**/":
        yield from _guard_both(text, written, moves) if is_guard(part) else ()
    elif goal and _comes_back(view, target, goal) and is_guard(part):
        yield from _guard_both(text, written, moves)
    elif not (goal and _is_private(view, target) and may_be_guarding_hook(part)):
        yield from _respell(text, written, moves)


def following(text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    """After the event, when nothing tells whether a guarded path will come back."""
    if may_be_guarding_hook(written.part):
        return iter(())
    return (_guard_both if is_guard(written.part) else _respell)(text, written, moves)


def _is_private(view: View, path: str) -> bool:
    return paths.name(path).startswith(".") or view.is_ignored(path)


def _comes_back(view: View, old: str, new: str) -> bool:
    """Whoever renames `.env` or `keys.json` to make a sample or a backup will soon have another."""
    return _is_private(view, old) or bool(re.search(_SAMPLE_OR_BACKUP, paths.name(new)))


def _respell(text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    old, target = written.span.of(text), written.target(text)
    if not target:
        return
    start, goal = moved_path(written.start, moves), moved_path(target, moves)
    new = paths.relative(goal, start)
    leaves_its_start = new.startswith("..") and (written.form == "rule" or written.lead.startswith("$"))
    if paths.join(start, old) == goal or leaves_its_start or not re.fullmatch(_WRITABLE[written.form], new):
        return
    # A bare name would be looked for on the PATH, or match at any depth.
    needs_lead = not written.lead and written.form != "value" and "/" not in new
    edit, part = Edit(written.span, f"./{new}" if needs_lead and "/" in old else new), written.part
    # Of two keys that are alike, one would be lost.
    if not (part.is_key and _stands_beside(text, part, _respelt(text, part.node, edit))):
        yield edit


def _respelt(text: str, item: Node, edit: Edit) -> str:
    return text[item.span.start : edit.span.start] + edit.text + text[edit.span.end : item.span.end]


def _stands_beside(text: str, part: Part, entry: str) -> bool:
    entries = (*part.owner.items, *(key for key, _ in part.owner.pairs))
    return any(each.span.of(text) == entry for each in entries)


def _guard_both(text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    """The guard stays, and the new path gets one directly after it, as their order may count."""
    part = written.part
    for edit in _respell(text, written, moves):
        entry = _respelt(text, part.node, edit)
        if part.is_key and (action := part.owner.get(part.node.text)):
            pair = Span(part.node.span.start, action.span.end)
            yield member_after(text, pair, entry + text[part.node.span.end : pair.end])
        elif part.owner.type == "list" and not _stands_beside(text, part, entry):
            yield member_after(text, part.node.span, entry)


def _after_name(text: str, written: WrittenPath) -> str:
    return text[written.span.end : written.part.node.inner.end - 1]


def matches_at_any_depth(text: str, written: WrittenPath) -> bool:
    if written.lead or "/" in written.span.of(text):
        return written.lead == "**/"
    rest = _after_name(text, written)
    return rest in ("", "/") or (rest == "/**" and written.part.keys[-1] != "allow")


def _follow_name(view: View, text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    """Such a rule also covers files that stay, or do not exist yet. Where it may, the new name gets a second rule."""
    name, start = written.span.of(text), written.start

    def is_covered(path: str) -> bool:
        return paths.is_within(path, start) and f"/{path}".endswith(f"/{name}")

    near = [*view.all_folders(), *view.named(paths.name(name)), *moves, paths.child(start, name)]
    covered = {path for path in near if is_covered(path) and view.exists(path)}
    goals = [moved_path(path, moves) for path in sorted(covered)]
    only = paths.child(start, name)
    if covered == {only} and not written.lead and not _comes_back(view, only, goals[0]):
        is_bare = not _after_name(text, written)
        if not (is_bare and is_covered(goals[0])):
            yield from _respell(text, written, moves)
        return
    item, home = written.part.node, moved_path(start, moves)
    lost = [paths.relative(goal, home) for goal in goals if not f"/{goal}".endswith(f"/{name}")]
    if not is_guard(written.part) or written.part.owner.type != "list":
        return
    before = Span(item.span.start, written.span.start - len(written.lead)).of(text)
    after = Span(written.span.end, item.span.end).of(text)
    rules = [
        f"{before}./{new}{after}" for new in lost if re.fullmatch(_WRITABLE["rule"], new) and ".." not in new
    ]
    rules = [rule for rule in rules if not _stands_beside(text, written.part, rule)]
    if rules and not before.endswith("!"):
        yield member_after(text, item.span, ", ".join(rules))
