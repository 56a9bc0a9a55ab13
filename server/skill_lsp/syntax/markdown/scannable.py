"""What the scans for references need of a parsed document."""

from __future__ import annotations

from typing import Protocol

from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.markdown.blocks import Fence
from skill_lsp.syntax.markdown.inline import CodeSpan, Link
from skill_lsp.syntax.markdown.references import Zone


class Scannable(Protocol):
    text: str

    @property
    def fields(self) -> Node: ...

    @property
    def fences(self) -> list[Fence]: ...

    @property
    def code_spans(self) -> list[CodeSpan]: ...

    @property
    def links(self) -> list[Link]: ...

    def zone(self, offset: int) -> Zone: ...
