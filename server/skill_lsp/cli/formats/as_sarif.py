"""`check --format sarif`: SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import quote

from skill_lsp import __version__
from skill_lsp.cli.formats.fingerprints import fingerprints
from skill_lsp.cli.formats.report import Report
from skill_lsp.model.secrets import mask_secrets
from skill_lsp.model.text import Range
from skill_lsp.rules.explain import explain
from skill_lsp.rules.registry import get_rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note", "hint": "note"}


def render(report: Report) -> str:
    ids = sorted({finding.rule for finding in report.findings})
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": ids.index(finding.rule),
            "level": _LEVELS[finding.severity],
            "message": _message(finding.message),
            "locations": [_location(report, finding.path, finding.range)],
            "relatedLocations": [
                {"id": index, **_location(report, path, place), "message": _message(message)}
                for index, (path, place, message) in enumerate(finding.related)
            ],
            "partialFingerprints": {"skillLsp/v1": fingerprint},
        }
        for finding, fingerprint in zip(report.findings, fingerprints(report), strict=True)
    ]
    driver = {"name": "skill-lsp", "version": __version__, "rules": [_rule(rule_id) for rule_id in ids]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule_id: str) -> dict[str, Any]:
    text = get_rule(rule_id)
    return {
        "id": rule_id,
        "name": text.name,
        "shortDescription": {"text": text.summary},
        "fullDescription": {"text": text.rationale},
        "help": {"text": f"{text.rationale} {text.remedy}", "markdown": explain(text)},
        "defaultConfiguration": {"level": _LEVELS[text.severity]},
    }


def _message(text: str) -> dict[str, str]:
    """Even in a plain message, SARIF reads `[x](y)` as a link and `{0}` as a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(report: Report, path: str, place: Range) -> dict[str, Any]:
    region = dict(
        zip(
            ("startLine", "startColumn", "endLine", "endColumn"),
            (number + 1 for number in place),
            strict=True,
        )
    )
    uri = quote(mask_secrets(report.in_repository(path)), errors="surrogateescape")
    artifact = {"uri": uri, "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
