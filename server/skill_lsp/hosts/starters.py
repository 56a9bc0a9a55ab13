"""The least that each host needs of a new file, and where it looks for one."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from string import Template
from typing import NamedTuple

from skill_lsp.model.kinds import Kind

_HINTS = {
    Kind.SKILL: "say what this skill does, and when to use it",
    Kind.COMMAND: "say what this command does",
    Kind.AGENT: "say what this agent does, and when to hand work to it",
    Kind.RULE: "say which work this rule is about",
    Kind.PLUGIN: "say what this plugin offers",
}
_STEPS = "Write the steps here, in the order in which the agent should take them."
_ROLE = "Write here what this agent does, and what it reports back."
_RULE = "Write here what the agent should always or never do."
GAP = r'(?:TODO - |Write (?:the steps )?here)[^"\n]*'
"""A part that is left for the author to write."""


def placeholder(kind: Kind) -> str:
    return f"TODO - {_HINTS[kind]}"


class Starter(NamedTuple):
    """Both hold `$name`, and the text may hold `$title` and `$description`."""

    path: str
    text: str

    def path_for(self, name: str) -> str:
        return Template(self.path).substitute(name=name)

    def text_for(self, name: str, description: str) -> str:
        is_markdown = self.path.endswith((".md", ".mdc"))
        values = {"name": name, "description": " ".join(description.split())}
        written = {key: _yaml(value) if is_markdown else _quoted(value) for key, value in values.items()}
        return Template(self.text).substitute(written, title=name.replace("-", " ").capitalize())


def _quoted(text: str) -> str:
    """JSON's strings are valid in TOML and YAML too."""
    return json.dumps(text, ensure_ascii=False)


def _yaml(text: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d_][\w ,.'()/-]*", text) and not re.fullmatch(
        r"(?i)true|false|null|yes|no|on|off", text
    )
    return text if is_plain else _quoted(text)


def _markdown(path: str, body: str, *fields: str) -> Starter:
    frontmatter = "\n".join(("---", *fields, "---", "", "")) if fields else ""
    return Starter(path, f"{frontmatter}# $title\n\n{body}\n")


_NAME, _DESCRIPTION = "name: $name", "description: $description"


def _skill(folder: str) -> Starter:
    return _markdown(f"{folder}/skills/$name/SKILL.md", _STEPS, _NAME, _DESCRIPTION)


STARTERS: Mapping[str, Mapping[Kind, Starter]] = {
    "claude": {
        Kind.SKILL: _skill(".claude"),
        Kind.COMMAND: _markdown(".claude/commands/$name.md", _STEPS, _DESCRIPTION),
        Kind.AGENT: _markdown(".claude/agents/$name.md", _ROLE, _NAME, _DESCRIPTION),
        Kind.RULE: _markdown(".claude/rules/$name.md", _RULE),
        Kind.PLUGIN: Starter(
            "$name/.claude-plugin/plugin.json", '{\n  "name": $name,\n  "description": $description\n}\n'
        ),
    },
    "codex": {
        Kind.SKILL: _skill(".agents"),
        Kind.AGENT: Starter(
            ".codex/agents/$name.toml",
            f'name = $name\ndescription = $description\ndeveloper_instructions = """\n{_ROLE}\n"""\n',
        ),
    },
    "gemini": {
        Kind.SKILL: _skill(".agents"),
        Kind.COMMAND: Starter(
            ".gemini/commands/$name.toml", f'description = $description\nprompt = """\n{_STEPS}\n"""\n'
        ),
        Kind.AGENT: _markdown(".gemini/agents/$name.md", _ROLE, _NAME, _DESCRIPTION),
    },
    "copilot": {
        Kind.SKILL: _skill(".github"),
        Kind.COMMAND: _markdown(".github/prompts/$name.prompt.md", _STEPS, _DESCRIPTION),
        Kind.AGENT: _markdown(".github/agents/$name.agent.md", _ROLE, _NAME, _DESCRIPTION),
        Kind.RULE: _markdown(
            ".github/instructions/$name.instructions.md", _RULE, _DESCRIPTION, 'applyTo: "**"'
        ),
    },
    "cursor": {
        Kind.SKILL: _skill(".cursor"),
        Kind.COMMAND: _markdown(".cursor/commands/$name.md", _STEPS),
        Kind.AGENT: _markdown(".cursor/agents/$name.md", _ROLE, _NAME, _DESCRIPTION),
        Kind.RULE: _markdown(".cursor/rules/$name.mdc", _RULE, _DESCRIPTION, "alwaysApply: true"),
    },
    "opencode": {
        Kind.SKILL: _skill(".opencode"),
        Kind.COMMAND: _markdown(".opencode/commands/$name.md", _STEPS, _DESCRIPTION),
        Kind.AGENT: _markdown(".opencode/agents/$name.md", _ROLE, _DESCRIPTION, "mode: subagent"),
    },
}
"""By host. A kind is absent where that host reads none from a project."""
SHARED_SKILL = _skill(".agents")
"""Every host but the default one reads it."""
