"""Baselines on the command line: the one that is named, or else each workspace's own."""

from __future__ import annotations

import argparse
import os
from collections import Counter

from skill_lsp.cli.formats.report import Report, prefixes_of
from skill_lsp.cli.output_file import write_named_file
from skill_lsp.cli.targets import Target, require_inside
from skill_lsp.disk.roots import find_root
from skill_lsp.disk.system import from_here
from skill_lsp.engine.baseline import (
    Accepted,
    BaselineError,
    Key,
    compare_with_baseline,
    read_baseline,
    write_baseline,
)
from skill_lsp.engine.checking import is_enabled
from skill_lsp.hosts.registry import host_folders
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.quoting import one_line
from skill_lsp.model.source import decode
from skill_lsp.model.spelling import count


def accepted_findings(targets: list[Target], options: argparse.Namespace) -> Accepted:
    """With paths as the report has them."""
    if options.baseline:
        return _from_named_folders(_read(options.baseline), targets)
    accepted: Accepted = Counter()
    for target, prefix in zip(targets, prefixes_of(targets), strict=True):
        if configured := target.view.settings.baseline:
            file = from_here(target.project.disk.absolute(configured))
            require_inside(file)
            if not os.path.isfile(file):
                raise UsageError(
                    f"The configuration names the baseline {file}, and there is no such file. "
                    "--write-baseline makes it."
                )
            for (path, rule, fingerprint), number in _read(file).items():
                accepted[paths.child(prefix, path), rule, fingerprint] += number
    return accepted


def _from_named_folders(accepted: Accepted, targets: list[Target]) -> Accepted:
    """With no repository, a baseline's paths may start at the folder that was named and not at the current one."""
    disk, view = targets[0].project.disk, targets[0].view
    roots = {
        find_root(disk.absolute(path), host_folders()) for path in targets[0].paths if view.is_folder(path)
    }
    if len(targets) > 1 or not roots or not (start := disk.relative(os.path.commonpath(list(roots)))):
        return accepted
    moved: Accepted = Counter()
    for (path, rule, fingerprint), number in accepted.items():
        below = paths.child(start, path)
        moved[below if view.exists(below) else path, rule, fingerprint] += number
    return moved


def apply_baseline(report: Report, accepted: Accepted, targets: list[Target]) -> Report:
    findings, unused = compare_with_baseline(report.findings, accepted, report.fingerprinted_line)
    homes = list(zip(targets, prefixes_of(targets), strict=True))
    return report._replace(
        findings=findings,
        in_baseline=len(report.findings) - len(findings),
        unused_baseline={key: number for key, number in sorted(unused.items()) if _was_sought(key, homes)},
    )


def _was_sought(key: Key, homes: list[tuple[Target, str]]) -> bool:
    """Only a run that would have found it can tell that a finding is gone."""
    path, rule, _ = key
    return any(
        paths.is_within(path, prefix)
        and target.covers(paths.relative(path, prefix))
        and not target.comparison
        and is_enabled(target.view.settings._replace(rules={}), rule)
        for target, prefix in homes
    )


def record(report: Report, file: str) -> None:
    write_named_file(file, write_baseline(report.findings, report.fingerprinted_line))
    print(f"Recorded {count(len(report.findings), 'finding')} in {one_line(file)}.")


def _read(file: str) -> Accepted:
    try:
        with open(file, "rb") as stream:
            return read_baseline(decode(stream.read(), limit=None).text)
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from error
    except BaselineError as error:
        raise UsageError(f"{file} {error}.") from error
