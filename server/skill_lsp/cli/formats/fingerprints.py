"""What a code host knows a finding by, from one commit to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from skill_lsp.cli.formats.report import Report
from skill_lsp.engine.baseline import Key, key_of


def fingerprints(report: Report) -> Iterator[str]:
    """One for each finding, all different. Like a baseline's, they outlast a moved line."""
    met: Counter[Key] = Counter()
    for finding in report.findings:
        path, rule, flagged = key = key_of(finding, report.fingerprinted_line)
        met[key] += 1
        identity = "\0".join((report.in_repository(path), rule, flagged, str(met[key])))
        yield sha256(identity.encode("utf-8", "replace")).hexdigest()[:32]
