"""A workspace on disk, with its configuration and whatever lies over it unsaved."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from operator import call

from skill_lsp.db.view import View
from skill_lsp.disk import cache
from skill_lsp.disk.files import GIT_INDEX, Change, DiskFiles
from skill_lsp.disk.ignoring import IGNORE_FILES
from skill_lsp.disk.roots import is_too_wide
from skill_lsp.engine.configuration import Configuration
from skill_lsp.engine.workspace import Workspace
from skill_lsp.model.files import MOUNT_PREFIX, Overlay
from skill_lsp.model.findings import Finding
from skill_lsp.model.settings import Settings
from skill_lsp.project import snapshot
from skill_lsp.project.settings_file import SettingsFile

# What storing the cache costs, and rereading a file, against one run of a stage on one file.
_FILES_STORED_FOR_A_RUN = 100
_REREADS_FOR_A_RUN = 10


class Project:
    def __init__(self, root: str, own_settings: Configuration) -> None:
        """`own_settings` are the editor's or the command line's. The file wins over them."""
        self.disk = DiskFiles(root, shallow=is_too_wide(os.path.realpath(root)))
        self.overlay = Overlay(self.disk)
        self.settings_file = SettingsFile()
        self._runs_when_stored: int | None = None
        self.workspace = Workspace(self.overlay, Configuration().over(Configuration()))
        # Finding the configuration lists the root, which must not cost a cached run the reading of git's index.
        with self.disk.tracking.suspended():
            self.configure(own_settings)
        self.workspace = self.workspace.with_settings(self.view.settings)

    @property
    def view(self) -> View:
        return self.workspace.view

    @property
    def mistakes(self) -> list[Finding]:
        """In the configuration, and in the baseline that it names."""
        return self.settings_file.mistakes + self.settings_file.faults_of_baseline(self.view)

    def configure(self, own_settings: Configuration) -> None:
        """Read the configuration again. Other settings mean a new `workspace`."""
        self.settings_file.read(self.view)
        settings, mounts = self._mounted(self.settings_file.configuration.over(own_settings))
        if settings != self.view.settings or mounts != self.disk.mounts:
            self.disk.mounts = mounts
            self.workspace = self.workspace.with_settings(settings)
            self._runs_when_stored = None

    def _mounted(self, settings: Settings) -> tuple[Settings, dict[str, str]]:
        bundles, mounts = dict(settings.bundles), {}
        for name, folder in settings.bundles.items():
            # Only the user's own settings lead outside. In the file, `./~` and `..x` are plain folders.
            is_own = name not in self.settings_file.configuration.values.get("bundles", {})
            if is_own and (folder.startswith(("~", "..")) or os.path.isabs(folder)):
                real = os.path.realpath(os.path.join(self.disk.root, os.path.expanduser(folder)))
                if real.startswith(self.disk.root + os.sep):
                    bundles[name] = os.path.relpath(real, self.disk.root).replace(os.sep, "/")
                else:
                    bundles[name] = MOUNT_PREFIX + name
                    mounts[bundles[name]] = real
        return settings._replace(bundles=bundles), mounts

    def load_cache(self) -> None:
        """Before any work: take over the last stored state, and note what has changed on disk since."""
        if self.overlay.sources or not self.view.scopes().is_empty:
            return
        if not (content := cache.load(self._cache_key())):
            return
        read_so_far = self.disk.files
        try:
            snapshot.restore(content, self.disk, self.workspace)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return
        self._runs_when_stored = 0
        changes = list(self.disk.changes())
        for path, seen in read_so_far.items():
            self.disk.note(path, seen)
        self.apply(changes)

    def store_cache(self, run: Callable[[Callable[[], None]], None] = call) -> bool:
        """Only a settled state that rests on the disk alone, and only when it would save more than it costs.

        `run` may leave the writing to a forked process.
        """
        runs, overlay = self.workspace.run_count(), self.overlay
        if self._runs_when_stored is not None:
            spared = (runs - self._runs_when_stored) + self.disk.rereads / _REREADS_FOR_A_RUN
            if spared <= len(self.workspace.findings) / _FILES_STORED_FOR_A_RUN:
                return False
        if not self.workspace.is_settled or not self.view.scopes().is_empty:
            return False
        if overlay.origins or overlay.folders or self.view.earlier:
            return False
        if any(self.disk.read(path) != source for path, source in overlay.sources.items()):
            return False
        run(lambda: cache.store(self._cache_key(), snapshot.encode(self.disk, self.workspace)))
        self._runs_when_stored, self.disk.rereads = runs, 0
        return True

    def _cache_key(self) -> str:
        settings = self.view.settings
        ordered = settings._replace(select=None, ignore=frozenset())
        chosen = None if settings.select is None else sorted(settings.select)
        return repr((self.disk.root, self.disk.mounts, ordered, chosen, sorted(settings.ignore)))

    def apply(self, changes: Iterable[Change | None]) -> None:
        """Tell the workspace what `DiskFiles.changes` found."""
        found = [change for change in changes if change]
        files = [change.path for change in found if not change.is_folder]
        folders = [change.path for change in found if change.is_folder]
        if ignore_rules := any(path.endswith((*IGNORE_FILES, GIT_INDEX)) for path in files):
            self.disk.forget_ignore_rules()
        if found:
            self.workspace.changed(files, folders, ignore_rules)
