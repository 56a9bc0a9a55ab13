"""Forked copies of the server."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import os
import warnings
from collections.abc import Callable

from skill_lsp.project import parallel


def fork_server(work: Callable[[], None]) -> int:
    """Returns the new process's ID. It lets go of the client's pipes, which must close when the server ends."""

    def detach_and_work() -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)
        gc.disable()
        work()

    with warnings.catch_warnings():
        # Python warns of other threads. They only wait, and hold nothing that the copy uses.
        warnings.simplefilter("ignore", DeprecationWarning)
        return parallel.fork(detach_and_work)


def run_aside(work: Callable[[], None]) -> None:
    """Work whose result the server does not need, done in a copy where the system can fork."""
    if hasattr(os, "fork"):
        with contextlib.suppress(OSError):
            asyncio.get_running_loop().run_in_executor(None, os.waitpid, fork_server(work), 0)
            return
    work()
