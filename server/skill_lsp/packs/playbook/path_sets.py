"""The paths that `scope` and `protected` stand for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from skill_lsp.model.globs import Patterns
from skill_lsp.syntax.data.nodes import Node

_ANY_NAME = "\ufffc"


class PathSet:
    """Globs from the repository's root. One that starts with `!` takes paths out again."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.entries: list[Node] = []
        self.exceptions: list[Node] = []
        for node in nodes:
            (self.exceptions if node.text.startswith("!") else self.entries).append(node)
        self._included = Patterns(_glob(node.text) for node in self.entries)
        self._excluded = Patterns(_glob(node.text) for node in self.exceptions)

    def holds(self, node: Node) -> bool:
        """Whether it has what another entry stands for, tried on a path that fits that entry and no narrower one."""
        path = re.sub(r"\*+|\?|\[[^\[\]]*\]", _ANY_NAME, _glob(node.text).replace("**", "*/*")).strip("/")
        path += f"/{_ANY_NAME}"
        return self._included.cover(path) and not self._excluded.cover(path)

    def beyond(self, other: PathSet) -> list[str]:
        """What it has and the other has not."""
        added = [node for node in self.entries if self.holds(node) and not other.holds(node)]
        return [node.text.lstrip("!") for node in (*added, *filter(self.holds, other.exceptions))]


def _glob(text: str) -> str:
    text = text.strip().lstrip("!").removeprefix("./").strip("/")
    return "**" if text in ("", ".") else text if text.startswith("*") else f"/{text}"
