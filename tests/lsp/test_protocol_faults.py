"""Every request is answered, and the server goes when its client does."""

import subprocess
import sys

import pytest

from support.editor import TIMEOUT
from support.wire import serving
from support.workspaces import write_files

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED = -32002, -32800


@pytest.fixture
def wire(tmp_path):
    with serving(write_files(tmp_path, {"CLAUDE.md": "# Orchard\n\n@docs/gide.md\n"})) as wire:
        yield wire


def symbols(wire):
    return wire.ask("textDocument/documentSymbol", textDocument=wire.document("CLAUDE.md"))


def test_requests_out_of_turn(wire):
    assert symbols(wire)["error"]["code"] == NOT_INITIALIZED
    wire.open("CLAUDE.md")
    assert wire.ask("initialize", capabilities=7)["error"]["code"] == INVALID_PARAMS
    wire.initialize()
    assert wire.ask("initialize", capabilities={})["error"]["code"] == INVALID_REQUEST
    assert symbols(wire)["result"]
    assert wire.ask("shutdown")["result"] is None
    assert symbols(wire)["error"]["code"] == INVALID_REQUEST
    wire.send({"method": "exit"})
    assert wire.process.wait(TIMEOUT) == 0


def test_malformed_messages(wire):
    wire.initialize()
    wire.send(b"{", b"\xff\xfe\x00", b"[" * 100_000, b"[]", b"7", b"{}")
    wire.until(lambda: len(wire.answers(None)) == 6)
    assert [each["error"]["code"] for each in wire.answers(None)] == [PARSE_ERROR] * 3 + [INVALID_REQUEST] * 3

    wire.write(b"Content-Length: many\r\n\r\nContent-Length: -4\r\n\r\nnoise\r\n\r\n")
    wire.write(b'Content-Length: 5\r\n\r\n{"longer": "than declared"}')
    wire.send({"id": "never asked", "result": None}, {"id": [], "error": 1})
    wire.notify("textDocument/didOpen", textDocument=3)
    wire.notify("textDocument/didClose", textDocument=wire.document("never-opened.md"))
    wire.send(wire.edit("never-opened.md", 2, ""), {"method": "$/cancelRequest", "params": {"id": {}}})
    wire.send({"id": 1, "method": "workspace/symbol", "params": {"query": ""}}, header=b"content-length")
    assert "result" in wire.answer(1)
    wire.write(b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n")
    assert symbols(wire)["result"]


def test_requests_that_cannot_be_served(wire):
    wire.initialize()
    requests = [
        ({"method": "no/suchMethod"}, NO_SUCH_METHOD),
        ({"method": "$/unknown"}, NO_SUCH_METHOD),
        ({"method": "textDocument/moniker", "params": {}}, INVALID_PARAMS),
        ({"method": "textDocument/hover"}, INVALID_PARAMS),
        ({"method": "textDocument/hover", "params": {"position": "top"}}, INVALID_PARAMS),
        ({"method": "textDocument/hover", "jsonrpc": "1.0"}, INVALID_REQUEST),
        ({"method": 7}, INVALID_REQUEST),
        ({}, INVALID_REQUEST),
        ({"method": "initialized", "params": {}}, INVALID_REQUEST),
        ({"method": "workspace/executeCommand", "params": {"command": "unknown"}}, INVALID_PARAMS),
    ]
    wire.send(*({"id": number, **request} for number, (request, _) in enumerate(requests)))
    assert [wire.answer(number)["error"]["code"] for number in range(len(requests))] == [
        code for _, code in requests
    ]


def test_every_feature_answers_once_whatever_it_is_asked(wire):
    from skill_lsp.lsp.server import Server

    wire.initialize()
    far = {"line": 9999, "character": 9999}
    common = {"position": far, "range": {"start": far, "end": far}, "newName": "", "query": "", "files": []}
    common["context"] = {"diagnostics": [], "includeDeclaration": True, "triggerKind": 1}
    uris = [wire.document(path)["uri"] for path in ("CLAUDE.md", "gone.md", "")] + [
        "untitled:1",
        "file:///%00",
    ]
    shapes = [None, [], {}, "text", *({**common, "uri": uri, "textDocument": {"uri": uri}} for uri in uris)]
    requests = [
        {"id": f"{method} {number}", "method": method, "params": shape}
        for method in Server().protocol.fm.features.keys() - {"shutdown"}
        for number, shape in enumerate(shapes)
    ]
    wire.send(*requests, {"id": "odd", "method": "workspace/symbol", "params": {"query": ""}, "error": 1})
    answers = {request["id"]: wire.answer(request["id"]) for request in requests}
    assert wire.answer("odd") and symbols(wire)["result"]
    assert [request for request in answers if len(wire.answers(request)) != 1] == []
    assert [request for request, each in answers.items() if each.get("error", {}).get("code") == -32603] == []


def test_cancelled_requests_and_those_pending_at_shutdown_are_answered_once(wire):
    write_files(wire.root, {f"commands/c{number}.md": f"# Command {number}\n" for number in range(300)})
    wire.initialize()
    slow = {"method": "workspace/symbol", "params": {"query": "command"}}
    for number in range(20):
        wire.send({"id": number, **slow}, {"method": "$/cancelRequest", "params": {"id": number}})
    outcomes = {wire.answer(number).get("error", {}).get("code") for number in range(20)}
    assert outcomes <= {CANCELLED, None} and CANCELLED in outcomes
    wire.notify("$/cancelRequest", id=0)
    wire.until_shown("CLAUDE.md", "REF-01")
    wire.send({"id": 20, **slow}, {"id": 21, "method": "shutdown"})
    assert wire.answer(20) and wire.answer(21)
    assert [len(wire.answers(number)) for number in range(22)] == [1] * 22


def test_exit_without_shutdown_is_a_failure(wire):
    wire.initialize()
    wire.send({"method": "exit", "params": {}})
    assert wire.process.wait(TIMEOUT) == 1


def test_the_server_exits_when_its_input_ends_mid_message(wire):
    wire.initialize()
    wire.write(b'Content-Length: 500\r\n\r\n{"jsonrpc"')
    wire.process.stdin.close()
    assert wire.process.wait(TIMEOUT) == 0


def test_the_server_exits_when_its_client_dies_and_leaves_the_input_open(wire):
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as client:
        wire.initialize(processId=client.pid)
        assert symbols(wire)["result"]
    assert wire.process.wait(TIMEOUT) == 1
