"""The server: its roots, and the loop that feeds it."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import sys
import threading
from importlib import import_module
from typing import Any

from lsprotocol import types

from skill_lsp.db.stages import REACH
from skill_lsp.disk.roots import find_root, has_marker
from skill_lsp.engine.configuration import Configuration
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.roles import role_of
from skill_lsp.lsp import uris
from skill_lsp.lsp.announcing import announce
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.crossing_watch import CrossingWatch
from skill_lsp.lsp.root import Place, Root
from skill_lsp.lsp.transport import Protocol, read_messages
from skill_lsp.lsp.worker import Worker
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind

FEATURES = (
    "lifecycle",
    "documents",
    "code_actions",
    "definition",
    "references",
    "rename",
    "hover",
    "completion",
    "links",
    "symbols",
    "lenses",
    "prompt_requests",
    "rule_requests",
    "scorecards",
    "new_files",
    "report",
    "context",
)


class Server(Connection):
    def __init__(self, least_severity: Severity = "hint") -> None:
        super().__init__(least_severity)
        self.workers: dict[str, Worker] = {}
        """By the real path of each root."""
        self.open_files: dict[str, Place] = {}
        """By URI."""
        self.editor_settings = Configuration()
        self._status: dict[str, Any] = {}
        self._crossings = CrossingWatch(self)
        for name in FEATURES:
            import_module(f"skill_lsp.lsp.features.{name}").register(self)

    @property
    def roots(self) -> list[Root]:
        return [worker.root for worker in self.workers.values()]

    def root_at(self, absolute: str) -> Root | None:
        """The innermost root that holds a real path."""
        holding = (root for root in self.roots if root.project.disk.relative(absolute) is not None)
        return max(holding, key=lambda root: len(root.folder), default=None)

    def open_root(self, absolute: str) -> Root:
        """The root that `check` would choose for a real path, started if it is new."""
        known = self.root_at(absolute)
        folder = find_root(absolute, host_folders(), known.folder if known else None)
        if (
            known
            and not (has_marker(folder) and len(folder) > len(known.folder))
            and known.walks_to(absolute)
        ):
            return known
        if folder not in self.workers:
            encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
            root = Root(folder, types.PositionEncodingKind(encoding).value, self.editor_settings)
            self.workers[folder] = Worker(self, root, self, self._after_work)
            self.announce_other_roots()
        return self.workers[folder].root

    def drop_unused_roots(self) -> None:
        for folder, worker in list(self.workers.items()):
            if not worker.root.buffers and not worker.root.shown_folders:
                self.workers.pop(folder).stop()
                worker.publisher.clear()
                self.announce_other_roots()

    def stop_work(self) -> None:
        while self.workers:
            self.workers.popitem()[1].stop()

    def announce_other_roots(self) -> None:
        announce(self, map(Topic, ("inventory", "context", "report")))

    def place(self, uri: str) -> Place | None:
        """Where a URI is, with the text of its own tab and every edit so far. The index may be incomplete."""
        if (place := self.open_files.get(uri)) and place.root.bring_forward(place.path, uri):
            self.workers[place.root.folder].wake()
        return self._file_at(uri)

    async def indexed_place(self, uri: str, stage: int = REACH) -> Place | None:
        """Like `place`, once the index is complete up to a stage."""
        self.place(uri)
        return await self.indexed_file(uri, stage)

    async def indexed_file(self, uri: str, stage: int = REACH) -> Place | None:
        """For what a client asks unprompted, which must not choose between two tabs of one file."""
        if place := self._file_at(uri):
            await place.root.indexed(stage)
        return place if place and not place.root.refusal else None

    async def early_file(self, uri: str, refresh: str | None = None) -> Place | None:
        """Like `indexed_file`, without waiting for a long backlog. `refresh` is the capability to be asked again.

        Only the index can tell whether a plain Markdown file is imported, so for that one a client without it waits.
        """
        if not (place := self._file_at(uri)) or place.root.finish_short_backlog():
            return await self.indexed_file(uri)
        if refresh and self.client_can(refresh):
            place.root.has_answered_early = True
        elif role_of(place.view, place.path).kind is Kind.OTHER:
            await place.root.indexed()
        return None if place.root.refusal else place

    async def look_at_disk(self, root: Root) -> None:
        await root.look_at_disk()
        if worker := self.workers.get(root.folder):
            worker.wake()

    def _file_at(self, uri: str) -> Place | None:
        place = self.open_files.get(uri)
        if (
            not place
            and (absolute := uris.to_path(uri))
            and (root := self.root_at(os.path.realpath(absolute)))
        ):
            place = Place(root, root.path_of(uri) or "")
        if place:
            place.root.sync()
        return place

    def _after_work(self) -> None:
        self.send_status()
        for place in self._crossings.changed_among(self.open_files):
            place.root.to_show_again.add(place.path)
            self.workers[place.root.folder].wake()
            self.refresh_decorations()

    def send_status(self) -> None:
        counts = [worker.publisher.counts() for worker in self.workers.values()]
        status = {
            "state": "indexing" if any(worker.is_busy for worker in self.workers.values()) else "ready",
            "files": sum(len(root.workspace.findings) for root in self.roots),
            **{key: sum(each[key] for each in counts) for key in ("errors", "warnings")},
        }
        if status != self._status:
            self._status = status
            self.protocol.notify("skill-lsp/status", status)


class _Output:
    def __init__(self) -> None:
        self._stream = sys.stdout.buffer
        sys.stdout = sys.stderr  # A stray print must not corrupt the protocol.

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError:
            os._exit(1)  # The client has gone.

    def close(self) -> None:
        self._stream.flush()


async def _run(least_severity: Severity) -> None:
    server, loop = Server(least_severity), asyncio.get_running_loop()
    protocol = server.protocol
    assert isinstance(protocol, Protocol)
    protocol.set_writer(_Output())
    closed = asyncio.Event()
    gc.freeze()
    # A collection pauses for as long as its generation is large, and little here makes cycles.
    gc.set_threshold(10_000, 3, 10_000)

    def read() -> None:
        try:
            for body in read_messages(sys.stdin.buffer):
                loop.call_soon_threadsafe(protocol.receive, body)
        finally:
            loop.call_soon_threadsafe(closed.set)

    threading.Thread(target=read, daemon=True).start()
    await closed.wait()
    server.stop_work()


def serve(least_severity: Severity = "hint") -> int:
    """Serve on standard input and output until the client says `exit` or goes."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    try:
        asyncio.new_event_loop().run_until_complete(_run(least_severity))
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    return 0
