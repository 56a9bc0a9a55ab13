"""TOML. The standard library judges a text; `toml_tree.py` adds the positions."""

from __future__ import annotations

import re
import tomllib

from skill_lsp.model.text import LineIndex, Span
from skill_lsp.syntax.data.nodes import EMPTY_MAP, TOO_COMPLEX, Data, Fault, TooComplexError, blanked
from skill_lsp.syntax.data.toml_tree import TomlReader

_PLACED_MESSAGE = re.compile(
    r"(?P<message>.*) \(at (?:line (?P<line>\d+), column (?P<column>\d+)|end of document)\)", re.S
)
_LOOKALIKES = {
    "\xa0": "a no-break space (U+00A0) stands where a plain space is needed",
    "`": "it holds a backtick outside quotes",
    **dict.fromkeys("“”‘", "TOML needs straight quotes"),
}


def parse_toml(text: str) -> Data:
    """An inline table may span lines, as in TOML 1.1. A text with a fault still gives all that can be read of it."""
    try:
        reader = TomlReader(text)
        root = reader.read()
        return Data(root, _fault(blanked(text, reader.newer_syntax)))
    except (RecursionError, TooComplexError):
        return Data(EMPTY_MAP, Fault(Span(0, 1), TOO_COMPLEX))


def _fault(text: str) -> Fault | None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return _describe(text, str(error))
    except ValueError:
        return Fault(Span(0, 1), "it holds a number with too many digits")
    return None


def _describe(text: str, error: str) -> Fault:
    placed = _PLACED_MESSAGE.fullmatch(error)
    message = placed["message"] if placed else error
    start = len(text)
    if placed and placed["line"]:
        start = LineIndex(text).offset(int(placed["line"]) - 1, int(placed["column"]) - 1)
    if message in ("Illegal character '\\n'", "Found invalid character '\\n'"):
        message = "a string is not closed on its line"
    elif cause := _LOOKALIKES.get(text[start : start + 1]):
        message = cause
    if text[start : start + 1] in ("", "\n"):
        start = max(len(text[:start].rstrip()) - 1, 0)
    return Fault(Span(start, start + 1), message)
