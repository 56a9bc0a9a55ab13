"""How Gemini CLI reads frontmatter. Sources: `skillLoader.ts` and `agentLoader.ts`, and observations of 0.72.0."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.entries import Cause, Correction, Entry, Reason
from skill_lsp.hosts.fields import NO_FRONTMATTER, missing, parse_fields, split_frontmatter, text_fault
from skill_lsp.hosts.gemini.tools import TOOLS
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
_COUNTERPARTS = {
    "Bash": "run_shell_command", "Edit": "replace", "MultiEdit": "replace", "Write": "write_file", "Read": "read_file",
    "Grep": "grep_search", "Glob": "glob", "LS": "list_directory", "WebFetch": "web_fetch",
    "WebSearch": "google_web_search", "TodoWrite": "write_todos", "AskUserQuestion": "ask_user",
}  # fmt: skip
"""Of Claude Code's tools."""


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
    """The schema is closed. A copy of another host's agent breaks it in several ways, and one reason gives all."""
    unknown = [key.text for key, _ in fields.pairs if key.text not in _AGENT_TYPES]
    faults = [*_wrong_values(fields), *([_unknown_fields(unknown)] if unknown else [])]
    if not faults:
        return text_fault(fields, "description")
    return Reason(
        Cause.BAD_FIELD,
        "Gemini CLI rejects this agent: " + "; ".join(fault.text for fault in faults) + ".",
        " ".join(fault.remedy for fault in faults),
        field=faults[0].field,
        corrections=tuple(each for fault in faults for each in fault.corrections),
    )


def _unknown_fields(keys: list[str]) -> Reason:
    text = f"it knows no field {', '.join(keys)}"
    remedy = f"Remove {keys[0]}." if len(keys) == 1 else "Remove those fields."
    if "mcpServers" in keys:
        remedy += " Servers go under mcp_servers."
    return Reason(Cause.BAD_FIELD, text, remedy, field=keys[0], corrections=tuple(map(Correction, keys)))


def _wrong_values(fields: Node) -> Iterator[Reason]:
    for key, value in fields.pairs:
        wanted = _AGENT_TYPES.get(key.text, value.type)
        if key.text == "tools":
            yield from _wrong_tools(value)
        elif value.type != wanted:
            text = f"{key.text} is not a {wanted}"
            yield Reason(Cause.BAD_FIELD, text, f"Write {key.text} as a {wanted}.", field=key.text)
    if not re.fullmatch("[a-z0-9_-]+", fields.string("name")):
        text = "its name has more than lower-case letters, digits, hyphens and underscores"
        yield Reason(Cause.BAD_FIELD, text, "Rename it.", field="name")


def _wrong_tools(tools: Node) -> Iterator[Reason]:
    is_list = tools.type == "list"
    names = [each.text for each in tools.items] if is_list else tools.text.replace(",", " ").split()
    foreign = [name for name in names if not re.fullmatch(_TOOL_NAME, name)]
    if is_list and not foreign:
        return
    text = f"it has no tool {', '.join(foreign)}" if is_list else "tools is not a list"
    own = dict.fromkeys(_COUNTERPARTS.get(name, name) for name in names)
    is_known = bool(own) and all(name in TOOLS for name in own)
    corrections = (Correction("tools", f"[{', '.join(own)}]"),) if is_known else ()
    remedy = "List tools by its own names, such as read_file."
    yield Reason(Cause.BAD_FIELD, text, remedy, field="tools", corrections=corrections)
