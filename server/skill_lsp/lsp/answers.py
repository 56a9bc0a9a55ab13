"""Answers to the client's requests, each followed until a question that it asked has another answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from skill_lsp.db.view import View
from skill_lsp.engine.ledger import Ledger
from skill_lsp.engine.workspace import Workspace

_T = TypeVar("_T")


class Topic(NamedTuple):
    """What an answer is about."""

    request: str
    subject: str = ""


class Answers:
    def __init__(self, workspace: Workspace) -> None:
        self.outdated: set[Topic] = set()
        """Followed until they changed, and not asked about since. The announcer empties this."""
        self._topics: dict[str, Topic] = {}
        """By their names in the ledger."""
        self._on_any_change: set[Topic] = set()
        self._kept: dict[Topic, Any] = {}
        self.move_to(workspace)

    def move_to(self, workspace: Workspace) -> None:
        """Other settings mean another workspace, for which nothing is known."""
        self.outdated |= {*self._topics.values(), *self._on_any_change}
        self._topics, self._on_any_change, self._kept = {}, set(), {}
        self._workspace, self._ledger = workspace, Ledger()
        workspace.on_change(self._note_change)

    def follow(self, topic: Topic, work: Callable[[View], _T]) -> _T:
        """Work an answer out, and note when it is outdated. So is a refusal, at the next change."""
        self._on_any_change.add(topic)
        answer, questions = self._workspace.traced(work)
        self._on_any_change.discard(topic)
        self._ledger.record(name := repr(topic), questions)
        self._topics[name] = topic
        self.outdated.discard(topic)
        return answer

    def follow_everything(self, topic: Topic) -> None:
        """For an answer that rests on more than the view, such as on findings."""
        self._on_any_change.add(topic)
        self.outdated.discard(topic)

    def is_current(self, topic: Topic) -> bool:
        """Whether what `follow` last gave still holds."""
        return repr(topic) in self._topics

    def has(self, topic: Topic) -> bool:
        return topic in self._kept

    def keep(self, topic: Topic, work: Callable[[View], _T]) -> _T:
        """Like `follow`, but the work is done again only once its answer is outdated."""
        if topic not in self._kept:
            self._kept[topic] = self.follow(topic, work)
        answer: _T = self._kept[topic]
        return answer

    def _note_change(self, questions: bytes) -> None:
        self.outdated |= self._on_any_change
        self._on_any_change.clear()
        if not self._topics:
            return
        for name in set(self._ledger.askers(questions)):
            self._ledger.drop(name)
            self.outdated.add(topic := self._topics.pop(name))
            self._kept.pop(topic, None)
