"""What hosts and packs together know of files, for the index. No pack is imported until a file is asked about."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import hosts
from skill_lsp.model.edits import Edit
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.rules.api import File
from skill_lsp.rules.registry import packs

_SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts")


def may_be_hook_script(path: str) -> bool:
    """By its path alone. Such a file is indexed too, though ordinary source code is not."""
    if path.endswith(_SHELL_SUFFIXES):
        return True
    is_placed_so = path.startswith((".", "hooks/")) or ("/hooks/" in path and "src/" not in path)
    return is_placed_so and path.endswith(_SCRIPT_SUFFIXES)


class KnownFiles:
    def kind_of(self, view: View, path: str, by_host: Kind) -> Kind:
        if path.endswith(self._claimed_suffixes):
            asked = [pack for pack in packs() if path.endswith(pack.claimed_suffixes)]
        elif by_host is Kind.OTHER:
            asked = list(packs())
        else:
            return by_host
        kinds = (pack.kind_of(view, path) for pack in asked if pack.kind_of)
        return next(filter(None, kinds), by_host)

    def is_expected_to_be_ignored(self, name: str) -> bool:
        return name in self._ignored_names

    def edits_after_moves(self, view: View, path: str, moves: Mapping[str, str]) -> Iterator[Edit]:
        file = File(view, path)
        for pack in packs():
            yield from pack.edits_after_moves(file, moves) if pack.edits_after_moves else ()

    @lazy
    def _claimed_suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for pack in packs() for suffix in pack.claimed_suffixes)

    @lazy
    def _ignored_names(self) -> frozenset[str]:
        private = (each.name for host in hosts().values() for each in host.locations if each.is_private)
        return frozenset((*private, *(name for pack in packs() for name in pack.ignored_names)))
