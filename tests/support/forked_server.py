"""A real server process without its start-up: each is forked from one that has done the imports."""

import asyncio
import contextlib
import multiprocessing
import os
import pkgutil
import socket
import sys
import threading

from pygls.io_ import run_async

import skill_lsp
from skill_lsp.lsp.server import serve

_CONTEXT = multiprocessing.get_context("forkserver" if hasattr(os, "fork") else "spawn")
_MODULES = (module.name for module in pkgutil.walk_packages(skill_lsp.__path__, "skill_lsp."))
_CONTEXT.set_forkserver_preload([name for name in _MODULES if not name.endswith("__main__")])


def _serve_on(connection, environment):
    os.environ.update(environment)
    with connection.makefile("r") as sys.stdin, connection.makefile("w") as output:
        sys.stdout = output
        os._exit(serve())


@contextlib.asynccontextmanager
async def forked_server(client):
    """Connects a pygls client to a new server for the length of a `with` block."""
    ours, theirs = socket.socketpair()
    process = _CONTEXT.Process(target=_serve_on, args=(theirs, dict(os.environ)), daemon=True)
    process.start()
    theirs.close()
    reader, writer = await asyncio.open_connection(sock=ours)
    client.protocol.set_writer(writer)
    reading = asyncio.create_task(
        run_async(threading.Event(), reader, client.protocol, None, client.report_server_error)
    )
    test = asyncio.current_task()

    def stop_waiting(_):
        test.cancel("The server has ended")

    reading.add_done_callback(stop_waiting)
    try:
        yield
    finally:
        reading.remove_done_callback(stop_waiting)
        reading.cancel()
        writer.close()
        process.kill()
        process.join()
