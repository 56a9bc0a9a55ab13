"""Measures skill-lsp against its peers and its speed targets, on a copy of a workspace or a generated one."""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from client import COMMAND, Client
from code_repository import IGNORED_LOG, SOURCE_FILES, generate_code_repository
from editor import measure_editor, type_prose
from generate import generate
from measuring import SETTLING_SECONDS, add_probe, in_turns, misses, ratio_row, row, timed
from release import RELEASE, REPOSITORY, unpack_revision

import skill_lsp

PEERS = ("agnix==0.59.3", "skillsaw==0.22.0")
PEERS_HOME = REPOSITORY / ".tools" / "peers"
PARTS = ("command-line", "editor", "code-repository", "scaling")
GENERATED_FILES = 2000
IDLE_SECONDS = 30
WRITES_A_SECOND = 5


def install_peers() -> Path:
    if not (PEERS_HOME / "bin/skillsaw").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS_HOME], check=True)
        subprocess.run(
            [PEERS_HOME / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *PEERS], check=True
        )
    return PEERS_HOME / "bin"


def command_line(root: Path, probe: Path, cache: Path) -> None:
    peers = install_peers()

    def seconds(*command: str) -> Callable[[], float]:
        return lambda: timed(list(command), root, cache).seconds

    def after_an_edit() -> float:
        probe.write_text(probe.read_text() + "More.\n")
        return seconds(*COMMAND, "check")()

    cold, skillsaw = in_turns(
        3, seconds(*COMMAND, "check", "--no-cache"), seconds(str(peers / "skillsaw"), "lint", ".")
    )
    ratio_row("Cold check against skillsaw", cold, skillsaw, 0.2)
    seconds(*COMMAND, "check")()
    for name, measure in (
        ("nothing changed", seconds(*COMMAND, "check")),
        ("one file changed", after_an_edit),
    ):
        warm, agnix = in_turns(9, measure, seconds(str(peers / "agnix"), "."))
        ratio_row(f"Warm check, {name}, against agnix", warm, agnix, 0.5)


def code_repository(scratch: Path, release: Path) -> None:
    root, cache = generate_code_repository(scratch / "code"), scratch / "code-cache"
    time.sleep(SETTLING_SECONDS)

    def check(**variables: str) -> Callable[[], float]:
        return lambda: timed([*COMMAND, "check"], root, cache, **variables).processor_seconds

    checks = check(), check(PYTHONPATH=str(release))
    in_turns(1, *checks)
    warm, before = in_turns(15, *checks)
    ratio_row(f"{SOURCE_FILES:,} source files: warm check against the release", warm, before, 1.5)
    with Client(root, root / "CLAUDE.md", cache) as client:
        client.wait_until_ready()
        time.sleep(SETTLING_SECONDS)
        row("Idle there, of one core", "", idle_load(client, None), 1, "%")
        row("The same while an ignored log is written", "", idle_load(client, root / IGNORED_LOG), 1, "%")


def idle_load(client: Client, log: Path | None) -> float:
    before, started = client.processor_seconds(), time.perf_counter()
    for _ in range(IDLE_SECONDS * WRITES_A_SECOND):
        if log:
            with log.open("a") as file:
                file.write("Built.\n")
            client.tell_of_change(log)
        time.sleep(1 / WRITES_A_SECOND)
    return 100 * (client.processor_seconds() - before) / (time.perf_counter() - started)


def scaling(scratch: Path, release: Path) -> None:
    figures = []
    for files in (GENERATED_FILES, 10 * GENERATED_FILES):
        root = generate(scratch / f"scale-{files}", files)
        probe, cache = add_probe(root), scratch / f"cache-{files}"
        time.sleep(SETTLING_SECONDS)
        caches = [scratch / f"cache-{files}-{number}" for number in range(2)] + [cache]
        cold = sorted(timed([*COMMAND, "check"], root, each) for each in caches)[1]
        with Client(root, probe, cache) as client:
            client.wait_until_ready()
            figures.append((cold.seconds, cold.megabytes, type_prose(client, 300), client.megabytes()))
    names = (
        ("cold check", "s", 12),
        ("its memory", "MB", 12),
        ("edit p95", "ms", 1.5),
        ("server memory", "MB", 12),
    )
    for (name, unit, most), small, large in zip(names, *figures, strict=True):
        ratio_row(f"Ten times the files: {name}", large, small, most, unit)
    before = timed([*COMMAND, "check"], root, cache, PYTHONPATH=str(release))
    ratio_row(f"Memory at {files:,} files against the release", cold.megabytes, before.megabytes, 0.5, "MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workspace", nargs="?", type=Path, help=f"default: {GENERATED_FILES:,} generated files"
    )
    parser.add_argument("--only", choices=PARTS, action="append", help="may be given several times")
    parser.add_argument("--edits", type=int, default=10_000, help="for the memory figure")
    parser.add_argument("--against", default=RELEASE, metavar="REV", help="the release to compare with")
    options = parser.parse_args()
    parts = options.only or PARTS
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"load {os.getloadavg()[0]:.1f}"
    )
    compileall.compile_dir(Path(skill_lsp.__file__).parent, quiet=1)  # As an installer does.
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        root = scratch / "workspace"
        if options.workspace:
            shutil.copytree(options.workspace, root, symlinks=True)
        else:
            generate(root, GENERATED_FILES)
        probe = add_probe(root)
        time.sleep(SETTLING_SECONDS)
        if "command-line" in parts:
            command_line(root, probe, scratch / "cache")
        if "editor" in parts:
            measure_editor(root, probe, scratch, options.edits)
        for name, measure in (("code-repository", code_repository), ("scaling", scaling)):
            if name in parts:
                measure(scratch, unpack_revision(options.against, scratch / f"release-for-{name}"))
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
