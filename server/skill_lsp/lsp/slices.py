"""Long work in short slices, so that messages get in between."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from skill_lsp.engine.workspace import Workspace

_T = TypeVar("_T")

SLICE_SECONDS = 0.005


class Pause:
    """Await a call in a long loop: it yields to the event loop once a slice is used up."""

    def __init__(self) -> None:
        self._due = time.monotonic() + SLICE_SECONDS

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    async def __call__(self) -> None:
        if self.is_due:
            await asyncio.sleep(0)
            self._due = time.monotonic() + SLICE_SECONDS


class _Abandoned(BaseException):
    """No `Exception`, which would be taken for a rule's crash."""


class SlicedWork(Generic[_T]):
    """A plain function of the view, stopped between slices wherever it reads.

    A thread holds its stack meanwhile. That thread and the event loop take turns, and never run at once.
    """

    def __init__(self, workspace: Workspace, work: Callable[[], _T]) -> None:
        self.outcome: Future[_T] = Future()
        self._workspace = workspace
        self._works_turn, self._loops_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._due = 0.0
        self._is_abandoned = False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def advance(self) -> bool:
        """Work for one slice. True once there is an `outcome`."""
        self._due = time.monotonic() + SLICE_SECONDS
        self._workspace.on_work(self._give_way)
        self._works_turn.release()
        self._loops_turn.acquire()
        self._workspace.on_work(None)
        return self.outcome.done()

    def abandon(self) -> None:
        self._is_abandoned = True
        while not self.outcome.done():
            self.advance()

    def _run(self, work: Callable[[], _T]) -> None:
        self._works_turn.acquire()
        try:
            self.outcome.set_result(work())
        except BaseException as error:
            self.outcome.set_exception(error)
        self._loops_turn.release()

    def _give_way(self) -> None:
        if time.monotonic() >= self._due:
            self._loops_turn.release()
            self._works_turn.acquire()
        if self._is_abandoned:
            raise _Abandoned
