"""One stage's part of a workspace's state: what is due, what each file gave, and what each asked."""

from __future__ import annotations

from skill_lsp.db.facts import Facts, FactStore
from skill_lsp.engine.ledger import Ledger


class StageState:
    def __init__(
        self, facts: dict[str, Facts] | None = None, questions: dict[str, bytes] | None = None
    ) -> None:
        self.due: dict[str, None] = {}
        """Paths, as an ordered set."""
        self.facts = facts or {}
        """By path: those that are published."""
        self._unpublished: dict[str, Facts] = {}
        self._ledger = Ledger(questions)

    @property
    def questions(self) -> dict[str, bytes]:
        return self._ledger.questions

    @property
    def is_finished(self) -> bool:
        return not self.due and not self._unpublished

    def has_run(self, path: str) -> bool:
        return path in self._ledger.questions

    def schedule_askers(self, keys: bytes) -> None:
        self.due.update(dict.fromkeys(self._ledger.askers(keys)))

    def record(self, path: str, questions: bytes, facts: Facts) -> None:
        self.due.pop(path, None)
        self._ledger.record(path, questions)
        self._hold(path, facts)

    def adopt(self, path: str, questions: bytes, facts: Facts, store: FactStore) -> set[str]:
        """Like `record`, but published at once."""
        self.due.pop(path, None)
        self._unpublished.pop(path, None)
        self._ledger.record(path, questions)
        return self._publish_one(path, facts, store)

    def drop(self, path: str) -> None:
        self.due.pop(path, None)
        self._ledger.drop(path)
        self._hold(path, {})

    def _hold(self, path: str, facts: Facts) -> None:
        if facts or path in self.facts:
            self._unpublished[path] = facts
        else:
            self._unpublished.pop(path, None)

    def publish(self, store: FactStore) -> set[str]:
        """Returns the questions that now have another answer."""
        changed: set[str] = set()
        for path, new in self._unpublished.items():
            changed |= self._publish_one(path, new, store)
        self._unpublished = {}
        return changed

    def _publish_one(self, path: str, new: Facts, store: FactStore) -> set[str]:
        old = self.facts.pop(path, {})
        if new:
            self.facts[path] = new
        return store.replace(path, old, new)
