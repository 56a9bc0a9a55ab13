"""What programs rely on in a release. With that release installed, `python surface.py FOLDER` records it there."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

JSON_CALLS = (
    "check --format json",
    "check --format sarif",
    "rules --format json",
    "score --format json",
    "graph --format json",
    "graph --format json --reverse demo/docs/guide.md",
    "report --format json",
    "eval --format json",
)
OTHER_CALLS = (
    "check --strict CLAUDE.md",
    "check --diff",
    "check --unsafe-fixes",
    "check nowhere",
    "score --min 100",
    "explain broken-import",
    "explain nothing",
    "render demo/CLAUDE.md",
    "completion bash",
)


def key_paths(value, prefix=""):
    """Such as `.findings[].rule: str`."""
    if isinstance(value, dict):
        return {path for key, each in value.items() for path in key_paths(each, f"{prefix}.{key}")}
    if isinstance(value, list):
        return {path for each in value for path in key_paths(each, f"{prefix}[]")}
    return (
        set()
        if value is None
        else {f"{prefix}: {'number' if type(value) in (int, float) else type(value).__name__}"}
    )


def options_of(run, command):
    """Its flags, and each of their choices."""
    usage = " ".join(run(command, "--help").stdout.partition("\n\n")[0].split())
    flags = re.findall(r"(--[\w-]+)(?: \{(.*?)\})?", usage)
    return {f"{flag} {choice}".strip() for flag, choices in flags for choice in choices.split(",")}


def surface(run):
    """`run` takes a command line's words. Each value is a set to which a later release may only add."""
    commands = re.findall(r"(?m)^ {4}([a-z]+)\b", run("--help").stdout)
    found = {f"options of {command}": options_of(run, command) for command in commands}
    results = {call: run(*call.split()) for call in (*JSON_CALLS, *OTHER_CALLS)}
    found["statuses"] = {f"{call}: {result.returncode}" for call, result in results.items()}
    outputs = {call: json.loads(results[call].stdout) for call in JSON_CALLS}
    found |= {f"keys of {call}": key_paths(output) for call, output in outputs.items()}
    found["rules"] = {
        f"{rule['id']} {rule['name']} {rule['pack']}" for rule in outputs["rules --format json"]
    }
    return found


def record(folder):
    def run(*arguments):
        command = [sys.executable, "-P", "-m", "skill_lsp", *arguments]
        return subprocess.run(command, cwd=workspace, capture_output=True, encoding="utf-8")

    with tempfile.TemporaryDirectory() as scratch:
        workspace = shutil.copytree(folder / "workspace", Path(scratch, "workspace"))
        found = {name: sorted(values) for name, values in surface(run).items()}
        (folder / "surface.json").write_text(json.dumps(found, indent=1) + "\n")
        (folder / "evaluation.json").write_text(run("eval", "--format", "json").stdout)
        run("check", "--write-baseline", "baseline.json")
        shutil.copy(workspace / "baseline.json", folder)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
