"""The folders in which a host looks for skills, commands, agents and rules."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, LINK
from skill_lsp.model.kinds import Kind

SKILL_FILE = "SKILL.md"
ANY_DEPTH = 12
"""Deep enough for any real tree, and an end for loops of symlinks."""
_NEVER_SEARCHED = ("node_modules", ".git")


class Searched(Enum):
    """In which of the folders from the root down to the starting one."""

    ALL = auto()
    START = auto()
    ROOT_AND_START = auto()


class Collection(NamedTuple):
    folder: str
    """Such as `.claude/skills`."""
    kind: Kind
    ending: str = ".md"
    depths: range = range(ANY_DEPTH)
    """How many folders may lie between it and a file."""
    searched: Searched = Searched.ALL
    is_found_below: bool = False
    """Whether one under the starting folder is found once the agent works there."""

    @property
    def layout(self) -> str:
        """As people write it."""
        if self.kind is Kind.SKILL:
            return f"{self.folder}/NAME/{SKILL_FILE}"
        return f"{self.folder}/NAME{self.ending}"

    def split(self, path: str) -> tuple[str, str] | None:
        """The folder that has this collection, and the path inside the collection."""
        owner, found, inner = f"/{path}".partition(f"/{self.folder}/")
        return (owner[1:], inner) if found else None

    def takes(self, inner: str) -> bool:
        name = paths.name(inner)
        has_right_name = name == SKILL_FILE if self.kind is Kind.SKILL else name.endswith(self.ending)
        return has_right_name and inner.count("/") in self.depths

    def files(self, view: View, owner: str) -> Iterator[str]:
        """As a host finds them: through symlinks, and whether git ignores them or not."""
        top = paths.child(owner, self.folder)
        entered: set[str] = set()
        pending = [""]
        while pending:
            inner = pending.pop()
            folder = f"{top}/{inner}".rstrip("/")
            entry = view.entry(folder)
            if not entry or entry.path in entered:
                continue
            entered.add(entry.path)
            below = []
            for name, flags in sorted(view.listing(folder).items()):
                is_folder = view.is_folder(f"{folder}/{name}") if flags & LINK else flags & FOLDER
                if not is_folder and self.takes(inner + name):
                    yield f"{folder}/{name}"
                elif is_folder and name not in _NEVER_SEARCHED and inner.count("/") + 1 < self.depths.stop:
                    below.append(f"{inner}{name}/")
            pending += reversed(below)


def skills_in(
    folder: str, most_depth: int = ANY_DEPTH, searched: Searched = Searched.ALL, is_found_below: bool = False
) -> Collection:
    return Collection(folder, Kind.SKILL, SKILL_FILE, range(most_depth + 1), searched, is_found_below)
