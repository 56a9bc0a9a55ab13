"""Where a template variable is declared, and what a case or `replaced_by` names."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.text import Location
from skill_lsp.packs.playbook.files import PLAYBOOK_CASE, named_beside, playbook_at, target_of
from skill_lsp.packs.playbook.variables import declarations, variable_uses
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import PackLink


def links(file: File) -> Iterator[PackLink]:
    view, is_case = file.view, file.kind is PLAYBOOK_CASE
    owner = target_of(view, file.path) if is_case else file.path
    named = (
        file.doc.data.root.get("target", "playbook") if is_case else playbook_at(view, file.path).replaced_by
    )
    if named and (target := named_beside(view, file.path, named.text)) and view.is_file(target):
        yield PackLink(named.inner, Location(target))
    if owner and view.is_file(owner):
        declared, lines = declarations(playbook_at(view, owner)), view.document(owner).lines
        for name, span in variable_uses(view, file.path):
            if name in declared:
                yield PackLink(span, Location(owner, lines.range(declared[name])))
