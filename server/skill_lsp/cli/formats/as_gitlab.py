"""`check --format gitlab`: a code quality report, for a merge request."""

from __future__ import annotations

import json

from skill_lsp.cli.formats.fingerprints import fingerprints
from skill_lsp.cli.formats.report import Report
from skill_lsp.model.secrets import mask_secrets

_SEVERITIES = {"error": "critical", "warning": "major", "info": "minor", "hint": "info"}


def render(report: Report) -> str:
    issues = [
        {
            "description": finding.message,
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": mask_secrets(report.in_repository(finding.path)),
                "lines": {"begin": finding.range.line + 1, "end": finding.range.end_line + 1},
            },
        }
        for finding, fingerprint in zip(report.findings, fingerprints(report), strict=True)
    ]
    return "[" + ",\n".join(map(json.dumps, issues)) + "]"
