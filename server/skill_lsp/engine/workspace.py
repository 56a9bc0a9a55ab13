"""A workspace's findings, kept up to date with the least work.

Each file goes through the stages of `index/view.py`. A stage's run on a file leaves facts for other
files, and the questions that it asked. A change reruns the work whose questions have new answers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from skill_lsp.db.tree import Entry
from skill_lsp.db.view import (
    CHECK,
    DECLARE,
    IGNORE_RULES_KEY,
    INCLUDED_KEY,
    LINK_UP,
    LINKS_KEY,
    REACH,
    Facts,
    NotIndexedError,
    View,
    content_key,
    entry_keys,
    layout_key,
)
from skill_lsp.engine.checking import (
    CRASH_RULE,
    UNREADABLE_RULE,
    Result,
    check_file,
    describe_crash,
    findings_on_path,
)
from skill_lsp.engine.indexing import crashes_of, facts_of, is_to_be_checked
from skill_lsp.engine.ledger import Ledger, pack_keys
from skill_lsp.engine.link_findings import link_findings
from skill_lsp.engine.scopes import scopes_for
from skill_lsp.index.plugins import layout_checksum
from skill_lsp.index.roles import CHECKED_SUFFIXES
from skill_lsp.loading.imports import reach_facts
from skill_lsp.model import globs
from skill_lsp.model.files import Files
from skill_lsp.model.findings import Finding
from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Settings
from skill_lsp.rules.api import File

MAX_AGENT_FILES = 100_000
STAGES = (DECLARE, LINK_UP, REACH, CHECK)


class TooManyFilesError(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The workspace has more than {MAX_AGENT_FILES:,} agent files. Open or name a smaller folder."
        )


class Workspace:
    def __init__(self, files: Files, settings: Settings) -> None:
        self.view = View(files, settings)
        self.view.building = DECLARE
        self.findings: dict[str, list[Finding]] = {}
        """By checked file."""
        self.rechecked: set[str] = set()
        """Files whose findings may have changed. Whoever publishes them empties this."""
        self.first: Collection[str] = ()
        """Files to check before the others."""
        self.named: set[str] = set()
        self.opened: set[str] = set()
        self.runs: Counter[int] = Counter()
        self.ledgers = [Ledger() for _ in STAGES]
        self.facts: list[dict[str, Facts]] = [{} for _ in STAGES]
        self.due: list[dict[str, None]] = [{} for _ in STAGES]
        self._new_facts: list[dict[str, Facts]] = [{} for _ in STAGES]
        self._walks = [self.view.tree.walk()]
        self._changed_keys: set[str] = {LINKS_KEY}

    def restore(
        self,
        facts: list[dict[str, Facts]],
        questions: list[dict[str, bytes]],
        findings: dict[str, list[Finding]],
    ) -> None:
        """Take over a settled state, in place of the first walk."""
        tables: dict[str, dict[str, str]] = {}
        for by_path in facts:
            for path, told in by_path.items():
                for key, value in told.items():
                    tables.setdefault(key, {})[path] = value
        self.ledgers = [Ledger(asked) for _, asked in zip(STAGES, questions, strict=True)]
        self.facts, self.findings, self.rechecked = facts, findings, set(findings)
        self._walks, self._changed_keys = [], set()
        self.view.tables, self.view.building = tables, CHECK

    def walk(self) -> None:
        while self._walks:
            self._walk_one_folder()

    def changed(
        self, files: Iterable[str] = (), folders: Iterable[str] = (), ignore_rules: bool = False
    ) -> None:
        """Note files whose content changed and folders whose entries may have."""
        tree, keys = self.view.tree, self._changed_keys
        keys.update(map(content_key, files))
        if ignore_rules:
            keys.add(IGNORE_RULES_KEY)
            folders = list(tree.listings)
        links = dict(tree.links) if folders else tree.links
        for folder in sorted(folders):
            differing, gone = tree.relist(folder)
            keys.update(key for path in differing for key in entry_keys(path))
            for path in gone:
                self._drop(path)
            if differing and self._walks:
                # A walk under way may hold folders that have just gone, so it starts over.
                self._walk_afresh()
            elif differing and folder in tree.walked_folders:
                self._walks.append(tree.walk(folder))
        if links != tree.links:
            keys.add(LINKS_KEY)
        if folders:
            self._update_scopes()
        self._invalidate()

    def include(self, path: str) -> None:
        """Check a file or folder that the user named, though it be test data, vendored or ignored."""
        self.named.add(path)
        self._update_scopes()
        self._invalidate()

    def set_opened(self, files: Iterable[str]) -> None:
        """Check these files likewise, for as long as they are open."""
        self.opened = set(files)
        self._update_scopes()
        self._invalidate()

    def _update_scopes(self) -> None:
        tree = self.view.tree
        scopes = scopes_for(tree, self.named, self.opened)
        if scopes == tree.scopes:
            return
        for path in tree.set_scopes(scopes):
            self._drop(path)
            self._changed_keys.update(entry_keys(path))
        self._changed_keys |= {INCLUDED_KEY, LINKS_KEY}
        self._walk_afresh()

    @property
    def is_settled(self) -> bool:
        return self.view.building == CHECK and not self.due[CHECK]

    @property
    def status(self) -> str:
        stage = next((stage for stage in (DECLARE, LINK_UP) if self.due[stage]), CHECK)
        doing = {DECLARE: "Finding agent files", LINK_UP: "Reading references", CHECK: "Checking"}[stage]
        return f"{doing}: {len(self.due[stage]):,} files to go"

    @property
    def backlog(self) -> int:
        """Roughly how many files stand before the end of the stage being built."""
        if self._walks:
            return len(self.due[DECLARE]) + len(self.view.tree.walked_folders) * (not self.findings) // 10
        return len(self.due[DECLARE]) or len(self.due[LINK_UP])

    def agent_files(self) -> list[str]:
        """Those that are checked or due to be, in order. Complete once the stages before `CHECK` are."""
        return sorted({*self.findings, *self.due[CHECK]})

    def recheck(self, path: str) -> None:
        """Have a checked file come up in `rechecked` once the index is complete."""
        if path in self.findings:
            self.due[CHECK][path] = None

    def check_now(self, path: str) -> None:
        """Let a file that is due skip the queue. The stages before `CHECK` must be complete."""
        if path in self.due[CHECK]:
            self.run(CHECK, path)

    def current_findings(self, path: str) -> list[Finding]:
        if self.view.building == CHECK and path not in self.due[CHECK]:
            return self.findings.get(path, [])
        return [result.finding for result in self.results(path)]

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
            if due := self.due[stage]:
                self.view.building = stage
                path = next((path for path in self.first if path in due), None) if stage == CHECK else None
                self.run(stage, due.popitem()[0] if path is None else path)
                return True
            if self._new_facts[stage] or self._changed_keys:
                self._publish_facts(stage)
                return True
        self.view.building = min(until, CHECK) if until < CHECK and any(self.due[until:CHECK]) else CHECK
        return False

    def _walk_afresh(self) -> None:
        self.view.tree.walked_folders.clear()
        self._walks = [self.view.tree.walk()]

    def _walk_one_folder(self) -> None:
        links = len(self.view.tree.links)
        found = next(self._walks[-1], None)
        if len(self.view.tree.links) != links:
            self._changed_keys.add(LINKS_KEY)
        if found is None:
            self._walks.pop()
            if not self._walks:
                self._invalidate()
            return
        for path in found:
            self._changed_keys.add(entry_keys(path)[2])
            if path.endswith(CHECKED_SUFFIXES):
                self.due[DECLARE][path] = self.due[LINK_UP][path] = None

    def run(self, stage: int, path: str) -> tuple[Facts, list[Finding] | None, bytes]:
        """Do one piece of work. Returns the arguments for `record`, for other processes."""
        view = self.view
        view.asked = set()
        self.runs[stage] += 1
        facts: Facts = {}
        findings = None
        if stage == CHECK:
            findings = [result.finding for result in self.results(path)]
        elif stage == REACH:
            facts = reach_facts(view)
        else:
            facts = facts_of(view, stage, path)
        outcome = facts, findings, pack_keys(view.asked)
        self.record(stage, path, *outcome)
        return outcome

    def record(
        self, stage: int, path: str, facts: Facts, findings: list[Finding] | None, questions: bytes
    ) -> None:
        self.due[stage].pop(path, None)
        self.ledgers[stage].record(path, questions)
        if findings is not None:
            self.findings[path] = findings
            self.rechecked.add(path)
        else:
            self._new_facts[stage][path] = facts
        if stage == LINK_UP:
            if not is_to_be_checked(facts, path) or globs.compiled(self.view.settings.exclude).cover(path):
                self._drop_findings(path)
            elif path not in self.findings:
                self.due[CHECK][path] = None
            if len(self.due[CHECK]) > MAX_AGENT_FILES:
                raise TooManyFilesError

    def _drop(self, path: str) -> None:
        for stage in (DECLARE, LINK_UP):
            self.due[stage].pop(path, None)
            if self.ledgers[stage].drop(path):
                self._new_facts[stage][path] = {}
        self._drop_findings(path)

    def _drop_findings(self, path: str) -> None:
        self.due[CHECK].pop(path, None)
        self.ledgers[CHECK].drop(path)
        if self.findings.pop(path, None) is not None:
            self.rechecked.add(path)

    def _publish_facts(self, stage: int) -> None:
        """Facts become visible a stage at a time, so that no result depends on the order of files."""
        tables, keys = self.view.tables, self._changed_keys
        for path, new in self._new_facts[stage].items():
            old = self.facts[stage].pop(path, {})
            if new:
                self.facts[stage][path] = new
            for key in old.keys() - new.keys():
                keys.add(key)
                del tables[key][path]
                if not tables[key]:
                    del tables[key]
            for key, value in new.items():
                if old.get(key) != value:
                    keys.add(key)
                    tables.setdefault(key, {})[path] = value
        self._new_facts[stage] = {}
        if stage == LINK_UP and "" not in self.ledgers[REACH].questions:
            self.due[REACH][""] = None
        self._invalidate()

    def _invalidate(self) -> None:
        if keys := self._changed_keys:
            self._changed_keys = set()
            self.view.forget(keys)
            if layouts := self._changed_layouts(keys):
                self.view.forget(layouts)
                keys |= layouts
            packed = pack_keys(keys)
            for due, ledger in zip(self.due, self.ledgers, strict=True):
                due.update(dict.fromkeys(ledger.askers(packed)))
        unfinished = (stage for stage in STAGES if self.due[stage] or self._new_facts[stage])
        self.view.building = DECLARE if self._walks else next(unfinished, CHECK)

    def _changed_layouts(self, keys: set[str]) -> set[str]:
        view, changed = self.view, set()
        for path in [path for path in view.layouts if content_key(path) in keys]:
            entry = view.tree.lookup(path)[0]
            if (
                entry != Entry(path, False)
                or layout_checksum(view.unlogged_document(path)) != view.layouts[path]
            ):
                del view.layouts[path]
                changed.add(layout_key(path))
        return changed

    def results(self, path: str) -> list[Result]:
        """A file's findings with their fixes. While indexing, only those that are already certain."""
        view = self.view
        if globs.compiled(view.settings.exclude).cover(path):
            return []
        crashes, results = crashes_of(view, path), []
        try:
            file = File(view, path)
            results = check_file(file) if file.kind is not Kind.OTHER and view.is_file(path) else []
        except NotIndexedError:
            return []
        except Exception as error:
            crashes.append(f"{describe_crash('Checking', error)}: {error}")
        return [
            Result(each, ()) for each in findings_on_path(view.settings, CRASH_RULE, path, crashes)
        ] + results

    def folder_findings(self) -> list[Finding]:
        """Folders that could not be listed and symlinks that lead nowhere, which may hide agent files."""
        tree, settings = self.view.tree, self.view.settings
        excluded = globs.compiled(settings.exclude)
        findings = link_findings(self.view)
        for folder, fault in tree.unreadable.items():
            if folder in tree.walked_folders and not excluded.cover(f"{folder}/x"):
                message = f"The folder {fault}, so nothing in it is checked."
                findings += findings_on_path(settings, UNREADABLE_RULE, folder, [message])
        return sorted(findings)

    def all_findings(self) -> list[Finding]:
        by_path = self.findings | {finding.path: [finding] for finding in self.folder_findings()}
        return [finding for path in sorted(by_path) for finding in by_path[path]]
