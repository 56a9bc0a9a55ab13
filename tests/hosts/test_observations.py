"""What real hosts sent to their model. docs/hosts.md gives the versions and the method."""

import json
from pathlib import Path

import pytest

from skill_lsp.hosts.registry import hosts
from skill_lsp.loading.plan import load_plan
from support.workspaces import Sandbox

MEMORY_FILE = {"claude": "CLAUDE.md", "gemini": "GEMINI.md", "copilot": "AGENTS.md"}
ROWS = list(map(json.loads, (Path(__file__).parent / "observations.jsonl").read_text("utf-8").splitlines()))


def workspace_of(row, host):
    """The files, and the one that holds the marker."""
    if row["name"].startswith("import-"):
        files = {MEMORY_FILE[host]: f"# Project\n\n{row['text']}\n", row["target"]: "MARKER\n"}
        return files | row.get("files", {}), row["target"]
    folder = row.get("folder", ".claude/skills" if host == "claude" else ".agents/skills")
    return {f"{folder}/{row['target']}": row["text"]}, f"{folder}/{row['target']}"


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_the_model_agrees_with_each_host(row):
    claimed = {}
    for host in row["loads"]:
        files, target = workspace_of(row, host)
        entry = load_plan(Sandbox(files).view, hosts()[host], "").entry(target)
        is_described = entry is not None and entry.loads == "listed" and "MARKER" in entry.description
        claimed[host] = is_described or (entry is not None and entry.loads == "start")
    assert claimed == row["loads"]
