"""A bare protocol client that adds as little as it can to what it times."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

COMMAND = [sys.executable, "-P", "-m", "skill_lsp"]
_START = {"line": 0, "character": 0}
_CAPABILITIES = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}}}


class Client:
    """Starts a server on a folder and opens one file in it."""

    def __init__(self, root: Path, file: Path, cache: Path) -> None:
        self.started = time.perf_counter()
        self.text = file.read_text(encoding="utf-8")
        self.is_ready = False
        self.uri, self._version, self._requests = file.as_uri(), 1, 0
        self._answers: dict[int, Json] = {}
        environment = os.environ | {"SKILL_LSP_CACHE_DIR": str(cache)}
        self._process = subprocess.Popen(
            [*COMMAND, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        start = {"processId": None, "rootUri": root.as_uri(), "capabilities": _CAPABILITIES}
        self.answer(self.begin("initialize", start))
        self.opened = time.perf_counter()
        self._send({"method": "initialized", "params": {}})
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": self.text}
        self._send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def _send(self, message: Json) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _wait(self, wanted: Callable[[Json], bool]) -> Json:
        assert self._process.stdout
        while header := self._process.stdout.readline():
            self._process.stdout.readline()
            message: Json = json.loads(self._process.stdout.read(int(header.split(b":")[1])))
            if message.get("method") == "skill-lsp/status":
                self.is_ready = message["params"]["state"] == "ready"
            elif "method" not in message:
                self._answers[message["id"]] = message
            if wanted(message):
                return message
        raise SystemExit("The server exited.")

    def begin(self, method: str, params: Json) -> int:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        return self._requests

    def is_answered(self, request: int) -> bool:
        return request in self._answers

    def _response(self, request: int) -> Json:
        if not self.is_answered(request):
            self._wait(lambda _: self.is_answered(request))
        return self._answers.pop(request)

    def answer(self, request: int, may_be_empty: bool = False) -> Any:
        """A wrong answer could be a fast one, so a missing result ends the run."""
        response = self._response(request)
        if "result" not in response or not (response["result"] or may_be_empty):
            raise SystemExit(f"A request got no result: {response}")
        return response["result"]

    def round_trip(self) -> float:
        """Seconds for a request that takes no work."""
        started = time.perf_counter()
        self._response(
            self.begin("textDocument/hover", {"textDocument": {"uri": "untitled:"}, "position": _START})
        )
        return time.perf_counter() - started

    def about_file(self, **more: object) -> Json:
        return {"textDocument": {"uri": self.uri}, **more}

    def at(self, needle: str, **more: object) -> Json:
        before = self.text[: self.text.index(needle) + len(needle)]
        position = {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}
        return self.about_file(position=position, **more)

    def wait_for_diagnostics(self) -> None:
        def is_latest(message: Json) -> bool:
            params = message.get("params") or {}
            return (params.get("uri"), params.get("version")) == (self.uri, self._version)

        self._wait(is_latest)

    def wait_until_ready(self) -> None:
        if not self.is_ready:
            self._wait(lambda _: self.is_ready)

    def edit(self, text: str) -> float:
        """Seconds from the change to its diagnostics."""
        self._version += 1
        params = {
            "textDocument": {"uri": self.uri, "version": self._version},
            "contentChanges": [{"text": text}],
        }
        started = time.perf_counter()
        self._send({"method": "textDocument/didChange", "params": params})
        self.wait_for_diagnostics()
        return time.perf_counter() - started

    def tell_of_change(self, file: Path) -> None:
        changes = [{"uri": file.as_uri(), "type": 2}]
        self._send({"method": "workspace/didChangeWatchedFiles", "params": {"changes": changes}})

    def processor_seconds(self) -> float:
        """Used so far, to a hundredth."""
        status = Path(f"/proc/{self._process.pid}/stat")
        if status.exists():
            user, system = status.read_text().rpartition(")")[2].split()[11:13]
            return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
        minutes, seconds = subprocess.check_output(["ps", "-o", "time=", "-p", str(self._process.pid)]).split(
            b":"
        )
        return int(minutes) * 60 + float(seconds)

    def megabytes(self) -> float:
        """Resident memory."""
        status = Path(f"/proc/{self._process.pid}/status")
        if status.exists():
            return int(re.findall(r"VmRSS:\s*(\d+)", status.read_text())[0]) / 1024
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)])) / 1024
