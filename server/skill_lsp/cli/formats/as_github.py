"""`check --format github`: annotations on a pull request, as workflow commands."""

from __future__ import annotations

from skill_lsp.cli.formats.report import Report
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.registry import rule_text

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice", "hint": "notice"}


def render(report: Report) -> str:
    rows = []
    for finding in report.findings:
        line, column, end_line, end_column = finding.range
        fields: dict[str, object] = {
            "file": report.in_repository(finding.path),
            "line": line + 1,
            "endLine": end_line + 1,
        }
        if line == end_line:
            fields |= {"col": column + 1, "endColumn": end_column + 1}
        fields["title"] = f"{finding.rule} {rule_text(finding.rule).name}"
        properties = ",".join(f"{name}={_property(str(value))}" for name, value in fields.items())
        rows.append(f"::{_COMMANDS[finding.severity]} {properties}::{_data(finding.message)}")
    return "\n".join(rows)


def _data(text: str) -> str:
    """One line, so no further command can start; `##[` is the runner's older way to start one."""
    return one_line(text, 2000).replace("%", "%25").replace("##[", "## [")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
