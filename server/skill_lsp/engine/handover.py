"""What a workspace notes while a copy of it, in other processes, does its work."""

from __future__ import annotations

from array import array

from skill_lsp.engine.ledger import pack_keys


class Handover:
    """The copy knows of no later change, so its work holds only where it asked nothing that has changed since."""

    def __init__(self, first_stage: int) -> None:
        self.first_stage = first_stage
        """This stage and those after it are still left to the copy."""
        self.adopted_keys: set[str] = set()
        """The questions that the copy's facts have changed, in the stages that it is now delivering."""
        self._changes: set[int] = set()

    @property
    def changes(self) -> bytes:
        """The questions that have another answer here than in the copy."""
        return array("I", self._changes).tobytes()

    def note_changes(self, keys: set[str]) -> None:
        self._changes.update(array("I", pack_keys(keys)))

    def outdates(self, questions: bytes) -> bool:
        return not self._changes.isdisjoint(array("I", questions))
