"""The names of agents, skills, servers and plugins in a configuration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.claude_permissions import MCP_PREFIX, NAME_TOOLS
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.config.reading import Config
from skill_lsp.schema.parts import parts_of

NAMED_KINDS = {nouns.AGENT: (Kind.AGENT,), nouns.SKILL: (Kind.SKILL, Kind.COMMAND)}
SERVER_IN_TOOL = re.compile(rf"\b{MCP_PREFIX}([\w-]+?)(?=__|[^\w-]|$)")

_WHOLE_NAMES = (*NAMED_KINDS, nouns.STYLE, nouns.SERVER_NAME, nouns.PLUGIN_NAME, nouns.DEPENDENCY)
_NAME_IN_RULE = re.compile(rf"({'|'.join(NAME_TOOLS)})\(([\w:-]*\w)(?:\)|[ :]\*)")


class WrittenName(NamedTuple):
    span: Span
    noun: str
    is_allowed: bool = False
    """It stands in an allow rule."""


def written_names(text: str, config: Config) -> Iterator[WrittenName]:
    for part in parts_of(config.shape, config.root):
        node = part.node
        if node.type != "string":
            continue
        if part.noun in _WHOLE_NAMES:
            yield WrittenName(node.inner, part.noun)
        elif part.noun in (nouns.PERMISSION_RULE, nouns.MATCHER):
            if found := _NAME_IN_RULE.match(text, *node.inner):
                yield WrittenName(Span(*found.span(2)), NAME_TOOLS[found[1]], part.keys[-1] == "allow")
            for found in SERVER_IN_TOOL.finditer(text, *node.inner):
                yield WrittenName(Span(*found.span(1)), nouns.SERVER_NAME)
