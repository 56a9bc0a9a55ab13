"""Symlinks in a checkout that has none: git writes a plain file that holds the target's path."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.model import paths

_LONGEST_TARGET = 300


def flattened_target(view: View, path: str) -> str | None:
    """The path that is all of a file's text, if the file evidently stands for a symlink."""
    text = view.document(path).text
    if len(text) > _LONGEST_TARGET or not re.fullmatch(r"[\w./-][\w./ -]*\n?", text):
        return None
    written = text.removesuffix("\n")
    target = paths.join(paths.parent(path), written)
    if paths.is_markdown(written) and " " not in written:
        return written if target != path else None
    is_path = written.startswith(("./", "../")) or not paths.suffix(path) or paths.suffix(written)
    return written if is_path and target and target != path and view.exists(target) else None


def describe_flattened(target: str) -> str:
    return (
        f"This file holds only the path {target}, as a symlink does in a checkout without symlinks, "
        "so the host loads nothing from there."
    )
