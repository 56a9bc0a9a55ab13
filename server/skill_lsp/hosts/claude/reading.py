"""How Claude Code reads frontmatter. Source: observations of 2.1.358."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.hosts.entries import Reason
from skill_lsp.hosts.fields import NO_FRONTMATTER, in_single_quotes, parse_fields, split_frontmatter
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_FRONTMATTER = r"---\s*\n([\s\S]*?)---"
"""It ends at the next three dashes, even inside a value."""
_FIELD = r"([A-Za-z_-]+):\s+(.+)"
_MEANS_SOMETHING_IN_YAML = r"[{}\[\]*&#!|>%@`]|: "


class Parts(NamedTuple):
    fields: Node
    body: str
    fault: Reason | None = None
    """Why there are no fields."""


def read_parts(text: str) -> Parts:
    frontmatter, body = split_frontmatter(text, _FRONTMATTER)
    if frontmatter is None:
        return Parts(EMPTY_MAP, body, NO_FRONTMATTER)
    fields = parse_fields(frontmatter, _quoted, allows_repeats=True)
    return Parts(EMPTY_MAP, body, fields) if isinstance(fields, Reason) else Parts(fields, body)


def _quoted(line: str) -> str:
    match = re.fullmatch(_FIELD, line)
    if not match:
        return line
    key, value = match.groups()
    return f"{key}: {in_single_quotes(value)}" if is_repaired(value) else line


def is_repaired(value: str) -> bool:
    """Whether the second try, after a fault, takes all of a one-line value for text."""
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return not is_quoted and bool(re.search(_MEANS_SOMETHING_IN_YAML, value))
