"""Steps that the hosts' readers of frontmatter have in common."""

from __future__ import annotations

import re
from collections.abc import Callable

from skill_lsp.hosts.entries import Cause, Reason
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node
from skill_lsp.syntax.data.yaml_text import parse_yaml

NO_FRONTMATTER = Reason(
    Cause.BAD_FRONTMATTER,
    "It has no frontmatter between two lines of --- at its very start.",
    "Start the file with ---, a name, a description and ---.",
)
_FENCED = r"---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)"


def split_frontmatter(text: str, pattern: str = _FENCED) -> tuple[str | None, str]:
    """The text that the pattern's group finds at the start, if any, and the rest."""
    match = re.match(pattern, text)
    return (match[1], text[match.end() :]) if match else (None, text)


def parse_fields(
    text: str, repair: Callable[[str], str] | None = None, allows_repeats: bool = False
) -> Node | Reason:
    """As YAML, and if that fails, again with each line passed through `repair`."""
    root, fault = parse_yaml(text)
    if fault and repair:
        root, fault = parse_yaml("\n".join(map(repair, text.split("\n"))))
    if fault:
        problem = f"Its frontmatter is not valid YAML: {fault.message}."
        return Reason(Cause.BAD_FRONTMATTER, problem, "Put the value at fault in single quotes.")
    if not allows_repeats and (key := repeated_key(root)):
        return Reason(Cause.BAD_FRONTMATTER, f"Its frontmatter has {key} twice.", "Keep one.", field=key)
    return root if root.type == "map" else EMPTY_MAP


def repeated_key(root: Node) -> str | None:
    for node in root.walk():
        seen = set()
        for key, _ in node.pairs:
            if key.text in seen:
                return key.text
            seen.add(key.text)
    return None


def in_single_quotes(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def missing(field: str) -> Reason:
    return Reason(
        Cause.MISSING_FIELD, f"It has no {field}.", f"Add a {field} to its frontmatter.", field=field
    )


def not_text(field: str) -> Reason:
    return Reason(Cause.BAD_FIELD, f"Its {field} is not text.", "Write it as one quoted value.", field=field)


def too_long(field: str, limit: int) -> Reason:
    return Reason(
        Cause.BAD_FIELD, f"Its {field} has more than {limit:,} characters.", "Shorten it.", field=field
    )


def text_fault(fields: Node, field: str, is_required: bool = True) -> Reason | None:
    """For a host that takes nothing but a string there."""
    value = fields.get(field)
    if value is None or value.type == "null" or (value.type == "string" and not value.text.strip()):
        return missing(field) if is_required else None
    return None if value.type == "string" else not_text(field)


def first_line(body: str) -> str:
    """The first with any text, without a heading's marks."""
    line = body.lstrip().partition("\n")[0]
    return re.sub(r"^#+\s+", "", line).strip()
