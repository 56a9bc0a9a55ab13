"""Telling a change's findings from those that were there before it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping

from skill_lsp.db.stages import CHECK
from skill_lsp.db.view import View
from skill_lsp.engine.workspace import Workspace
from skill_lsp.model.files import Overlay
from skill_lsp.model.findings import SEVERITIES, Finding
from skill_lsp.model.lazy import lazy
from skill_lsp.model.renames import Rename, renamed_folder

_Likeness = Callable[[View, Finding], Hashable]


def _line(view: View, finding: Finding) -> str:
    document = view.document(finding.path)
    return document.lines.line_at(document.lines.span(finding.range).start).of(document.text).strip()


def _flagged(view: View, finding: Finding) -> str:
    """Its first line, as a baseline has it."""
    document = view.document(finding.path)
    return " ".join(document.lines.span(finding.range).of(document.text).partition("\n")[0].split())


# Closest first, so that of two equal faults the one on a new line is the one that is left over.
_LIKENESSES: tuple[_Likeness, ...] = (
    lambda view, finding: (_flagged(view, finding), _line(view, finding), finding.message),
    lambda view, finding: (_flagged(view, finding), finding.message),
    _flagged,
)


class Comparison:
    """Making one lets the present workspace's rules see the earlier state, as `View.earlier`."""

    def __init__(
        self,
        name: str,
        then: Workspace,
        now: Workspace,
        overlay: Overlay,
        find_renames: Callable[[], Mapping[str, Rename]],
    ) -> None:
        """`overlay` is what `now` reads from. `find_renames` is called only if something needs them."""
        then.settle(until=CHECK)
        self.name, self.view = name, then.view
        self._then, self._now, self._overlay, self._find_renames = then, now, overlay, find_renames
        self._verdicts: dict[str, tuple[list[Finding], list[Finding]]] = {}
        now.compare_with(self)

    @lazy
    def _origins(self) -> dict[str, str]:
        return {rename.to: old for old, rename in self._find_renames().items()}

    def origin_of(self, path: str) -> str | None:
        path = self._overlay.origins.get(path, path)
        entry = self.view.entry(path)
        if entry and entry.path == path and not entry.is_folder:
            return path
        return self._origins.get(path)

    def rename_of(self, path: str) -> Rename | None:
        renames = self._find_renames()
        if not self.view.is_folder(path):
            return renames.get(path)
        return renamed_folder(path, list(self.view.files_under(path)), renames)

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Of all the findings of one path. One that has grown louder is new."""
        if not findings:
            return []
        path = findings[0].path
        if path not in self._verdicts or self._verdicts[path][0] != findings:
            new, old = list(findings), list(self._findings_then(path))
            for likeness in _LIKENESSES:
                new, old = self._unmatched(new, old, likeness)
            self._verdicts[path] = findings, new
        return self._verdicts[path][1]

    def _findings_then(self, path: str) -> list[Finding]:
        if path not in self._now.findings:
            return [finding for finding in self._folder_findings_then if finding.path == path]
        if (origin := self.origin_of(path)) is None:
            return []
        self._then.check_now(origin)
        return self._then.findings.get(origin, [])

    @lazy
    def _folder_findings_then(self) -> list[Finding]:
        return self._then.folder_findings()

    def _unmatched(
        self, new: list[Finding], old: list[Finding], likeness: _Likeness
    ) -> tuple[list[Finding], list[Finding]]:
        waiting: dict[Hashable, list[Finding]] = {}
        for finding in old:
            waiting.setdefault((finding.rule, likeness(self.view, finding)), []).append(finding)
        left_over = []
        for finding in new:
            alike = waiting.get((finding.rule, likeness(self._now.view, finding)), [])
            if match := next((each for each in alike if _is_as_loud(each, finding)), None):
                alike.remove(match)
            else:
                left_over.append(finding)
        return left_over, [finding for alike in waiting.values() for finding in alike]


def _is_as_loud(then: Finding, now: Finding) -> bool:
    return SEVERITIES.index(then.severity) <= SEVERITIES.index(now.severity)
