"""Names of commands, skills and agents."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from skill_lsp.hosts.registry import host_of
from skill_lsp.index.names import all_names, nearest_first
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.rules.completion import Completions, Cursor, Item, fits

_SUBAGENT = re.compile(r"""subagent_type["'`*]*[ \t]*[:=][ \t*]*["'`]?([\w:-]*)$""")
_SLASH = re.compile(r"""(?<![^\s`"'(\[*|])/([\w:-]*)$""")
_QUALIFIED = re.compile(r"(?<![\w/:.@$-])[a-z0-9-]++:[\w:-]*$")


def complete_name(cursor: Cursor) -> Completions | None:
    before, built_ins = cursor.before, host_of(cursor.role).built_ins
    if match := _SUBAGENT.search(before):
        typed = match[1]
        items = [*name_items(cursor, typed, {Kind.AGENT}), *_built_in(typed, built_ins.agents)]
    elif cursor.in_fence:
        return None
    elif match := _SLASH.search(before):
        typed = match[1]
        items = list(name_items(cursor, typed, {Kind.COMMAND, Kind.SKILL}))
        # A hundred built-in names would bury the workspace's own until a letter narrows them.
        items += _built_in(typed, built_ins.commands | built_ins.skills) if typed else ()
    elif match := _QUALIFIED.search(before):
        typed = match[0]
        items = [item for item in name_items(cursor, typed, INVOCABLE) if item.label.startswith(typed)]
    else:
        return None
    return cursor.offer(typed, items)


def name_items(cursor: Cursor, typed: str, kinds: Collection[Kind], prefix: str = "") -> Iterator[Item]:
    """As the host lists them, nearest first. Only the nearest are read for their descriptions."""
    view = cursor.view
    names = [
        name
        for name in all_names(view)
        if name.kind in kinds and not name.is_alias and fits(typed, prefix + name.qualified)
    ]
    for rank, name in enumerate(nearest_first(names, cursor.role.path)):
        description = view.document(name.path).fields.string("description") if rank < 50 else ""
        yield Item(prefix + name.qualified, "name", f"{name.kind}: {description or name.path}")


def _built_in(typed: str, names: Collection[str]) -> list[Item]:
    return [
        Item(name, "name", "built in") for name in sorted(names) if name.lower().startswith(typed.lower())
    ]
