"""Messages in and out, such that every request gets an answer.

pygls leaves a request unanswered when its parameters or its result do not fit the protocol, or when it comes
after `shutdown`; stalls on a lower-case header; and keeps a future for every notification.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from itertools import count
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol

logger = logging.getLogger(__name__)

_LARGEST_MESSAGE = 256 * 1024 * 1024
_PARSE_ERROR, _INVALID_REQUEST, _INVALID_PARAMS, _INTERNAL_ERROR, _NOT_INITIALIZED = (
    -32700,
    -32600,
    -32602,
    -32603,
    -32002,
)

ARRIVAL: ContextVar[int] = ContextVar("arrival", default=0)
"""The number of the message being handled. A coroutine may start only after later ones, and keeps its own."""
_arrivals = count(1)


def read_messages(stream: BinaryIO) -> Iterator[bytes]:
    length = 0
    while line := stream.readline(65536):
        # After a message with a wrong length, its tail stands before the next header.
        _, header, value = line.lower().rpartition(b"content-length:")
        if header and value.strip().isdigit() and len(value) < 20:
            length = min(int(value), _LARGEST_MESSAGE)
        elif length and not line.strip():
            yield stream.read(length)
            length = 0


class RefusalError(JsonRpcException):
    """Declines a request, with a message for the user."""

    def __init__(self, message: str) -> None:
        super().__init__(message, types.LSPErrorCodes.RequestFailed.value)


class Protocol(LanguageServerProtocol):
    def receive(self, body: bytes) -> None:
        ARRIVAL.set(next(_arrivals))
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            self._fail(None, _PARSE_ERROR, "The message is not JSON.")
            return
        if not isinstance(data, dict) or not isinstance(data.get("method", ""), str):
            self._fail(
                data.get("id") if isinstance(data, dict) else None, _INVALID_REQUEST, "This is no request."
            )
        elif refusal := self._refusal(data):
            if "id" in data or "method" not in data:
                self._fail(data.get("id"), *refusal)
        else:
            self._dispatch(data)

    def _refusal(self, data: dict[str, Any]) -> tuple[int, str] | None:
        method = data.get("method")
        if method == types.EXIT or (method is None and ("result" in data or "error" in data)):
            return None
        if method is None or data.get("jsonrpc") != "2.0":
            return _INVALID_REQUEST, "This is no JSON-RPC 2.0 request."
        if "id" in data and ("error" in data or _is_notification(method)):
            return _INVALID_REQUEST, f"This is no valid request for {method}."
        if self._shutdown:
            return _INVALID_REQUEST, "The server is shutting down."
        if (self._workspace is None) != (method == types.INITIALIZE):
            is_early = self._workspace is None
            return (
                (_NOT_INITIALIZED, "Send initialize first.")
                if is_early
                else (_INVALID_REQUEST, "Already initialized.")
            )
        return None

    def _dispatch(self, data: dict[str, Any]) -> None:
        method = data.get("method", "")
        if method == types.INITIALIZE and isinstance(data.get("params"), dict):
            _drop_value_sets(data["params"].get("capabilities"))
        elif (method and method not in types.METHOD_TO_TYPES) or method == types.TEXT_DOCUMENT_DID_CHANGE:
            data.setdefault("params", {})
        try:
            message: Any = self.structure_message(data)
            self.handle_message(message)
        except Exception:
            logger.exception("Could not handle %s", method or "a response")
            if "id" in data and method:
                self._fail(
                    data["id"], _INVALID_PARAMS, f"The parameters of {method} do not fit the protocol."
                )
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        error = None if future.cancelled() else future.exception()
        if isinstance(error, RefusalError):
            self._request_futures.pop(msg_id, None)
            self._fail(msg_id, error.code, error.message)
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    def _send_data(self, data: Any) -> None:
        try:
            body = json.dumps(_as_plain_data(data), default=self._serialize_message).encode()
        except Exception:
            logger.exception("Could not encode a message")
            if hasattr(data, "result"):
                self._fail(data.id, _INTERNAL_ERROR, "The result could not be encoded.")
            return
        if self.writer:
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _fail(self, request: object, code: int, message: str) -> None:
        self._send_data({"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": message}})


def _as_plain_data(message: Any) -> Any:
    """The results of our own requests are plain already, and converting a large one would hold the loop."""
    if isinstance(message, JsonRPCResponseMessage):
        return {"id": message.id, "jsonrpc": message.jsonrpc, "result": message.result}
    return message


def _is_notification(method: str) -> bool:
    return method in types.METHOD_TO_TYPES and types.METHOD_TO_TYPES[method][1] is None


def _drop_value_sets(capabilities: object, depth: int = 0) -> None:
    """A newer client lists kinds that lsprotocol would reject. We use none of these lists."""
    if isinstance(capabilities, dict) and depth < 10:
        if isinstance(capabilities.get("valueSet"), list):
            capabilities["valueSet"] = []
        for value in capabilities.values():
            _drop_value_sets(value, depth + 1)
