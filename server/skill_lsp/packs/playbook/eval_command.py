"""`skill-lsp eval`."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from typing import Any

from skill_lsp.db.view import View
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.packs.playbook.digests import digest
from skill_lsp.packs.playbook.evaluation import Evaluation
from skill_lsp.packs.playbook.revisions import Difference, chosen_cases, differences_between
from skill_lsp.rules.commands import Output, Shell

_STYLES = {"passed": "good", "skipped": "dim"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="playbooks, cases or folders (default: this folder)")
    add("--against", metavar="REV", help="also compare with a git revision; a regression exits 1")
    add("--format", choices=("text", "json"), default="text", help="the form of the output")


def run(options: argparse.Namespace, shell: Shell) -> Output:
    target = shell.open(options.paths)
    view = target.view
    cases, playbooks = chosen_cases(target)
    differences = []
    if options.against is not None:
        with shell.open_revision(options.against) as earlier:
            differences = differences_between(earlier, target, playbooks, options.against)
    regressions = Counter(
        change.regression for each in differences for change in each.changes if change.regression
    )
    summary = _summary(cases, playbooks)
    status = int(bool(regressions) or any(case.status not in ("passed", "skipped") for case in cases))
    if options.format == "json":
        report: dict[str, Any] = {"version": 1, "cases": [_case_data(view, case) for case in cases]}
        if options.against is not None:
            report |= {
                "against": options.against,
                "regressions": regressions.total(),
                "playbooks": list(map(_difference_data, differences)),
            }
        return Output(json.dumps(report, indent=2), status, note="" if cases else summary)
    lines = [line for case in cases for line in _case_lines(view, case, shell)]
    lines += [line for each in differences for line in _difference_lines(each, shell)]
    if options.against is not None:
        found = ", ".join(count(number, f"{kind} regression") for kind, number in sorted(regressions.items()))
        summary += one_line(f" Against {options.against}: {found or 'no regression'}.")
    return Output("\n".join([*lines, "", summary] if lines else [summary]), status)


def _summary(cases: list[Evaluation], playbooks: list[str]) -> str:
    uncovered = len(set(playbooks) - {case.playbook for case in cases})
    without = f" {count(uncovered, 'playbook has', 'playbooks have')} no case." if uncovered else ""
    if not cases:
        return f"Found no *.playbook-case.yaml file, so no case was evaluated.{without}"
    statuses = Counter(case.status for case in cases)
    totals = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
    return f"Evaluated {count(len(cases), 'case')}: {totals}.{without}"


def _unassessed(case: Evaluation) -> list[str]:
    return sorted({each.property for each in case.assertions if not each.is_assessed})


def _case_lines(view: View, case: Evaluation, shell: Shell) -> list[str]:
    lines = view.document(case.path).lines
    score = f", {case.score:g}%" if case.status == "failed" else ""
    causes = [case.reason] if case.reason else [(each.span, each.failure) for each in case.failures]
    return [
        f"{shell.paint(case.status.ljust(9), _STYLES.get(case.status, 'error'))} {one_line(f'{case.id} ({case.path}{score})')}",
        *(one_line(f"  line {lines.line_of(span.start) + 1}: {cause}") for span, cause in causes),
        *(f"  not assessed, as the prompt is not in English: {name}" for name in _unassessed(case)),
    ]


def _case_data(view: View, case: Evaluation) -> dict[str, Any]:
    lines = view.document(case.path).lines
    return {
        "id": one_line(case.id),
        "path": one_line(case.path),
        "playbook": case.playbook and one_line(case.playbook),
        "status": case.status,
        "score": case.score,
        "reason": case.reason and one_line(case.reason.message),
        "digest": case.prompt and digest(case.prompt.rendering.text),
        "failures": [
            {
                "property": each.property,
                "line": lines.line_of(each.span.start) + 1,
                "message": one_line(each.failure),
            }
            for each in case.failures
        ],
        "not_assessed": _unassessed(case),
    }


def _difference_lines(difference: Difference, shell: Shell) -> list[str]:
    lines = ["", shell.paint(one_line(difference.playbook), "bold")]
    for topic, message, regression in difference.changes:
        lines.append(
            f"  {shell.paint(f'{regression} regression', 'error') if regression else topic}: {message}"
        )
    return [*lines, "", difference.diff] if difference.diff else lines


def _difference_data(difference: Difference) -> dict[str, Any]:
    changes = [change._asdict() for change in difference.changes]
    return {"path": one_line(difference.playbook), "changes": changes, "prompt_diff": difference.diff}
