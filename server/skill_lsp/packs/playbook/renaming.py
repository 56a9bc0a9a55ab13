"""A playbook's variables as something to find and rename, in the playbook and in its cases."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.files import PLAYBOOK_CASE, cases_of, is_playbook, playbook_at, target_of
from skill_lsp.packs.playbook.format import BUILT_INS, INPUT_ID
from skill_lsp.packs.playbook.variables import variable_uses

_LONGEST_ID = 64


def variable_at(view: View, path: str, offset: int) -> Variable | None:
    owner = target_of(view, path) if role_of(view, path).kind is PLAYBOOK_CASE else path
    if not owner or not is_playbook(view, owner, role_of(view, owner).kind):
        return None
    spans = [span for _, span in variable_uses(view, path)]
    if owner == path:
        spans += [each.id.inner for each in playbook_at(view, path).inputs]
    span = next((span for span in spans if span.touches(offset)), None)
    return Variable(view, owner, span, span.of(view.document(path).text)) if span else None


class Variable:
    def __init__(self, view: View, playbook_path: str, span: Span, name: str) -> None:
        self.path, self.span = playbook_path, span
        self._view, self._name = view, name
        self._playbook = playbook_at(view, playbook_path)

    def declarations(self) -> list[tuple[str, Span]]:
        return [(self.path, each.id.inner) for each in self._playbook.inputs if each.id.text == self._name]

    def uses(self) -> list[tuple[str, Span]]:
        files = (self.path, *cases_of(self._view, self.path))
        return [
            (path, span)
            for path in files
            for used, span in variable_uses(self._view, path)
            if used == self._name
        ]

    def why_not_renamable(self) -> str:
        view, name = self._view, self._name
        if fault := self._playbook.fault:
            return f"Mend the playbook first: {fault.message}."
        if not self.declarations():
            return (
                f"{name} is built in, so it cannot be renamed."
                if name in BUILT_INS
                else f"{name} is no input of {self.path}."
            )
        broken = next((path for path in cases_of(view, self.path) if view.document(path).data.fault), None)
        return f"Mend {broken} first: it is not valid YAML." if broken else ""

    def why_not_named(self, name: str) -> str:
        is_yaml_word = name.lower() in ("true", "false", "null")
        if not re.fullmatch(INPUT_ID, name) or len(name) > _LONGEST_ID or is_yaml_word:
            return f"{name} is not a valid input ID. Start with a letter, and use letters, digits, _ and -."
        if name in BUILT_INS or any(each.id.text == name for each in self._playbook.inputs):
            return f"{self.path} already has the variable {name}."
        return ""
