"""`skill-lsp check`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from skill_lsp.cli.formats.report import Report, prefixes_of, printable_line, report_on
from skill_lsp.cli.targets import Target, group_by_root, open_workspace, require_inside
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.findings import LOUD, SEVERITIES, Finding, Severity
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.rules.registry import UnknownRuleError, expand

if TYPE_CHECKING:
    from skill_lsp.engine.baseline import Accepted, SourceLine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: this folder)")
    add(
        "--format", choices=("text", "json", "sarif", "github"), default="text", help="the form of the output"
    )
    add(
        "--select",
        action="append",
        metavar="RULES",
        help="only these IDs, names, prefixes or packs; turns them on",
    )
    add("--ignore", action="append", metavar="RULES", help="leave these out")
    add(
        "--show",
        choices=SEVERITIES,
        help="list findings down to this severity (default: warning; in JSON, all)",
    )
    add("--strict", action="store_true", help="fail on warnings too")
    add("--fix", action="store_true", help="apply safe fixes")
    add(
        "--unsafe-fixes",
        action="store_true",
        help="with --fix or --diff: also fix listed findings by a guess or new text",
    )
    add("--diff", action="store_true", help="print the fixes as a patch and write nothing")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add(
        "--since",
        metavar="REV",
        help="only what is new since the merge base with REV, and every reference that has broken since",
    )
    add("--baseline", metavar="FILE", help="leave out the findings recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record the present findings in FILE")


def run(options: argparse.Namespace) -> int:
    if options.unsafe_fixes and not (options.fix or options.diff):
        raise UsageError("--unsafe-fixes needs --fix or --diff.")
    if options.since is not None and options.write_baseline:
        raise UsageError("A baseline records all findings, so --write-baseline does not go with --since.")
    accepted = _read_baseline(options.baseline) if options.baseline and not options.write_baseline else None
    with _opened(options) as targets:
        fixed = _fix_in_memory(targets, options, accepted) if options.diff or options.fix else 0
        report = report_on(targets)
    if options.diff:
        _print_diff(targets)
        return int(bool(fixed))
    is_written = not options.fix or _write_fixes(targets, fixed)
    if not is_written:
        with _opened(options) as targets:
            report = report_on(targets)
    if options.write_baseline:
        return _write_baseline(report, options.write_baseline)
    if accepted is not None:
        findings = _not_accepted(report.findings, accepted, report.source_line)
        report = report._replace(findings=findings, in_baseline=len(report.findings) - len(findings))
    _print(report, options)
    failing = LOUD if options.strict else {"error"}
    return int(not is_written or any(finding.severity in failing for finding in report.findings))


@contextmanager
def _opened(options: argparse.Namespace) -> Iterator[list[Target]]:
    select, ignore = _rule_ids(options.select) or None, _rule_ids(options.ignore)
    targets = [
        open_workspace(root, named, select, ignore, use_cache=not options.no_cache)
        for root, named in group_by_root(options.paths).items()
    ]
    if options.since is None:
        yield targets
        return
    from skill_lsp.cli.since import compared

    with ExitStack() as stack:
        yield [stack.enter_context(compared(target, options.since)) for target in targets]


def _rule_ids(values: list[str] | None) -> frozenset[str]:
    try:
        return expand(word.strip() for value in values or () for word in value.split(",") if word.strip())
    except UnknownRuleError as error:
        raise UsageError(str(error)) from error


def _listed_severities(options: argparse.Namespace) -> tuple[Severity, ...]:
    # Whoever selects a rule wants to see it, however quiet it is.
    show = options.show or ("hint" if options.format == "json" or options.select else "warning")
    return SEVERITIES[: SEVERITIES.index(show) + 1]


def _print(report: Report, options: argparse.Namespace) -> None:
    listed = _listed_severities(options)
    shown = report._replace(findings=[finding for finding in report.findings if finding.severity in listed])
    if output := import_module(f"skill_lsp.cli.formats.as_{options.format}").render(shown):
        print(output)
    if options.format in ("text", "github") or not report.files:
        from skill_lsp.cli.formats.as_text import summary

        print(
            summary(report, shown.findings),
            file=sys.stdout if options.format in ("text", "github") else sys.stderr,
        )


def _fix_in_memory(targets: list[Target], options: argparse.Namespace, accepted: Accepted | None) -> int:
    prefixes = prefixes_of(targets)
    return sum(
        _fix_target(target, prefix, options, accepted)
        for target, prefix in zip(targets, prefixes, strict=True)
    )


def _fix_target(target: Target, prefix: str, options: argparse.Namespace, accepted: Accepted | None) -> int:
    from skill_lsp.engine.fixing import fix_workspace

    overlay, listed = target.project.overlay, _listed_severities(options)

    def shown(findings: list[Finding]) -> list[Finding]:
        """Of one file's findings. A baseline knows the file by its place before any move."""
        path = findings[0].path
        if accepted is not None:
            recorded = paths.child(prefix, overlay.origins.get(path, path))
            lines = overlay.read(path).text.split("\n")
            as_recorded = [finding._replace(path=recorded) for finding in findings]
            new = _not_accepted(as_recorded, accepted, lambda _, line: printable_line(lines, line))
            findings = [finding._replace(path=path) for finding in new]
        return [finding for finding in findings if finding.severity in listed]

    def wanted(finding: Finding) -> bool:
        if not target.covers(finding.path):
            return False
        return not target.comparison or finding in target.new_among(target.findings_of(finding.path))

    return len(fix_workspace(target.project.workspace, overlay, options.unsafe_fixes, wanted, shown))


def _print_diff(targets: list[Target]) -> None:
    from skill_lsp.cli.formats import as_diff

    for target, prefix in zip(targets, prefixes_of(targets), strict=True):
        patch = as_diff.render(target.project.overlay, prefix, sys.stdout.isatty())
        sys.stdout.buffer.write(patch.text.encode("utf-8", "surrogateescape"))
        for caveat in patch.caveats:
            print(caveat, file=sys.stderr)


def _write_fixes(targets: list[Target], fixed: int) -> bool:
    """False if a fix could not be written."""
    from skill_lsp.disk.writing import commit

    refusals = [
        refusal for target in targets for refusal in commit(target.project.disk, target.project.overlay)
    ]
    for message in refusals or [f"Fixed {count(fixed, 'finding')}."]:
        print(one_line(message), file=sys.stderr)
    return not refusals


def _write_baseline(report: Report, file: str) -> int:
    from skill_lsp.disk.writing import write_atomically
    from skill_lsp.engine.baseline import write_baseline

    if os.path.islink(file):
        raise UsageError(f"{file} is a symlink, which could lead anywhere. Name the file itself.")
    require_inside(file)
    try:
        write_atomically(file, write_baseline(report.findings, report.source_line).encode())
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from error
    print(f"Recorded {count(len(report.findings), 'finding')} in {one_line(file)}.")
    return 0


def _read_baseline(file: str) -> Accepted:
    from skill_lsp.engine.baseline import BaselineError, read_baseline
    from skill_lsp.model.source import decode

    try:
        with open(file, "rb") as stream:
            return read_baseline(decode(stream.read(), limit=None).text)
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from error
    except BaselineError as error:
        raise UsageError(f"{file} {error}.") from error


def _not_accepted(findings: list[Finding], accepted: Accepted, source_line: SourceLine) -> list[Finding]:
    from skill_lsp.engine.baseline import new_findings

    return new_findings(findings, accepted, source_line)
