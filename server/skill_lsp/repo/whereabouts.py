"""Where a file or folder that is gone probably went."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.index.roles import is_test_data
from skill_lsp.model import paths
from skill_lsp.model.spelling import MOST_GUESSES, Guesses, certainly
from skill_lsp.repo.elsewhere import namesakes
from skill_lsp.resolve.near_misses import is_common_name, misspellings


def whereabouts(view: View, expected: str, source: str) -> Guesses:
    """`source` is the file that names it."""
    if recased := view.in_other_case(expected):
        return certainly(recased)
    # A module often becomes a package where it stands.
    beside, moved = in_other_languages(view, expected), _moved(view, expected, source)
    if len(moved) == 1 and _keeps_its_folders(expected, moved[0]):
        return Guesses((*moved, *beside)[:MOST_GUESSES], is_sure=not beside)
    return Guesses(tuple((beside or moved or misspellings(view, expected))[:MOST_GUESSES]))


def has_several_new_places(view: View, expected: str, source: str) -> bool:
    """`pkg/tests/a.py` may be `pkg/web/tests/a.py` now, or `tests/pkg/a.py`."""
    found = namesakes(view, paths.name(expected), source)
    return sum(_keeps_its_folders(expected, each) and not is_test_data(view, each) for each in found) > 1


def topmost_absent(view: View, path: str) -> str:
    return next((part for part in paths.descent(path) if not view.exists(part)), path)


def in_other_languages(view: View, expected: str) -> list[str]:
    """`a.ts` for `a.js`, and for `a` as an import writes it."""
    folder, stems = paths.parent(expected), (paths.stem(expected), paths.name(expected))
    return [paths.child(folder, name) for name in sorted(view.listing(folder)) if paths.stem(name) in stems]


def _moved(view: View, expected: str, source: str) -> list[str]:
    """Of those with its name, the ones that have most of its path."""
    name = paths.name(expected)
    found = [
        each for each in namesakes(view, name, source) if each != source and not is_test_data(view, each)
    ]
    if not expected.startswith("."):
        found = [each for each in found if not each.startswith(".")]  # Those are some tool's.
    if is_common_name(name) or (len(found) > 1 and not paths.suffix(name)):
        found = [each for each in found if each.split("/")[-2:] == expected.split("/")[-2:]]
    if is_common_name(name) or not paths.suffix(name):
        found = [each for each in found if not _is_another_packages(view, expected, each)]
    parts = set(expected.split("/"))
    shared = {each: len(parts.intersection(each.split("/"))) for each in found}
    most = max(shared.values(), default=0)
    best = [each for each in found if shared[each] == most]
    return best if len(best) <= MOST_GUESSES else []


def _is_another_packages(view: View, expected: str, found: str) -> bool:
    """The two part ways at a folder that is still there, and each package has its own `src/hooks`."""
    fork = "/".join(expected.split("/")[: paths.shared_depth(expected, found) + 1])
    is_usual = paths.name(paths.parent(expected)) == "src"
    return is_usual and view.is_folder(fork) and not _keeps_its_folders(expected, found)


def _keeps_its_folders(expected: str, found: str) -> bool:
    """Only folders were put in or taken out. `users/a.ts` and `orders/a.ts` may be two files."""
    old, new = set(expected.split("/")), set(found.split("/"))
    return old <= new or new <= old
