"""The background work of one root: indexing, checking and publishing, in short slices."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from operator import call

from lsprotocol import types

from skill_lsp.db.stages import CHECK, REACH
from skill_lsp.engine.workspace import TooManyFilesError
from skill_lsp.lsp import announcing
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.crossings import Roots
from skill_lsp.lsp.diagnostics import Publisher
from skill_lsp.lsp.forking import run_aside
from skill_lsp.lsp.inventory import Inventory
from skill_lsp.lsp.progress import Progress
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.slices import Pause
from skill_lsp.lsp.watching import Watcher
from skill_lsp.model.settings import CONFIG_FILE

logger = logging.getLogger(__name__)

_STORE_SECONDS = 600
_FILES_STORED_IN_A_PAUSE = 500


class Worker:
    def __init__(
        self, connection: Connection, root: Root, roots: Roots, send_status: Callable[[], None]
    ) -> None:
        self.root = root
        self.publisher = Publisher(connection, root, roots)
        self.inventory = Inventory(root)
        self._send_status = send_status
        self.is_busy = True
        self._connection = connection
        self._next_store = 0.0
        self._has_work = asyncio.Event()
        self._has_news = asyncio.Event()
        self.watcher = Watcher(connection, root, self.wake, self._tidy_up)
        root.indexers.on_progress = self.wake
        jobs = (self._work(), self.watcher.run(), self._announce())
        self._tasks = [asyncio.create_task(job) for job in jobs]
        self.wake()

    def wake(self) -> None:
        self._has_work.set()

    def stop(self) -> None:
        """Ends the work, and leaves what it has found in the cache."""
        for task in self._tasks:
            task.cancel()
        try:
            self.root.store_at_the_end()
        except Exception:
            logger.exception("Could not store the cache")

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
            has_more = self._step()
            root.to_show_again |= root.workspace.take_rechecked()
            while root.to_show_again and not pause.is_due:
                path = root.to_show_again.pop()
                others_changed |= path not in edited
                self.publisher.publish(path)
            root.trim()
            has_more |= bool(root.to_show_again)
            if not has_more and not root.workspace.awaits(CHECK):
                break
            if progress.show(root.status) and not self.is_busy:
                self.is_busy = True
                self._send_status()
            if has_more:
                await pause()
            else:
                await self._has_work.wait()
                self._has_work.clear()
        if others_changed or root.rewritten:
            self.watcher.note_use()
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

    def _step(self) -> bool:
        """Open files do not wait for the other processes' share of the checks."""
        root = self.root
        has_more = root.step()
        if root.view.has_finished(REACH):
            for path in root.buffers:
                root.workspace.check_now(path)
            if root.has_answered_early:
                root.has_answered_early = False
                self._connection.refresh_early_answers()
        return has_more

    def _answer_edits(self) -> None:
        """Finish a short backlog first. Behind a long one, show what is already certain."""
        root = self.root
        if not root.unanswered:
            return
        is_indexed, workspace = root.finish_short_backlog(), root.workspace
        for path in list(root.unanswered):
            if not is_indexed and path != CONFIG_FILE:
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

    def _tidy_up(self) -> None:
        """Requests leave parsed text behind."""
        self.root.trim()
        is_due = time.monotonic() > self._next_store and not self.root.unanswered
        # A few files are stored sooner than a process is started.
        is_large = len(self.root.workspace.findings) > _FILES_STORED_IN_A_PAUSE
        if is_due and self.root.project.store_cache(run_aside if is_large else call):
            self._next_store = time.monotonic() + _STORE_SECONDS
