"""The tree of a TOML text, however broken. Whether it is valid is for `toml_text.py`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import MAX_DEPTH, MAX_NODES, UNCLOSED, Node, TooComplexError, missing_value

_SPACE = re.compile(r"[ \t]*+")
_GAP = re.compile(r"(?:\s++|#[^\n]*+)*+")
_REST_OF_LINE = re.compile(r"[^\n]*+")
_BARE_KEY = re.compile(r"""[^\s.=\[\]{},#"']++""")
_WORD = re.compile(r"""\d{4}-\d\d-\d\d \d[\d:.+Zz-]*+|[^\s=\[\]{},#"']++""")
_NEW_PAIR = re.compile(r"[\w.-]++[ \t]*+=")
_STRINGS = {
    '"""': re.compile(r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}', re.S),
    "'''": re.compile(r"'''(?:[^']++|'(?!''))*+'{3,5}"),
    '"': re.compile(r'"(?:[^"\\\n]++|\\.)*+"'),
    "'": re.compile(r"'[^'\n]*+'"),
}
_LONGEST_NUMBER = 59


class _Table:
    """A table while it is read: headers and dotted keys can add to it from anywhere in the text."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self._pairs: list[tuple[Node, Node | _Table | list[_Table]]] = []
        self._children: dict[str, _Table | list[_Table]] = {}

    def table(self, keys: Sequence[Node]) -> _Table:
        """The table under these keys, made where there is none. In an array of tables, the latest."""
        table = self
        for key in keys:
            table = table.child(key)
        return table

    def child(self, key: Node) -> _Table:
        if key.text not in self._children:
            self._add(key, _Table(key.span))
        child = self._children[key.text]
        return child[-1] if isinstance(child, list) else child

    def append_table(self, key: Node) -> _Table:
        table, tables = _Table(key.span), self._children.get(key.text)
        if isinstance(tables, list):
            tables.append(table)
        else:
            self._add(key, [table])
        return table

    def put(self, key: Node, value: Node) -> None:
        self._pairs.append((key, value))

    def _add(self, key: Node, child: _Table | list[_Table]) -> None:
        self._children[key.text] = child
        self._pairs.append((key, child))

    def as_node(self, depth: int, style: str = "") -> Node:
        if depth > MAX_DEPTH:
            raise TooComplexError
        pairs = tuple((key, _as_node(value, depth + 1)) for key, value in self._pairs)
        end = max([self.span.end, *(value.span.end for _, value in pairs)])
        return Node("map", Span(self.span.start, end), style=style, pairs=pairs)


def _as_node(value: Node | _Table | list[_Table], depth: int) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, _Table):
        return value.as_node(depth)
    items = tuple(table.as_node(depth + 1) for table in value)
    return Node("list", Span(items[0].span.start, items[-1].span.end), items=items)


class TomlReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._budget = MAX_NODES
        self.newer_syntax: list[Span] = []
        """Line ends, comments and trailing commas in inline tables, which only TOML 1.1 allows."""

    def read(self) -> Node:
        """Raises `TooComplexError` past the limits."""
        root = current = _Table(Span(0, 0))
        self._skip(_GAP)
        while self._at < len(self._text):
            if self._accept("["):
                current = self._header(root)
            else:
                self._pair(current, 0)
            self._skip(_REST_OF_LINE)
            self._skip(_GAP)
        return root.as_node(0)

    def _skip(self, pattern: re.Pattern[str]) -> Span:
        start, match = self._at, pattern.match(self._text, self._at)
        self._at = match.end() if match else start
        return Span(start, self._at)

    def _accept(self, mark: str) -> bool:
        if not self._text.startswith(mark, self._at):
            return False
        self._at += len(mark)
        return True

    def _spend(self, depth: int) -> None:
        self._budget -= 1
        if self._budget < 0 or depth > MAX_DEPTH:
            raise TooComplexError

    def _header(self, root: _Table) -> _Table:
        is_array = self._accept("[")
        keys = self._keys()
        if is_array and keys:
            return root.table(keys[:-1]).append_table(keys[-1])
        return root.table(keys)

    def _keys(self) -> list[Node]:
        keys: list[Node] = []
        while True:
            self._skip(_SPACE)
            key = self._string()
            if not key:
                span = self._skip(_BARE_KEY)
                if span.start == span.end:
                    return keys
                key = Node("string", span, span.of(self._text))
            self._spend(len(keys))
            keys.append(key)
            self._skip(_SPACE)
            if not self._accept("."):
                return keys

    def _pair(self, table: _Table, depth: int) -> bool:
        """False if no key stands here."""
        keys = self._keys()
        if not keys:
            return False
        value = None
        if self._accept("="):
            self._skip(_SPACE)
            value = self._value(depth + len(keys))
        table.table(keys[:-1]).put(keys[-1], value or missing_value(self._at))
        return True

    def _value(self, depth: int) -> Node | None:
        self._spend(depth)
        start = self._at
        if self._accept("["):
            return self._array(start, depth)
        if self._accept("{"):
            return self._inline_table(start, depth)
        return self._string() or self._word()

    def _array(self, start: int, depth: int) -> Node:
        items = []
        while True:
            end = self._at
            self._skip(_GAP)
            if self._accept("]"):
                break
            if self._accept(","):
                continue
            item = None if _NEW_PAIR.match(self._text, self._at) else self._value(depth + 1)
            if not item:
                self._at = end  # The `]` is missing, and the table goes on.
                break
            items.append(item)
        return Node("list", Span(start, self._at), style="[", items=tuple(items))

    def _inline_table(self, start: int, depth: int) -> Node:
        table = _Table(Span(start, start))
        gaps: list[Span] = []
        trailing_comma: list[Span] = []
        follows_a_pair = False
        while True:
            gap = self._skip(_GAP)
            if "\n" in gap.of(self._text):
                gaps.append(gap)
            if self._accept("}"):
                self.newer_syntax += gaps + trailing_comma
                break
            if self._accept(","):
                trailing_comma = [Span(self._at - 1, self._at)] if follows_a_pair else []
                follows_a_pair = False
            elif self._pair(table, depth):
                trailing_comma, follows_a_pair = [], True
            else:
                self._at = gap.start  # The `}` is missing, and a header may follow.
                break
        table.span = Span(start, self._at)
        return table.as_node(depth, "{")

    def _string(self) -> Node | None:
        start = self._at
        quotes = next((quotes for quotes in _STRINGS if self._text.startswith(quotes, start)), None)
        if not quotes:
            return None
        span = self._skip(_STRINGS[quotes])
        if span.start == span.end:
            # Without its end, a long string holds all the rest. Searching again from each line would be quadratic.
            self._at = len(self._text) if len(quotes) > 1 else self._skip(_REST_OF_LINE).end
            return Node("string", Span(start, self._at), self._text[start + 1 : self._at], UNCLOSED)
        written = span.of(self._text)
        value = _evaluated(written) if "\\" in written or len(quotes) > 1 else None
        return Node(
            "string", span, value if isinstance(value, str) else written[len(quotes) : -len(quotes)], quotes
        )

    def _word(self) -> Node | None:
        span = self._skip(_WORD)
        word = span.of(self._text)
        if not word:
            return None
        value = _evaluated(word) if len(word) <= _LONGEST_NUMBER else None
        if isinstance(value, bool):
            return Node("boolean", span, word)
        return (
            Node("number", span, str(value)) if isinstance(value, int | float) else Node("string", span, word)
        )


def _evaluated(written: str) -> object:
    try:
        return tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        return None
