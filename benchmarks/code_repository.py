"""A warm check in a large code repository, against an earlier revision of skill-lsp.

It compares processor time, which other work on the machine disturbs less than wall time.
"""

from __future__ import annotations

import argparse
import compileall
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median

from generate import body

REPOSITORY = Path(__file__).resolve().parent.parent
SOURCE_FILES = 60_000
INSTRUCTION_FILES = 30
BEFORE_STALE_RULES = "df0b37d"
MOST_RATIO = 1.5
ROUNDS = 15
SETTLING_SECONDS = 2.1
_PACKAGES = 24
_FILES_IN_A_FOLDER = 10
_FOLDERS_IN_AN_AREA = 25
_HOOK = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/.claude/hooks/format.sh'}


def generate_code_repository(root: Path, source_files: int = SOURCE_FILES) -> Path:
    """A monorepo whose instruction files name paths, scripts, targets and globs. Some of those are stale."""
    chance = random.Random(1)
    files = {
        ".gitignore": "node_modules/\ndist/\n*.log\n",
        "node_modules/kit/index.js": "",
        "package.json": json.dumps({"workspaces": ["packages/*"], "scripts": {"lint": "eslint ."}}),
        "Makefile": "release:\n\tnpm publish\n",
        ".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [_HOOK]}]}}),
        ".claude/hooks/format.sh": "#!/bin/sh\nnpm run lint\n",
        "CLAUDE.md": _instructions(chance, "packages/p0/"),
    }
    for number in range(source_files):
        files[_source_path(number)] = f"export const value = {number};\n"
    for package in range(_PACKAGES):
        files[f"packages/p{package}/package.json"] = json.dumps({"scripts": {"test": "vitest"}})
        files[f"packages/p{package}/CLAUDE.md"] = _instructions(chance, "")
    for rule in range(INSTRUCTION_FILES - _PACKAGES - 1):
        head = f'---\npaths:\n  - "packages/p{rule}/src/**/*.ts"\n  - "**/*.vue"\n---\n'
        files[f".claude/rules/area-{rule}.md"] = head + _instructions(chance, f"packages/p{rule}/")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / ".claude/hooks/format.sh").chmod(0o755)
    for arguments in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)
    return root


def _source_path(number: int) -> str:
    position, package = divmod(number, _PACKAGES)
    folder = position // _FILES_IN_A_FOLDER
    return f"packages/p{package}/src/area{folder // _FOLDERS_IN_AN_AREA}/part{folder}/unit{position}.ts"


def _instructions(chance: random.Random, package: str) -> str:
    named = [f"{package}src/area0/part0/unit{number}.ts" for number in range(5)]
    named += [f"{package}src/area0/", "part0/unit6.ts", "unit7.ts", f"{package}src/area0/part0/gone.ts"]
    rows = "".join(f"- `{path}` holds a part.\n" for path in named)
    commands = "```sh\nnpm run lint\nnpm run test\nnpm run gone\nmake release\n```\n"
    return f"# Notes\n\n{rows}\n{commands}\n{body(chance, 4000)}"


def unpack_revision(revision: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", revision, "server"], cwd=REPOSITORY, stdout=subprocess.PIPE)
    if archive.returncode:
        raise SystemExit(f"This checkout lacks {revision}. Name another with --against.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as contents:
        contents.extractall(folder, filter="data")
    return folder / "server"


def processor_seconds(server: Path, root: Path, cache: Path) -> float:
    environment = os.environ | {"SKILL_LSP_CACHE_DIR": str(cache), "PYTHONPATH": str(server)}
    command = [sys.executable, "-P", "-m", "skill_lsp", "check"]
    process = subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"The check from {server} failed.")
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=BEFORE_STALE_RULES, metavar="REV")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="generate the repository here, or reuse it"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        servers = REPOSITORY / "server", unpack_revision(options.against, scratch)
        for server in servers:
            compileall.compile_dir(server, quiet=1)  # As an installer does.
        root = options.keep or scratch / "workspace"
        if not root.exists():
            generate_code_repository(root)
            time.sleep(SETTLING_SECONDS)

        def one_of_each() -> list[float]:
            return [processor_seconds(server, root, scratch / "cache") for server in servers]

        cold, cold_before = one_of_each()
        warm, warm_before = map(median, zip(*(one_of_each() for _ in range(ROUNDS)), strict=True))
    is_missed = warm / warm_before > MOST_RATIO
    print(f"Cold check: {cold:.2f} s / {cold_before:.2f} s at {options.against}")
    print(
        f"Warm check: {warm:.3f} s / {warm_before:.3f} s = {warm / warm_before:.2f} x "
        f"(at most {MOST_RATIO}) {'MISSED' if is_missed else 'ok'}"
    )
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
