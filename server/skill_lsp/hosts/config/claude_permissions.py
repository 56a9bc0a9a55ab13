"""Permission rules that Claude Code accepts and never applies. Source: its documentation of 2026-08-22 (v2.1.240)."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from skill_lsp.hosts.claude import builtins
from skill_lsp.hosts.config import nouns

TOOLS = builtins.TOOLS
KNOWN_TOOLS = builtins.TOOLS | builtins.FORMER_TOOLS | {"Cd"}
MCP_PREFIX = builtins.MCP_TOOL_PREFIX
COMMAND_TOOLS = ("Bash", "PowerShell")
PATH_TOOLS = ("Read", "Edit")
NAME_TOOLS = {"Agent": nouns.AGENT, "Task": nouns.AGENT, "Skill": nouns.SKILL}
"""Each with what its specifier names."""
LISTS = ("deny", "ask", "allow")
"""The strongest first."""
FRONTMATTER_LISTS = {"allowed-tools": "allow", "disallowed-tools": "deny", "tools": "", "disallowedTools": ""}
"""Each field with the list that it acts as. An agent's fields only choose tools."""
PATHS_CHECKED_AS = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}
NEED_NO_APPROVAL = ("Glob",)
"""Of those, the ones for which a dead allow rule loses nothing."""
SPECIFIERS = {
    "Bash": "Some commands; * is any text",
    "Read": "Reading some files, by a pattern as in .gitignore",
    "Edit": "Changing some files, with any tool",
    "WebFetch": "One host",
    "Skill": "One skill",
    "Agent": "One subagent",
    "PowerShell": "Some commands; * is any text",
}
"""The tools that take something in brackets, each with what the rule then covers."""
USUAL_COMMANDS = (
    "git push *", "git commit *", "git reset --hard *", "git *", "gh pr *", "npm run *", "npm test *", "make *",
    "pytest *", "cargo *", "go test *", "docker *", "rm -rf *", "curl *", "sudo *",
)  # fmt: skip
MODELS = tuple(sorted(builtins.MODELS - {"inherit"}))
SHARED_SETTINGS = "settings.json"

_SYSTEM_FOLDERS = (
    "Users",
    "home",
    "root",
    "etc",
    "tmp",
    "var",
    "usr",
    "opt",
    "private",
    "mnt",
    "Volumes",
    "proc",
    "sys",
)
_IN_PROJECTS_TOO = ("private", "tmp", "var")


class Unmatchable(NamedTuple):
    reason: str
    meant: str = ""
    """The whole rule, where that is evident."""
    is_sure: bool = True
    """False if the rule may be right as it stands."""


def unmatchable(
    tool: str, specifier: str | None, list_name: str, may_exist: Callable[[str], bool]
) -> Unmatchable | None:
    """`may_exist` tells whether the project's folder holds a name, here or on another machine."""
    if tool.startswith(MCP_PREFIX) or "*" in tool:
        return _by_name(tool, list_name)
    if specifier in (None, "*") or not specifier:
        return None
    if (parameter := re.match(r"(command|file_path|path|url):(?!\*$)(.*)", specifier)) and tool in TOOLS:
        return Unmatchable(f"A tool's {parameter[1]} cannot be matched by its parameter's name")
    if tool in PATHS_CHECKED_AS:
        checked = PATHS_CHECKED_AS[tool]
        return Unmatchable(f"Paths are checked against {checked} rules only", f"{checked}({specifier})")
    if tool in PATH_TOOLS:
        first = specifier[1:].partition("/")[0]
        is_absolute = specifier[0] == "/" and first in _SYSTEM_FOLDERS and not may_exist(first)
        reason = "A path with one / starts at the project, and an absolute one needs two"
        is_sure = first not in _IN_PROJECTS_TOO
        return Unmatchable(reason, f"{tool}(/{specifier})", is_sure) if is_absolute else None
    if tool in COMMAND_TOOLS:
        return _for_command(specifier)
    if tool == "WebFetch":
        return _for_address(specifier)
    is_parameter = list_name != "allow" and re.match(r"(?!domain)\w+:", specifier)
    return (
        Unmatchable(f"{tool} takes nothing in brackets") if tool == "WebSearch" and not is_parameter else None
    )


def _by_name(tool: str, list_name: str) -> Unmatchable | None:
    if tool.startswith(MCP_PREFIX) and tool.endswith((".*", ":*")):
        stem = tool[:-2]
        has_tool_part = "__" in stem.removeprefix(MCP_PREFIX)
        meant = "" if stem == MCP_PREFIX else f"{stem}*" if has_tool_part else f"{stem}__*"
        return Unmatchable(f"In a tool's name the wildcard is a plain *, not {tool[-2:]}", meant)
    server = tool.removeprefix(MCP_PREFIX).partition("__")[0]
    if list_name == "allow" and "*" in server:
        return Unmatchable("An allow rule must name its tool, or its MCP server, in full")
    return None


def _for_command(specifier: str) -> Unmatchable | None:
    if re.search(r":\*\s*,", specifier):
        return Unmatchable("A rule holds one pattern, and each command needs a rule of its own")
    before, mark, after = specifier.partition(":*")
    # In an address, a script's name or a longer pattern, the colon is text that is meant.
    if mark and after and re.fullmatch(r"[\w -]+", before) and not re.search(r"\brun\b|localhost", before):
        return Unmatchable(":* is a wildcard only at the end; elsewhere the colon must be in the command")
    return None


def _for_address(specifier: str) -> Unmatchable | None:
    address = specifier.removeprefix("domain:")
    if address != specifier and "/" not in address:
        return None
    host = re.fullmatch(r"(?:https?://)?([\w*.-]+\.[\w-]+)(?:/\*{0,2})?", address)
    return Unmatchable(
        "WebFetch takes domain: and a host name only", f"WebFetch(domain:{host[1]})" if host else ""
    )
