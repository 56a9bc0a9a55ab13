"""The anchors that a link can point at: GitHub's heading slugs and explicit ids."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from skill_lsp.model.lazy import lazy
from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown.blocks import Heading

_MARKUP = re.compile(r"`([^`]*)`|!\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]*)\]\([^()]*\)|</?[A-Za-z][^<>]*>")
_UNDERSCORE_EMPHASIS = re.compile(r"(?<![\w`])(_{1,2})([^_]+)\1(?![\w`])")
_EXPLICIT = re.compile(r"""<[A-Za-z][^<>]{0,300}?\b(?:id|name)=["']?([^"'\s<>]+)|\{#([\w-]+)\}""")


class Anchors(dict[str, Span]):
    @lazy
    def by_loose_name(self) -> dict[str, str]:
        return {_loose(name): name for name in reversed(self)}


def _loose(name: str) -> str:
    # The invisible selector after an emoji survives in some slugs and not in others.
    return name.lower().replace("\ufe0f", "")


def slug(heading: str) -> str:
    if "_" in heading:
        heading = _UNDERSCORE_EMPHASIS.sub(r"\2", heading)
    text = _MARKUP.sub(lambda match: match[1] or match[2] or "", heading)
    if "&" in text:
        from html import unescape

        text = unescape(text)
    text = unicodedata.normalize("NFC", text).lower()
    return re.sub(r"[^\w -]|[²³¹¼-¾⁰⁴-⁹₀-₉]", _keep_marks, text).replace(" ", "-")


def _keep_marks(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]).startswith("M") else ""


def find_anchors(headings: Iterable[Heading], codeless: str) -> Anchors:
    anchors = Anchors()
    repeats: dict[str, int] = {}
    for heading in headings:
        base = name = slug(heading.text)
        while name in anchors:
            repeats[base] = repeats.get(base, 0) + 1
            name = f"{base}-{repeats[base]}"
        anchors[name] = heading.text_span
    for match in _EXPLICIT.finditer(codeless):
        anchors.setdefault(match[1] or match[2], Span(*match.span(match.lastindex or 0)))
    return anchors


def match_anchor(written: str, anchors: Anchors) -> str | None:
    """The anchor that a fragment means. Browsers on GitHub ignore its case."""
    written = unicodedata.normalize("NFC", written).removeprefix("user-content-")
    return written if written in anchors else anchors.by_loose_name.get(_loose(written))
