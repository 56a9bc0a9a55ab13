"""The configuration's baseline, as the editor applies it to one file at a time."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.engine.baseline import Accepted, BaselineError, new_findings, read_baseline
from skill_lsp.engine.checking import Result
from skill_lsp.model.findings import Finding
from skill_lsp.model.quoting import fingerprinted_line, one_line


class Baseline(NamedTuple):
    by_path: dict[str, Accepted]
    fault: str = ""


@remembered
def configured_baseline(view: View) -> Baseline:
    if not (file := view.settings.baseline):
        return Baseline({})
    source = view.document(file).source
    try:
        if source.fault:
            raise BaselineError(source.fault)
        accepted = read_baseline(source.text)
    except BaselineError as error:
        return Baseline({}, one_line(f"The baseline {file} {error}, so it accepts nothing."))
    by_path: dict[str, Accepted] = {}
    for key, number in accepted.items():
        by_path.setdefault(key[0], Counter())[key] = number
    return Baseline(by_path)


def not_accepted(view: View, findings: list[Finding]) -> list[Finding]:
    """Of all the findings of one file."""
    if not findings or not view.settings.baseline:
        return findings
    if findings[0].path not in configured_baseline(view).by_path:
        return findings
    return list(_new_among(view, tuple(findings)))


@remembered
def _new_among(view: View, findings: tuple[Finding, ...]) -> list[Finding]:
    """Fingerprints are slow, and each hover and code action needs them."""
    path = findings[0].path
    accepted, lines = configured_baseline(view).by_path[path], view.document(path).text.split("\n")
    return new_findings(findings, accepted, lambda _, line: fingerprinted_line(lines, line))


def results_not_accepted(view: View, results: list[Result]) -> list[Result]:
    kept = set(not_accepted(view, [result.finding for result in results]))
    return [result for result in results if result.finding in kept]
