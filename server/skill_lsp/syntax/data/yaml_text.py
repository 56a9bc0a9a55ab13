"""YAML, through PyYAML's pure loader: the extension cannot carry the C one, and the two disagree."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_COMPLEX,
    Data,
    Fault,
    Node,
    TooComplexError,
    Type,
)

if TYPE_CHECKING:
    import yaml

MAX_YAML_LENGTH = 256 * 1024

_NUMBER = re.compile(r"[-+]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?", re.ASCII)
# Words, a quoted text or a list of either, with nothing else that YAML gives a meaning to.
_QUOTED = r'"[^"\\\n]*+"'
_SCALAR = rf"(?:\w(?:[^:#\n]|:(?=\S)|(?<=\S)\#)*+|{_QUOTED} *+)"
_FLOW_ITEM = rf"(?:\w[\w.-]*+|{_QUOTED})"
_SIMPLE_PAIR = re.compile(
    rf"([A-Za-z_][\w-]{{0,99}}):(?: +({_SCALAR})| +(\[{_FLOW_ITEM}(?:, *{_FLOW_ITEM})*+\])"
    rf"|\n( *)(- {_SCALAR}(?:\n\4- {_SCALAR})*+))(?:\n|\Z)"
)


def scalar_type(text: str) -> Type:
    """The type of an unquoted scalar, by YAML 1.2 as the hosts' JavaScript parsers read it."""
    if text in ("", "~", "null", "Null", "NULL"):
        return "null"
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return "boolean"
    return "number" if _NUMBER.fullmatch(text) else "string"


def parse_yaml(text: str, offset: int = 0) -> Data:
    """Parse text that starts at `offset` in its file."""
    simple = _simple_map(text, offset)
    return Data(simple) if simple else load_yaml(text, offset)


def _simple_map(text: str, offset: int) -> Node | None:
    """Most frontmatter is plain values and lists of them, and needs no loader."""
    if not text or not text.replace("\n", "").isprintable():
        return None
    pairs, position = [], 0
    while position < len(text):
        if not (match := _SIMPLE_PAIR.match(text, position)):
            return None
        key = Node(scalar_type(match[1]), Span(offset + position, offset + match.end(1)), match[1])
        if match[2]:
            value = _simple_scalar(match[2], offset + match.start(2))
        else:
            group, pattern = (3, f"({_FLOW_ITEM})") if match[3] else (5, "- (.*)")
            found = re.compile(pattern).finditer(text, *match.span(group))
            items = tuple(_simple_scalar(item[1], offset + item.start(1)) for item in found)
            span = Span(
                offset + match.start(group), offset + match.end(3) if match[3] else items[-1].span.end
            )
            value = Node("list", span, style="[" if match[3] else "", items=items)
        pairs.append((key, value))
        position = match.end()
    return Node("map", Span(offset, pairs[-1][1].span.end), pairs=tuple(pairs))


def _simple_scalar(written: str, start: int) -> Node:
    written = written.rstrip(" ")
    span = Span(start, start + len(written))
    return (
        Node("string", span, written[1:-1], '"')
        if written[0] == '"'
        else Node(scalar_type(written), span, written)
    )


def load_yaml(text: str, offset: int = 0) -> Data:
    import yaml

    def failed(at: int, message: str) -> Data:
        at = min(at, max(len(text.rstrip()) - 1, 0))
        end = text.find("\n", at)
        span = Span(offset + at, offset + (len(text) if end < 0 else end))
        return Data(Node("map", Span(offset, offset)), Fault(span, message))

    if len(text) > MAX_YAML_LENGTH:
        return failed(0, f"it is longer than {MAX_YAML_LENGTH // 1024} KB")
    if re.search(rf"(?:[\[{{] *){{{MAX_DEPTH}}}", text):
        return failed(0, TOO_COMPLEX)
    # YAML allows a tab as a separator, though this loader does not; nor is U+2028 a line end to a host.
    spaced = re.sub(
        r"(?<=\S) *+\t[ \t]*|^[ \t]++$|[\x85\u2028\u2029]", lambda gap: " " * len(gap[0]), text, flags=re.M
    )
    try:
        root = yaml.compose(spaced, yaml.BaseLoader)
        return Data(_Converter(text, offset).convert(root, 0) if root else Node("null", Span(offset, offset)))
    except yaml.MarkedYAMLError as error:
        unfinished = error.context_mark and re.search("quoted scalar|simple key|flow", error.context or "")
        mark = error.context_mark if unfinished else error.problem_mark or error.context_mark
        at = mark.index if mark else 0
        return failed(
            *_hidden_cause(text, at) or (at, " ".join(filter(None, (error.problem, error.context))))
        )
    except yaml.reader.ReaderError as error:
        return failed(error.position, "it holds a control character")
    except (RecursionError, TooComplexError):
        return failed(0, TOO_COMPLEX)
    except (ValueError, OverflowError):
        return failed(0, "it holds an escape that is no character")


def _hidden_cause(text: str, at: int) -> tuple[int, str] | None:
    """A cause that is hard to see, on the line where the loader stopped or the one above."""
    start = text.rfind("\n", 0, at) + 1
    above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    for line in (start, above):
        if gap := re.compile(r" *+(?:[\w-]++:|-)?(\xa0)").match(text, line):
            return gap.start(1), "a no-break space (U+00A0) stands where a plain space is needed"
    if text[at : at + 1] == "\t":
        return at, "a tab stands where only spaces are allowed"
    return (at, "it holds a Markdown code fence") if text.startswith("```", start) else None


class _Converter:
    """Copies PyYAML's graph into a tree, counting so that aliases cannot blow it up."""

    def __init__(self, text: str, offset: int) -> None:
        self._text = text
        self._offset = offset
        self._budget = min(MAX_NODES, 1000 + 10 * len(text))

    def convert(self, node: yaml.Node, depth: int) -> Node:
        self._budget -= 1
        if self._budget < 0 or depth > MAX_DEPTH:
            raise TooComplexError
        start, end = node.start_mark.index, node.end_mark.index
        while end > start and self._text[end - 1] in " \t\n":
            end -= 1
        span = Span(self._offset + start, self._offset + end)
        if isinstance(node.value, str):
            self._budget -= len(node.value) // 100
            style = getattr(node, "style", None) or ""
            return Node("string" if style else scalar_type(node.value), span, node.value, style)
        flow = getattr(node, "flow_style", False)
        if getattr(node, "id", "") == "sequence":
            items = tuple(self.convert(item, depth + 1) for item in node.value)
            return Node("list", span, style="[" if flow else "", items=items)
        pairs = tuple(
            (self.convert(key, depth + 1), self.convert(value, depth + 1)) for key, value in node.value
        )
        return Node("map", span, style="{" if flow else "", pairs=pairs)
