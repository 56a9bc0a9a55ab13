"""Completion, hover and definitions in `.skill-lsp.yaml`. Its shape is the engine's, so the caller hands it in."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.db.view import View
from skill_lsp.ide.definition import faces_of
from skill_lsp.ide.hover import Hover
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.text import Location
from skill_lsp.rules.completion import Completions, Cursor, Item
from skill_lsp.rules.data_completion import DataCompleter, entries_of
from skill_lsp.rules.data_hover import describe_part, part_at
from skill_lsp.rules.data_spots import find_spot
from skill_lsp.rules.pack import PackLink
from skill_lsp.rules.registry import all_rules, packs
from skill_lsp.schema.parts import Part
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.yaml_text import parse_yaml

_HOLD_PATHS = {"exclude", "vendored", "runtime-paths", "baseline", "files", "bundles"}


def _is_path(part: Part) -> bool:
    return not part.is_key and not _HOLD_PATHS.isdisjoint(part.keys)


class _Completer(DataCompleter):
    def names(self) -> tuple[str, Iterable[Item]]:
        part, typed = self.spot.part, self.spot.typed
        if _is_path(part):
            typed = typed.lstrip("!/")
            return typed, entries_of(self.cursor.view, "", typed)
        if not part.is_key or part.keys[-2:-1] != ("rules",):
            return typed, ()
        rules = [rule for rule in all_rules() if not rule.review]
        return typed, [
            *(Item(rule.id, "rule", f"{rule.name}: {rule.summary}") for rule in rules),
            *(Item(pack.name, "rule", pack.description) for pack in packs() if typed),
            *(Item(rule.name, "rule", f"{rule.id}: {rule.summary}") for rule in rules if typed),
        ]


def complete_setting(view: View, offset: int, shape: Shape) -> Completions | None:
    cursor = Cursor(view, role_of(view, CONFIG_FILE), view.document(CONFIG_FILE), offset)
    spot = find_spot(cursor, "yaml", lambda marked: [(shape, parse_yaml(marked).root)])
    return _Completer(cursor, spot).complete() if spot else None


def setting_hover(view: View, offset: int, shape: Shape) -> Hover | None:
    part = part_at(shape, view.document(CONFIG_FILE).data.root, offset)
    paragraphs = describe_part(part, "skill-lsp") if part else []
    return Hover(part.node.span, "\n\n".join(paragraphs)) if part and paragraphs else None


def setting_definition(view: View, offset: int, shape: Shape) -> PackLink | None:
    part = part_at(shape, view.document(CONFIG_FILE).data.root, offset)
    if (
        not part
        or not _is_path(part)
        or (path := paths.join("", part.node.text.lstrip("!").rstrip("*"))) is None
    ):
        return None
    entries = filter(None, map(view.entry, (path, *faces_of(path))))
    found = next((entry for entry in entries if not entry.is_folder and not entry.outside), None)
    return PackLink(part.node.inner, Location(found.path)) if found else None
