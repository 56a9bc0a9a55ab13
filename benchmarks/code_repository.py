"""A large repository of source code with a few instruction files."""

from __future__ import annotations

import json
import random
import subprocess
from pathlib import Path

from generate import body

SOURCE_FILES = 60_000
INSTRUCTION_FILES = 30
IGNORED_LOG = "packages/p0/build.log"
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
        IGNORED_LOG: "",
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
