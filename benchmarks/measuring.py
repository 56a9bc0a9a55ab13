"""Timing, and the table of results."""

from __future__ import annotations

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from generate import body

SETTLING_SECONDS = 2.1
"""Files younger than this are read again whatever their times say, which a warm run should not be charged for."""

misses: list[str] = []


def row(name: str, measured: str, value: float, most: float, unit: str = "x") -> None:
    if value > most:
        misses.append(name)
    verdict = "MISSED" if value > most else "ok"
    print(f"{name:52} {measured:28} {value:7.3f} {unit:2} (at most {most:g}) {verdict}", flush=True)


def ratio_row(name: str, ours: float, other: float, most: float, unit: str = "s") -> None:
    row(name, f"{ours:.3g} {unit} / {other:.3g} {unit}", ours / other, most)


def add_probe(root: Path) -> Path:
    """The 10 KB skill that gets edited."""
    folder = root / "skills/benchmark-probe"
    (folder / "references").mkdir(parents=True, exist_ok=True)
    (folder / "references/notes.md").write_text("# Notes\n")
    head = (
        "---\nname: benchmark-probe\ndescription: Gets edited.\n---\n\n# Probe\n\n"
        "See [the notes](references/notes.md).\n\n@./references/notes.md\n\n"
    )
    (folder / "SKILL.md").write_text(head + body(random.Random(2), 10_000))
    return folder / "SKILL.md"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """Of its largest process, at the peak."""


def timed(command: list[str], root: Path, cache: Path, **variables: str) -> Run:
    started = time.perf_counter()
    environment = os.environ | {"SKILL_LSP_CACHE_DIR": str(cache), **variables}
    process = subprocess.Popen(
        command, cwd=root, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed in {root}.")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each. Taking turns spreads the machine's moods over all of them."""
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]
