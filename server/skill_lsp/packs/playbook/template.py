"""Logic-less templates: `{{name}}`, `{{#name}}...{{/name}}` and `{{^name}}...{{/name}}`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from skill_lsp.model.edits import Edit
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import MAX_DEPTH, Fault

ESCAPE, VALUE, IF, UNLESS, END = "\\", "", "#", "^", "/"

# `${{ ... }}` belongs to GitHub Actions, and braces around anything but a name are somebody's code.
_TAG = r"\\\{\{|\{\{(?<!\$\{\{)[ \t]*+([#^/]?)[ \t]*+([^\W\d][\w.-]*+)[ \t]*+\}\}"

Value = str | bool


class Tag(NamedTuple):
    sigil: str
    name: str
    span: Span
    name_span: Span


class Section(NamedTuple):
    opener: Tag
    span: Span
    """Both of its tags included."""


class Filling(NamedTuple):
    edits: list[Edit]
    """In order, they turn the template into its output. A value is never read as a template again."""
    shown: list[Tag]
    """The tags outside hidden sections."""


class Template(NamedTuple):
    text: str
    start: int
    tags: list[Tag]
    sections: list[Section]
    fault: Fault | None = None

    @property
    def uses(self) -> list[Tag]:
        """Every tag that reads a variable."""
        return [tag for tag in self.tags if tag.sigil in (VALUE, IF, UNLESS)]

    def fill(self, values: Mapping[str, Value]) -> Filling:
        edits, shown = [], []
        hidden_from, hidden_depth = 0, 0
        for tag in self.tags:
            value = values.get(tag.name, "")
            if hidden_depth:
                hidden_depth += (tag.sigil in (IF, UNLESS)) - (tag.sigil == END)
                if not hidden_depth:
                    edits.append(Edit(Span(hidden_from, self._taken(tag).end), ""))
            elif tag.sigil in (IF, UNLESS) and bool(value) != (tag.sigil == IF):
                hidden_from, hidden_depth = self._taken(tag).start, 1
            else:
                text = str(value).lower() if isinstance(value, bool) else value
                edits.append(Edit(self._taken(tag), text if tag.sigil == VALUE else ""))
                shown.append(tag)
        return Filling(edits, shown)

    def _taken(self, tag: Tag) -> Span:
        """What a tag takes out of the text. A section's tag on a line of its own takes the line."""
        start, end = tag.span
        if tag.sigil == ESCAPE:
            return Span(start, start + 1)
        while start > self.start and self.text[start - 1] in " \t":
            start -= 1
        while end < len(self.text) and self.text[end] in " \t":
            end += 1
        is_alone = (start == self.start or self.text[start - 1] == "\n") and self.text[end : end + 1] in "\n"
        return Span(start, min(end + 1, len(self.text))) if is_alone and tag.sigil != VALUE else tag.span


def parse_template(text: str, start: int = 0) -> Template:
    tags = [
        Tag(match[1], match[2], Span(*match.span()), Span(*match.span(2)))
        if match[2]
        else Tag(ESCAPE, "", Span(*match.span()), Span(*match.span()))
        for match in re.compile(_TAG).finditer(text, start)
    ]
    return Template(text, start, tags, *_pair_up(tags))


def _pair_up(tags: list[Tag]) -> tuple[list[Section], Fault | None]:
    sections: list[Section] = []
    unclosed: list[Tag] = []
    for tag in tags:
        if tag.sigil in (IF, UNLESS):
            unclosed.append(tag)
            if len(unclosed) > MAX_DEPTH:
                return sections, Fault(tag.span, f"its sections nest deeper than {MAX_DEPTH} levels")
        elif tag.sigil == END:
            if not unclosed:
                return sections, Fault(tag.span, f"{written(tag)} closes no section")
            if unclosed[-1].name != tag.name:
                return sections, Fault(
                    tag.span, f"{written(tag)} comes while {written(unclosed[-1])} is open"
                )
            opener = unclosed.pop()
            sections.append(Section(opener, Span(opener.span.start, tag.span.end)))
    if unclosed:
        last = unclosed[-1]
        return sections, Fault(last.span, f"{written(last)} has no {written(last._replace(sigil=END))}")
    return sections, None


def written(tag: Tag) -> str:
    return "{{" + tag.sigil + tag.name + "}}"
