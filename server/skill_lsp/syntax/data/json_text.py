"""JSON and its dialects. The standard library judges a text; `json_tree.py` adds the positions."""

from __future__ import annotations

import json
import re
from typing import NoReturn

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.json_tree import TOKEN, read_tree
from skill_lsp.syntax.data.nodes import EMPTY_MAP, TOO_COMPLEX, Data, Fault, TooComplexError, blanked

_LOOKALIKES = {
    "\xa0": "a no-break space (U+00A0) stands where a plain space is needed",
    **dict.fromkeys("“”‘'", "JSON needs straight double quotes"),
}


def parse_json(text: str, *, comments: bool = False, trailing_commas: bool = False) -> Data:
    """Strict unless told what to allow. A text with a fault still gives all that can be read of it."""
    try:
        root = read_tree(text)
        return Data(root, _fault(_without_extensions(text, trailing_commas) if comments else text))
    except (RecursionError, TooComplexError):
        return Data(EMPTY_MAP, Fault(Span(0, 1), TOO_COMPLEX))


def _without_extensions(text: str, trailing_commas: bool) -> str:
    """With spaces for its comments, and for its trailing commas if they are allowed. Offsets stay."""
    extensions: list[Span] = []
    previous = ""
    comma: Span | None = None
    for token in TOKEN.finditer(text):
        if token.lastgroup == "comment":
            if _is_closed(token[0]):
                extensions.append(Span(*token.span()))
            continue
        if trailing_commas and comma and token[0] in ("]", "}"):
            extensions.append(comma)
        follows_a_value = previous not in ("", "[", "{", ",", ":")
        comma = Span(*token.span()) if token[0] == "," and follows_a_value else None
        previous = token[0]
    return blanked(text, extensions)


def _is_closed(comment: str) -> bool:
    return comment.startswith("//") or comment[2:].endswith("*/")


def _fault(text: str) -> Fault | None:
    def reject(word: str) -> NoReturn:
        """Python reads NaN and Infinity, which are not JSON."""
        words = (token for token in TOKEN.finditer(text) if token.lastgroup == "word")
        at = next(token.start() for token in words if re.match("NaN|-?Infinity", token[0]))
        raise json.JSONDecodeError(f"JSON has no {word}", text, at)

    try:
        json.loads(text, parse_int=str, parse_constant=reject)
    except json.JSONDecodeError as error:
        return _describe(text, error)
    return None


def _describe(text: str, error: json.JSONDecodeError) -> Fault:
    """Name the usual typos ourselves: Python's wording and position differ between versions."""
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if rest.startswith("/*") and "*/" not in rest[2:]:
        return Fault(Span(error.pos, error.pos + 2), "a comment is never closed")
    if rest.startswith(("//", "/*")):
        return Fault(Span(error.pos, error.pos + 2), "JSON allows no comments")
    if rest.startswith("```"):
        return Fault(Span(error.pos, error.pos + 3), "it holds a Markdown code fence")
    if cause := _LOOKALIKES.get(rest[:1]):
        return Fault(Span(error.pos, error.pos + 1), cause)
    if before.endswith(",") and rest.startswith(("}", "]")):
        return Fault(Span(len(before) - 1, len(before)), "JSON allows no trailing comma")
    message = (
        "JSON allows no trailing comma" if "trailing comma" in error.msg else error.msg.removesuffix(" at")
    )
    start = error.pos if rest.strip() else max(len(before) - 1, 0)
    return Fault(Span(start, min(start + 1, len(text))), message if text.strip() else "the file is empty")
