"""`skill-lsp check`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from skill_lsp.cli.formats.report import Report, prefixes_of, report_on, without_vendored
from skill_lsp.cli.targets import Target, group_by_root, open_workspace
from skill_lsp.cli.terminal import warn, without_colour
from skill_lsp.model import paths
from skill_lsp.model.errors import UsageError
from skill_lsp.model.findings import LOUD, SEVERITIES, Finding, Severity
from skill_lsp.model.quoting import fingerprinted_line, one_line
from skill_lsp.model.spelling import count
from skill_lsp.rules.registry import UnknownRuleError, doubt_about, expand

if TYPE_CHECKING:
    from skill_lsp.engine.baseline import Accepted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: this folder)")
    add(
        "--format",
        choices=("text", "json", "sarif", "github", "gitlab"),
        default="text",
        help="the form of the output",
    )
    add("--output", metavar="FILE", help="write the findings to FILE, and only the summary here")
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
    add("--no-fold", action="store_true", help="list every repeat of a fault in a file")
    add(
        "--vendored",
        action="store_true",
        help="also list and fix the findings in installed packs and archives",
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
    baseline = parser.add_mutually_exclusive_group().add_argument
    baseline("--baseline", metavar="FILE", help="leave out the findings recorded in FILE")
    baseline("--no-baseline", action="store_true", help="do not apply the configuration's baseline")
    add("--write-baseline", metavar="FILE", help="record the present findings in FILE")


def run(options: argparse.Namespace) -> int:
    _refuse_conflicts(options)
    with _opened(options) as targets:
        _refuse_overwriting(targets, options)
        accepted = _accepted(targets, options)
        fixed = _fix_in_memory(targets, options, accepted) if options.diff or options.fix else 0
        report = report_on(targets)
    if options.diff:
        _print_diff(targets)
        return int(bool(fixed))
    is_written = not options.fix or _write_fixes(targets, fixed)
    if not is_written:
        with _opened(options) as targets:
            report = report_on(targets)
    if accepted:
        from skill_lsp.cli.baselines import apply_baseline

        report = apply_baseline(report, accepted, targets)
    if not options.vendored:
        report = without_vendored(report, targets)
    if options.write_baseline:
        from skill_lsp.cli.baselines import record

        record(report, options.write_baseline)
        return 0
    _print(report, options)
    failing = LOUD if options.strict else {"error"}
    return int(not is_written or any(finding.severity in failing for finding in report.findings))


def _refuse_conflicts(options: argparse.Namespace) -> None:
    if options.unsafe_fixes and not (options.fix or options.diff):
        raise UsageError("--unsafe-fixes needs --fix or --diff.")
    if options.since is not None and options.write_baseline:
        raise UsageError("A baseline records all findings, so --write-baseline does not go with --since.")
    if options.output and (options.diff or options.write_baseline):
        raise UsageError("--output takes the findings, which --diff and --write-baseline do not list.")


def _refuse_overwriting(targets: list[Target], options: argparse.Namespace) -> None:
    if options.output:
        from skill_lsp.cli.output_file import refuse_input_as_output

        refuse_input_as_output(options.output, targets, options.baseline)
    if options.write_baseline:
        from skill_lsp.cli.output_file import refuse_other_file_as_baseline

        refuse_other_file_as_baseline(options.write_baseline, targets)


def _accepted(targets: list[Target], options: argparse.Namespace) -> Accepted | None:
    has_baseline = options.baseline or any(target.view.settings.baseline for target in targets)
    if not has_baseline or options.no_baseline or options.write_baseline:
        return None
    from skill_lsp.cli.baselines import accepted_findings

    return accepted_findings(targets, options)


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
    words = [word.strip() for value in values or () for word in value.split(",") if word.strip()]
    for doubt in filter(None, map(doubt_about, words)):
        warn(doubt)
    try:
        return expand(words)
    except UnknownRuleError as error:
        raise UsageError(str(error)) from error


def _listed_severities(options: argparse.Namespace) -> tuple[Severity, ...]:
    # Whoever selects a rule wants to see it, however quiet it is.
    show = options.show or ("hint" if options.format == "json" or options.select else "warning")
    return SEVERITIES[: SEVERITIES.index(show) + 1]


def _print(report: Report, options: argparse.Namespace) -> None:
    listed = _listed_severities(options)
    shown = report._replace(findings=[finding for finding in report.findings if finding.severity in listed])
    if options.output:
        from skill_lsp.cli.output_file import write_named_file

        write_named_file(options.output, without_colour(_render(shown, options)).rstrip("\n") + "\n")
    elif output := _render(shown, options):
        print(output)
    is_for_people = options.output or options.format in ("text", "github")
    if is_for_people or not report.files:
        from skill_lsp.cli.formats.as_text import summary

        print(summary(report, shown.findings), file=sys.stdout if is_for_people else sys.stderr)


def _render(report: Report, options: argparse.Namespace) -> str:
    render: Callable[..., str] = import_module(f"skill_lsp.cli.formats.as_{options.format}").render
    return render(report, fold=not options.no_fold) if options.format == "text" else render(report)


def _fix_in_memory(targets: list[Target], options: argparse.Namespace, accepted: Accepted | None) -> int:
    prefixes = prefixes_of(targets)
    return sum(
        _fix_target(target, prefix, options, accepted)
        for target, prefix in zip(targets, prefixes, strict=True)
    )


def _fix_target(target: Target, prefix: str, options: argparse.Namespace, accepted: Accepted | None) -> int:
    from skill_lsp.engine.baseline import new_findings
    from skill_lsp.engine.fixing import fix_workspace

    overlay, listed = target.project.overlay, _listed_severities(options)

    def not_accepted(findings: list[Finding]) -> list[Finding]:
        """A baseline knows the file by its place before any move."""
        if not accepted:
            return findings
        path = findings[0].path
        recorded = paths.child(prefix, overlay.origins.get(path, path))
        lines = overlay.read(path).text.split("\n")
        as_recorded = [finding._replace(path=recorded) for finding in findings]
        new = new_findings(as_recorded, accepted, lambda _, line: fingerprinted_line(lines, line))
        return [finding._replace(path=path) for finding in new]

    def wanted(findings: list[Finding]) -> list[Finding]:
        path = findings[0].path
        if not target.covers(path):
            return []
        new = set(target.new_among(findings))
        takes_vendored = options.vendored or target.names_vendored(path)
        return [
            finding
            for finding in not_accepted(findings)
            if finding in new
            and (takes_vendored or not finding.vendored)
            and (finding.fix == "safe" or finding.severity in listed)
        ]

    return len(fix_workspace(target.project.workspace, overlay, options.unsafe_fixes, wanted))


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
