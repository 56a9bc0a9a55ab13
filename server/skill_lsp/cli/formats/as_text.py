"""`check` for people: each finding under its source line, then a count."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter

from skill_lsp.cli.formats.report import Report
from skill_lsp.cli.terminal import paint
from skill_lsp.model.findings import SEVERITIES, Finding
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.rules.registry import get_rule

_WIDEST_EXCERPT = 120


def render(report: Report) -> str:
    text = "\n".join(_finding(report, finding) for finding in report.findings)
    if os.environ.get("GITHUB_ACTIONS"):
        # The runner obeys a line of the log that starts with `::`, or holds `##[`.
        return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text).replace("##[", "## [")
    return text


def _finding(report: Report, finding: Finding) -> str:
    line, column, end_line, end_column = finding.range
    place = paint(f"{one_line(report.from_here(finding.path))}:{line + 1}:{column + 1}", "bold")
    label = paint(f"{finding.severity} {finding.rule}", finding.severity)
    rows = [f"{place}: {label} {paint(get_rule(finding.rule).name, 'dim')}", f"  {finding.message}"]
    if source := report.source_line(finding.path, line).replace("\t", " "):
        end = end_column if end_line == line else len(source)
        start = max(0, min(column - 30, len(source) - _WIDEST_EXCERPT))
        excerpt = source[start : start + _WIDEST_EXCERPT]
        carets = "^" * max(1, _width(excerpt[column - start : end - start]))
        gutter = f"{line + 1:>5} | "
        rows.append(paint(gutter, "dim") + excerpt)
        rows.append(
            paint("| ".rjust(len(gutter)), "dim")
            + " " * _width(source[start:column])
            + paint(carets, finding.severity)
        )
    return "\n".join(rows) + "\n"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )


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
    if report.from_before:
        lines.append(f"--since hides {report.from_before:,} more from before this change.")
    if report.in_baseline:
        lines.append(f"The baseline hides {report.in_baseline:,} more.")
    safe = sum(finding.fix == "safe" for finding in report.findings)
    unsafe = sum(finding.fix == "unsafe" for finding in shown)
    if safe:
        lines.append(f"--fix mends {safe:,}.")
    if unsafe:
        lines.append(
            f"The editor offers a fix for {unsafe:,} of those listed; --diff --unsafe-fixes previews the guesses."
        )
    return "\n".join(lines)
