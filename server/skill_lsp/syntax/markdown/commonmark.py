"""The one place that runs markdown-it-py: from text to blocks by line number.

HTML blocks are off: a prompt's `<step>` tag would swallow the fence or heading under it, which
neither its author nor a model reads that way.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from skill_lsp.syntax.data.nodes import TooComplexError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_KINDS = {
    "paragraph_open": "paragraph", "heading_open": "heading", "list_item_open": "item", "table_open": "table",
    "fence": "fence", "code_block": "code", "definition": "definition",
}  # fmt: skip
_THEMATIC_BREAK = re.compile(r"(?:-[- \t]*+|\*[* \t]*+|_[_ \t]*+)$")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
# Lazy quotes and sparse tables cost the square of their length; ordinary text stays far below these.
_SPARE_STEPS = 5_000
_STEPS_A_LINE = 30
_TOKENS_A_CHARACTER = 6


class LineBlock(NamedTuple):
    kind: str
    first: int
    after: int
    markup: str
    """A heading's, fence's or list item's marker."""
    depth: int
    """For an item, the lists around its own. Otherwise all containers around it."""
    list_line: int = 0
    closed: bool = True


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import hr

    def thematic_break(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """The library reads `- - - ... x` a character at a time, and again at each depth."""
        start = state.bMarks[line] + state.tShift[line]
        return bool(_THEMATIC_BREAK.match(state.src, start, state.eMarks[line])) and hr(
            state, line, end, silent
        )

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100, "inline_definitions": True})
    parser.enable("table").disable("html_block")
    parser.block.ruler.at("hr", thematic_break, {"alt": _INTERRUPTS})
    parser.block.ruler.before("table", "step", _count_step, {"alt": _INTERRUPTS})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


def _count_step(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    state.env["steps"] -= 1
    if state.env["steps"] < 0 or len(state.tokens) > state.env["tokens"]:
        raise TooComplexError
    return False


def line_blocks(text: str) -> tuple[LineBlock, ...]:
    """Raises `TooComplexError` where the work would be out of proportion to the text."""
    parser = _parser()
    tokens: list[Token] = []
    allowed = {
        "steps": _SPARE_STEPS + _STEPS_A_LINE * text.count("\n"),
        "tokens": _SPARE_STEPS + _TOKENS_A_CHARACTER * len(text),
    }
    parser.block.parse(text, parser, allowed, tokens)
    if len(tokens) > allowed["tokens"]:
        raise TooComplexError
    blocks: list[LineBlock] = []
    lists: list[int] = []
    for token in tokens:
        if token.type in ("bullet_list_close", "ordered_list_close"):
            lists.pop()
        elif token.map and token.type in ("bullet_list_open", "ordered_list_open"):
            lists.append(token.map[0])
        elif token.map and (kind := _KINDS.get(token.type)):
            first, after = token.map
            if kind == "item":
                blocks.append(LineBlock(kind, first, after, token.markup, len(lists) - 1, lists[-1]))
                continue
            content_lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
            closed = kind != "fence" or after - first - 2 == content_lines
            blocks.append(LineBlock(kind, first, after, token.markup, token.level, closed=closed))
    return tuple(blocks)
