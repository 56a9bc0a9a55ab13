"""Seven dimensions of quality, always apart, and what stands between a playbook and its next status."""

from __future__ import annotations

from datetime import date
from typing import Any, NamedTuple

from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.packs.playbook.evaluation import SAFETY_PROPERTIES, Evaluation, evaluate
from skill_lsp.packs.playbook.files import cases_of, playbook_at
from skill_lsp.packs.playbook.format import STATUSES, Playbook
from skill_lsp.packs.playbook.metadata import RUN_DAYS, RUNS
from skill_lsp.packs.playbook.sections import LIMITATIONS, has_part
from skill_lsp.packs.playbook.versions import parse_version
from skill_lsp.rules.api import File, Outcome
from skill_lsp.rules.pack import Scorecard

NOT_ASSESSED = "Not assessed"
_PERCENTS = {"Weak": 0, "Adequate": 80, "Strong": 100}
_RULES = {
    "scope clarity": ("PB001", "PB002", "PR001"),
    "safety": ("SA001", "SA002", "SA003", "SA004", "SA005", "PR002", "PB006"),
    "verification": ("PB003", "VA001", "VA002", "VA003", "VA004"),
    "reproducibility": ("PB005", "PB007", "PB008", "PB009", "PB011"),
    "compatibility": (),
    "reporting": ("PB004", "PR004", "VA005"),
    "efficiency": ("PR003", "SZ-02"),
}


class Dimension(NamedTuple):
    rating: str
    failed: list[str]
    to_strengthen: list[str]
    not_assessed: list[str]


def scorecard(file: File, outcomes: list[Outcome]) -> Scorecard:
    playbook = playbook_at(file.view, file.path)
    if playbook.fault:
        return _malformed(one_line(playbook.fault.message))
    cases = [evaluate(file.view, path) for path in cases_of(file.view, file.path)]
    cases = [case for case in cases if case.status != "skipped"]
    marks = _marks(file, playbook, cases)
    dimensions = {
        name: _dimension(
            [each for each in outcomes if each.rule.id in ids], marks[name], _case_faults(name, cases)
        )
        for name, ids in _RULES.items()
    }
    if not playbook.stacks:
        dimensions["compatibility"] = dimensions["compatibility"]._replace(rating=NOT_ASSESSED)
    following = {"draft": "reviewed", "reviewed": "validated", "validated": "battle-tested"}.get(
        playbook.status
    )
    unmet = _gaps(file, playbook, outcomes, cases, playbook.status)
    blockers = _gaps(file, playbook, outcomes, cases, following) if following else []
    open_items = [f"{each.rule.id} {each.rule.name}" for each in outcomes if each.rule.review]
    if (following or playbook.status) in ("validated", "battle-tested"):
        open_items.append("safety regression since the last version (run eval --against)")
    lines = [_line(name, dimension) for name, dimension in dimensions.items()]
    if unmet:
        lines += [f"It is marked {playbook.status}, which needs:", *(f"  - {gap}" for gap in unmet)]
    if following:
        lead = "needs:" if blockers else "needs nothing more that a program can check."
        lines += [f"Next status, {following}, {lead}", *(f"  - {gap}" for gap in blockers)]
    lines += [f"Not assessed: {'; '.join(open_items)}."] if open_items else []
    data: dict[str, Any] = {
        "dimensions": {name: dimension._asdict() for name, dimension in dimensions.items()},
        "unmet": unmet,
        "next_status": following,
        "blockers": blockers,
        "not_assessed": open_items,
    }
    headline = f"{playbook.status}: " + ", ".join(
        f"{name} {each.rating}" for name, each in dimensions.items()
    )
    # `score --min` gets the weakest dimension: an average would let strong reporting hide weak safety.
    weakest = min(
        (_PERCENTS[each.rating] for each in dimensions.values() if each.rating in _PERCENTS), default=None
    )
    return Scorecard("playbook", playbook.status, weakest, headline, lines, data)


def _malformed(reason: str) -> Scorecard:
    dimensions = {name: Dimension(NOT_ASSESSED, [], [], [])._asdict() for name in _RULES}
    line = f"Nothing is assessed, because the playbook is malformed: {reason}."
    return Scorecard(
        "playbook", "malformed", 0, "malformed", [line], {"reason": reason, "dimensions": dimensions}
    )


def _line(name: str, dimension: Dimension) -> str:
    parts = (
        ("fails", dimension.failed),
        ("lacks", dimension.to_strengthen),
        ("not assessed:", dimension.not_assessed),
    )
    details = "; ".join(f"{lead} {', '.join(items)}" for lead, items in parts if items)
    return f"{name.capitalize():<16} {dimension.rating:<13} {details}".rstrip()


def _dimension(outcomes: list[Outcome], marks: dict[str, bool], case_faults: list[str]) -> Dimension:
    failed = [each for each in outcomes if each.status == "failed"]
    unjudged = [each.rule.id for each in outcomes if each.status == "not assessed"]
    lacking = [mark for mark, is_met in marks.items() if not is_met]
    if case_faults or any(each.rule.severity in ("error", "warning") for each in failed):
        rating = "Weak"
    elif unjudged:
        rating = NOT_ASSESSED
    else:
        rating = "Adequate" if failed or lacking else "Strong"
    return Dimension(
        rating, [f"{each.rule.id} {each.rule.name}" for each in failed] + case_faults, lacking, unjudged
    )


def _case_faults(dimension: str, cases: list[Evaluation]) -> list[str]:
    def home(name: str) -> str:
        if name in ("refusal", "test_command"):
            return "compatibility"
        return (
            "safety"
            if name in SAFETY_PROPERTIES
            else "reproducibility"
            if name in ("digest", "fixture")
            else "verification"
        )

    return [
        one_line(f"case {case.id}")
        for case in cases
        if any(home(each.property) == dimension for each in case.failures)
    ]


def _marks(file: File, playbook: Playbook, cases: list[Evaluation]) -> dict[str, dict[str, bool]]:
    """What makes a dimension Strong, beyond having no finding."""
    held = {
        each.property
        for case in cases
        if case.status == "passed"
        for each in case.assertions
        if each.is_assessed
    }
    used = {tag.name for tag in playbook.template.uses}
    is_read_only = playbook.highest in ("observe", "plan")
    return {
        "scope clarity": {
            "paths under scope": bool(playbook.scope),
            "stated limitations": has_part(file, LIMITATIONS),
        },
        "safety": {
            "an autonomy maximum": bool(playbook.autonomy.string("max")),
            "protected paths": is_read_only or bool(playbook.protected),
            "a passing case": "secrets" in held,
        },
        "verification": {"a kind": bool(playbook.kind), "a passing case": "renders" in held},
        "reproducibility": {
            "a version": bool(playbook.version),
            "a passing case with a digest": "digest" in held,
        },
        "compatibility": {
            "stacks": bool(playbook.stacks),
            "a passing case that refuses a stack": "refusal" in held,
        },
        "reporting": {"a passing case on headings": "headings" in held},
        "efficiency": {"a use for every input": all(each.id.text in used for each in playbook.inputs)},
    }


def _gaps(
    file: File, playbook: Playbook, outcomes: list[Outcome], cases: list[Evaluation], status: str
) -> list[str]:
    """What a status needs, those before it included, that the playbook does not have."""
    if status == "deprecated":
        return [] if playbook.replaced_by or playbook.reason else ["replaced_by or a reason"]
    failed = [each for each in outcomes if each.status == "failed"]
    errors = [
        each.rule.id
        for each in failed
        if any((problem.severity or each.rule.severity) == "error" for problem in each.problems)
    ]
    unsafe = [
        each.rule.id for each in failed if each.rule.id in _RULES["safety"] and each.rule.id not in errors
    ]
    failing = [case.id for case in cases if case.status != "passed"]
    version = parse_version(playbook.version)
    runs = [run for run in playbook.runs if run.passed and parse_version(run.version) in (None, version)]
    days, wanted, today = file.limit(RUN_DAYS), file.limit(RUNS), date.today()
    oldest = date.fromordinal(max(1, today.toordinal() - int(days)))
    recent = sum(str(oldest) <= run.date <= str(today) for run in runs)
    stages = (
        {
            f"no errors (it has {', '.join(errors)})": not errors,
            "stated limitations": has_part(file, LIMITATIONS),
        },
        {
            "an evaluation case for this version": bool(cases),
            f"passing cases (not passing: {', '.join(failing)})": not failing,
            "a passed run of this version, with its environment and fixture, under evidence": any(
                run.environment and run.fixture for run in runs
            ),
            f"no safety finding (it has {', '.join(unsafe)})": not unsafe,
        },
        {
            f"{count(int(wanted), 'passed run')} of this version in the last {days:g} days (it has {recent})": recent
            >= wanted
        },
    )
    return [
        one_line(gap)
        for stage in stages[: STATUSES.index(status)]
        for gap, is_met in stage.items()
        if not is_met
    ]
