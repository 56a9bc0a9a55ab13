"""The globs that scope a rule to some files. Each host has its own dialect."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from skill_lsp.syntax.data.nodes import Node

_MOST_EXPANSIONS = 1000
"""Claude Code's own limit on what braces expand to."""


class GlobDialect(NamedTuple):
    key: str
    """The frontmatter field that holds the patterns."""
    matches_at_any_depth: bool = False
    """Whether the host puts `**/` before each pattern."""
    may_start_at_the_workspace: bool = False
    """Whether the patterns of a nested project's rule may be matched from the top."""
    ignores_case: bool = False
    covers_folders: bool = False
    """Whether a pattern that matches a folder takes in the files under it."""

    def patterns(self, fields: Node) -> tuple[str, ...]:
        """From a list, or from text with commas."""
        value = fields.get(self.key)
        scalars = value.scalars() if value else ()
        written = (part.strip("\"' ") for node in scalars for part in split_at_commas(node.text))
        return tuple(filter(None, written))

    def matches(self, pattern: str, path: str) -> bool:
        """`path` starts at the folder that holds the host's own folder."""
        if self.ignores_case:
            pattern, path = pattern.lower(), path.lower()
        parts = path.split("/")
        return any(self._matches_parts(each, parts) for each in expand_braces(pattern))

    def _matches_parts(self, pattern: str, parts: list[str]) -> bool:
        pieces = pattern.removeprefix("./").strip("/").replace("[^", "[!").split("/")
        reached = set(range(len(parts))) if self.matches_at_any_depth else {0}
        for piece in pieces:
            if not reached:
                return False
            if piece == "**":
                reached = set(range(min(reached), len(parts) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], piece)}
        return bool(reached) if self.covers_folders else len(parts) in reached


def split_at_commas(text: str) -> Iterator[str]:
    """Commas inside braces do not split."""
    depth = start = 0
    for index, character in enumerate(text):
        if character == "{":
            depth += 1
        elif character == "}":
            depth = max(depth - 1, 0)
        elif character == "," and not depth:
            yield text[start:index]
            start = index + 1
    yield text[start:]


@lru_cache(maxsize=1024)
def expand_braces(pattern: str) -> tuple[str, ...]:
    """`*.{ts,tsx}` gives `*.ts` and `*.tsx`."""
    pending, expanded = [pattern], list[str]()
    while pending and len(expanded) < _MOST_EXPANSIONS:
        text = pending.pop()
        end = text.find("}", text.find("{") + 1)
        start = text.rfind("{", 0, max(end, 0))
        if start < 0:
            expanded.append(text)
        else:
            choices = reversed(text[start + 1 : end].split(","))
            pending += (text[:start] + choice + text[end + 1 :] for choice in choices)
    return tuple(dict.fromkeys(expanded))


CLAUDE_PATHS = GlobDialect("paths", covers_folders=True)
"""Source: Claude Code's documentation of v2.1.240."""
COPILOT_APPLY_TO = GlobDialect(
    "applyTo", matches_at_any_depth=True, may_start_at_the_workspace=True, ignores_case=True
)
"""Source: VS Code at eb5fdee. The command line's matcher is not public."""
CURSOR_GLOBS = GlobDialect("globs", may_start_at_the_workspace=True)
"""Source: Cursor's documentation of rules at 05cfcc9. Braces are unconfirmed, and so is where a nested rule's start."""
