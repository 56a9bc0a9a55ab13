"""The paths of one file, sorted into those that are there and those that are not."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import NamedTuple

from skill_lsp.index.territory import repository_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.text import Span
from skill_lsp.repo.citations import citations
from skill_lsp.repo.elsewhere import namesakes
from skill_lsp.repo.rule_globs import first_match, rule_globs
from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.resolve.bases import is_rooted
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.resolve.near_misses import is_common_name
from skill_lsp.resolve.resolution import Base
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.syntax.code_scan import PLAIN_PATH, code_scan
from skill_lsp.syntax.markdown.references import Reference

PROVENANCE = "Model-labelled instruction files of public code repositories"
_MOST_NEIGHBOURS = 60
_IN_ANY_PROJECT = ("app", "api", "components", "hooks", "lib", "pages", "routes", "services", "utils")
_SIBLING = r"(?<![\w./])\.\./([\w-]+)(?![\w.-])|`(\w+[_-][\w-]+)/`"
_PROGRAM = r"[a-z.][\w./-]*|\w[\w-]*[./][\w./-]+"


class Tally(NamedTuple):
    present: int
    absent: int

    @property
    def is_mostly_present(self) -> bool:
        return self.present >= 2 and self.present > self.absent


class Evidence(NamedTuple):
    """That an absent path belongs at `expected`. Weak evidence makes an info."""

    base: Base
    expected: str
    is_strong: bool


def is_held_to_the_code(file: File) -> bool:
    shows_examples = file.kind is not Kind.RULE and "example" in paths.stem(file.path).lower()
    return speaks_of_repository(file.view, file.role) and not is_in_sample(file.role) and not shows_examples


def _is_one_of_several_to_copy(file: File) -> bool:
    """It is alone in its folder, and so is another of its name beside that: one for each language, say."""
    folder, name = paths.parent(file.path), paths.name(file.path)
    if not folder or list(file.view.listing(folder)) != [name]:
        return False
    beside = (paths.child(paths.parent(folder), each) for each in file.view.listing(paths.parent(folder)))
    return any(each != folder and list(file.view.listing(each)) == [name] for each in beside)


class Survey:
    def __init__(self, file: File) -> None:
        self.file = file
        self.code = code_scan(file.doc)
        found = (each.found for each in citations(file.view, file.path) if each.found)
        self.paths = [each for each in found if self._is_live(each.reference)]
        """In order of position, links and imports included."""
        self._starts = [each.reference.span.start for each in self.paths]

    def _is_live(self, reference: Reference) -> bool:
        written = reference.target
        if reference.kind == "name" or is_rooted(written) or not PLAIN_PATH.fullmatch(written):
            return False
        command = self.code.command_of.get(reference.span.start)
        if reference.zone != "fence":
            is_sample_output = command is not None and " — " in command.block.of(self.file.text)
            return reference.zone in ("prose", "code") and not is_sample_output
        if reference.form == "diagram":
            return True
        if not command or command.is_shell:
            return bool(command)
        # A plain fence as often holds sample output, whose lines start with a mark or a label.
        is_a_message = self.file.kind in INVOCABLE and command.block.of(self.file.text).startswith("## ")
        return bool(re.fullmatch(_PROGRAM, command.program)) and not is_a_message

    @lazy
    def fit(self) -> Tally:
        """How many of the different paths with a folder in them are this repository's."""
        targets = {
            reference.target: resolution.target
            for reference, resolution in self.paths
            if "/" in reference.target.strip("./") and reference.form != "diagram"
            if reference.target.endswith("/") or paths.suffix(reference.target) or resolution.target
        }
        absent = sum(target is None for target in targets.values())
        # A dot-folder holds a tool's files, which came with the instructions.
        present = sum(target is not None and not target.startswith(".") for target in targets.values())
        return Tally(present, absent)

    @lazy
    def may_be_borrowed(self) -> bool:
        """Skills, commands and agents are often copied in from collections, and speak of no code in particular."""
        file = self.file
        if file.kind is Kind.MEMORY and (file.role.skill or _is_one_of_several_to_copy(file)):
            return not self.fit.is_mostly_present
        if file.kind is not Kind.RULE:
            return file.kind not in (Kind.MEMORY, Kind.IMPORTED) and not self.fit.is_mostly_present
        # Collections of rules come with a folder for each language or framework.
        below_the_host = paths.relative(file.path, file.role.host_folder or "")
        return below_the_host.count("/") > 1 and not self.names_a_particular

    @lazy
    def names_a_particular(self) -> bool:
        """In its text, or as the place to which a rule is scoped."""
        view, role = self.file.view, self.file.role
        scopes = (glob for glob in rule_globs(role, self.file.doc) if "/" in glob.fixed_part)
        is_scoped_to_ours = any(
            paths.name(glob.fixed_part) not in _IN_ANY_PROJECT and first_match(view, role, glob.pattern)
            for glob in scopes
        )
        return is_scoped_to_ours or any(map(self._is_particular, self.paths))

    def _is_particular(self, found: Resolved) -> bool:
        """It is here, and not merely as `tests/unit/` or `src/index.ts` is in any project."""
        target, depth = found.resolution.target, found.reference.target.strip("./").count("/")
        if not target or target.startswith(".") or not depth:
            return False
        return depth > 1 or (self.file.view.is_file(target) and not is_common_name(paths.name(target)))

    @lazy
    def other_places(self) -> set[str]:
        """The names of repositories beside this one: `../kiln-docs`, or a `kiln-docs/` that is nowhere here."""
        names = re.findall(_SIBLING, self.file.text)
        return {name for name in map("".join, names) if not namesakes(self.file.view, name, self.file.path)}

    def within(self, span: Span) -> list[Resolved]:
        return self.paths[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    def neighbours(self, reference: Reference) -> list[Resolved]:
        """The other paths of its list, table or paragraph."""
        document, start = self.file.doc, reference.span.start
        index = bisect_left(self._starts, start)
        near = self.paths[max(0, index - _MOST_NEIGHBOURS // 2) : index + _MOST_NEIGHBOURS // 2]
        group = self._group_at(start) or document.block_at(start)
        return [
            each for each in near if group.holds(each.reference.span.start) and each.reference != reference
        ]

    def _group_at(self, offset: int) -> Span | None:
        return next((span for span in self._groups if span.holds(offset)), None)

    @lazy
    def _groups(self) -> list[Span]:
        """Innermost first."""
        blocks = self.file.doc.blocks
        lists = {item.list_start: Span(item.list_start, item.span.end) for item in blocks.items}
        spans = [
            *lists.values(),
            *(each.span for each in blocks.tables),
            *(each.span for each in blocks.fences),
        ]
        return sorted(spans, reverse=True)


survey_of = once_a_check(Survey)


def is_unknown_to_history(file: File, path: str) -> bool:
    """Then nothing has rotted: it is a slip, a plan or a sample."""
    return not repository_of(file.view, path) and file.view.was_never_committed(path)
