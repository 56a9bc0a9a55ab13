"""What `check` hands to each format."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from skill_lsp.cli.targets import Target
from skill_lsp.disk.roots import repository_of
from skill_lsp.disk.system import from_here
from skill_lsp.model import paths
from skill_lsp.model.findings import Finding
from skill_lsp.model.quoting import fingerprinted_line, printable_line


class Report(NamedTuple):
    root: str
    """The workspace's root or, for several, the folder that holds them all. Paths start here.

    Empty for workspaces on several drives, whose paths are absolute."""
    files: int
    findings: list[Finding]
    source_line: Callable[[str, int], str]
    """By path and zero-based line, safe to print."""
    fingerprinted_line: Callable[[str, int], str]
    """Likewise, for digests alone."""
    in_baseline: int = 0
    from_before: int = 0
    """How many findings `--since` leaves out."""
    unused_baseline: Mapping[tuple[str, str, str], int] = MappingProxyType({})
    """By path, rule and fingerprint: how many accepted findings are gone."""
    vendored: Mapping[str, int] = MappingProxyType({})
    """How many findings in others' files are left out, by the reason."""

    def from_here(self, path: str) -> str:
        """As the user would type it."""
        return from_here(os.path.join(self.root, path))

    def in_repository(self, path: str) -> str:
        """As a code host knows it."""
        absolute = os.path.join(self.root, path)
        top = repository_of(self.root or os.path.dirname(os.path.normpath(absolute)))
        return os.path.relpath(absolute, top).replace(os.sep, "/")


def _common_root(targets: list[Target]) -> str:
    try:
        return os.path.commonpath([target.project.disk.root for target in targets])
    except ValueError:
        return ""


def prefixes_of(targets: list[Target]) -> list[str]:
    """The way to each workspace from the folder that holds them all."""
    root = _common_root(targets)
    ways = [target.project.disk.root[len(root) :].replace(os.sep, "/") for target in targets]
    return [way.lstrip("/") if root else way.rstrip("/") for way in ways]


def report_on(targets: list[Target]) -> Report:
    root = _common_root(targets)
    by_path: dict[str, list[Finding]] = {}
    homes: dict[str, tuple[Target, str]] = {}
    files: set[str] = set()
    from_before: dict[str, int] = {}
    # Where one workspace lies in another, the inner one's findings stand.
    for target, prefix in sorted(
        zip(targets, prefixes_of(targets), strict=True), key=lambda each: len(each[1])
    ):
        workspace = target.project.workspace
        unlisted = {finding.path: [finding] for finding in workspace.folder_findings()}
        for path, findings in {**workspace.findings, **unlisted}.items():
            if target.covers(path):
                shown = paths.child(prefix, path)
                new = target.new_among(findings)
                from_before[shown] = len(findings) - len(new)
                by_path[shown] = [_prefixed(prefix, finding) for finding in new] if prefix else new
                homes[shown] = target, path
                files.update(() if path in unlisted else (shown,))

    @lru_cache(maxsize=1)
    def lines(shown: str) -> list[str]:
        target, path = homes[shown]
        return target.project.overlay.read(path).text.split("\n")

    @lru_cache(maxsize=1)
    def source_line(shown: str, line: int) -> str:
        return printable_line(lines(shown), line)

    @lru_cache(maxsize=1)
    def for_digest(shown: str, line: int) -> str:
        return fingerprinted_line(lines(shown), line)

    findings = [finding for path in sorted(by_path) for finding in by_path[path]]
    return Report(root, len(files), findings, source_line, for_digest, from_before=sum(from_before.values()))


def without_vendored(report: Report, targets: list[Target]) -> Report:
    if not any(finding.vendored for finding in report.findings):
        return report
    homes = list(zip(targets, prefixes_of(targets), strict=True))

    def is_left_out(finding: Finding) -> bool:
        return bool(finding.vendored) and not any(
            target.names_vendored(paths.relative(finding.path, prefix))
            for target, prefix in homes
            if paths.is_within(finding.path, prefix)
        )

    kept, reasons = [], Counter[str]()
    for finding in report.findings:
        if is_left_out(finding):
            reasons[finding.vendored] += 1
        else:
            kept.append(finding)
    return report._replace(findings=kept, vendored=dict(reasons.most_common()))


def _prefixed(prefix: str, finding: Finding) -> Finding:
    related = tuple(other._replace(path=paths.child(prefix, other.path)) for other in finding.related)
    return finding._replace(path=paths.child(prefix, finding.path), related=related)
