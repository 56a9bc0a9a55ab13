"""How much an absent path proves, by what it names and what it has left behind.

A source file that is absent was nearly always here once. A folder is often planned, a convention, or empty and so
unknown to git. It counts as gone only with a second sign: a trace, a file in it, a command that needs it, modules
beside it, or rot on another line.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import islice

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.stale.survey import Survey
from skill_lsp.packs.stale.wording import is_prescribed
from skill_lsp.repo.whereabouts import in_other_languages, whereabouts
from skill_lsp.rules.api import File
from skill_lsp.syntax.intent import column_title, starts_item
from skill_lsp.syntax.markdown.references import Reference

_FILE_NAME = r".*[^/.]\.[a-z][a-z0-9]{0,9}|(?:.*/)?(?:Makefile|Dockerfile|\.\w[\w.-]+)"
_OF_TESTS = r"(?i)(?:^|/)(?:tests?|__tests__|specs?|e2e)(?:/|$)"
_MANIFESTS = frozenset({"package.json", "pyproject.toml", "Cargo.toml", "go.mod", "composer.json", "pom.xml"})
_SOURCE_SUFFIXES = frozenset(
    ".py .ts .tsx .js .jsx .mjs .vue .svelte .astro .go .rs .java .kt .scala .cs .xaml .axaml .swift .dart "  # noqa: SIM905
    ".rb .php .ex .c .h .cc .cpp .hpp .lua .zig".split()
)
_MOST_FOLDERS_LOOKED_AT = 20
_MOST_FILES_LOOKED_AT = 40


def names_a_file(written: str) -> bool:
    return re.fullmatch(_FILE_NAME, written) is not None


def has_moved(file: File, expected: str) -> bool:
    """Folders share their names too often for one in another part of the tree to be this one."""
    guesses = whereabouts(file.view, expected, file.path)
    if not guesses.is_sure or paths.suffix(expected):
        return guesses.is_sure
    return paths.shared_depth(expected.lower(), guesses.candidates[0].lower()) > 0 or "/" not in expected


def has_left_a_trace(file: File, expected: str) -> bool:
    return has_moved(file, expected) or bool(in_other_languages(file.view, expected))


def was_probably_here(survey: Survey, reference: Reference, expected: str, gone: Collection[str]) -> bool:
    """`gone` holds what other lines of the file have shown to be gone."""
    file = survey.file
    is_a_file, is_in_a_skill = names_a_file(reference.target), file.role.skill is not None
    # A rule that is copied from a collection suggests a framework's usual layout.
    may_be_stock = (
        file.kind is Kind.RULE and not paths.is_markdown(expected) and not survey.names_a_particular
    )
    if is_a_file and not is_in_a_skill and not may_be_stock:
        return True
    is_traced = has_left_a_trace(file, expected) or any(part in gone for part in paths.descent(expected))
    if is_in_a_skill:
        # Skills are full of samples, and many describe a library or a framework.
        return is_traced and is_a_file and not paths.is_markdown(reference.target)
    if is_traced:
        return True
    if may_be_stock:
        return False
    has_a_second_sign = bool(gone) or _holds_modules(file.view, paths.parent(expected))
    if reference.form == "diagram":
        return _shows_a_file_inside(survey, reference) or has_a_second_sign
    return reference.zone == "fence" or (has_a_second_sign and not _may_say_where_code_goes(file, reference))


@remembered
def _holds_modules(view: View, folder: str) -> bool:
    """It lies inside a package's code. Folders for documents, data, tests and whole packages are made when needed."""
    if not folder or re.search(_OF_TESTS, folder):
        return False
    inner = (paths.child(folder, name) for name in sorted(view.listing(folder)))
    folders = [folder, *islice(filter(view.is_folder, inner), _MOST_FOLDERS_LOOKED_AT)]
    if any(not _MANIFESTS.isdisjoint(view.listing(each)) for each in folders):
        return False
    return 2 * sum(_is_mostly_source(view, each) for each in folders) >= len(folders)


def _is_mostly_source(view: View, folder: str) -> bool:
    suffixes = [paths.suffix(path) for path in islice(view.files_under(folder), _MOST_FILES_LOOKED_AT)]
    direct = [suffix for name in view.listing(folder) if (suffix := paths.suffix(name))]
    return any(2 * sum(each in _SOURCE_SUFFIXES for each in some) > len(some) for some in (direct, suffixes))


def _shows_a_file_inside(survey: Survey, reference: Reference) -> bool:
    diagram = survey.code.diagram_of[reference.span]
    folder = diagram.entry_at(reference.span).path
    return any(paths.is_within(each.folder, folder) and names_a_file(each.name) for each in diagram.entries)


def _may_say_where_code_goes(file: File, reference: Reference) -> bool:
    """A rule, an order or a table's later column gives the folder for it, whether or not there is any yet."""
    if not reference.target.endswith("/"):
        return True  # It may also be a module, as an import writes it.
    if file.kind is Kind.RULE or column_title(file.doc, reference.span.start):
        return not starts_item(file.doc, reference)
    return is_prescribed(file.doc, reference.span)
