"""A host and a pack are each one module and one line in their registry."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.wire import serving
from support.workspaces import write_files

WITH_TOYS = f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
from skill_lsp.hosts.registry import HOST_MODULES
HOST_MODULES.append("toy_host")
from skill_lsp.rules.registry import PACK_MODULES
PACK_MODULES["recipe"] = "toy_pack"
from skill_lsp.cli.main import run
run()
"""
FILES = {
    ".wizard/spells/spark.md": "---\nelement: fir\n---\n",
    "WIZARD.md": "@one.md\n\nThis is no import: @three.md\n",
    "one.md": "@two.md\n",
    "two.md": "Two.\n",
    "three.md": "@absent.md\n",
    "pie.recipe.yaml": "heat: hi\n",
}


@pytest.mark.parametrize(
    ("path", "rule", "line", "column", "label"),
    [(".wizard/spells/spark.md", "LD-07", 1, 12, "fire"), ("pie.recipe.yaml", "RC-01", 0, 8, "high")],
    ids=["host", "pack"],
)
def test_a_toy_gives_diagnostics_and_completion(tmp_path, path, rule, line, column, label):
    with serving(write_files(tmp_path, FILES), [sys.executable, "-c", WITH_TOYS, "server"]) as wire:
        wire.initialize()
        wire.until_shown(path, rule)
        place = {
            "textDocument": {"uri": (tmp_path / path).as_uri()},
            "position": {"line": line, "character": column},
        }
        assert wire.ask("textDocument/completion", **place)["result"]["items"][0]["label"] == label


def test_a_toy_hosts_grammar_and_hop_limit_hold(tmp_path):
    command = [sys.executable, "-c", WITH_TOYS, "check", "--select", "REF", "--format", "json"]
    run = subprocess.run(command, cwd=write_files(tmp_path, FILES), capture_output=True, check=False)
    assert [(found["path"], found["rule"]) for found in json.loads(run.stdout)["findings"]] == [
        ("one.md", "REF-09")
    ]
