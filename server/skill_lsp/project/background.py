"""Indexing in a copy of the project, which reports to a server that stays free to answer."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from skill_lsp.db.stages import CHECK, DECLARE, LINK_UP
from skill_lsp.engine.workspace import Work
from skill_lsp.project.parallel import Reads, share_work
from skill_lsp.project.project import Project

_WORK_IN_A_REPORT = 100
_FILES_IN_A_REPORT = 2000
_STATUS_SECONDS = 0.2
_SETTLED_AFTER = {DECLARE: LINK_UP, LINK_UP: CHECK, CHECK: CHECK + 1}
"""By shared stage: the first that is unfinished once the rest of the work on it is done."""


class Done(NamedTuple):
    work: list[tuple[int, Work]]


class Settled(NamedTuple):
    until: int


class Status(NamedTuple):
    text: str


Report = Reads | Done | Settled | Status
"""Each is small enough to be taken in without a noticeable pause."""


def index_and_report(
    copy: Project,
    processes: int,
    send: Callable[[Report], None],
    on_indexed: Callable[[list[int]], None] = lambda processes: None,
) -> None:
    """`copy` was made before the original's `hand_over`. `on_indexed` is given the processes once only checks remain."""
    workspace, known_folders, next_status = copy.workspace, set(copy.workspace.listings), 0.0
    log = workspace.log = []

    def report_status() -> None:
        nonlocal next_status
        if time.monotonic() >= next_status:
            next_status = time.monotonic() + _STATUS_SECONDS
            send(Status(workspace.status))

    def report_stage(stage: int, workers: Collection[int]) -> None:
        workspace.settle(until := _SETTLED_AFTER[stage])
        reads = Reads.of(copy, known_folders)
        send(reads._replace(files={}))
        files = list(reads.files.items())
        for start in range(0, len(files), _FILES_IN_A_REPORT):
            send(Reads(dict(files[start : start + _FILES_IN_A_REPORT]), {}, reads.tracking))
        for start in range(0, len(log), _WORK_IN_A_REPORT):
            send(Done(log[start : start + _WORK_IN_A_REPORT]))
        log.clear()
        send(Settled(until))
        if until == CHECK:
            on_indexed([os.getpid(), *workers])

    share_work(copy, processes, CHECK + 1, report_status, report_stage)


def take_in(project: Project, report: Reads | Done | Settled) -> None:
    if isinstance(report, Reads):
        report.watch_in(project)
    elif isinstance(report, Done):
        for stage, work in report.work:
            project.workspace.adopt(stage, work)
    else:
        project.workspace.finish_adopting(report.until)
