"""What still bears the old name after a rename, for the user to judge."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.index.names import last_part
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.text import LineIndex, Range, Span
from skill_lsp.refactor.name_changes import name_changes
from skill_lsp.refactor.search import files_holding, firm_references, is_searched
from skill_lsp.refactor.trial import Trial


class Leftover(NamedTuple):
    """In the workspace as it is after the rename."""

    path: str
    range: Range
    line: str


class OldNames:
    """The words that a change puts out of use."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        words = {last_part(old.name) for old, new in name_changes(trial) if old.qualified != new.qualified}
        for old, new in trial.moves.items():
            keeps_name = paths.name(old) == paths.name(new)
            words.add("/".join(old.split("/")[-2:]) if keeps_name else paths.name(old))
        self.words = sorted(words, key=lambda word: (-len(word), word))
        self._pattern = re.compile("|".join(map(_as_a_name, self.words)), re.ASCII)

    def in_searched_files(self) -> Iterator[Leftover]:
        """In Markdown, manifests and whatever else is edited, less what certainly means something else."""
        trial, after = self._trial, self._trial.after
        for path in filter(trial.may_edit, sorted({*files_holding(trial.before, self.words), *trial.edits})):
            moved = trial.moved(path)
            text = after.document(moved).text
            settled = bytearray(len(text) + 1)
            for reference, _ in firm_references(after, moved):
                start, end = reference.span
                settled[start:end] = b"\1" * (end - start)
            yield from self.in_text(moved, text, settled)

    def other_files(self) -> list[str]:
        """Source code and the like, which no rename edits. By their paths before the change."""
        view, home = self._trial.before, territory_of(self._trial.before, self._trial.subject)
        unsearched = (path for path in view.all_files() if self.words and not is_searched(view, path))
        return sorted(
            path for path in unsearched if territory_of(view, path) == home and path not in self._trial.edits
        )

    def in_text(self, path: str, text: str, settled: bytearray | None = None) -> Iterator[Leftover]:
        if not any(word in text for word in self.words):
            return
        lines = LineIndex(text)
        for match in self._pattern.finditer(text):
            if not (settled and settled[match.start()]):
                place = lines.range(Span(*match.span()))
                yield Leftover(path, place, lines.line_text(place.line))


def _as_a_name(word: str) -> str:
    """A plain word such as "load" counts only where it is marked off or called a skill, an agent or a command."""
    escaped = re.escape(word)
    if not word.isalpha():
        return rf"(?<![\w-]){escaped}(?![\w-])"
    marked = rf"""(?<=[`"'/:@$*(\[=]){escaped}(?![\w-])"""
    followed = rf"""(?<![\w-]){escaped}(?=[`"'/]|\.md\b| (?:skill|agent|subagent|command)\b| +\|)"""
    return f"{marked}|{followed}"
