"""How Gemini CLI reads frontmatter. Sources: `skillLoader.ts` and `agentLoader.ts`, and observations of 0.72.0."""

from __future__ import annotations

import re

from skill_lsp.hosts.entries import Cause, Entry, Reason
from skill_lsp.hosts.fields import NO_FRONTMATTER, missing, parse_fields, split_frontmatter, text_fault
from skill_lsp.hosts.session import Found
from skill_lsp.syntax.data.nodes import Node

_FRONTMATTER = r"---[ \t]*+\n([\s\S]*?)\n---"
_SKILL_KEYS = ("name", "description")
_AGENT_TYPES = {
    "name": "string", "description": "string", "kind": "string", "display_name": "string", "tools": "list",
    "mcp_servers": "map", "model": "string", "temperature": "number", "max_turns": "number", "timeout_mins": "number",
}  # fmt: skip
_TOOL_NAME = r"[a-z0-9_*-]+|mcp_\S+"
"""The form of its own names. Another host's, such as `Read`, have capitals."""


def read_skill(found: Found) -> Entry:
    """As YAML with keys in any letter case, and failing that line by line."""
    frontmatter, _ = split_frontmatter(found.document.text, _FRONTMATTER)
    if frontmatter is None:
        return found.refused(NO_FRONTMATTER)
    values = _by_yaml(frontmatter)
    if not all(key in values for key in _SKILL_KEYS):
        values = _by_line(frontmatter)
    for key in _SKILL_KEYS:
        if key not in values:
            return found.refused(missing(key))
    return found.listed(re.sub(r'[:\\/<>*?"|]', "-", values["name"]), values["description"])


def _by_yaml(frontmatter: str) -> dict[str, str]:
    fields = parse_fields(frontmatter)
    if isinstance(fields, Reason):
        return {}
    return {key.text.lower(): _as_text(value).strip() for key, value in fields.pairs if value.type != "null"}


def _as_text(value: Node) -> str:
    """As JavaScript's `String` gives it."""
    if value.type == "list":
        return ",".join(map(_as_text, value.items))
    return "[object Object]" if value.type == "map" else value.text


def _by_line(frontmatter: str) -> dict[str, str]:
    values: dict[str, str] = {}
    key = ""
    for line in frontmatter.split("\n"):
        if match := re.match(r"\s*+(name|description)\s*+:(.*)", line, re.IGNORECASE):
            key = match[1].lower()
            values[key] = match[2].strip()
        elif key == "description" and line[:1] in (" ", "\t") and line.strip():
            values[key] = f"{values[key]} {line.strip()}".lstrip()
        else:
            key = ""
    return values


def read_agent(found: Found) -> Entry:
    frontmatter, _ = split_frontmatter(found.document.text, _FRONTMATTER)
    fields = NO_FRONTMATTER if frontmatter is None else parse_fields(frontmatter)
    if isinstance(fields, Reason):
        return found.refused(fields)
    is_remote = (
        fields.string("kind") == "remote" or fields.get("agent_card_url") or fields.get("agent_card_json")
    )
    if fault := text_fault(fields, "name") or (None if is_remote else _local_agent_fault(fields)):
        return found.refused(fault)
    return found.listed(fields.string("name"), fields.string("description"))


def _local_agent_fault(fields: Node) -> Reason | None:
    """The schema is closed."""
    for key, value in fields.pairs:
        if key.text not in _AGENT_TYPES:
            text = f"Gemini CLI rejects an agent with the field {key.text}."
            return Reason(Cause.BAD_FIELD, text, f"Remove {key.text}.", field=key.text)
        if value.type != (wanted := _AGENT_TYPES[key.text]):
            text = f"Gemini CLI rejects an agent whose {key.text} is not a {wanted}."
            return Reason(Cause.BAD_FIELD, text, f"Write it as a {wanted}.", field=key.text)
    if not re.fullmatch("[a-z0-9_-]+", fields.string("name")):
        text = "Its name has more than lower-case letters, digits, hyphens and underscores."
        return Reason(Cause.BAD_FIELD, text, "Rename it.", field="name")
    tools = fields.get("tools")
    for tool in tools.items if tools else ():
        if not re.fullmatch(_TOOL_NAME, tool.text):
            text = f"Gemini CLI has no tool {tool.text}, and rejects the agent."
            return Reason(Cause.BAD_FIELD, text, "Use its own names, such as read_file.", field="tools")
    return text_fault(fields, "description")
