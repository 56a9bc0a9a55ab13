"""Our own Markdown as plain text, for clients that show no other."""

from __future__ import annotations

import re

_FENCE = re.compile(r"`{3,}(?=[^`]*$)")
_HEADING_MARK = re.compile(r"^#{1,6} ")
_INLINE_MARKUP = re.compile(
    r"""
      \\(?P<escaped>[^\w\s]|_)
    | (?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)
    | \*\*
    """,
    re.VERBOSE,
)


def plain_text(markdown: str) -> str:
    """What stood in a fence is indented, and otherwise as it was."""
    lines, open_fence = [], ""
    for line in markdown.split("\n"):
        if open_fence and line == open_fence:
            open_fence = ""
        elif open_fence:
            lines.append(f"    {line}".rstrip())
        elif fence := _FENCE.match(line):
            open_fence = fence[0]
        else:
            lines.append(_INLINE_MARKUP.sub(_content, _HEADING_MARK.sub("", line)))
    return "\n".join(lines)


def _content(markup: re.Match[str]) -> str:
    return markup["escaped"] or (markup["code"] or "").strip(" ")
