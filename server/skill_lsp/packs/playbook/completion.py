"""Template variables, after `{{` in a playbook."""

from __future__ import annotations

import re

from skill_lsp.packs.playbook.files import is_playbook, playbook_at
from skill_lsp.packs.playbook.format import BUILT_INS
from skill_lsp.packs.playbook.template import END, IF, UNLESS
from skill_lsp.rules.completion import Completions, Cursor, Item, fits


def complete_variable(cursor: Cursor) -> Completions | None:
    view, role, document, offset = cursor
    match = re.search(r"(?<![\\$])\{\{[ \t]*+([#^/]?)[ \t]*+([\w.-]*+)$", cursor.before)
    if (
        not match
        or document.format != "markdown"
        or offset < document.body_start
        or not is_playbook(view, role.path, role.kind)
    ):
        return None
    playbook, (sigil, typed) = playbook_at(view, role.path), match.groups()
    names = {each.id.text: each.description or f"A {each.type} input." for each in playbook.inputs}
    names |= {name: meaning for name, meaning in BUILT_INS.items() if name not in names}
    if sigil == END:
        unclosed: list[str] = []
        for tag in (tag for tag in playbook.template.tags if tag.span.end <= offset):
            if tag.sigil in (IF, UNLESS):
                unclosed.append(tag.name)
            elif tag.sigil == END and unclosed:
                unclosed.pop()
        names = dict.fromkeys(unclosed[-1:], "Closes the section.")
    closer = "" if re.match(r"[\w.-]*[ \t]*\}", cursor.after) else "}}"
    return cursor.offer(
        typed, (Item(name, "value", detail, closer) for name, detail in names.items() if fits(typed, name))
    )
