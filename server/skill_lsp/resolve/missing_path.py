"""A written path that leads to nothing, with all that bears on whether to report it."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import islice

from skill_lsp.db.view import View, remembered
from skill_lsp.index.bundles import is_home
from skill_lsp.model import paths
from skill_lsp.model.kinds import PARTS, Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import Guesses
from skill_lsp.resolve.bases import folders_holding, imports_strictly
from skill_lsp.resolve.resolution import Base, Miss, Origin, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import Intent, intent_of
from skill_lsp.syntax.markdown.references import FILE_NAME, Reference

OWN_FOLDERS = (
    "references",
    "reference",
    "assets",
    "scripts",
    "templates",
    "modules",
    "resources",
    "examples",
)
"""Where skills and plugins keep their own files."""
SAMPLE_FOLDERS = frozenset({"templates", "template", "examples", "example", "samples", "assets"})
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".ps1", ".rb")
_SKILL_TEMPLATES = ("skill-template", "template-skill", "_template")
_MOST_MENTIONS_READ = 20
_BLANK = r"\[[\w -]+\](?![(\[])|\{+[\w -]+\}|<[\w -]+>"
_ONE_EXAMPLE = r"(?i)(?:^|[_.-])(?:example|sample)[_.-]|-readme\."
_ABOUT_SKILLS = r"(?:^|-)(?:plugin|skill)s?[-_](?:creat|manag|dev|author|writ|build)|^(?:creat|writ|author|build)\w*-skills?$"
ANY_SKILLS_FILE = r"(?<![\w/])SKILL\.md"
"""With no folder before it, as in a text about writing skills."""
_WRITING_SKILLS = rf"{ANY_SKILLS_FILE}|\bplugin\.json"


def own_folder_of(written: str) -> str | None:
    """The one of `OWN_FOLDERS` that a path starts with."""
    first, slash, _ = written.removeprefix("./").partition("/")
    return first if slash and first in OWN_FOLDERS else None


def is_in_sample(role: Role) -> bool:
    """In a template or an example, whose paths are those of wherever it gets copied."""
    *folders, name = paths.relative(role.path, role.skill or role.bundle or "").split("/")
    skill = (role.skill or "").lower()
    is_skill_template = skill == "template" or paths.name(skill) in _SKILL_TEMPLATES
    is_named_so = "template" in name.lower() or (role.kind in PARTS and re.search(_ONE_EXAMPLE, name))
    return not SAMPLE_FOLDERS.isdisjoint(folders) or bool(is_named_so) or is_skill_template


def is_a_form(document: Document) -> bool:
    """Its title is a blank to fill in, as in `# [Feature name]`."""
    return bool(document.title and re.search(_BLANK, document.title.text))


class MissingPath:
    def __init__(
        self, view: View, role: Role, document: Document, reference: Reference, bases: list[Base]
    ) -> None:
        self.view, self.role, self.document, self.reference = view, role, document, reference
        self.written = reference.target
        self.first_part = self.written.removeprefix("./").partition("/")[0]
        self.bases = sorted(bases, key=lambda base: not base.prefix)
        """Those that were tried, with variables and installed locations first."""

    @lazy
    def is_strict_import(self) -> bool:
        return self.reference.kind == "import" and imports_strictly(self.view, self.role)

    @lazy
    def intent(self) -> Intent:
        return intent_of(self.document, self.reference)

    @lazy
    def is_in_sample(self) -> bool:
        return is_in_sample(self.role) or (self.role.kind in PARTS and is_a_form(self.document))

    @lazy
    def is_in_project_file(self) -> bool:
        """In a file written for this very workspace, and not for the projects of those who install it."""
        role = self.role
        if is_home(self.view) or self.is_in_sample:
            return False
        if role.kind in (Kind.MEMORY, Kind.IMPORTED):
            return True
        return role.host_folder is not None and (role.bundle is None or self.is_strict_import)

    @property
    def is_in_a_label(self) -> bool:
        return self.reference.span.start in _offsets_in_labels(self.view, self.role.path)

    @property
    def siblings_are_there(self) -> bool:
        """Of the file's other paths into the same folder of its skill, at least half exist."""
        present, absent = _paths_into(self.view, self.role, self.first_part)
        return present > 0 and present >= absent - 1

    @property
    def is_on_a_page_about_skills(self) -> bool:
        names = (paths.stem(self.role.path), paths.name(self.role.skill or ""))
        return self.role.kind in PARTS and any(re.search(_ABOUT_SKILLS, name) for name in names)

    @property
    def may_teach_skills(self) -> bool:
        """Its section names the files that make a skill or a plugin, so its paths may be those of one to be made."""
        if self.is_on_a_page_about_skills:
            return True
        starts, teaching = _sections_on_skills(self.view, self.role.path)
        return bisect_right(starts, self.reference.span.start) in teaching

    @property
    def is_made_on_another_line(self) -> bool:
        """The file also says to write it. Reference pages are added to, and must be there all the same."""
        name = paths.name(self.written)
        others = (each for each in self.document.references if each.target.endswith(name))
        return own_folder_of(self.written) is None and any(
            intent_of(self.document, each) == "create"
            for each in islice(others, _MOST_MENTIONS_READ)
            if each.target.removeprefix("./") == self.written.removeprefix("./")
        )

    @property
    def is_short_for_a_longer_path(self) -> bool:
        """The file names the one other folder that holds it, or writes its folder under another that is not here."""
        rest = self.written.removeprefix("./")
        holders = folders_holding(self.view, rest)
        if len(holders) == 1 and paths.name(holders[0]) != paths.name(self.role.skill or ""):
            return bool(
                re.search(rf"(?<![\w-]){re.escape(paths.name(holders[0]))}(?![\w-])", self.document.text)
            )
        if self.first_part == "references" or any(self.has_first_part(base.folder) for base in self.bases):
            return False
        above = re.findall(rf"(?<![\w$/{{<-])([\w-]+)/{re.escape(self.first_part)}/", self.document.text)
        return any(name != paths.name(self.role.skill or "") for name in above)

    @property
    def own_base(self) -> Base:
        return next(base for base in self.bases if base.origin is Origin.FILE)

    def is_ours(self, base: Base) -> bool:
        """What lies at the root of a distributed repository says nothing of its users' projects."""
        if base.origin is Origin.INSTALLED:
            return is_home(self.view)
        if base.origin not in (Origin.PROJECT, Origin.PLUGIN):
            return True
        return bool(base.prefix) or self.is_in_project_file or self.reference.kind == "link"

    def has_first_part(self, folder: str) -> bool:
        return self.view.is_folder(paths.child(folder, self.first_part))

    def text_before(self, length: int) -> str:
        start = self.reference.span.start
        return self.document.text[max(0, start - length) : start]

    def as_missing(self, base: Base, meant: Guesses) -> Resolution:
        spellings = (self._base_to_spell(base, path).spell(path, self.written) for path in meant.candidates)
        usable = tuple(
            each for each in spellings if not (base.prefix and each.startswith(base.prefix + "../"))
        )
        guesses = Guesses(usable, meant.is_sure and bool(usable))
        return Resolution(None, base, Miss.MISSING, base.follow(self.written) or self.written, guesses)

    def _base_to_spell(self, base: Base, path: str) -> Base:
        """A variable that a skill passes in stands for that skill, if the file lies in it."""
        callers = (each for each in self.bases if each.origin is Origin.CALLER)
        return next((each for each in callers if paths.is_within(path, each.folder)), base)


@remembered
def _offsets_in_labels(view: View, path: str) -> set[int]:
    return {offset for link in view.document(path).links for offset in range(*link.label)}


@remembered
def _paths_into(view: View, role: Role, folder: str) -> tuple[int, int]:
    """How many of them exist, and how many do not."""
    written = {each.target.removeprefix("./") for each in view.document(role.path).references}
    inside = [each for each in written if each.startswith(f"{folder}/") and FILE_NAME.search(each)]
    present = sum(view.exists(paths.child(role.skill or "", each)) for each in inside)
    return present, len(inside) - present


@remembered
def _sections_on_skills(view: View, path: str) -> tuple[list[int], set[int]]:
    """Where each section starts, and the numbers of those that name such a file."""
    document = view.document(path)
    starts = [heading.span.start for heading in document.headings if heading.level <= 2]
    return starts, {
        bisect_right(starts, each.start()) for each in re.finditer(_WRITING_SKILLS, document.text)
    }
