"""References that led somewhere at the merge base, and no longer do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import Earlier, View
from skill_lsp.model import globs, paths
from skill_lsp.repo.citations import Citation, citations
from skill_lsp.repo.invocations import invocations
from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.resolve.resolution import Miss, Origin
from skill_lsp.rules.api import File
from skill_lsp.syntax.git_names import is_a_name_in_git

PATH_KINDS = ("import", "link", "path")


class Loss(NamedTuple):
    now: Citation
    then: Citation
    target: str
    """Where it led."""
    is_rewritten: bool
    """The change has edited its line, perhaps to say that the thing is gone."""


_Wording = tuple[str, str]
"""A citation's kind and text."""


def losses(file: File, earlier: Earlier, origin: str) -> Iterator[Loss]:
    """`origin` is where the file was."""
    then = _by_wording_and_line(earlier.view, origin)
    for wording, lines in _by_wording_and_line(file.view, file.path).items():
        lines_then = then.get(wording, {})
        for line, present in lines.items():
            alike = lines_then.get(line) or [each for group in lines_then.values() for each in group]
            for position, citation in enumerate(present):
                # The same words may mean different files, as in a tree diagram or after a `cd`.
                counterparts = [alike[position]] if len(alike) == len(present) else alike
                if not counterparts or not all(
                    _is_lost(file, earlier, citation, each) for each in counterparts
                ):
                    continue
                first, is_rewritten = counterparts[0], line not in lines_then
                if not (is_rewritten and _is_still_defined(file, citation, first)):
                    yield Loss(citation, first, first.target or "", is_rewritten)


def _is_still_defined(file: File, now: Citation, then: Citation) -> bool:
    """A new line may name the same script without the `cd` that led to it, and then nothing was lost."""
    if now.kind not in ("script", "target") or then.target is None:
        return False
    (runner,) = {each.runner for each in invocations(file.view, file.path) if each.call.name.span == now.span}
    return runner.offer(file.view, then.target).find(now.text) is not None


def _by_wording_and_line(view: View, path: str) -> dict[_Wording, dict[str, list[Citation]]]:
    document = view.document(path)
    found: dict[_Wording, dict[str, list[Citation]]] = defaultdict(lambda: defaultdict(list))
    for citation in citations(view, path):
        if citation.found and citation.found.reference.form == "use":
            continue  # The link's definition stands for it.
        if citation.found and is_a_name_in_git(document, citation.found.reference):
            continue
        line = document.lines.line_at(citation.span.start).of(document.text).strip()
        found[citation.kind, citation.text][line].append(citation)
    return found


def _is_lost(file: File, earlier: Earlier, now: Citation, then: Citation) -> bool:
    if then.target is None or (then.found and then.found.resolution.miss):
        return False
    miss = now.found.resolution.miss if now.found else None
    if miss in (Miss.WRONG_CASE, Miss.WRONG_BUNDLE, Miss.CUT_SHORT):
        return False  # Their own rules say more.
    # Where only a guess is left, something else of the same name stands in.
    if now.target is not None and not miss and (then.is_guess or not now.is_guess):
        return False
    if now.kind not in PATH_KINDS:
        return True
    if file.view.exists(then.target):
        return now.target is None and earlier.origin_of(file.path) != file.path
    return not _is_made_later(file, earlier, then.target) and not _is_its_users(file, then)


def _is_made_later(file: File, earlier: Earlier, target: str) -> bool:
    """Whether the change has only stopped committing something that is generated."""
    if globs.compiled(file.settings.runtime_paths).cover(target):
        return True
    folder = paths.parent(target)
    was_in_ignored_folder = folder != "" and earlier.view.is_ignored(folder)
    return file.view.is_ignored(target) and not was_in_ignored_folder and not earlier.rename_of(target)


def _is_its_users(file: File, then: Citation) -> bool:
    """A distributed file's `src/app.ts` speaks of its user's project, and matched here by chance."""
    base = then.found.resolution.base if then.found else None
    if then.kind != "path" or not base or base.prefix or base.origin is not Origin.PROJECT:
        return False
    return not speaks_of_repository(file.view, file.role)
