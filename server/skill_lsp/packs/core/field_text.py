"""Reading and writing the text of frontmatter values."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Node

_NAME_OR_BRACKET = re.compile(r"[()]|\w[\w.:*/-]*")


def quoted(text: str) -> str:
    """As a YAML string, with as little escaping as will do."""
    if "'" not in text and ('"' in text or "\\" in text):
        return f"'{text}'"
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def listed_names(text: str, value: Node) -> Iterator[tuple[str, Span]]:
    """The names in a list, or in a string that commas or spaces divide. `Bash(git log *)` gives `Bash`."""
    for node in value.scalars():
        depth = 0
        for match in _NAME_OR_BRACKET.finditer(text, *node.inner):
            if match[0] in "()":
                depth = depth + 1 if match[0] == "(" else max(depth - 1, 0)
            elif not depth and match[0] in node.text:
                yield match[0], Span(*match.span())
