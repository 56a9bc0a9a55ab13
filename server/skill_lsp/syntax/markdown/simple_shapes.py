"""The blocks of the commonest shapes of lines, without markdown-it-py.

Importing the library takes a fifth of a check after one edit, and many files hold nothing but these shapes. A
property test holds the result to the library's.
"""

from __future__ import annotations

import re

from skill_lsp.syntax.markdown.commonmark import LineBlock

# In a shape, "x" stands for any words.
_SIMPLE = re.compile(
    r"""(?: (?P<heading> \#{1,6} ) [ ]x\n )?
        (?: (?P<text> (?: (?: (?P<bullet> [-*+] ) | [0-9]{1,9} (?P<delimiter> [.)] ) ) [ ] )? x\n (?:[ ]*x\n)*+ )
          | (?P<table> (?P<head> \|(?:x\|)++ )\n (?P<rule> \|(?:[ ]?:?-++:?[ ]?\|)++ )\n (?:[x|]++\n)*+ )
          | (?:---|\*\*\*)\n )?
        \n*+""",
    re.VERBOSE,
)
_MOST_CELLS = 1000
"""Larger tables are left to the library, where `TooComplexError` bounds them."""


def simple_blocks(shape: str) -> tuple[LineBlock, ...] | None:
    """A heading, then one paragraph, list item, table or rule, each if any. None for anything else."""
    if not (match := _SIMPLE.fullmatch(shape)):
        return None
    blocks = [LineBlock("heading", 0, 1, match["heading"], 0)] if match["heading"] else []
    first = len(blocks)
    if text := match["text"]:
        after = first + text.count("\n")
        if marker := match["bullet"] or match["delimiter"]:
            blocks.append(LineBlock("item", first, shape.count("\n"), marker, 0, first))
        blocks.append(LineBlock("paragraph", first, after, "", 2 if marker else 0))
    elif table := match["table"]:
        bars, rows = match["head"].count("|"), table.count("\n")
        if bars != match["rule"].count("|") or bars * rows > _MOST_CELLS:
            return None
        blocks.append(LineBlock("table", first, first + rows, "", 0))
    return tuple(blocks)
