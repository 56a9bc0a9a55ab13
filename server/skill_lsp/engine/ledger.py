"""Which piece of work asked which questions."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterator
from zlib import crc32

_FEW_KEYS = 12
_RECENT_KEYS = 32


def pack_keys(keys: Collection[str]) -> bytes:
    """Keys as checksums, four bytes each. A collision only costs a needless rerun."""
    joined = "\0".join(keys).encode("utf-8", "surrogatepass")
    return array("I", list(map(crc32, joined.split(b"\0")))).tobytes() if keys else b""


class Ledger:
    """The questions of one stage, by file.

    A full reverse index would outweigh the rest of the server. Typing changes the same few keys again and
    again, so only the askers of recently changed keys are indexed.
    """

    def __init__(self, questions: dict[str, bytes] | None = None) -> None:
        self.questions = questions or {}
        self._askers: dict[bytes, set[str]] = {}

    def record(self, path: str, asked: bytes) -> None:
        self.questions[path] = asked
        for key, askers in self._askers.items():
            (askers.add if key in asked else askers.discard)(path)

    def drop(self, path: str) -> None:
        for askers in self._askers.values():
            askers.discard(path)
        self.questions.pop(path, None)

    def askers(self, keys: bytes) -> Iterator[str]:
        if not self.questions:
            return
        if len(keys) > 4 * _FEW_KEYS:
            wanted = set(array("I", keys))
            yield from (
                path for path, asked in self.questions.items() if not wanted.isdisjoint(array("I", asked))
            )
            return
        for key in (keys[at : at + 4] for at in range(0, len(keys), 4)):
            if (askers := self._askers.pop(key, None)) is None:
                askers = {path for path, asked in self.questions.items() if key in asked}
            self._askers[key] = askers
            yield from sorted(askers)
        while len(self._askers) > _RECENT_KEYS:
            del self._askers[next(iter(self._askers))]
