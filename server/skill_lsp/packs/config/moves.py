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
from skill_lsp.packs.config.json_edits import item_after
from skill_lsp.packs.config.written_paths import PathReader, WrittenPath
from skill_lsp.refactor.moves import moved_path

_WRITABLE = {"word": r"[\w./@+-]+", "value": r"[\w./@+ -]+", "rule": r"[\w./@+ -]+"}


def edits_after_moves(view: View, path: str, moves: Mapping[str, str]) -> Iterator[Edit]:
    role, document = role_of(view, path), view.document(path)
    reader = PathReader(view, role, document.text)
    for config in readable_configs(view, role, document):
        for written in reader.paths_in(config):
            if written.form == "rule" and matches_at_any_depth(document.text, written):
                yield from _follow_name(view, document.text, written, moves)
            elif written.form == "rule" and _guards_a_dot_file(view, document.text, written):
                yield from _guard_both(document.text, written, moves)
            else:
                yield from _respell(document.text, written, moves)


def following(text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    """After the event, when nothing tells whether a guarded path will come back."""
    return (_guard_both if _is_guard(written) else _respell)(text, written, moves)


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
    yield Edit(written.span, f"./{new}" if needs_lead and "/" in old else new)


def _is_guard(written: WrittenPath) -> bool:
    return written.part.keys[-1] in ("deny", "ask") and written.part.owner.type == "list"


def _guards_a_dot_file(view: View, text: str, written: WrittenPath) -> bool:
    """Whoever renames `.env` to `.env.example` will soon have another `.env`."""
    target = written.target(text) or ""
    return _is_guard(written) and paths.name(target).startswith(".") and view.is_file(target)


def _guard_both(text: str, written: WrittenPath, moves: Mapping[str, str]) -> Iterator[Edit]:
    item, is_renamed = written.part.node, written.target(text) in moves
    for edit in _respell(text, written, moves):
        rule = text[item.span.start : edit.span.start] + edit.text + text[edit.span.end : item.span.end]
        yield item_after(text, item, rule) if is_renamed else edit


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
    if covered == {paths.child(start, name)} and not written.lead and not name.startswith("."):
        is_bare = not _after_name(text, written)
        if not (is_bare and is_covered(goals[0])):
            yield from _respell(text, written, moves)
        return
    item, home = written.part.node, moved_path(start, moves)
    lost = [paths.relative(goal, home) for goal in goals if not f"/{goal}".endswith(f"/{name}")]
    if not _is_guard(written):
        return
    before = Span(item.span.start, written.span.start - len(written.lead)).of(text)
    after = Span(written.span.end, item.span.end).of(text)
    rules = [
        f"{before}./{new}{after}" for new in lost if re.fullmatch(_WRITABLE["rule"], new) and ".." not in new
    ]
    if rules and not before.endswith("!"):
        yield item_after(text, item, ", ".join(rules))
