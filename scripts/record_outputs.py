"""Records what the commands print for some workspaces, so that a refactoring can be compared with `diff -r`.

Usage: record_outputs.py OUTPUT_FOLDER [WORKSPACE...]. The fixtures are always included.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
CALLS = (
    "check --format json --no-cache",
    "check --format json --select core,checklist,gradient,playbook,scenario,workflow",
    "check --diff --unsafe-fixes",
    "score --format json",
    "graph --format json",
    "graph --reverse",
    "graph",
    "report --format json",
    "eval --format json",
)


def record(workspace: Path, output: Path) -> None:
    for number, call in enumerate(CALLS):
        run = subprocess.run(
            [sys.executable, "-P", "-m", "skill_lsp", *call.split()],
            cwd=workspace,
            capture_output=True,
            check=False,
        )
        heading = f"{call}: status {run.returncode}\n".encode()
        (output / f"{workspace.name}.{number}.txt").write_bytes(heading + run.stdout + run.stderr)


def main() -> None:
    output = Path(sys.argv[1])
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        # Copies, so that each is a workspace of its own and not a part of this repository.
        fixtures = [Path(shutil.copytree(each, Path(scratch, each.name))) for each in FIXTURES.iterdir()]
        list(pool.map(lambda workspace: record(workspace, output), [*map(Path, sys.argv[2:]), *fixtures]))


if __name__ == "__main__":
    main()
