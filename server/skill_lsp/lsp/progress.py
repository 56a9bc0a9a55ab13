"""Progress in the client, for work long enough to notice."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable

from lsprotocol import types

from skill_lsp.lsp.connection import Connection

_INTERVAL_SECONDS = 0.3


class Progress:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._due = time.monotonic() + _INTERVAL_SECONDS
        self._token = ""
        self._state = "not asked"

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._state == "begun":
            self._send(types.WorkDoneProgressEnd())
        self._state = "ended"

    def show(self, status: Callable[[], str]) -> bool:
        """True each time that there is something to show."""
        if time.monotonic() < self._due:
            return False
        self._due = time.monotonic() + _INTERVAL_SECONDS
        if self._state == "begun":
            self._send(types.WorkDoneProgressReport(message=status()))
        elif self._state == "not asked" and self._connection.client_can("window.work_done_progress"):
            self._token, self._state = str(uuid.uuid4()), "asked"
            self._connection.window_work_done_progress_create(
                types.WorkDoneProgressCreateParams(self._token), self._begin
            )
        return True

    def _begin(self, *_: object) -> None:
        self._send(types.WorkDoneProgressBegin("Indexing agent files"))
        if self._state == "ended":
            self._send(types.WorkDoneProgressEnd())
        else:
            self._state = "begun"

    def _send(self, value: object) -> None:
        self._connection.progress(types.ProgressParams(self._token, value))
