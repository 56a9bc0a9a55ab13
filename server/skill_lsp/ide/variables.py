"""A playbook's variables as something to find and rename, in the playbook and in its cases."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.playbook_files import cases_of, is_playbook, playbook_at, target_of
from skill_lsp.index.playbook_variables import variable_uses
from skill_lsp.index.roles import role_of
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.syntax.playbook import BUILT_INS, INPUT_ID

_LONGEST_ID = 64


def variable_at(view: View, path: str, offset: int) -> tuple[str, Span] | None:
    """The playbook that the variable belongs to, and its name at the cursor."""
    owner = target_of(view, path) if role_of(view, path).kind is Kind.PLAYBOOK_CASE else path
    if not owner or not is_playbook(view, owner, role_of(view, owner).kind):
        return None
    spans = [span for _, span in variable_uses(view, path)]
    spans += [each.id.inner for each in playbook_at(view, path).inputs] if owner == path else []
    return next(((owner, span) for span in spans if span.touches(offset)), None)


def declared_at(view: View, owner: str, name: str) -> list[tuple[str, Span]]:
    return [(owner, each.id.inner) for each in playbook_at(view, owner).inputs if each.id.text == name]


def used_at(view: View, owner: str, name: str) -> list[tuple[str, Span]]:
    files = (owner, *cases_of(view, owner))
    return [(path, span) for path in files for used, span in variable_uses(view, path) if used == name]


def why_not_renamable(view: View, owner: str, name: str) -> str:
    if fault := playbook_at(view, owner).fault:
        return f"Mend the playbook first: {fault.message}."
    if not declared_at(view, owner, name):
        return (
            f"{name} is built in, so it cannot be renamed."
            if name in BUILT_INS
            else f"{name} is no input of {owner}."
        )
    broken = next((path for path in cases_of(view, owner) if view.document(path).data.fault), None)
    return f"Mend {broken} first: it is not valid YAML." if broken else ""


def why_not_named(view: View, owner: str, name: str) -> str:
    is_yaml_word = name.lower() in ("true", "false", "null")
    if not re.fullmatch(INPUT_ID, name) or len(name) > _LONGEST_ID or is_yaml_word:
        return f"{name} is not a valid input ID. Start with a letter, and use letters, digits, _ and -."
    if name in BUILT_INS or declared_at(view, owner, name):
        return f"{owner} already has the variable {name}."
    return ""
