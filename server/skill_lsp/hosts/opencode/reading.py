"""How OpenCode reads frontmatter. Sources: `config/markdown.ts` at 01e943f, and observations of 1.19.5."""

from __future__ import annotations

import re

from skill_lsp.hosts.entries import Cause, Correction, Entry, Reason
from skill_lsp.hosts.fields import NO_FRONTMATTER, in_single_quotes, parse_fields, text_fault
from skill_lsp.hosts.opencode.values import AGENT_MODES, COLOUR
from skill_lsp.hosts.session import Found
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node


def _read_fields(text: str) -> Node | Reason | None:
    """None without frontmatter. Frontmatter that is never closed runs to the end of the file."""
    opener = re.match(r"---(?:ya?ml)?[ \t]*\n", text)
    if not opener:
        return None
    end = text.find("\n---", opener.end() - 1)
    return parse_fields(text[opener.end() : len(text) if end < 0 else end], _quoted)


def _quoted(line: str) -> str:
    """Only a plain value with a colon is repaired, and only under a key without hyphens."""
    match = re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*+)\s*+:\s*+(.*)", line)
    if not match or ":" not in match[2] or match[2][0] in "\"'":
        return line
    return f"{match[1]}: {in_single_quotes(match[2].strip())}"


def read_skill(found: Found) -> Entry:
    fields = _read_fields(found.document.text) or NO_FRONTMATTER
    if isinstance(fields, Reason):
        return found.refused(fields)
    if fault := text_fault(fields, "name") or text_fault(fields, "description"):
        return found.refused(fault)
    return found.listed(fields.string("name"), fields.string("description").strip())


def read_command(found: Found) -> Entry:
    fields = _read_fields(found.document.text)
    if isinstance(fields, Reason):
        return found.refused(fields)
    return found.manual(found.name_by_place, f"Only as /{found.name_by_place}.")


def read_agent(found: Found) -> Entry:
    fields = _read_fields(found.document.text) or EMPTY_MAP
    if isinstance(fields, Reason):
        return found.refused(fields)
    if fault := _agent_fault(fields):
        return found.refused(fault)
    name, description = fields.string("name") or found.name_by_place, fields.string("description").strip()
    if fields.string("disable") == "true":
        return found.refused(Reason(Cause.DISABLED, "disable is set.", "Remove disable.", field="disable"))
    if fields.string("mode") == "primary":
        return found.manual(
            name, "A primary agent: only when the user switches to it.", "Set mode to subagent."
        )
    return found.listed(name, description)


def _agent_fault(fields: Node) -> Reason | None:
    tools, colour, mode = fields.get("tools"), fields.get("color"), fields.get("mode")
    if tools and tools.type != "map":
        return _stops("tools", "a map from each tool to true or false")
    if colour and not re.fullmatch(COLOUR, colour.text):
        reason = _stops("color", 'a quoted "#RRGGBB" or the name of a colour of its theme')
        return reason._replace(corrections=(Correction("color"),))
    if mode and mode.text not in AGENT_MODES:
        return _stops("mode", "subagent, primary or all")
    return None


def _stops(field: str, wanted: str) -> Reason:
    text = f"OpenCode does not start, because {field} is not {wanted}."
    return Reason(Cause.STOPS_HOST, text, f"Correct or remove {field}.", field=field)
