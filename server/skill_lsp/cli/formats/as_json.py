"""`check --format json`."""

from __future__ import annotations

import json
from functools import cache

from skill_lsp.cli.formats.report import Report
from skill_lsp.model.secrets import mask_secrets
from skill_lsp.rules.registry import rule_text

VERSION = 1


def render(report: Report) -> str:
    """One finding a line. The parts that repeat are encoded once, as there may be tens of thousands."""
    quote, masked = cache(json.dumps), cache(mask_secrets)

    @cache
    def rule_fields(rule: str) -> tuple[str, str]:
        text = rule_text(rule)
        prose = {"rationale": text.rationale, "remedy": text.remedy, "provenance": text.provenance}
        return json.dumps({"rule": rule, "name": text.name})[1:-1], json.dumps(prose)[1:-1]

    rows = []
    for path, place, rule, severity, message, also, fix, related, _ in report.findings:
        line, column, end_line, end_column = place
        head, prose = rule_fields(rule)
        places = [
            {
                "path": masked(other.path),
                "line": other.range.line + 1,
                "column": other.range.column + 1,
                "message": other.message,
            }
            for other in related
        ]
        rows.append(
            f'\n{{{head}, "also": {quote(also)}, "severity": "{severity}", "path": {quote(masked(path))}, '
            f'"line": {line + 1}, "column": {column + 1}, "end_line": {end_line + 1}, "end_column": {end_column + 1}, '
            f'"message": {quote(message)}, {prose}, "fix": {quote(fix)}, "related": {json.dumps(places) if places else "[]"}}}'
        )
    head = json.dumps({"version": VERSION, "files": report.files, **_left_out(report)})[1:-1]
    return f'{{{head}, "findings": [{",".join(rows)}]}}'


def _left_out(report: Report) -> dict[str, object]:
    unused = [
        {"path": mask_secrets(path), "rule": rule, "fingerprint": fingerprint, "count": number}
        for (path, rule, fingerprint), number in report.unused_baseline.items()
    ]
    keys = {"vendored": sum(report.vendored.values()), "unused_baseline": unused}
    return {key: value for key, value in keys.items() if value}
