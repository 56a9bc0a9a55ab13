"""Keeping a workspace's text inert wherever we show it."""

from __future__ import annotations

import re
from collections.abc import Callable

from skill_lsp.model.secrets import mask_secrets, mask_tokens

# Controls, line separators, bidirectional overrides, and surrogates that no output can encode.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Secrets masked and control characters replaced, one for one. Tabs and line feeds stay."""
    return _without_controls(mask_secrets(text))


def _without_controls(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def printable_line(lines: list[str], line: int) -> str:
    return _masked_line(lines, line, mask_secrets)


def fingerprinted_line(lines: list[str], line: int) -> str:
    """What a baseline takes its digests of. Never show it: credentials of no known shape are not masked."""
    return _masked_line(lines, line, mask_tokens)


def _masked_line(lines: list[str], line: int, mask: Callable[[str], str]) -> str:
    # A key spans lines, so its first must be seen to mask the rest.
    around = lines[max(0, line - 100) : line + 1]
    return _without_controls(mask("\n".join(around))).rpartition("\n")[2] if line < len(lines) else ""


def one_line(text: str, limit: int = 600) -> str:
    text = printable(text).replace("\n", " ").replace("\t", " ")
    return text if len(text) <= limit else text[: limit - 1] + "…"


def markdown_text(text: str) -> str:
    """One line that renders as itself: no link, image, HTML or icon."""
    return re.sub(r"[\\`*_\[\]<>()#!|~&$:@]", r"\\\g<0>", one_line(text))


def markdown_code(text: str) -> str:
    text = one_line(text)
    ticks = "`" * (_longest_backtick_run(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def markdown_block(text: str, language: str = "") -> str:
    ticks = "`" * max(3, _longest_backtick_run(text) + 1)
    return f"{ticks}{language}\n{printable(text).rstrip(chr(10))}\n{ticks}"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
