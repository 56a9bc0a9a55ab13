"""Where files and folders went between two states of a workspace."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from skill_lsp.model import paths


class Rename(NamedTuple):
    to: str
    is_certain: bool
    """Else the two are only alike, or another file could be meant as well."""


def renamed_folder(folder: str, files: Collection[str], renames: Mapping[str, Rename]) -> Rename | None:
    """Where most of a folder's files went, each keeping its place in it."""
    moved = {path: renames[path] for path in files if path in renames}
    votes: Counter[str] = Counter()
    for path, rename in moved.items():
        inner = "/" + paths.relative(path, folder)
        if rename.to.endswith(inner):
            votes[rename.to.removesuffix(inner)] += 1
    if not votes:
        return None
    to, agreeing = votes.most_common(1)[0]
    if agreeing * 2 <= len(files):
        return None
    is_unanimous = all(paths.is_within(rename.to, to) for rename in moved.values())
    return Rename(to, is_unanimous and any(rename.is_certain for rename in moved.values()))
