"""A large cold run on several cores.

Each process takes a share of the files through every stage, so a file is parsed only once, and they
swap results between stages. Work that a process fails to deliver simply stays due.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
from collections.abc import Callable, Collection
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

from skill_lsp.db.stages import CHECK, DECLARE, LINK_UP
from skill_lsp.disk.files import Seen
from skill_lsp.disk.tracking import Answers
from skill_lsp.engine.workspace import Work
from skill_lsp.model.files import Listing
from skill_lsp.project.project import Project

_FILES_FOR_A_PROCESS = 150
_MOST_PROCESSES = 6
_SHARED_STAGES = (DECLARE, LINK_UP, CHECK)


class Reads(NamedTuple):
    """What another process has read. It must be watched too, or the results would outlive a change to it."""

    files: dict[str, Seen]
    listings: dict[str, Listing]
    tracking: Answers

    @classmethod
    def of(cls, project: Project, known_folders: Collection[str]) -> Reads:
        listings = project.workspace.listings
        new = {folder: listings[folder] for folder in listings if folder not in known_folders}
        return cls(project.disk.files, new, project.disk.tracking.answers)

    def watch_in(self, project: Project) -> bool:
        """False if the project has read some of it in another version."""
        project.disk.tracking.merge(self.tracking)
        agrees = True
        for path, seen in self.files.items():
            agrees &= not project.disk.has_read_otherwise(path, seen)
            project.disk.note(path, seen)
        for folder, listing in self.listings.items():
            agrees &= project.workspace.merge_listing(folder, listing)
        return agrees


class _Pipes(NamedTuple):
    incoming: BinaryIO
    outgoing: BinaryIO

    def send(self, value: object) -> None:
        self.outgoing.write(pickle.dumps(value))
        self.outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self.incoming)

    def close(self) -> None:
        for end in self:
            with contextlib.suppress(OSError):
                end.close()


def process_count(files: int) -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_PROCESSES, files // _FILES_FOR_A_PROCESS))


def fork(work: Callable[[], None]) -> int:
    """Returns the new process's ID. If the work fails, the parent meets the same fault later, and reports it."""
    if process := os.fork():
        return process
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        work()
    finally:
        os._exit(0)


def end(process: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def share_work(
    project: Project,
    processes: int,
    until: int,
    on_step: Callable[[], None],
    on_stage: Callable[[int, Collection[int]], None] = lambda stage, workers: None,
) -> None:
    """Do most of the work before the stage `until`. The caller settles the rest.

    `on_stage` is given each stage once it is merged, and the IDs of the other processes.
    """
    stages = [stage for stage in _SHARED_STAGES if stage < until]
    workers: dict[int, _Pipes] = {}
    try:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            for share in range(1, processes):
                _start_worker(project, stages, share, processes, workers)
            for stage in stages:
                own = _run_share(project, stage, 0, processes, on_step)
                deliveries: list[tuple[list[Work], Reads]] = [pipes.receive() for pipes in workers.values()]
                if stage != stages[-1]:
                    _pass_on([own, *(done for done, _ in deliveries)], list(workers.values()))
                if all(reads.watch_in(project) for _, reads in deliveries):
                    for work in (work for done, _ in deliveries for work in done):
                        project.workspace.merge(stage, work)
                else:
                    # Their work rests on facts that this process never held, so no change would outdate it.
                    _dismiss(workers)
                on_stage(stage, workers.keys())
    finally:
        _dismiss(workers)


def _dismiss(workers: dict[int, _Pipes]) -> None:
    while workers:
        process, pipes = workers.popitem()
        end(process)
        pipes.close()


def _pass_on(shares: list[list[Work]], workers: list[_Pipes]) -> None:
    for own, pipes in enumerate(workers, start=1):
        pipes.send([work for share, done in enumerate(shares) if share != own for work in done])


def _start_worker(
    project: Project, stages: list[int], share: int, shares: int, workers: dict[int, _Pipes]
) -> None:
    down, up = os.pipe(), os.pipe()
    ours = _Pipes(os.fdopen(up[0], "rb"), os.fdopen(down[1], "wb"))
    theirs = _Pipes(os.fdopen(down[0], "rb"), os.fdopen(up[1], "wb"))

    def work() -> None:
        for inherited in (ours, *workers.values()):
            inherited.close()
        _work(project, stages, share, shares, theirs)

    workers[fork(work)] = ours
    theirs.close()


def _work(project: Project, stages: list[int], share: int, shares: int, parent: _Pipes) -> None:
    known_folders, parent_id = set(project.workspace.listings), os.getppid()

    def end_with_parent() -> None:
        if os.getppid() != parent_id:
            os._exit(0)

    for stage in stages:
        done = _run_share(project, stage, share, shares, end_with_parent)
        parent.send((done, Reads.of(project, known_folders)))
        for work in parent.receive():
            project.workspace.merge(stage, work)


def _run_share(
    project: Project, stage: int, share: int, shares: int, on_step: Callable[[], None]
) -> list[Work]:
    return project.workspace.run_share(
        stage, lambda path: crc32(os.fsencode(path)) % shares == share, on_step
    )
