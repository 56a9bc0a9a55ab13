"""The background work of one root: indexing, checking and watching the disk, in short slices."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable

from lsprotocol import types

from skill_lsp.db.stages import CHECK, REACH
from skill_lsp.engine.workspace import TooManyFilesError
from skill_lsp.lsp import announcing
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.diagnostics import Publisher, RootAt
from skill_lsp.lsp.inventory import Inventory
from skill_lsp.lsp.progress import Progress
from skill_lsp.lsp.root import Pause, Root
from skill_lsp.model.settings import CONFIG_FILE

logger = logging.getLogger(__name__)

_SHORT_BACKLOG = 30
_HELD_CHARACTERS = 500_000
_POLL_SECONDS = 1.0
_POLL_SECONDS_WHEN_WATCHED = 10.0
_ENTRIES_POLLED_A_SECOND = 3000
"""Keeps polling to a few per cent of one core."""
_STORE_SECONDS = 600


class Worker:
    def __init__(
        self, connection: Connection, root: Root, root_at: RootAt, send_status: Callable[[], None]
    ) -> None:
        self.root = root
        self.publisher = Publisher(connection, root, root_at)
        self.inventory = Inventory(root)
        self._send_status = send_status
        self.is_busy = True
        self._connection = connection
        self._next_store = 0.0
        self._has_work = asyncio.Event()
        self._disk_changed = asyncio.Event()
        self._has_news = asyncio.Event()
        self._tasks = [asyncio.create_task(job) for job in (self._work(), self._watch(), self._announce())]
        self.wake()

    def wake(self) -> None:
        self._has_work.set()

    def look_at_disk(self) -> None:
        self._disk_changed.set()

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.publisher.clear()

    async def _work(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            try:
                with Progress(self._connection) as progress:
                    await self._catch_up(progress)
            except TooManyFilesError as error:
                self.root.refusal = str(error)
                self._connection.window_show_message(
                    types.ShowMessageParams(types.MessageType.Error, f"skill-lsp: {error}")
                )
            except Exception:
                logger.exception("Checking failed on one file; going on with the rest")
                await asyncio.sleep(0.1)
                self.wake()

    async def _catch_up(self, progress: Progress) -> None:
        root, pause = self.root, Pause()
        others_changed = False
        while not root.refusal:
            root.sync()
            edited = set(root.unanswered)
            self._answer_edits()
            has_more = root.workspace.step()
            root.to_show_again |= root.workspace.take_rechecked()
            while root.to_show_again:
                path = root.to_show_again.pop()
                others_changed |= path not in edited
                self.publisher.publish(path)
            root.workspace.trim(_HELD_CHARACTERS)
            if not has_more:
                break
            if progress.show(root.workspace) and not self.is_busy:
                self.is_busy = True
                self._send_status()
            await pause()
        self.publisher.publish(CONFIG_FILE)
        self.publisher.follow_baseline()
        self.publisher.publish_folders()
        self.is_busy = False
        self._send_status()
        # Costs are worked out on request, so no finding shows that an importer's has changed.
        others_changed |= any(root.buffers.keys() - {path} for path in root.rewritten)
        root.rewritten.clear()
        if others_changed:
            self._connection.refresh_decorations()
        if root.answers.outdated and self._connection.client_offers(announcing.CAPABILITY):
            self._has_news.set()

    def _answer_edits(self) -> None:
        """Finish a short backlog first. Behind a long one, show what is already certain."""
        root, workspace = self.root, self.root.workspace
        if not root.unanswered:
            return
        while workspace.backlog <= _SHORT_BACKLOG and workspace.step(CHECK):
            pass
        for path in list(root.unanswered):
            if not workspace.view.has_finished(REACH) and path != CONFIG_FILE:
                self.publisher.publish(path, [result.finding for result in workspace.results(path)])
                workspace.recheck(path)
                continue
            workspace.check_now(path)
            self.publisher.publish(path)

    async def _announce(self) -> None:
        while True:
            await self._has_news.wait()
            self._has_news.clear()
            try:
                await announcing.announce_changes(self._connection, self.root, self.inventory)
            except Exception:
                logger.exception("Could not say what has changed")

    async def _watch(self) -> None:
        """A client's file events only say when to look: they miss files, and Neovim on Linux sends none."""
        while True:
            disk = self.root.project.disk
            seconds = _POLL_SECONDS_WHEN_WATCHED if self._connection.client_watches else _POLL_SECONDS
            seconds = max(seconds, (len(disk.files) + len(disk.folders)) / _ENTRIES_POLLED_A_SECOND)
            timer = asyncio.get_running_loop().call_later(seconds, self._disk_changed.set)
            await self._disk_changed.wait()
            timer.cancel()
            self._disk_changed.clear()
            try:
                await self.root.look_at_disk()
                is_due = time.monotonic() > self._next_store and not self.root.unanswered
                if is_due and self.root.project.store_cache():
                    self._next_store = time.monotonic() + _STORE_SECONDS
            except Exception:
                logger.exception("Could not look at the disk")
            self.wake()
