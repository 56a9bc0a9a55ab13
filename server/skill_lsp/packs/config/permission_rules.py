"""Permission rules, such as `Bash(git add *)`: reading them, and whether one covers another."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span


class PermissionRule(NamedTuple):
    tool: str
    specifier: str | None = None
    """What stands between the brackets. None without brackets."""
    fault: str = ""
    """Why it is no rule, worded to follow "This rule"."""

    @property
    def is_whole_tool(self) -> bool:
        return self.specifier in (None, "*")


def parse_rule(text: str) -> PermissionRule:
    """The specifier runs from the first bracket to the last, so it may hold unpaired ones."""
    tool, bracket, rest = text.strip().partition("(")
    if not tool:
        return PermissionRule("", fault="names no tool")
    if bracket and not rest.endswith(")"):
        return PermissionRule(tool, fault="has text after its )" if ")" in rest else "never closes its (")
    if ")" in tool:
        return PermissionRule(tool, fault="has a ) that nothing opened")
    if re.search(r"[\s,]", tool):
        return PermissionRule(tool, fault="is not a tool's name, alone or with (...) directly after it")
    if rest == ")":
        return PermissionRule(tool, fault="has nothing between its brackets")
    return PermissionRule(tool, rest[:-1] if bracket else None)


def split_rules(text: str) -> list[Span]:
    """The rules in a text in which commas or spaces divide them. An unclosed bracket takes all that follows."""
    spans = []
    start, depth = None, 0
    for at, character in enumerate(text):
        if not depth and (character == "," or character.isspace()):
            if start is not None:
                spans.append(Span(start, at))
            start = None
            continue
        if start is None:
            start = at
        if character == "(":
            depth += 1
        elif character == ")" and depth:
            depth -= 1
    if start is not None:
        spans.append(Span(start, len(text.rstrip())))
    return spans


def wildcard_matches(pattern: str, text: str) -> bool:
    """With `*` for any text. A `*` in the text needs one in the pattern, so this compares patterns too."""
    first, *parts = pattern.split("*")
    if not parts:
        return pattern == text
    last = parts.pop()
    at, end = len(first), len(text) - len(last)
    if at > end or not text.startswith(first) or not text.endswith(last):
        return False
    for part in parts:
        at = text.find(part, at, end)
        if at < 0:
            return False
        at += len(part)
    return True


def command_covers(wider: str, narrower: str) -> bool:
    """Whether every command that `narrower` matches is matched by `wider`."""
    if not narrower.startswith(wider.partition("*")[0][:-1]):
        return False
    wide = _command_patterns(wider)
    return all(any(wildcard_matches(each, text) for each in wide) for text in _command_patterns(narrower))


def command_with_any_arguments(specifier: str) -> str | None:
    """`ls` for `ls *` and `ls:*`, which also match it alone."""
    return specifier[:-2] if specifier.endswith((":*", " *")) and "*" not in specifier[:-1] else None


def _command_patterns(specifier: str) -> tuple[str, ...]:
    command = command_with_any_arguments(specifier)
    return (specifier,) if command is None else (command, f"{command} *")


def _anchor(pattern: str) -> str:
    """What says where it starts: `//` for the disk, `/` for the project, `~/`, steps upwards, or nothing."""
    found = re.match(r"(?://|/|~/?)?(?:\.\./)*", pattern)
    return found[0] if found else ""


def path_covers(wider: str, narrower: str) -> bool:
    """Likewise for gitignore patterns. False where it is not evident."""
    wide, narrow = wider.removeprefix("./"), narrower.removeprefix("./")
    if wide == narrow:
        return True
    if _anchor(wide) != _anchor(narrow):
        return False
    if wide.endswith("/**") and "*" not in wide[:-3]:
        return narrow.startswith(wide[:-2])
    name = wide.removeprefix("**/")
    is_at_any_depth = "/" not in name and not wider.startswith("./")
    if is_at_any_depth or ("/" not in wide and "/" not in narrow):
        return wildcard_matches(name, narrow.rpartition("/")[2])
    return False
