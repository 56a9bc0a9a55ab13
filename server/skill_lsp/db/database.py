"""All that a `View` answers from. Only its owner holds it: the engine's `Workspace`, or a refactoring's trial."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from skill_lsp.db.facts import FactStore
from skill_lsp.db.questions import path_of_content_key
from skill_lsp.db.stages import CHECK
from skill_lsp.db.tree import Tree
from skill_lsp.model.files import Files
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.formats import format_of

_CHARACTERS_FOR_AN_ANSWER = 200


class Database:
    def __init__(self, files: Files, is_expected_to_be_ignored: Callable[[str], bool]) -> None:
        self.tree = Tree(files, is_expected_to_be_ignored)
        self.facts = FactStore()
        self.building = CHECK
        """The first stage that is not complete."""
        self.asked: set[str] = set()
        """The questions of the work in hand."""
        self.give_way: Callable[[], None] | None = None
        self._documents: dict[str, Document] = {}
        self._held_text = 0
        self._answers: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}

    def let_others_in(self) -> None:
        if self.give_way:
            asked = self.asked
            self.give_way()
            self.asked = asked

    def document(self, path: str) -> Document:
        self.let_others_in()
        if (document := self._documents.get(path)) is None:
            document = self._documents[path] = Document(self.tree.files.read(path), format_of(path))
            self._held_text += len(document.text)
        return document

    def recall(self, function: Callable[..., Any], view: object, arguments: tuple[Hashable, ...]) -> Any:
        """Call a function once, and log the questions that it asked again for each caller."""
        if self.give_way:
            self.let_others_in()
        key = (function, arguments)
        if known := self._answers.get(key):
            self.asked.update(known[1])
            return known[0]
        outer, self.asked = self.asked, set()
        try:
            answer = function(view, *arguments)
            self._answers[key] = answer, tuple(self.asked)
        finally:
            outer |= self.asked
            self.asked = outer
        return answer

    def forget(self, keys: set[str]) -> None:
        """Drop what was worked out from these questions."""
        self._answers = {key: known for key, known in self._answers.items() if keys.isdisjoint(known[1])}
        for key in keys:
            if (path := path_of_content_key(key)) is not None:
                self._documents.pop(path, None)

    def release(self, path: str, beyond: int) -> None:
        """Drop one document if more than so many characters are held. Those that came first thus stay."""
        if self._held_text > beyond and (document := self._documents.pop(path, None)):
            self._held_text -= len(document.text)

    def trim(self, characters: int) -> None:
        """Bound memory: once this much text is held, drop all that can be worked out again."""
        self.asked = set()
        if self._held_text > characters or len(self._answers) > characters // _CHARACTERS_FOR_AN_ANSWER:
            self._documents, self._answers, self._held_text = {}, {}, 0
            self.tree.forget_lookups()
