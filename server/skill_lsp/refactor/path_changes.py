"""Respelling imports, links and paths. Each spelling is tried on the workspace as it will be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import MANIFESTS
from skill_lsp.model.roles import MANIFEST_FOLDER, Role
from skill_lsp.model.source import from_text
from skill_lsp.refactor.code_paths import (
    CODE_FORMS,
    command_around,
    update_code_path,
    would_break_code,
    write_word,
)
from skill_lsp.refactor.configured_commands import must_stay
from skill_lsp.refactor.glob_changes import update_glob
from skill_lsp.refactor.search import (
    firm_references,
    inline_links,
    is_searched,
    pattern_folders,
    possible_referrers,
    repeated_path,
)
from skill_lsp.refactor.trial import Trial
from skill_lsp.repo.rule_globs import written_globs
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved, resolve
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.git_names import is_a_name_in_git
from skill_lsp.syntax.markdown.references import Reference

_INSTALLED = (Origin.INSTALLED, Origin.INSTALLED_BUNDLE, Origin.INSTALLED_SKILL)
_LISTED = ("source", "manifest")


def update_manifests(trial: Trial) -> None:
    """What manifests list decides what each file is, so it is settled before anything is tried."""
    view = trial.before
    for path in (*view.named("plugin.json"), *view.named("marketplace.json")) if trial.moves else ():
        if role_of(view, path).kind not in MANIFESTS:
            continue
        for reference, resolution in firm_references(view, path):
            if reference.form not in _LISTED or not resolution.base or resolution.target is None:
                continue
            base = resolution.base._replace(folder=trial.moved(resolution.base.folder))
            old = resolution.base.follow(reference.target) or ""
            if base.follow(reference.target) == (goal := trial.moved(old)):
                continue
            written = base.spell(goal, reference.target)
            if reference.form == "source" and "/" in written and "/" not in reference.target:
                # Only a bare name is looked up under the marketplace's `pluginRoot`.
                written = Base(Origin.PROJECT, paths.parent(paths.parent(trial.moved(path)))).spell(
                    goal, "./"
                )
            _write(trial, path, reference, written)


def update_paths(trial: Trial) -> None:
    view = trial.before
    # The new names count too: a file that arrives may get in the way of a reference to another.
    words = {paths.name(path) for path in (*trial.moves, *trial.moves.values())}
    sources = possible_referrers(view, (*trial.moves, *trial.files), words)
    sources.update(path for path in trial.files if is_searched(view, path))
    for path in (*trial.moves, *trial.moves.values()):
        if paths.name(path) in ("SKILL.md", MANIFEST_FOLDER):
            sources.update(each for each in view.files_under(paths.parent(path)) if is_searched(view, each))
    for path in sorted(sources):
        _update_file(trial, path)


def _update_file(trial: Trial, path: str) -> None:
    document = trial.before.document(path)
    links = inline_links(trial.before, path)
    globs = written_globs(role_of(trial.before, path), document)
    for glob in globs:
        update_glob(trial, path, glob)
    for found in chain(firm_references(trial.before, path), pattern_folders(trial.before, path)):
        reference, resolution = found
        if not resolution.base or not reference.target or reference.form in ("use", *_LISTED):
            continue
        if any(glob.span.overlaps(reference.span) for glob in globs) or is_a_name_in_git(document, reference):
            continue
        if reference.form in CODE_FORMS:
            update_code_path(trial, path, found, resolution.base)
            continue
        respelling = _Respelling(trial, path, found, resolution.base)
        if respelling.is_right_for_a_reader():
            continue
        written = next(filter(respelling.works, respelling.candidates()), None)
        if written is None:
            if resolution.miss and respelling.goal == resolution.target:
                continue
            trial.strand(path, reference)
            written = respelling.for_a_reader()
        if written != reference.target:
            _write(trial, path, reference, written)
        if (link := links.get(reference.span)) and (label := repeated_path(document, link, found)):
            trial.replace(path, label, respelling.label(label.of(document.text), written))


def _write(trial: Trial, path: str, reference: Reference, written: str) -> None:
    document = trial.before.document(path)
    if must_stay(document, reference, written):
        return
    if command := command_around(document, reference):
        write_word(trial, path, command, reference, written)
    elif not would_break_code(document, reference, written):
        old = reference.target_span.of(document.text)
        trial.replace(path, reference.target_span, escape_target(reference, old, written))


class _Respelling:
    def __init__(self, trial: Trial, path: str, found: Resolved, base: Base) -> None:
        self.trial, self.path, self.base = trial, path, base
        self.reference, self.resolution = found
        self.written = self.reference.target
        self.target = self.resolution.target or ""
        self.goal = trial.moved(self.target)
        self.role = role_of(trial.after, trial.moved(path))

    def is_right_for_a_reader(self) -> bool:
        """A path that leaves its folder to the words around it can go on doing so."""
        carried = self.base._replace(folder=self.trial.moved(self.base.folder))
        is_carried = carried.folder != self.base.folder and carried.follow(self.written) == self.goal
        return self.base.origin is Origin.NAMED and is_carried

    def works(self, written: str) -> bool:
        after = self.trial.after
        reference = after.shifted(self.path, self.reference)._replace(target=written)
        resolution = resolve(after, self.role, after.document(self.role.path), reference)
        if resolution.target != self.goal or resolution.miss not in (None, self.resolution.miss):
            return False
        return written == self.written or _reads_back(self.reference, written)

    def candidates(self) -> Iterator[str]:
        """The reference's own style first, then any other base that holds the target, then one that climbs."""
        if self.goal == self.target and self.role.path == self.path:
            yield self.written
        if detour := self._with_its_detour():
            yield detour
        own = list(self._own_bases())
        through = self.trial.moved(self.base.follow(self.written) or "")  # Differs behind a symlink.
        for base in own:
            if base.prefix == self.base.prefix and base.follow(self.written) == through:
                yield self.written
            for goal in dict.fromkeys((through, self.goal)):
                if paths.is_within(goal, base.folder) or base.origin is Origin.FILE or "../" in self.written:
                    yield from self._spellings(base, goal)
        others = list(self._other_bases())
        holding = (base for base in others if paths.is_within(self.goal, base.folder))
        climbing = (base for base in (*own, *others) if base.origin not in _INSTALLED)
        for base in chain(holding, climbing):
            yield from self._spellings(base, self.goal)

    def _with_its_detour(self) -> str | None:
        """`../docs/a.md` may be written from within `docs/`. Where only names change, only they are edited."""
        old, new, parts = self.target.split("/"), self.goal.split("/"), self.written.split("/")
        if ".." not in parts or len(old) != len(new) or self.role.path.count("/") != self.path.count("/"):
            return None
        for back in range(1, min(len(parts), len(old)) + 1):
            if parts[-back] != old[-back]:
                break
            parts[-back] = new[-back]
        written = "/".join(parts)
        return written if paths.join(paths.parent(self.role.path), written) == self.goal else None

    def for_a_reader(self) -> str:
        """Where no spelling resolves, the plainest one still beats a stale one."""
        bases = (base for base in self._own_bases() if paths.is_within(self.goal, base.folder))
        return next(bases, Base(Origin.FILE, paths.parent(self.role.path))).spell(self.goal, self.written)

    def _spellings(self, base: Base, goal: str) -> Iterator[str]:
        yield (written := base.spell(goal, self.written))
        if not base.prefix and not written.startswith(("./", "../")):
            yield "./" + written

    def _own_bases(self) -> Iterator[Base]:
        base = self.base
        carried = base._replace(folder=self.trial.moved(base.folder))
        if base.origin in _INSTALLED:
            if (name := paths.name(carried.folder)) != paths.name(base.folder):
                yield carried._replace(prefix=re.sub(r"[^/]+(?=/?$)", lambda _: name, base.prefix))
            yield carried
            return
        if base.origin is not Origin.FILE or base.folder != paths.parent(self.path):
            yield carried
            return
        before = role_of(self.trial.before, self.path)
        roots = (before.skill, before.bundle, before.plugin, before.project)
        if self.reference.kind == "path" and base.folder in roots and not self.written.startswith("../"):
            yield carried._replace(origin=Origin.PROJECT)  # `scripts/x.py` meant the root, not "beside me".
        yield base._replace(folder=paths.parent(self.role.path))

    def _other_bases(self) -> Iterator[Base]:
        after, role = self.trial.after, self.role
        if self.base.origin in _INSTALLED:
            yield from _installed_homes(self.base.prefix, role_of(after, self.goal))
        if self.base.prefix or self.reference.zone == "data":
            for folder, variable in (
                (role.skill, "CLAUDE_SKILL_DIR"),
                (role.plugin, "CLAUDE_PLUGIN_ROOT"),
                (role.project if role.host_folder is not None else None, "CLAUDE_PROJECT_DIR"),
            ):
                if folder is not None and paths.is_within(self.goal, folder):
                    yield Base(Origin.PLUGIN, folder, f"${{{variable}}}/")
        if self.reference.zone != "data":
            here = Base(Origin.FILE, paths.parent(role.path))
            usual = bases_for(after, role, self.reference._replace(target="plain.md"))
            # A link is rendered from its own folder, whatever else an agent would try.
            yield from (here,) if self.reference.kind == "link" and self.reference.form != "mdc" else usual

    def label(self, label: str, written: str) -> str:
        """A label that repeated the path, repeating the new one in the same way."""
        if label == self.written:
            return written
        if label == (old := self.reference.target_span.of(self.trial.before.document(self.path).text)):
            return escape_target(self.reference, old, written)
        core = label.removeprefix("./").rstrip("/")
        if core == self.written.removeprefix("./").rstrip("/"):
            new = written.removeprefix("./").rstrip("/")
        elif core == self.target and "/" in core:
            new = self.goal
        else:
            new = "/".join(self.goal.split("/")[-core.count("/") - 1 :])
        lead = "./" if label.startswith("./") and not new.startswith("../") else ""
        return label if new == core else lead + new + "/" * label.endswith("/")


def _installed_homes(prefix: str, target: Role) -> Iterator[Base]:
    """Other installed locations, written like `prefix`, that the target will be found in."""
    host = re.sub(r"(?:skills/)?[^/]+/?$", "", prefix)
    if target.skill and host != "./":
        yield Base(Origin.INSTALLED_SKILL, target.skill, f"{host}skills/{paths.name(target.skill)}/")
    for folder in filter(None, (target.bundle, target.collection)):
        yield Base(Origin.INSTALLED, folder, f"{host}{paths.name(folder)}/")


def _reads_back(reference: Reference, written: str) -> bool:
    """Whether the scanner would find the whole of it: a bare path cannot hold a space, say."""
    if reference.kind == "link":
        return True
    if reference.zone == "data":
        return bool(re.fullmatch(r"[\w./${}~-]+", written))
    if reference.target.endswith("/") and written.endswith("/"):
        written += "*.md"  # It may be the start of a glob.
    text = escape_target(reference, "", written)
    if reference.kind == "import":
        text = "@" + text
    elif reference.zone == "code":
        text = f"`{text}`"
    return any(found.target == written for found in Document(from_text(f"See {text} here")).references)
