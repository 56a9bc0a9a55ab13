"""A large cold run on several cores.

Each process takes a share of the files through every stage, so a file is parsed only once, and they
swap outcomes between stages. Work that a process fails to deliver simply stays due.
"""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any
from zlib import crc32

from skill_lsp.db.view import CHECK, DECLARE, LINK_UP
from skill_lsp.disk.files import UNSURE
from skill_lsp.project.project import Project

_FILES_FOR_A_PROCESS = 150
_MOST_PROCESSES = 6
_SHARED_STAGES = (DECLARE, LINK_UP, CHECK)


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
                deliveries = [pipe.recv() for pipe in pipes]
                others = [outcome for outcomes, _ in deliveries for outcome in outcomes]
                for pipe in pipes if stage != stages[-1] else ():
                    pipe.send(own + others)
                for _, seen in deliveries:
                    _merge_seen(project, *seen)
                for outcome in others:
                    workspace.record(stage, *outcome)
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
    disk, tree = project.disk, project.view.tree
    known = set(tree.listings)
    # The parent meets the same fault when it does this share, and reports it.
    with contextlib.suppress(Exception):
        for stage in stages:
            outcomes = _run_share(project, stage, share, shares, lambda: None)
            listed = {folder: tree.listings[folder] for folder in tree.listings.keys() - known}
            statuses = {folder: disk.folders.get(folder, UNSURE) for folder in listed}
            pipe.send((outcomes, (disk.files, statuses, listed, project.view.layouts)))
            for outcome in pipe.recv():
                project.workspace.record(stage, *outcome)
    os._exit(0)


def _run_share(
    project: Project, stage: int, share: int, shares: int, on_step: Callable[[], None]
) -> list[Any]:
    workspace = project.workspace
    workspace.settle(until=stage)
    workspace.view.building = stage
    outcomes = []
    for path in [path for path in workspace.due[stage] if crc32(os.fsencode(path)) % shares == share]:
        outcomes.append((path, *workspace.run(stage, path)))
        on_step()
    return outcomes


def _merge_seen(
    project: Project,
    files: dict[str, Any],
    folders: dict[str, str],
    listings: dict[str, Any],
    layouts: dict[str, int],
) -> None:
    """What another process read must be watched too, or the cache would outlive a change to it."""
    for path, checksum in layouts.items():
        if project.view.layouts.setdefault(path, checksum) != checksum:
            project.view.layouts[path] = -1
    for path, seen in files.items():
        project.disk.note(path, seen)
    for folder, listing in listings.items():
        if (
            project.view.tree.listing(folder) != listing
            or project.disk.folders.get(folder) != folders[folder]
        ):
            project.view.tree.listings[folder] = listing
            project.disk.folders[folder] = UNSURE
