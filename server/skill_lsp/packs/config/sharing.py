"""A file that several hosts read through symlinks, each by its own rules."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

from skill_lsp.index.roles import aliases
from skill_lsp.model.text import Span
from skill_lsp.packs.config.files import CONFIGURATION, config_file_of
from skill_lsp.rules.api import Check, File, Problem, once_a_check


@once_a_check
def _under_other_names(file: File) -> list[File]:
    """One for each further kind of configuration that it serves as."""
    if file.kind is not CONFIGURATION:
        return []
    others, seen = [], {config_file_of(file.view, file.role)}
    for alias in aliases(file.view, file.path):
        role = file.role._replace(seen_as=alias)
        if (about := config_file_of(file.view, role)) and not about.belongs_at and about not in seen:
            seen.add(about)
            other = copy(file)
            other.role, other.shared = role, {}
            others.append(other)
    return others


def for_each_host(check: Check) -> Check:
    """A place is reported once. Its fix is manual, as what suits one host may break the file for another."""

    def check_all(file: File) -> Iterator[Problem]:
        if not (others := _under_other_names(file)):
            yield from check(file)
            return
        reported: set[Span] = set()
        for reading in (file, *others):
            problems = [problem for problem in check(reading) if problem.span not in reported]
            reported.update(problem.span for problem in problems)
            for problem in problems:
                yield problem._replace(fixes=tuple(fix._replace(manual=True) for fix in problem.fixes))

    return check_all
