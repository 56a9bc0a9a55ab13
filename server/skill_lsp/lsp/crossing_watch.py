"""What each open file takes from other roots. No root notices a change in another, so this follows them all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from skill_lsp.db.stages import REACH
from skill_lsp.db.view import View
from skill_lsp.engine.checking import Result
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.crossing_findings import crossing_results
from skill_lsp.lsp.crossings import Roots, loaded_across
from skill_lsp.lsp.root import Place, Root


class _Taken(NamedTuple):
    results: list[Result]
    loads: dict[str, int]


_NOTHING = _Taken([], {})


class CrossingWatch:
    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._taken: dict[str, _Taken] = {}
        """By URI."""
        self._layouts: dict[str, object] = {}
        """By URI: what that answer rests on besides the questions that it asked."""

    def changed_among(self, open_files: Mapping[str, Place]) -> list[Place]:
        """Those that take other findings or costs than at the last call."""
        roots = self._roots.roots
        if len(roots) < 2 and not any(map(any, self._taken.values())):
            return []
        for root in roots:
            root.sync()
        layout = [
            (root.folder, root.refusal, {*root.shown_folders}, root.view.has_finished(REACH))
            for root in roots
        ]
        before = self._taken
        self._taken = {uri: before.get(uri, _NOTHING) for uri in open_files}
        self._layouts = {uri: self._layouts.get(uri) for uri in open_files}
        for uri, place in open_files.items():
            topic = Topic("crossings", uri)
            is_current = self._layouts[uri] == layout and all(
                root.crossing_answers.is_current(topic) for root in roots
            )
            if not (is_current or place.root.refusal or place.path in place.root.unanswered):
                self._taken[uri], self._layouts[uri] = self._followed(topic, place, roots), layout
        return [place for uri, place in open_files.items() if self._taken[uri] != before.get(uri, _NOTHING)]

    def _followed(self, topic: Topic, place: Place, roots: list[Root]) -> _Taken:
        """Worked out once, while each root logs what is asked of it."""
        if not roots:
            return _Taken(crossing_results(self._roots, place), loaded_across(self._roots, place))
        work = partial(self._followed, topic, place, roots[1:])
        return roots[0].crossing_answers.follow(topic, partial(_with_symlinks, work))


def _with_symlinks(work: Callable[[], _Taken], view: View) -> _Taken:
    """The way into another root is followed on disk, so no other question covers a symlink on it."""
    view.symlinks()
    return work()
