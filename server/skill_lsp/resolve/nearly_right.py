"""Misses where something is there, but not quite as written. These need no guess at what the author meant."""

from __future__ import annotations

import re

from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.spelling import Guesses, certainly, is_evident_typo
from skill_lsp.resolve.bases import is_rooted
from skill_lsp.resolve.missing_path import MissingPath
from skill_lsp.resolve.near_misses import misspellings, near_misses, wrong_bundle
from skill_lsp.resolve.resolution import Miss, Origin, Resolution
from skill_lsp.syntax.markdown.references import FILE_NAME

_LONGEST_REST = 200
_EXTENSIONS_TRIED = 3


def nearly_right(miss: MissingPath) -> Resolution | None:
    if found := _cut_at_a_space(miss) or _in_another_bundle(miss):
        return found
    if not _has_shape_of_a_path(miss):
        return None
    found = _in_another_case(miss) or _from_the_root(miss) or _in_another_format_or_depth(miss)
    return found or _misspelled_import(miss)


def _has_shape_of_a_path(miss: MissingPath) -> bool:
    written, kind = miss.written, miss.reference.kind
    if kind == "path":
        return "/" in written.removeprefix("./") and bool(FILE_NAME.search(written))
    return kind == "link" or "/" in written or "." in written


def _cut_at_a_space(miss: MissingPath) -> Resolution | None:
    """`@team docs/guide.md`"""
    if not miss.is_strict_import:
        return None
    end = miss.reference.target_span.end
    rest = miss.document.text[end : end + _LONGEST_REST].partition("\n")[0]
    if not rest.startswith(" "):
        return None
    for extension in list(re.finditer(r"\.\w{1,10}\b", rest))[:_EXTENSIONS_TRIED]:
        whole = miss.written + rest[: extension.end()]
        for base in miss.bases:
            if (path := base.follow(whole)) and (entry := miss.view.entry(path)):
                return Resolution(entry.path, base, Miss.CUT_SHORT, path, certainly(whole))
    return None


def _in_another_bundle(miss: MissingPath) -> Resolution | None:
    return wrong_bundle(miss.view, miss.role, miss.written) if miss.reference.kind != "link" else None


def _in_another_case(miss: MissingPath) -> Resolution | None:
    view, written = miss.view, miss.written
    for base in filter(miss.is_ours, miss.bases):
        if miss.role.skill and "/" not in written and not paths.is_within(base.folder, miss.role.skill):
            continue  # A skill's `security.md` is not the repository's SECURITY.md.
        expected = base.follow(written)
        if expected and (real := view.in_other_case(expected)) and (entry := view.entry(real)):
            recased = _recased(written, base.spell(real, written))
            return Resolution(entry.path, base, Miss.WRONG_CASE, expected, certainly(recased))
    return None


def _recased(written: str, respelled: str) -> str:
    """Change the letter case alone, keeping a detour such as `../docs/` as the author wrote it."""
    parts, real = written.split("/"), respelled.split("/")
    for back in range(1, min(len(parts), len(real)) + 1):
        if parts[-back].lower() == real[-back].lower():
            parts[-back] = real[-back]
    return "/".join(parts) if "/".join(parts) != written else respelled


def _from_the_root(miss: MissingPath) -> Resolution | None:
    """An import that must start from its own folder, written from the project's root."""
    written, role = miss.written, miss.role
    if not miss.is_strict_import or is_rooted(written) or not miss.is_in_project_file:
        return None
    own = miss.bases[-1]
    for root in dict.fromkeys((role.project, "")):
        path = paths.join(root, written)
        if path and path != role.path and miss.view.is_file(path):
            return Resolution(
                None, own, Miss.WRONG_BASE, own.follow(written) or written, certainly(own.spell(path))
            )
    return None


def _misspelled_import(miss: MissingPath) -> Resolution | None:
    """`@docs/guide.nd` and `@docs/guid` do not look like files, but are a letter from a document."""
    if miss.reference.kind != "import" or FILE_NAME.search(miss.written) or miss.written.endswith("/"):
        return None
    for base in filter(miss.is_ours, miss.bases):
        expected = base.follow(miss.written)
        if not expected or not miss.view.is_folder(paths.parent(expected)):
            continue
        typed = expected if paths.suffix(expected) else f"{expected}.md"
        meant = [path for path in misspellings(miss.view, typed) if paths.is_markdown(path)]
        if meant and miss.role.path not in meant:
            is_sure = len(meant) == 1 and (
                paths.stem(typed) == paths.stem(meant[0]) or is_evident_typo(typed, meant[0])
            )
            return miss.as_missing(base, Guesses(tuple(meant), is_sure))
    return None


def _in_another_format_or_depth(miss: MissingPath) -> Resolution | None:
    view, kind = miss.view, miss.reference.kind
    # A documentation site serves `guide.md` as `guide`.
    has_no_ending = kind == "link" and not paths.suffix(miss.written) and not miss.written.endswith("/")
    if has_no_ending and miss.role.kind is Kind.SKILL_FILE:
        return None
    may_be_route = has_no_ending and not miss.role.is_loaded
    for base in filter(miss.is_ours, miss.bases):
        if not (base.prefix or base.origin in (Origin.FILE, Origin.SKILL) or kind == "import"):
            continue
        if not base.prefix and miss.written.startswith("../") and miss.is_in_sample:
            continue  # It climbs from wherever the file gets copied.
        near = near_misses(view, base, miss.written)
        best = next(iter(near.candidates), None)
        if best and best != miss.role.path and not (may_be_route and view.is_file(best)):
            return miss.as_missing(base, near)
    return None
