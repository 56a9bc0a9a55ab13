"""One workspace in the editor: its open buffers, and its places as the client writes them."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from lsprotocol import types

from skill_lsp.db.stages import CHECK, REACH
from skill_lsp.db.view import View
from skill_lsp.disk.files import Change
from skill_lsp.engine.configuration import Configuration
from skill_lsp.engine.workspace import Workspace
from skill_lsp.lsp import uris
from skill_lsp.lsp.answers import Answers, Topic
from skill_lsp.lsp.indexers import Indexers
from skill_lsp.lsp.slices import Pause, SlicedWork
from skill_lsp.model import paths
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.source import LEGACY, Source, from_text, unreadable
from skill_lsp.model.text import Location, Range, Span, from_units, to_units
from skill_lsp.project.project import Project
from skill_lsp.syntax.document import Document

_T = TypeVar("_T")

_SHORT_BACKLOG = 30
_HELD_CHARACTERS = 500_000
_MOST_RESTARTS = 3
_LOOKS_IN_A_SLICE = 200
_SECONDS_TO_SETTLE_AT_THE_END = 0.5


class Look(NamedTuple):
    """What a look at the disk found, and cost."""

    has_changes: bool
    processor_seconds: float


class Buffer(NamedTuple):
    uri: str
    version: int
    text: str
    arrival: int = 0
    """The number of the message that brought it."""


class Root:
    def __init__(self, folder: str, encoding: str, editor_settings: Configuration) -> None:
        self.folder = folder
        self.encoding = encoding
        self.buffers: dict[str, Buffer] = {}
        """By path: the tab that was last used, whose text is the one that is checked."""
        self._tabs: dict[str, dict[str, Buffer]] = {}
        """By path and URI. A file has several when it is also open through a symlink."""
        self.unanswered: set[str] = set()
        """Open files whose latest version has had no diagnostics yet."""
        self.to_show_again: set[str] = set()
        """Files whose findings are the same, but may now be shown otherwise. The worker empties this."""
        self.rewritten: set[str] = set()
        """Files whose text has changed, in a buffer or on disk. The worker empties this."""
        self.revision = 0
        """Goes up whenever a text changes."""
        self.shown_folders: dict[str, str] = {}
        """The client's workspace folders in here, each as the client spells it. Closed files show only in these."""
        self.refusal = ""
        """Why the workspace is not being checked."""
        self.has_answered_early = False
        """Whether a client holds links, hints or lenses from an incomplete index. The worker has them refreshed."""
        self._editor_settings = editor_settings
        self._sliced_works = 0
        self._unsynced: set[str] = set()
        self._saved: dict[str, Source] = {}
        self.project = Project(folder, editor_settings)
        self.project.load_cache()
        self.answers = Answers(self.workspace)
        self.crossing_answers = Answers(self.workspace)
        """For open files of any root. The client is not told of these."""
        self.indexers = Indexers(self.project)

    @property
    def workspace(self) -> Workspace:
        return self.project.workspace

    @property
    def view(self) -> View:
        return self.project.view

    def edit(self, path: str, buffer: Buffer) -> None:
        """Only notes the text, so that a burst of edits is checked once."""
        self._tabs.setdefault(path, {})[buffer.uri] = self.buffers[path] = buffer
        self._unsynced.add(path)
        self.unanswered.add(path)

    def tabs(self, path: str) -> dict[str, Buffer]:
        return self._tabs.get(path, {})

    def is_behind(self, path: str, uri: str) -> bool:
        """Whether a tab has another text than the one that is checked, so that no position would fit it."""
        tab = self.tabs(path).get(uri)
        return tab is not None and tab.text != self.buffers[path].text

    def bring_forward(self, path: str, uri: str) -> bool:
        """Make a tab the one that answers are for. True if the file then has to be checked again."""
        tab = self._tabs[path][uri]
        if self.is_behind(path, uri):
            self.edit(path, tab)
            return True
        self.buffers[path] = tab
        return False

    def close_tab(self, path: str, uri: str) -> None:
        del self._tabs[path][uri]
        if remaining := list(self._tabs[path].values()):
            self.edit(path, remaining[-1] if self.buffers[path].uri == uri else self.buffers[path])
        else:
            self.close(path)

    def close(self, path: str) -> None:
        self._tabs.pop(path, None)
        self.buffers.pop(path, None)
        self._unsynced.add(path)
        self.unanswered.discard(path)
        self.to_show_again.add(path)

    def show_all_again(self) -> None:
        self.to_show_again.update(self.workspace.findings)

    def sync(self) -> None:
        """Hand the noted edits to the workspace."""
        overlay = self.project.overlay
        while self._unsynced:
            path = self._unsynced.pop()
            was_open, before = path in overlay.sources, overlay.sources.get(path) or self._read_saved(path)
            if buffer := self.buffers.get(path):
                overlay.write(
                    path, _buffer_source(buffer.text, self._saved.get(path) or self._read_saved(path))
                )
            else:
                overlay.revert(path)
                self._saved.pop(path, None)
            is_same = (overlay.sources.get(path) or self._read_inside(path)) == before
            is_same = is_same and (was_open or not self.project.disk.has_moved_on(path))
            if not is_same:
                self.rewritten.add(path)
                self.revision += 1
            self.workspace.changed(
                () if is_same else [path], () if was_open and buffer else list(paths.ancestors(path))
            )
            if not (was_open and buffer):
                self.workspace.set_opened(self.buffers)
            if path == CONFIG_FILE:
                self.configure(self._editor_settings)

    def _read_saved(self, path: str) -> Source:
        self._saved[path] = self._read_inside(path)
        return self._saved[path]

    def _read_inside(self, path: str) -> Source:
        """A folder above an open file may have become a symlink since the file was opened."""
        disk = self.project.disk
        is_inside = disk.relative(os.path.realpath(disk.absolute(path))) is not None
        return disk.read(path) if is_inside else unreadable("is outside the workspace")

    def configure(self, editor_settings: Configuration) -> None:
        self._editor_settings = editor_settings
        previous = self.workspace
        self.project.configure(editor_settings)
        if self.workspace is not previous:
            self.refusal = ""
            self.indexers.stop()
            self.answers.move_to(self.workspace)
            self.crossing_answers.move_to(self.workspace)
            self.to_show_again.update(previous.findings)
            self.unanswered.update(self.buffers)

    async def look_at_disk(self, named: Collection[str] | None = None) -> Look:
        """Everywhere, or only around some paths."""
        changes: list[Change] = []
        looks, seconds = self.project.disk.changes(named), 0.0
        try:
            while True:
                started = time.thread_time()
                batch = list(islice(looks, _LOOKS_IN_A_SLICE))
                seconds += time.thread_time() - started
                changes += filter(None, batch)
                if len(batch) < _LOOKS_IN_A_SLICE:
                    return Look(bool(changes), seconds)
                await asyncio.sleep(0)
        finally:
            self._apply(changes)

    def _apply(self, changes: list[Change]) -> None:
        for path in [change.path for change in changes if change.path in self._saved]:
            existed = not self._saved.pop(path).fault
            if existed and not os.path.lexists(self.project.disk.absolute(path)):
                # Editors keep a deleted file open, but it is gone until it is edited or saved again.
                self.project.overlay.revert(path)
                changes += [Change(folder, True) for folder in paths.ancestors(path)]
                self._read_saved(path)
            else:
                self._unsynced.add(path)
        self.rewritten.update(change.path for change in changes if not change.is_folder)
        self.revision += sum(not change.is_folder for change in changes)
        self.project.apply(changes)
        self.sync()
        if any(change.path in ("", CONFIG_FILE) for change in changes):
            self.configure(self._editor_settings)

    def step(self, until: int = CHECK + 1) -> bool:
        """Like the workspace's own, but a long backlog is left to other processes."""
        self.indexers.start_if_worthwhile()
        return self.workspace.step(until)

    def status(self) -> str:
        return self.indexers.status or self.workspace.status

    def finish_short_backlog(self) -> bool:
        """Whether the index is then complete. This never takes long."""
        self.sync()
        workspace = self.workspace
        while not self.refusal and workspace.backlog <= _SHORT_BACKLOG and workspace.step(CHECK):
            pass
        return workspace.view.has_finished(REACH)

    async def indexed(self, stage: int = REACH) -> None:
        """Wait, lending a hand, until a stage and those before it are complete."""
        pause = Pause()
        while True:
            self.sync()
            if self.refusal:
                return
            if self.step(stage + 1):
                await pause()
            elif self.workspace.awaits(stage):
                await self.indexers.progress()
            else:
                return

    async def work_out(self, work: Callable[[], _T], stage: int = REACH) -> _T:
        """Work that may take long, done in slices once a stage is complete. It starts anew after a change."""
        for _ in range(_MOST_RESTARTS):
            await self.indexed(stage)
            state, sliced = self._state(), SlicedWork(self.workspace, work)
            self._sliced_works += 1
            try:
                while self._state() == state:
                    if sliced.advance():
                        return sliced.outcome.result()
                    await asyncio.sleep(0)
                    self.sync()
            finally:
                self._sliced_works -= 1
                sliced.abandon()
        await self.indexed(stage)
        return work()  # In one go, or steady changes would put the answer off for ever.

    async def followed(self, topic: Topic, work: Callable[[View], _T]) -> _T:
        """Like `work_out`, and the client is told when the answer is out of date."""
        return await self.work_out(lambda: self.answers.follow(topic, work))

    def trim(self) -> None:
        """Drop parsed text beyond a small budget, unless a request is still using it."""
        if not self._sliced_works:
            self.workspace.trim(_HELD_CHARACTERS)

    def _state(self) -> object:
        """An edit names its buffer's version, so that counts too."""
        return self.workspace, self.workspace.version, dict(self.buffers)

    def store_at_the_end(self) -> None:
        """The cache is for what is on disk, so unsaved text is given up first."""
        self.indexers.stop()
        workspace = self.workspace
        if (
            self.refusal
            or workspace.awaits(CHECK)
            or max(workspace.backlog, workspace.most_due) > _SHORT_BACKLOG
        ):
            return
        for path in list(self.buffers):
            self.close(path)
        self.sync()
        deadline = time.monotonic() + _SECONDS_TO_SETTLE_AT_THE_END
        while time.monotonic() < deadline and self.workspace.step():
            pass
        self.project.store_cache()

    def shows(self, path: str | None) -> bool:
        return path is not None and any(paths.is_within(path, folder) for folder in self.shown_folders)

    def walks_to(self, absolute: str) -> bool:
        """A home folder is a root for its own files only."""
        return not self.project.disk.shallow or os.path.dirname(absolute) == self.folder

    def path_of(self, uri: str) -> str | None:
        absolute = uris.to_path(uri)
        return self.project.disk.relative(os.path.realpath(absolute)) if absolute else None

    def uri(self, path: str) -> str:
        if buffer := self.buffers.get(path):
            return buffer.uri
        for folder, spelled in self.shown_folders.items():
            if paths.is_within(path, folder) and path.partition("/")[0] not in self.project.disk.mounts:
                return uris.from_path(
                    os.path.join(spelled, *path[len(folder) :].lstrip("/").split("/")).rstrip(os.sep)
                )
        return uris.from_path(self.project.disk.absolute(path))

    def range(self, path: str, place: Span | Range) -> types.Range:
        if not any(place):
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        lines = self.view.document(path).lines
        line, column, end_line, end_column = lines.range(place) if isinstance(place, Span) else place
        if not lines.text.isascii():
            column = to_units(lines.line_text(line), column, self.encoding)
            end_column = to_units(lines.line_text(end_line), end_column, self.encoding)
        return types.Range(types.Position(line, column), types.Position(end_line, end_column))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri(location.path), self.range(*location))

    def locations(self, locations: Iterable[Location]) -> list[types.Location]:
        return [self.location(location) for location in locations]


class Place(NamedTuple):
    """The file that a request is about."""

    root: Root
    path: str

    @property
    def view(self) -> View:
        return self.root.view

    @property
    def document(self) -> Document:
        return self.view.document(self.path)

    def offset(self, position: types.Position) -> int:
        lines = self.document.lines
        return lines.offset(
            position.line, from_units(lines.line_text(position.line), position.character, self.root.encoding)
        )

    def span(self, place: types.Range) -> Span:
        return Span(self.offset(place.start), self.offset(place.end))

    def range(self, place: Span | Range) -> types.Range:
        return self.root.range(self.path, place)


def _buffer_source(text: str, saved: Source) -> Source:
    """Editors hide a file's encoding and byte order mark, so those come from the disk."""
    source = from_text(text)
    if saved.encoding == LEGACY and source.text.encode("ascii", "replace") == saved.text.encode(
        "ascii", "replace"
    ):
        # Columns are counted in the editor's reading of the bytes, which need not be ours.
        return saved._replace(text=source.text)
    return source._replace(encoding=saved.encoding, bom=saved.bom)
