"""Baselines: findings that are accepted for now, recognised even after their lines move."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import sha256

from skill_lsp.model.findings import Finding

FORMAT_VERSION = 1

SourceLine = Callable[[str, int], str]
Key = tuple[str, str, str]
"""Path, rule and fingerprint."""
Accepted = Counter[Key]


class BaselineError(ValueError):
    pass


def key_of(finding: Finding, source_line: SourceLine) -> Key:
    """The flagged text, not its place or the message: those change with other edits and with releases."""
    line, column, end_line, end_column = finding.range
    flagged = source_line(finding.path, line)[column : end_column if end_line == line else None]
    digest = sha256(" ".join(flagged.split()).encode("utf-8", "replace")).hexdigest()[:16]
    return finding.path, finding.rule, digest


def write_baseline(findings: Iterable[Finding], source_line: SourceLine) -> str:
    counts = Counter(key_of(finding, source_line) for finding in findings)
    rows = [
        json.dumps({"path": path, "rule": rule, "fingerprint": fingerprint, "count": number})
        for (path, rule, fingerprint), number in sorted(counts.items())
    ]
    return f'{{"version": {FORMAT_VERSION}, "findings": [\n' + ",\n".join(rows) + "\n]}\n"


def read_baseline(text: str) -> Accepted:
    try:
        data = json.loads(text)
        if data["version"] != FORMAT_VERSION:
            raise BaselineError(
                f"has version {data['version']}, and this release reads version {FORMAT_VERSION}"
            )
        accepted: Accepted = Counter()
        for row in data["findings"]:
            accepted[row["path"], row["rule"], row["fingerprint"]] += int(row["count"])
    except json.JSONDecodeError as error:
        raise BaselineError(f"is not JSON (line {error.lineno}: {error.msg})") from error
    except BaselineError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise BaselineError("is not a baseline; make one with --write-baseline") from error
    return accepted


def new_findings(findings: Iterable[Finding], accepted: Accepted, source_line: SourceLine) -> list[Finding]:
    return compare_with_baseline(findings, accepted, source_line)[0]


def compare_with_baseline(
    findings: Iterable[Finding], accepted: Accepted, source_line: SourceLine
) -> tuple[list[Finding], Accepted]:
    """The findings that are new, and the entries that no finding needed."""
    files = {path for path, _, _ in accepted}
    met: Counter[Key] = Counter()
    fresh = []
    for finding in findings:
        keys = _accepting_keys(finding, source_line) if finding.path in files else []
        if key := next((key for key in keys if met[key] < accepted[key]), None):
            met[key] += 1
        else:
            fresh.append(finding)
    return fresh, accepted - met


def _accepting_keys(finding: Finding, source_line: SourceLine) -> list[Key]:
    """A baseline may know the fault under a rule that the finding's own has since absorbed."""
    path, _, digest = key_of(finding, source_line)
    return [(path, rule, digest) for rule in (finding.rule, *finding.also)]
