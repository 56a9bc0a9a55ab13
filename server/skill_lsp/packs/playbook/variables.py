"""Where a playbook's variables are declared and used. Definition and rename both ask here."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.files import CASE_SUFFIXES, playbook_at
from skill_lsp.packs.playbook.format import BUILT_INS, Playbook
from skill_lsp.packs.playbook.template import UNLESS
from skill_lsp.syntax.data.nodes import EMPTY_MAP


def declarations(playbook: Playbook) -> dict[str, Span]:
    """An input's ID, or for a built-in variable the key that it comes from."""
    keys = {key.text: key.inner for key, _ in playbook.fields.pairs}
    sources = {name: "autonomy" if name.startswith("can.") else name for name in BUILT_INS}
    built_in = {name: keys[key] for name, key in sources.items() if key in keys}
    return built_in | {each.id.text: each.id.inner for each in reversed(playbook.inputs)}


def variable_uses(view: View, path: str) -> list[tuple[str, Span]]:
    """In a playbook, its tags. In a case, the keys of `inputs` and the names under `sections`."""
    if not path.endswith(CASE_SUFFIXES):
        return [(tag.name, tag.name_span) for tag in playbook_at(view, path).template.tags if tag.name]
    root = view.document(path).data.root
    uses = [(key.text, key.inner) for key, _ in (root.get("inputs") or EMPTY_MAP).pairs]
    for part in ("expect", "prohibit"):
        for node in (root.get(part, "sections") or EMPTY_MAP).scalars():
            name = node.text.removeprefix(UNLESS)
            uses.append((name, Span(node.inner.end - len(name), node.inner.end)))
    return uses
