"""A workspace's findings, kept up to date with the least work.

Each file goes through the stages of `db/stages.py`. A stage's run on a file leaves facts for other files, and
the questions that it asked. A change reruns the work whose questions have new answers.

`Workspace` owns all of that state. Others read it through `view`, and change it only through these methods.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from skill_lsp.db import questions
from skill_lsp.db.database import Database
from skill_lsp.db.facts import Facts, FactStore
from skill_lsp.db.stages import CHECK, DECLARE, LAY_OUT, LINK_UP, REACH, STAGES
from skill_lsp.db.tree import StoredTree
from skill_lsp.db.view import Earlier, View
from skill_lsp.engine.checking import Result
from skill_lsp.engine.handover import Handover
from skill_lsp.engine.indexing import facts_of, is_to_be_checked
from skill_lsp.engine.ledger import pack_keys
from skill_lsp.engine.path_findings import path_findings
from skill_lsp.engine.results import results_of
from skill_lsp.engine.scopes import scopes_for
from skill_lsp.engine.stage_state import StageState
from skill_lsp.index.plugins import is_manifest
from skill_lsp.model import globs, paths
from skill_lsp.model.files import Files, Listing
from skill_lsp.model.findings import Finding
from skill_lsp.model.settings import Settings
from skill_lsp.rules.known_files import KnownFiles, may_be_hook_script
from skill_lsp.syntax.formats import indexed_suffixes

_T = TypeVar("_T")

MAX_AGENT_FILES = 100_000
_WHOLE_WORKSPACE = ""
"""Stands for a path in the stage `REACH`, which runs once."""
_FOLDERS_WALKED_FOR_A_RUN = 10
_CHARACTERS_KEPT_BETWEEN_STAGES = 20_000_000
"""A parsed character takes about ten bytes. Files beyond these are parsed again when they are checked."""
_CHARACTERS_KEPT_AFTER_A_CHECK = 10_000_000
_DOING = {LAY_OUT: "Reading manifests", DECLARE: "Finding agent files", LINK_UP: "Reading references"}


class TooManyFilesError(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The workspace has more than {MAX_AGENT_FILES:,} agent files. Open or name a smaller folder."
        )


class Work(NamedTuple):
    """What one run of a stage on one file leaves."""

    path: str
    questions: bytes
    facts: Facts
    findings: list[Finding]


class StoredState(NamedTuple):
    """A settled workspace. The lists are by stage."""

    tree: StoredTree
    facts: list[dict[str, Facts]]
    questions: list[dict[str, bytes]]
    findings: dict[str, list[Finding]]


class Workspace:
    def __init__(self, files: Files, settings: Settings) -> None:
        conventions = KnownFiles()
        self._db = Database(files, conventions.is_expected_to_be_ignored)
        self._db.building = LAY_OUT
        self.view = View(self._db, settings, conventions)
        self._stages = [StageState() for _ in STAGES]
        self._findings: dict[str, list[Finding]] = {}
        self._rechecked: set[str] = set()
        self._named: set[str] = set()
        self._opened: set[str] = set()
        self._runs: Counter[int] = Counter()
        self._walks = [self._db.tree.walk()]
        self._changed_keys: set[str] = {questions.LINKS_KEY}
        self._suffixes = indexed_suffixes()
        self._listeners: list[Callable[[bytes], None]] = []
        self._handover: Handover | None = None
        self.log: list[tuple[int, Work]] | None = None
        """If set, each piece of work is added with its stage, for another process to `adopt`."""
        self.version = 0
        """Goes up whenever some question has another answer."""

    def with_settings(self, settings: Settings) -> Workspace:
        """A new workspace over the same files, with the same ones named and open."""
        other = Workspace(self._db.tree.files, settings)
        for path in self._named:
            other.include(path)
        other.set_opened(self._opened)
        return other

    # Results

    @property
    def findings(self) -> Mapping[str, list[Finding]]:
        """By checked file."""
        return self._findings

    def agent_files(self) -> list[str]:
        """Those that are checked or due to be, in order. Complete once the stages before `CHECK` are."""
        return sorted({*self._findings, *self._stages[CHECK].due})

    def results(self, path: str) -> list[Result]:
        """A file's findings with their fixes. While indexing, only those that are already certain."""
        return results_of(self.view, path)

    def current_findings(self, path: str) -> list[Finding]:
        if self._db.building == CHECK and path not in self._stages[CHECK].due:
            return self._findings.get(path, [])
        return [result.finding for result in self.results(path)]

    def folder_findings(self) -> list[Finding]:
        """On folders that could not be listed and symlinks that lead nowhere, which may hide agent files."""
        return path_findings(self.view, self._db.tree)

    def all_findings(self) -> list[Finding]:
        by_path = self._findings | {finding.path: [finding] for finding in self.folder_findings()}
        return [finding for path in sorted(by_path) for finding in by_path[path]]

    def take_rechecked(self) -> set[str]:
        """The files whose findings may have changed since this was last called."""
        rechecked, self._rechecked = self._rechecked, set()
        return rechecked

    def traced(self, work: Callable[[View], _T]) -> tuple[_T, bytes]:
        """An answer, with the questions that it asked, as a `Ledger` takes them."""
        self._db.asked = set()
        return work(self.view), pack_keys(self._db.asked)

    def on_change(self, listener: Callable[[bytes], None]) -> None:
        """The listener is given the questions that have another answer, each time that some do."""
        self._listeners.append(listener)

    def on_work(self, give_way: Callable[[], None] | None) -> None:
        """Have this called often while an answer is worked out. Meanwhile the view may be used for others."""
        self._db.give_way = give_way

    # Progress

    @property
    def is_settled(self) -> bool:
        return self._db.building == CHECK and not self._stages[CHECK].due

    @property
    def status(self) -> str:
        stage = next((stage for stage in _DOING if self._stages[stage].due), CHECK)
        return f"{_DOING.get(stage, 'Checking')}: {len(self._stages[stage].due):,} files to go"

    @property
    def backlog(self) -> int:
        """Roughly how many files stand before the end of the stage being built."""
        to_declare = len(self._stages[DECLARE].due)
        if not self._walks:
            return to_declare or len(self._stages[LINK_UP].due)
        if self._findings:
            return to_declare
        # The first walk may pass many folders before it meets an agent file.
        return to_declare + len(self._db.tree.walked_folders) // _FOLDERS_WALKED_FOR_A_RUN

    @property
    def most_due(self) -> int:
        """How many files wait in the fullest stage."""
        return max(len(stage.due) for stage in self._stages)

    def run_count(self, stage: int | None = None) -> int:
        return self._runs.total() if stage is None else self._runs[stage]

    # Changes

    def changed(
        self, files: Iterable[str] = (), folders: Iterable[str] = (), ignore_rules: bool = False
    ) -> None:
        """Note files whose content changed and folders whose entries may have."""
        tree = self._db.tree
        self._changed_keys.update(map(questions.content_key, files))
        if ignore_rules:
            self._changed_keys.add(questions.IGNORE_RULES_KEY)
            folders = tree.listings
        if to_relist := sorted(folders):
            links = dict(tree.links)
            for folder in to_relist:
                self._relist(folder)
            if links != tree.links:
                self._changed_keys.add(questions.LINKS_KEY)
            self._update_scopes()
        self._invalidate()

    def include(self, path: str) -> None:
        """Check a file or folder that the user named, though it be test data, vendored or ignored."""
        self._named.add(path)
        self._update_scopes()
        self._invalidate()

    def set_opened(self, files: Iterable[str]) -> None:
        """These are checked first, and Markdown among them wherever it lies, for as long as they are open."""
        self._opened = set(files)
        self._update_scopes()
        self._invalidate()

    def recheck(self, path: str) -> None:
        """Have a checked file come up in `take_rechecked` once the index is complete."""
        if path in self._findings:
            self._stages[CHECK].due[path] = None

    def compare_with(self, earlier: Earlier) -> None:
        """Check every file again, with an earlier state in view. The results are then not for the cache."""
        self.view.earlier = earlier
        for path in self._findings:
            self.recheck(path)

    def trim(self, characters: int) -> None:
        """Bound the memory that parsed text takes."""
        self._db.trim(characters)

    def _relist(self, folder: str) -> None:
        tree = self._db.tree
        folder_count = len(tree.walked_folders)
        differing, gone = tree.relist(folder)
        if gone or len(tree.walked_folders) != folder_count:
            self._changed_keys.add(questions.ALL_FILES_KEY)
        self._changed_keys.update(key for path in differing for key in questions.entry_keys(path))
        for path in gone:
            self._drop(path)
        if differing and self._walks:
            self._walk_afresh()  # A walk under way may hold folders that have just gone.
        elif differing and folder in tree.walked_folders:
            self._walks.append(tree.walk(folder))

    def _update_scopes(self) -> None:
        tree = self._db.tree
        scopes = scopes_for(tree, self._named, filter(paths.is_markdown, self._opened))
        if scopes == tree.scopes:
            return
        for path in tree.set_scopes(scopes):
            self._drop(path)
            self._changed_keys.update(questions.entry_keys(path))
        self._changed_keys |= {questions.SCOPES_KEY, questions.LINKS_KEY, questions.ALL_FILES_KEY}
        self._walk_afresh()

    def _drop(self, path: str) -> None:
        for stage in (LAY_OUT, DECLARE, LINK_UP):
            self._stages[stage].drop(path)
        self._drop_findings(path)

    def _drop_findings(self, path: str) -> None:
        self._stages[CHECK].drop(path)
        if self._findings.pop(path, None) is not None:
            self._rechecked.add(path)

    def _invalidate(self) -> None:
        """Schedule the work that asked any question whose answer has changed."""
        if keys := self._changed_keys:
            self._changed_keys = set()
            if self._handover:
                self._handover.note_changes(keys)
            self._schedule_askers(keys, self._stages)
        unfinished = (stage for stage in STAGES if not self._stages[stage].is_finished or self.awaits(stage))
        self._db.building = LAY_OUT if self._walks else next(unfinished, CHECK)

    def _schedule_askers(self, keys: set[str], stages: list[StageState]) -> None:
        self.version += 1
        self._db.forget(keys)
        packed = pack_keys(keys)
        for stage in stages:
            stage.schedule_askers(packed)
        for listener in self._listeners:
            listener(packed)

    # Doing the work

    def settle(self, until: int = CHECK + 1) -> None:
        """Finish every stage before `until`."""
        while self.step(until):
            pass

    def step(self, until: int = CHECK + 1) -> bool:
        """Do one small piece of work. False if there was none before the stage `until`."""
        if self._walks:
            self._walk_one_folder()
            return True
        for stage in STAGES[:until]:
            if self.awaits(stage):
                break
            if self._stages[stage].due:
                self._run(stage, self._next_due(stage))
                return True
            if not self._stages[stage].is_finished or self._changed_keys:
                self._publish_facts(stage)
                return True
        self._invalidate()
        return False

    def check_now(self, path: str) -> None:
        """Let a file that is due skip the queue. The stages before `CHECK` must be complete."""
        if path in self._stages[CHECK].due:
            self._run(CHECK, path)

    def _next_due(self, stage: int) -> str:
        due = self._stages[stage].due
        opened = (path for path in self._opened if stage == CHECK and path in due)
        return next(opened, None) or due.popitem()[0]

    def _walk_afresh(self) -> None:
        self._db.tree.walked_folders.clear()
        self._walks = [self._db.tree.walk()]

    def _walk_one_folder(self) -> None:
        tree = self._db.tree
        link_count, folder_count = len(tree.links), len(tree.walked_folders)
        found = next(self._walks[-1], None)
        if len(tree.links) != link_count:
            self._changed_keys.add(questions.LINKS_KEY)
        if found or len(tree.walked_folders) != folder_count:
            self._changed_keys.add(questions.ALL_FILES_KEY)
        if found is None:
            self._walks.pop()
            if not self._walks:
                self._invalidate()
            return
        for path in found:
            self._changed_keys.add(questions.name_key(paths.name(path)))
            if path.endswith(self._suffixes) or may_be_hook_script(path):
                self._stages[DECLARE].due[path] = self._stages[LINK_UP].due[path] = None
                if is_manifest(path):
                    self._stages[LAY_OUT].due[path] = None

    def _run(self, stage: int, path: str) -> Work:
        self._db.building, self._db.asked = stage, set()
        self._runs[stage] += 1
        facts = {} if stage == CHECK else facts_of(self.view, stage, path)
        findings = [result.finding for result in self.results(path)] if stage == CHECK else []
        work = Work(path, pack_keys(self._db.asked), facts, findings)
        self.merge(stage, work)
        self._db.release(
            path, _CHARACTERS_KEPT_AFTER_A_CHECK if stage == CHECK else _CHARACTERS_KEPT_BETWEEN_STAGES
        )
        return work

    def _publish_facts(self, stage: int) -> None:
        """Facts become visible a stage at a time, so that no result depends on the order of files."""
        self._changed_keys |= self._stages[stage].publish(self._db.facts)
        if stage == LINK_UP:
            self._schedule_first_reach()
        self._invalidate()

    def _schedule_first_reach(self) -> None:
        if not self._stages[REACH].has_run(_WHOLE_WORKSPACE):
            self._stages[REACH].due[_WHOLE_WORKSPACE] = None

    # Sharing the work with other processes

    def run_share(
        self, stage: int, is_ours: Callable[[str], bool], on_step: Callable[[], None]
    ) -> list[Work]:
        """Run a stage on some of the files that are due, for the other processes to `merge`."""
        self.settle(until=stage)
        done = []
        for path in list(filter(is_ours, self._stages[stage].due)):
            done.append(self._run(stage, path))
            on_step()
        return done

    def merge(self, stage: int, work: Work) -> None:
        self._stages[stage].record(work.path, work.questions, work.facts)
        if self.log is not None:
            self.log.append((stage, work))
        self._update_checked_files(stage, work)

    def _update_checked_files(self, stage: int, work: Work) -> None:
        path, to_check = work.path, self._stages[CHECK].due
        if stage == CHECK:
            self._findings[path] = work.findings
            self._rechecked.add(path)
        elif stage == LINK_UP:
            if not is_to_be_checked(work.facts, path) or globs.compiled(self.view.settings.exclude).cover(
                path
            ):
                self._drop_findings(path)
            elif path not in self._findings:
                to_check[path] = None
            if len(to_check) > MAX_AGENT_FILES:
                raise TooManyFilesError

    @property
    def listings(self) -> Mapping[str, Listing]:
        """Every folder that has been listed so far."""
        return self._db.tree.listings

    def merge_listing(self, folder: str, listing: Listing) -> bool:
        """Merged work rests on this listing. False if the folder looks otherwise here: that work is done again."""
        differing = self._db.tree.listing(folder).items() ^ listing.items()
        for name, _ in differing:
            self._changed_keys.update(questions.entry_keys(paths.child(folder, name)))
        return not differing

    # Leaving the work to a copy in other processes, while changes go on here

    def hand_over(self) -> None:
        """Run no unfinished stage until its work has been adopted. The walk and `LAY_OUT` must be complete."""
        self._invalidate()
        self._handover = Handover(self._db.building)

    def awaits(self, stage: int) -> bool:
        return self._handover is not None and stage >= self._handover.first_stage

    def adopt(self, stage: int, work: Work) -> None:
        """In the order of the copy's `log`."""
        assert self._handover
        if stage == CHECK:
            self._invalidate()
            if work.path in self._stages[CHECK].due and not self._handover.outdates(work.questions):
                self.merge(stage, work)
            return
        self._handover.adopted_keys |= self._stages[stage].adopt(
            work.path, work.questions, work.facts, self._db.facts
        )
        self._update_checked_files(stage, work)
        if stage != REACH and work.path not in self._db.tree.walked:
            self._drop(work.path)

    def finish_adopting(self, until: int) -> None:
        """The copy has settled the stages before `until`, so only what has changed here makes any of them due."""
        handover = self._handover
        assert handover
        self._schedule_askers(handover.adopted_keys, self._stages[until:])
        for stage in self._stages[:until]:
            stage.schedule_askers(handover.changes)
        handover.adopted_keys, handover.first_stage = set(), max(until, handover.first_stage)
        self._invalidate()

    def take_back(self) -> None:
        """Whatever the copy has not delivered stays due."""
        handover, self._handover = self._handover, None
        if handover and handover.first_stage < CHECK:
            self._changed_keys |= handover.adopted_keys
            for stage in self._stages:
                stage.schedule_askers(handover.changes)
            self._schedule_first_reach()
        self._invalidate()

    # The cache

    def store(self) -> StoredState:
        facts, asked = [stage.facts for stage in self._stages], [stage.questions for stage in self._stages]
        return StoredState(self._db.tree.store(), facts, asked, self._findings)

    def restore(self, stored: StoredState) -> None:
        """Take over a settled state, in place of the first walk. Changes nothing if it raises."""
        stages = [
            StageState(own, asked)
            for _, own, asked in zip(STAGES, stored.facts, stored.questions, strict=True)
        ]
        facts = FactStore()
        for stage in stages:
            for path in stage.facts:
                facts.add(path, stage.facts[path])
        self._db.tree.restore(stored.tree)
        self._db.facts, self._db.building = facts, CHECK
        self._stages, self._findings, self._rechecked = stages, stored.findings, set(stored.findings)
        self._walks, self._changed_keys = [], set()
