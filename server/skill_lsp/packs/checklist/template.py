"""Template items ask for one house layout. They are findings only where the workspace keeps to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import default_host
from skill_lsp.index.names import names_ending
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.checklist.outline import ANTI_PATTERNS, DEPENDENCIES, OVERVIEW, has_section
from skill_lsp.rules.api import File, once_a_check

_MARKER, _OWN_SKILL = ".skills-bto.json", "bto"
_SKILL_SECTIONS = {"SK-02": OVERVIEW, "SK-03": ANTI_PATTERNS, "SK-12": DEPENDENCIES}
_SKILL_FOLDERS = {"SK-05": "modules", "SK-09": "examples"}
_TABLE = "RL-04"
_HABITS = frozenset((*_SKILL_SECTIONS, *_SKILL_FOLDERS, _TABLE))
"""What files do not pass by accident. Most skills show a command and have `references/`, whatever the house style."""
_HALLMARKS = ("SK-02", "SK-03", "SK-05")
_FEWEST_FOR_A_HABIT = 3
_FILES_FOR_AN_EXCEPTION = 20

LAID_OUT = (Kind.SKILL, Kind.COMMAND, Kind.AGENT, Kind.RULE)
_LAYOUTS = FactTable[str]("checklist-layout", LINK_UP)
"""By kind: which of `_HABITS` each file passes, with spaces between."""


def layout_facts(file: File) -> Facts:
    return _LAYOUTS.entry(file.kind, " ".join(_passed(file))) if file.kind in LAID_OUT else {}


def _passed(file: File) -> Iterator[str]:
    document = file.doc
    if file.kind is Kind.RULE and document.blocks.tables:
        yield _TABLE
    if file.kind is Kind.SKILL:
        yield from (item for item, words in _SKILL_SECTIONS.items() if has_section(file, words))
        folder = paths.parent(file.path)
        yield from (
            item for item, name in _SKILL_FOLDERS.items() if file.view.is_folder(paths.child(folder, name))
        )


@remembered
def _tally(view: View, kind: Kind) -> tuple[int, Counter[str]]:
    """How many files of a kind there are, and how many pass each item."""
    layouts = view.facts(_LAYOUTS, kind).values()
    return len(layouts), Counter(item for layout in layouts for item in layout.split())


@remembered
def _follows_template(view: View) -> bool:
    if any(view.named(_MARKER)) or any(name.kind is Kind.SKILL for name in names_ending(view, _OWN_SKILL)):
        return True
    skills, passes = _tally(view, Kind.SKILL)
    return all(passes[item] >= max(_FEWEST_FOR_A_HABIT, skills // 2 + 1) for item in _HALLMARKS)


def _is_habit(file: File, item: str) -> bool:
    """Where many files lack it, it is a matter of taste there, and no oversight."""
    if item not in _HABITS or file.kind not in LAID_OUT or file.role.is_unloaded_copy:
        return False
    if file.role.host_folder is not None and file.host is not default_host():
        return False  # Those for another host keep to its ways.
    files, passes = _tally(file.view, file.kind)
    exceptions = files - passes[item]
    is_kept = passes[item] >= _FEWEST_FOR_A_HABIT and exceptions <= max(1, files // _FILES_FOR_AN_EXCEPTION)
    return is_kept and item not in _passed(file)


@once_a_check
def is_followed(file: File) -> bool:
    settings = file.settings
    is_asked_for = settings.preset == "strict" or settings.packs.get("checklist") == "on"
    return is_asked_for or _follows_template(file.view)


def is_published(file: File, item: str) -> bool:
    return file.is_scored or file.settings.asks_for(item) or is_followed(file) or _is_habit(file, item)


def template_item(item: str) -> Callable[[File], bool]:
    """For a rule's `when`."""
    return lambda file: is_published(file, item)


def style_item(item: str) -> Callable[[File], bool]:
    """For a rule's `when`. A skill's other files are often copied documents, whose style is not the author's."""
    return lambda file: file.kind is not Kind.SKILL_FILE or is_published(file, item)
