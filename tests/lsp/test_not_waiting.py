"""Nobody waits for the index or for another request. These tests hold work back, and never measure time."""

import sys
import time
from collections import defaultdict
from pathlib import Path

import pytest

from skill_lsp.cli.targets import open_workspace
from skill_lsp.disk.cache import cache_folder
from support.editor import TIMEOUT
from support.wire import serving
from support.workspaces import check_json, write_files

RUN, GUIDE = "commands/run.md", "docs/guide.md"
FILES = {
    ".git/HEAD": "",
    ".claude-plugin/plugin.json": '{"name": "farm"}',
    RUN: "---\ndescription: Run\n---\nSee [the guide](../docs/guide.md).\n@../docs/guide.md\n",
    GUIDE: "# Guide\n\n## Dates\n",
    **{
        f"commands/step-{number}.md": "---\ndescription: Step\n---\nUse /farm:run on [it](../docs/guide.md#dates).\n"
        for number in range(320)
    },
}
REFRESHING = {
    "workspace": {"codeLens": {"refreshSupport": True}, "inlayHint": {"refreshSupport": True}},
    "textDocument": {"documentLink": {"dynamicRegistration": True}},
}
WHOLE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
IN_THE_LINK = {"line": 3, "character": 24}

ON_TWO_CORES = """
import os, sys, time
from skill_lsp.engine.workspace import Workspace
from skill_lsp.lsp import indexers, server, slices, worker
from skill_lsp.project import parallel

gate, index, run, server_id = sys.argv[1], indexers.index_and_report, Workspace._run, os.getpid()
parallel.process_count = lambda files: 2 if files > 300 else 1
slices.SLICE_SECONDS, worker._FILES_STORED_IN_A_PAUSE = 0.0001, 300

def index_once_let(*arguments):
    while not os.path.exists(gate) and os.getppid() == server_id:
        time.sleep(0.01)
    if not os.path.isdir(gate):
        index(*arguments)

def noted_run(workspace, stage, path):
    with open(f"{gate}.runs", "a") as runs:
        print("server" if os.getpid() == server_id else os.getpid(), file=runs)
    return run(workspace, stage, path)

indexers.index_and_report, Workspace._run = index_once_let, noted_run
os._exit(server.serve())
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="There the server indexes by itself.")


@pytest.fixture
def gate(tmp_path):
    """The other processes start to index once this is a file, and die if it is a folder."""
    return tmp_path / "gate"


@pytest.fixture
def wire(tmp_path, gate):
    root = write_files(tmp_path / "farm", FILES)
    with serving(root, [sys.executable, "-P", "-c", ON_TWO_CORES, str(gate)]) as wire:
        yield wire


def result(wire, method, path=RUN, **params):
    return wire.ask(f"textDocument/{method}", textDocument=wire.document(path), **params)["result"]


def references(wire, request):
    params = {
        "textDocument": wire.document(RUN),
        "position": IN_THE_LINK,
        "context": {"includeDeclaration": False},
    }
    return {"id": request, "method": "textDocument/references", "params": params}


def until_ready(wire):
    wire.until(
        lambda: wire.sent("skill-lsp/status") and wire.sent("skill-lsp/status")[-1]["state"] == "ready"
    )


def loud_findings(wire):
    found = defaultdict(list)
    for finding in check_json(wire.root, "--no-cache", "--show", "warning"):
        found[wire.document(finding["path"])["uri"]].append(finding["rule"])
    return found


@pytest.mark.parametrize("capabilities", [{}, REFRESHING])
def test_an_open_file_is_served_before_the_index(wire, capabilities):
    wire.initialize(capabilities=capabilities)
    wire.open(RUN)
    assert [link["target"] for link in result(wire, "documentLink")] == [wire.document(GUIDE)["uri"]] * 2
    assert [hint["label"] for hint in result(wire, "inlayHint", range=WHOLE_FILE)] == ["~5 tokens"]
    assert "Guide" in result(wire, "hover", position=IN_THE_LINK)["contents"]["value"]
    assert result(wire, "completion", position=IN_THE_LINK)["items"]
    assert [symbol["name"] for symbol in result(wire, "documentSymbol")] == ["description"]
    assert {status["state"] for status in wire.sent("skill-lsp/status")} == {"indexing"}


def test_lenses_that_need_the_index_arrive_by_refresh(wire, gate):
    def titles():
        return [lens["command"]["title"] for lens in result(wire, "codeLens")]

    wire.initialize(capabilities=REFRESHING)
    wire.open(RUN)
    (cost,) = titles()
    assert "tokens" in cost and not wire.sent("workspace/codeLens/refresh")
    gate.touch()
    wire.until(lambda: wire.sent("workspace/codeLens/refresh") and wire.sent("client/registerCapability"))
    assert titles()[:2] == ["referenced by 320", cost]

    (asked,) = [each for each in wire.received if each.get("method") == "client/registerCapability"]
    (links,) = asked["params"]["registrations"]
    assert (links["method"], links["registerOptions"]) == (
        "textDocument/documentLink",
        {"documentSelector": []},
    )
    wire.send({"id": asked["id"], "result": None})
    (ended,) = wire.until(lambda: wire.sent("client/unregisterCapability"))
    assert ended["unregisterations"][0]["id"] == links["id"]


def test_a_client_that_cannot_be_refreshed_gets_whole_lenses_late(wire, gate):
    wire.initialize()
    wire.open(RUN)
    wire.send(
        {"id": "lenses", "method": "textDocument/codeLens", "params": {"textDocument": wire.document(RUN)}}
    )
    assert result(wire, "documentLink") and not wire.answers("lenses")
    gate.touch()
    assert wire.answer("lenses")["result"][0]["command"]["title"] == "referenced by 320"


def test_the_first_index_is_built_by_other_processes(wire, gate):
    gate.touch()
    wire.initialize()
    until_ready(wire)
    runs = gate.with_suffix(".runs").read_text().split()
    assert len(set(runs) - {"server"}) == 2 and runs.count("server") < 5


@pytest.mark.parametrize("they_die", [False, True])
def test_a_change_during_the_first_index_counts(wire, gate, they_die):
    wire.initialize()
    wire.open(GUIDE)
    wire.send(references(wire, "uses"))
    wire.until(lambda: wire.sent("textDocument/publishDiagnostics"))
    wire.send(wire.edit(GUIDE, 2, "# Guide\n\n## Times\n"))
    assert "result" in wire.ask("textDocument/hover", textDocument=wire.document(GUIDE), position=IN_THE_LINK)
    (gate.mkdir if they_die else gate.touch)()
    assert len(wire.answer("uses")["result"]) == 322
    write_files(wire.root, {GUIDE: "# Guide\n\n## Times\n"})
    expected = loud_findings(wire)
    assert len(expected) >= 320
    wire.until(lambda: all(wire.shown().get(uri) == rules for uri, rules in expected.items()))


def test_a_long_request_lets_others_in_and_answers_for_the_latest_text(wire, gate):
    gate.touch()
    wire.initialize()
    wire.open(RUN)
    until_ready(wire)
    hover = {"textDocument": wire.document(RUN), "position": IN_THE_LINK}
    wire.send(references(wire, "uses"))
    wire.ask("workspace/symbol", query="none")
    wire.send(wire.edit(RUN, 2, FILES[RUN] + "[again](../docs/guide.md)\n"))
    wire.ask("textDocument/hover", **hover)
    assert len(wire.answer("uses")["result"]) == 323


@pytest.mark.parametrize("ending", ["shutdown", "closed input"])
def test_the_cache_is_stored_at_the_end_without_unsaved_text(wire, gate, ending):
    gate.touch()
    wire.initialize()
    wire.open(RUN)
    wire.send(wire.edit(RUN, 2, FILES[RUN] + "[lost](../docs/gone.md)\n"))
    wire.until_shown(RUN, "REF-02")
    until_ready(wire)
    if ending == "shutdown":
        wire.ask("shutdown")
    else:
        wire.process.stdin.close()
        wire.process.wait()
    workspace = open_workspace(str(wire.root), [str(wire.root)]).project.workspace
    assert workspace.run_count() == 0
    assert "REF-02" not in {finding.rule for finding in workspace.all_findings()}


def test_the_cache_is_stored_while_the_server_runs(wire, gate):
    gate.touch()
    wire.initialize()
    deadline = time.monotonic() + TIMEOUT
    while not list(Path(cache_folder()).glob("*.skill-lsp-cache")) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert open_workspace(str(wire.root), [str(wire.root)]).project.workspace.run_count() == 0
