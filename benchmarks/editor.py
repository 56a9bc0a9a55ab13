"""What the user of an editor waits for."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path
from statistics import median

from client import COMMAND, Client
from measuring import add_probe, in_turns, ratio_row, row, timed

_IN_THE_LINK = "](references/"
_WHOLE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
_WITH_USES = {"context": {"includeDeclaration": True}}
_COLD_STARTS = 3


def measure_editor(root: Path, probe: Path, scratch: Path, edits: int) -> None:
    alone = scratch / "alone"
    lone_probe = add_probe(alone)
    start, lone_start = in_turns(
        5,
        lambda: _first_diagnostics(root, probe, scratch),
        lambda: _first_diagnostics(alone, lone_probe, scratch),
    )
    ratio_row("First diagnostics against the file alone", start, lone_start, 2)
    cold = _cold_starts(root, probe, scratch)
    with Client(alone, lone_probe, scratch / "alone-cache") as client:
        client.wait_until_ready()
        lone_edit = type_prose(client, 300)
    with Client(root, probe, scratch / "editor-cache") as client:
        client.wait_for_diagnostics()
        row("Longest hold of the loop, first index", "", _longest_hold_while_indexing(client), 100, "ms")
        hold, request = _longest_hold_by_a_request(client)
        row("Longest hold of the loop, any request", request, hold, 100, "ms")
        ratio_row("Repeated inventory against a cold check", _repeated_inventory(client), cold, 0.03)
        edit = type_prose(client, 300)
        row("Edit to diagnostics, p95", "", edit, 60, "ms")
        ratio_row("The same against the file alone", edit, lone_edit, 2, "ms")
        before = client.megabytes()
        type_prose(client, edits, pause=0)
        after = client.megabytes()
        row("Server memory", "", max(before, after), 150, "MB")
        ratio_row(f"Its growth over {edits:,} edits", after, before, 1.1, "MB")


def type_prose(client: Client, edits: int, pause: float = 0.02) -> float:
    """The 95th percentile, in milliseconds."""
    samples = []
    for number in range(edits):
        samples.append(client.edit(f"{client.text}\nTyping {'some words ' * (number % 7)}{number}"))
        time.sleep(pause)
    return sorted(samples)[int(edits * 0.95)] * 1000


def _first_diagnostics(root: Path, probe: Path, scratch: Path) -> float:
    with Client(root, probe, Path(tempfile.mkdtemp(dir=scratch))) as client:
        client.wait_for_diagnostics()
        return time.perf_counter() - client.started


def _cold_starts(root: Path, probe: Path, scratch: Path) -> float:
    """With no cache, from the opening of the file. Returns the seconds of a cold check."""
    samples = []
    for _ in range(_COLD_STARTS):
        cold = timed([*COMMAND, "check", "--no-cache"], root, scratch).seconds
        with Client(root, probe, Path(tempfile.mkdtemp(dir=scratch))) as client:
            requests = [
                client.begin("textDocument/documentLink", client.about_file()),
                client.begin("textDocument/inlayHint", client.about_file(range=_WHOLE_FILE)),
                client.begin("textDocument/hover", client.at(_IN_THE_LINK)),
                client.begin("textDocument/completion", client.at(_IN_THE_LINK)),
            ]
            uses = client.begin("textDocument/references", client.at(_IN_THE_LINK, **_WITH_USES))
            for request in requests:
                client.answer(request)
            served = time.perf_counter() - client.opened
            client.answer(uses)
            samples.append((cold, served, time.perf_counter() - client.opened))
    cold, served, found = map(median, zip(*samples, strict=True))
    ratio_row("Links, costs, hover, completion against a cold check", served, cold, 0.15)
    ratio_row("Find references against a cold check", found, cold, 1)
    return float(cold)


def _longest_hold_while_indexing(client: Client) -> float:
    slowest = 0.0
    while True:
        for method in ("hover", "definition", "completion"):
            started = time.perf_counter()
            client.answer(client.begin(f"textDocument/{method}", client.at(_IN_THE_LINK)))
            slowest = max(slowest, time.perf_counter() - started)
        if client.is_ready:
            return slowest * 1000
        time.sleep(0.02)


def _longest_hold_by_a_request(client: Client) -> tuple[float, str]:
    """While each request is at work, others that take no work go to and fro."""
    folder = client.uri.rpartition("/")[0]
    requests = {
        "textDocument/references": client.at("name: bench", **_WITH_USES),
        "textDocument/rename": client.at("name: bench", newName="renamed-probe"),
        "workspace/willRenameFiles": {"files": [{"oldUri": folder, "newUri": f"{folder}-moved"}]},
        "textDocument/codeLens": client.about_file(),
        "textDocument/codeAction": client.about_file(range=_WHOLE_FILE, context={"diagnostics": []}),
        "workspace/symbol": {"query": ""},
        "skill-lsp/inventory": {},
        "skill-lsp/report": {},
        "skill-lsp/context": {"uri": client.uri},
        "skill-lsp/readers": {"uri": client.uri},
        "skill-lsp/render": {"uri": client.uri},
        "skill-lsp/scorecard": {"uri": client.uri},
    }
    holds = []
    for method, params in requests.items():
        request = client.begin(method, params)
        while not client.is_answered(request):
            holds.append((client.round_trip() * 1000, method))
        client.answer(request, may_be_empty=True)
    return max(holds)


def _repeated_inventory(client: Client) -> float:
    """After a keystroke, as an editor asks for it."""
    samples = []
    for number in range(9):
        client.edit(f"{client.text}\n{number}")
        started = time.perf_counter()
        client.answer(client.begin("skill-lsp/inventory", {}))
        samples.append(time.perf_counter() - started)
    return median(samples)
