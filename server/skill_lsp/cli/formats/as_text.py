"""`check` for people: each finding under its source line, then a count."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator

from skill_lsp.cli.formats.report import Report
from skill_lsp.cli.terminal import paint, width_of
from skill_lsp.model.findings import SEVERITIES, Finding
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.rules.registry import rule_text

_WIDEST_EXCERPT = 120
_MOST_UNFOLDED = 5
_SHOWN_OF_A_FOLD = 3
_MOST_PLACES_NAMED = 12
_MOST_UNUSED_NAMED = 3


def render(report: Report, fold: bool = True) -> str:
    text = "\n".join(_folded(report) if fold else (_finding(report, each) for each in report.findings))
    if os.environ.get("GITHUB_ACTIONS"):
        # The runner obeys a line of the log that starts with `::`, or holds `##[`.
        return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text).replace("##[", "## [")
    return text


def _folded(report: Report) -> Iterator[str]:
    """Of many findings of one rule in one file, the first few stand for the rest."""
    repeats: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in report.findings:
        repeats.setdefault((finding.path, finding.rule, finding.severity), []).append(finding)
    met: Counter[tuple[str, str, str]] = Counter()
    for finding in report.findings:
        met[key := (finding.path, finding.rule, finding.severity)] += 1
        if met[key] <= _SHOWN_OF_A_FOLD or len(repeats[key]) <= _MOST_UNFOLDED:
            yield _finding(report, finding)
        if met[key] == _SHOWN_OF_A_FOLD and len(repeats[key]) > _MOST_UNFOLDED:
            yield _the_rest(report, repeats[key][_SHOWN_OF_A_FOLD:])


def _the_rest(report: Report, findings: list[Finding]) -> str:
    lines = list(dict.fromkeys(str(finding.range.line + 1) for finding in findings))
    places = ", ".join(lines[:_MOST_PLACES_NAMED]) + (", …" if len(lines) > _MOST_PLACES_NAMED else "")
    first = findings[0]
    label = paint(f"{len(findings):,} more of {first.rule}", first.severity)
    return (
        f"{paint(one_line(report.from_here(first.path)), 'bold')}: {label}, "
        f"on {'lines' if len(lines) > 1 else 'line'} {places}. --no-fold lists them.\n"
    )


def _finding(report: Report, finding: Finding) -> str:
    line, column, end_line, end_column = finding.range
    place = paint(f"{one_line(report.from_here(finding.path))}:{line + 1}:{column + 1}", "bold")
    label = paint(f"{finding.severity} {finding.rule}", finding.severity)
    rows = [f"{place}: {label} {paint(rule_text(finding.rule).name, 'dim')}", f"  {finding.message}"]
    if source := report.source_line(finding.path, line).replace("\t", " "):
        end = end_column if end_line == line else len(source)
        start = max(0, min(column - 30, len(source) - _WIDEST_EXCERPT))
        excerpt = source[start : start + _WIDEST_EXCERPT]
        carets = "^" * max(1, width_of(excerpt[column - start : end - start]))
        gutter = f"{line + 1:>5} | "
        rows.append(paint(gutter, "dim") + excerpt)
        rows.append(
            paint("| ".rjust(len(gutter)), "dim")
            + " " * width_of(source[start:column])
            + paint(carets, finding.severity)
        )
    return "\n".join(rows) + "\n"


def summary(report: Report, shown: list[Finding]) -> str:
    if not report.files and not report.findings:
        return "No agent files found, so nothing was checked."
    counts = Counter(finding.severity for finding in report.findings)
    nouns = {"error": "error", "warning": "warning", "info": "note", "hint": "hint"}
    totals = [
        count(counts[severity], nouns[severity])
        for severity in SEVERITIES
        if counts[severity] or severity in SEVERITIES[:2]
    ]
    lines = [f"Checked {count(report.files, 'file')}: {', '.join(totals)}."]
    if len(shown) < len(report.findings):
        lines[0] += " --show hint lists them all."
    lines += _left_out(report)
    safe = sum(finding.fix == "safe" for finding in report.findings)
    unsafe = sum(finding.fix == "unsafe" for finding in shown)
    if safe:
        lines.append(f"--fix mends {safe:,}.")
    if unsafe:
        lines.append(
            f"The editor offers a fix for {unsafe:,} of those listed; --diff --unsafe-fixes previews the guesses."
        )
    return "\n".join(lines)


def _left_out(report: Report) -> Iterator[str]:
    if report.from_before:
        yield f"--since hides {report.from_before:,} more from before this change."
    if report.vendored:
        total = sum(report.vendored.values())
        yield f"--vendored shows {total:,} more in others' files: {', '.join(report.vendored)}."
    if report.in_baseline:
        yield f"The baseline hides {report.in_baseline:,} more."
    if report.unused_baseline:
        entries = list(dict.fromkeys(f"{rule} in {path}" for path, rule, _ in report.unused_baseline))
        named = ", ".join(entries[:_MOST_UNUSED_NAMED]) + (", …" if len(entries) > _MOST_UNUSED_NAMED else "")
        gone = count(sum(report.unused_baseline.values()), "finding")
        yield one_line(f"The baseline accepts {gone} that it no longer needs to ({named}). Write it again.")
