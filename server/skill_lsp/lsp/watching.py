"""Noticing changes on disk at a cost that does not show.

A client's file events say where to look at once. They miss files, and Neovim on Linux sends none, so everything is
polled as well, the more seldom the longer that takes.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Iterable

from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.root import Root

logger = logging.getLogger(__name__)

_LEAST_SECONDS = 1.0
_LEAST_SECONDS_WHEN_WATCHED = 10.0
_SHARE_OF_A_CORE_WHEN_IDLE = 0.005
_SHARE_OF_A_CORE_WHEN_IN_USE = 0.03


def seconds_between_polls(cost: float, is_in_use: bool, client_watches: bool) -> float:
    """`cost` is the processor time of one poll."""
    if is_in_use:
        return max(_LEAST_SECONDS, cost / _SHARE_OF_A_CORE_WHEN_IN_USE)
    least = _LEAST_SECONDS_WHEN_WATCHED if client_watches else _LEAST_SECONDS
    return max(least, cost / _SHARE_OF_A_CORE_WHEN_IDLE)


class Watcher:
    def __init__(
        self,
        connection: Connection,
        root: Root,
        on_change: Callable[[], None],
        after_poll: Callable[[], None],
    ) -> None:
        self._connection = connection
        self._root = root
        self._on_change = on_change
        self._after_poll = after_poll
        self._is_called = asyncio.Event()
        self._named: set[str] = set()
        self._wants_poll = False
        self._is_in_use = False
        self._last_poll = time.monotonic()
        self._cost = 0.0

    def look_at(self, paths: Iterable[str]) -> None:
        self._named.update(paths)
        if self._named:
            self._is_called.set()

    def look_everywhere(self) -> None:
        self._wants_poll = True
        self._is_called.set()

    def note_use(self) -> None:
        """Where something has changed, more may have, so the next poll comes sooner."""
        if not self._is_in_use:
            self._is_in_use = True
            self._is_called.set()

    async def run(self) -> None:
        while True:
            timer = asyncio.get_running_loop().call_later(self._seconds_to_poll(), self.look_everywhere)
            await self._is_called.wait()
            timer.cancel()
            self._is_called.clear()
            try:
                if await self._look():
                    self._on_change()
            except Exception:
                logger.exception("Could not look at the disk")
                self._on_change()

    def _seconds_to_poll(self) -> float:
        between = seconds_between_polls(self._cost, self._is_in_use, self._connection.client_watches)
        return self._last_poll + between - time.monotonic()

    async def _look(self) -> bool:
        named, self._named = self._named, set()
        if not self._wants_poll:
            return bool(named) and (await self._root.look_at_disk(named)).has_changes
        self._wants_poll = self._is_in_use = False
        try:
            look = await self._root.look_at_disk()
        finally:
            self._last_poll = time.monotonic()
        self._cost = look.processor_seconds
        self._after_poll()
        return look.has_changes
