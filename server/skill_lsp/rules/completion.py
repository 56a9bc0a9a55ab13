"""The question and the answer of a completion."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.model.quoting import one_line
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document

MAX_ITEMS = 200
STOP = "\0"
"""In an insertion: a place where the user goes on typing."""
_LONGEST_CONTEXT = 500
_REST_OF_FILE_PATH = re.compile(r"(?:[\w./%-]|\\ )*\.[A-Za-z][A-Za-z0-9]*")
_REST_OF_NAME = re.compile(r"[\w-]+(?:[:/][\w-]+)*/?", re.ASCII)

Category = Literal["file", "folder", "anchor", "name", "key", "value", "rule", "snippet"]


class Item(NamedTuple):
    label: str
    category: Category
    detail: str = ""
    """Plain text."""
    suffix: str = ""
    """Inserted after the label."""
    overwrites: int = 0
    """How many characters after the cursor it replaces too."""
    text: str = ""
    """For a snippet: what is inserted in place of the label."""
    insertion: str = ""
    """In place of the label. It may hold `STOP`s, and lines that are indented with tabs."""


class Completions(NamedTuple):
    span: Span
    """What was typed so far, which an item replaces."""
    items: list[Item]
    """Best first."""


class Cursor(NamedTuple):
    view: View
    role: Role
    document: Document
    offset: int

    @property
    def before(self) -> str:
        """The line up to the cursor."""
        start = max(self.document.lines.line_at(self.offset).start, self.offset - _LONGEST_CONTEXT)
        return self.document.text[start : self.offset]

    @property
    def after(self) -> str:
        return self.document.text[self.offset : self.offset + _LONGEST_CONTEXT].partition("\n")[0]

    @property
    def in_fence(self) -> bool:
        return self.document.zone(max(0, self.offset - 1)) == "fence"

    def offer(self, typed: str, items: Iterable[Item]) -> Completions:
        """Of items that fit `typed`, the first of each label. A label that would need masking is dropped."""
        unique: dict[str, Item] = {}
        for item in items:
            unique.setdefault(item.label, item)
        after = self.after

        def order(item: Item) -> tuple[bool, int]:
            """In the middle of a name, the name as it stands comes first."""
            is_there = item.label.startswith(typed) and after.startswith(item.label[len(typed) :])
            return not (is_there and _overwritten(typed, item, after)), rank(typed, item.label)

        shown = [
            item._replace(detail=one_line(item.detail, 200), overwrites=len(_overwritten(typed, item, after)))
            for item in sorted(unique.values(), key=order)[:MAX_ITEMS]
            if item.label == one_line(item.label)
        ]
        return Completions(Span(self.offset - len(typed), self.offset), shown)


def fits(typed: str, label: str) -> bool:
    return typed.lower() in label.lower()


def rank(typed: str, label: str) -> int:
    """Lower is better: the whole name, then its start, a folder's start, a word's start, and anywhere."""
    wanted, text = typed.lower(), label.lower().rstrip("/")
    last_part = re.split("[/:]", text)[-1]
    if wanted in (text, last_part):
        return 0
    if text.startswith(wanted) or last_part.startswith(wanted):
        return 1
    if f"/{wanted}" in text or f":{wanted}" in text:
        return 2
    if any(separator + wanted in text for separator in "-_. "):
        return 3
    return 4 if wanted in text else 5


def _overwritten(typed: str, item: Item, after: str) -> str:
    """The rest of the name or path that the cursor stands in. A word that only happens to follow stays."""
    is_path = item.category in ("file", "folder")
    match = (_REST_OF_FILE_PATH.match(after) if is_path else None) or _REST_OF_NAME.match(after)
    if not match:
        return ""
    rest, is_inside_a_word = match[0], typed[-1:] not in ("", "/", ":")
    if item.category == "folder":
        # The parts after this one stay, under the folder that is chosen.
        first, slash, _ = rest.partition("/")
        return first + slash if slash or is_inside_a_word else ""
    return rest if is_inside_a_word or match.re is _REST_OF_FILE_PATH or item.label.endswith(rest) else ""
