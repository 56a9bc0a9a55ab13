"""A large cold run on several cores.

Each process takes a share of the files through every stage, so a file is parsed only once, and they
swap results between stages. Work that a process fails to deliver simply stays due.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NamedTuple
from zlib import crc32

from skill_lsp.db.stages import CHECK, DECLARE, LINK_UP
from skill_lsp.disk.files import Seen
from skill_lsp.disk.system import UNSURE
from skill_lsp.disk.tracking import Answers
from skill_lsp.engine.workspace import Work
from skill_lsp.model.files import Listing
from skill_lsp.project.project import Project

_FILES_FOR_A_PROCESS = 150
_MOST_PROCESSES = 6
_SHARED_STAGES = (DECLARE, LINK_UP, CHECK)


class _Delivery(NamedTuple):
    """One process's share of a stage, and what it read on the way."""

    done: list[Work]
    files: dict[str, Seen]
    listings: dict[str, Listing]
    folder_statuses: dict[str, str]
    tracking: Answers


def process_count(files: int) -> int:
    if "fork" not in multiprocessing.get_all_start_methods():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_PROCESSES, files // _FILES_FOR_A_PROCESS))


def share_work(project: Project, processes: int, until: int, on_step: Callable[[], None]) -> None:
    """Do most of the work before the stage `until`. The caller settles the rest."""
    context, workspace = multiprocessing.get_context("fork"), project.workspace
    stages = [stage for stage in _SHARED_STAGES if stage < until]
    pipes, workers = [], []
    try:
        with contextlib.suppress(OSError, EOFError):
            for share in range(1, processes):
                ours, theirs = context.Pipe()
                pipes.append(ours)
                worker = context.Process(
                    target=_work, args=(project, stages, share, processes, theirs, pipes), daemon=True
                )
                worker.start()
                workers.append(worker)
                theirs.close()
            for stage in stages:
                own = _run_share(project, stage, 0, processes, on_step)
                deliveries: list[_Delivery] = [pipe.recv() for pipe in pipes]
                others = [work for delivery in deliveries for work in delivery.done]
                if stage != stages[-1]:
                    for pipe in pipes:
                        pipe.send(own + others)
                for delivery in deliveries:
                    _watch_what_was_read(project, delivery)
                for work in others:
                    workspace.merge(stage, work)
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _work(
    project: Project, stages: list[int], share: int, shares: int, pipe: Connection, parents: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for inherited in parents:
        inherited.close()
    disk, workspace = project.disk, project.workspace
    known = set(workspace.listings)
    # The parent meets the same fault when it does this share, and reports it.
    with contextlib.suppress(Exception):
        for stage in stages:
            done = _run_share(project, stage, share, shares, lambda: None)
            listings = {folder: workspace.listings[folder] for folder in workspace.listings.keys() - known}
            statuses = {folder: disk.folders.get(folder, UNSURE) for folder in listings}
            pipe.send(_Delivery(done, disk.files, listings, statuses, disk.tracking.answers))
            for work in pipe.recv():
                workspace.merge(stage, work)
    os._exit(0)


def _run_share(
    project: Project, stage: int, share: int, shares: int, on_step: Callable[[], None]
) -> list[Work]:
    return project.workspace.run_share(
        stage, lambda path: crc32(os.fsencode(path)) % shares == share, on_step
    )


def _watch_what_was_read(project: Project, delivery: _Delivery) -> None:
    """What another process read must be watched too, or the cache would outlive a change to it."""
    disk = project.disk
    disk.tracking.merge(delivery.tracking)
    for path, seen in delivery.files.items():
        disk.note(path, seen)
    for folder, listing in delivery.listings.items():
        is_same = project.workspace.merge_listing(folder, listing)
        if not is_same or disk.folders.get(folder) != delivery.folder_statuses[folder]:
            disk.folders[folder] = UNSURE
