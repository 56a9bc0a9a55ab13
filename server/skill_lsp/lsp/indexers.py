"""The processes that work off a long backlog on all cores, for one root."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import pickle
import socket
from collections.abc import Callable

from skill_lsp.db.stages import CHECK, LAY_OUT
from skill_lsp.lsp.forking import fork_server
from skill_lsp.project import parallel
from skill_lsp.project.background import Report, Status, index_and_report, take_in
from skill_lsp.project.project import Project

logger = logging.getLogger(__name__)

_LENGTH_BYTES = 8
_NICENESS_OF_CHECKS = 5
_MOST_BUFFERED_BYTES = 32 * 1024 * 1024


class Indexers:
    def __init__(self, project: Project) -> None:
        self.status = ""
        self.on_progress: Callable[[], None] = lambda: None
        self._project = project
        self._progress = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._have_failed = False

    def start_if_worthwhile(self) -> None:
        workspace = self._project.workspace
        if self._task or self._have_failed or not workspace.view.has_finished(LAY_OUT):
            return
        if (processes := parallel.process_count(workspace.most_due)) == 1:
            return
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                process = fork_server(lambda: self._index(processes, theirs, ours))
        except OSError:
            self._have_failed = True
            return
        workspace.hand_over()
        self._task = asyncio.create_task(self._take_in(ours))

        def clean_up(_: object) -> None:
            self._task, self.status = None, ""
            asyncio.get_running_loop().run_in_executor(None, parallel.end, process)
            workspace.take_back()
            self._tell_of_progress()

        self._task.add_done_callback(clean_up)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def progress(self) -> None:
        await self._progress.wait()

    def _tell_of_progress(self) -> None:
        self._progress.set()
        self._progress.clear()
        self.on_progress()

    def _index(self, processes: int, connection: socket.socket, other_end: socket.socket) -> None:
        """In the new process."""
        other_end.close()

        def send(report: Report) -> None:
            data = pickle.dumps(report)
            connection.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)

        index_and_report(self._project, processes, send, _give_way_to_requests)

    async def _take_in(self, connection: socket.socket) -> None:
        reader, writer = await asyncio.open_connection(sock=connection, limit=_MOST_BUFFERED_BYTES)
        try:
            while self._is_wanted():
                length = int.from_bytes(await reader.readexactly(_LENGTH_BYTES))
                report: Report = pickle.loads(await reader.readexactly(length))
                if isinstance(report, Status):
                    self.status = report.text
                else:
                    take_in(self._project, report)
                self._tell_of_progress()
                await asyncio.sleep(0)
        except Exception:
            self._have_failed = True
            logger.exception("Indexing on several cores failed; going on with one")
        finally:
            writer.close()

    def _is_wanted(self) -> bool:
        return self._project.workspace.awaits(CHECK)


def _give_way_to_requests(processes: list[int]) -> None:
    """Whoever has waited for the index now needs a core, and nobody waits for the checks of closed files."""
    for process in processes:
        with contextlib.suppress(OSError):
            os.setpriority(
                os.PRIO_PROCESS, process, os.getpriority(os.PRIO_PROCESS, process) + _NICENESS_OF_CHECKS
            )
