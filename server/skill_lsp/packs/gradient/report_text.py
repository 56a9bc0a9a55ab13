"""The architecture report as plain text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from textwrap import fill

from skill_lsp.model.spelling import count
from skill_lsp.packs.gradient.report import SEVERITIES, Json

Paint = Callable[[str, str], str]

_WIDTH = 100
_STYLES = {"PASS": "good", "pass": "good", "FAIL": "error", "fail": "error", "warning": "warning"}
_HEADINGS = {"critical": "Critical issues", "warning": "Warnings", "info": "Notes"}


def report_text(report: Json, paint: Paint = lambda text, style: text) -> str:
    if "bundles" in report:
        total = f"{count(len(report['bundles']), 'bundle')}: {_status(report['status'], paint)}"
        return "\n\n".join([*(report_text(each, paint) for each in report["bundles"]), total])
    summary = report["summary"]
    title = paint(f"Gradient report for {report['bundle']}", "bold")
    head = (
        f"{title}: {_status(report['status'], paint)}\n"
        f"{count(summary['total_files'], 'file')} in {', '.join(summary['layers_present'])}"
    )
    sections = {"Metrics": list(_metric_rows(report, paint))}
    for severity in SEVERITIES:
        issues = [issue for issue in report["issues"] if issue["severity"] == severity]
        sections[f"{_HEADINGS[severity]} ({len(issues):,})"] = list(map(_issue_lines, issues))
    sections["Recommendations"] = [
        _wrapped(f"{each['action']} Priority {each['priority']}, {each['effort']} effort.", f"  {number}. ")
        for number, each in enumerate(report["recommendations"], 1)
    ]
    sections["Done well"] = [f"  {finding}" for finding in report["positive_findings"]]
    return "\n\n".join(
        [head, *("\n".join([paint(name, "bold"), *rows]) for name, rows in sections.items() if rows)]
    )


def _status(status: str, paint: Paint) -> str:
    return paint(status, _STYLES.get(status, "dim"))


def _metric_rows(report: Json, paint: Paint) -> Iterator[str]:
    summary, metrics = report["summary"], report["metrics"]
    ratio, density = metrics["duplication_ratio"], metrics["reference_density_prompts"]
    size, specs = metrics["command_file_size"], metrics["specs_completeness"]
    compliance, integrity = summary["layer_compliance"], summary["reference_integrity"]
    sizes = "-" if size["max"] is None else f"max {size['max']}, average {size['average']:g}"
    rows = (
        ("Duplication ratio", _number(ratio["value"]), f"{ratio['target']:g}", ratio["status"]),
        (
            "Prompts' reference density",
            _number(density["value"]),
            f"over {density['target']:g}",
            density["status"],
        ),
        ("Command lines", sizes, f"at most {size['target']:g}", size["status"]),
        ("Layer compliance", f"{compliance}%", "100%", "pass" if compliance == 100 else "warning"),
        ("References", integrity, "valid", "pass" if integrity == "valid" else "fail"),
        ("Specs' completeness", "-", f"{specs['target']}%", specs["status"]),
    )
    for name, value, target, status in rows:
        yield f"  {name:<28}{value:<21} target {target:<11} {_status(status, paint)}"


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:g}"


def _issue_lines(issue: Json) -> str:
    place = f"{issue['file']}:{issue['line']}" if "line" in issue else issue["file"]
    return f"  {place}  {issue['rule']}\n{_wrapped(issue['details'], '    ')}"


def _wrapped(text: str, lead: str) -> str:
    """Paths stay whole, so that a terminal can link them."""
    return fill(
        text,
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
