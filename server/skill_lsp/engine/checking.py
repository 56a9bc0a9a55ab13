"""Checking one file: which rules run, and how their problems become findings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.engine.suppression import Reported, suppress
from skill_lsp.index.flattened_links import flattened_target
from skill_lsp.index.territory import repository_of
from skill_lsp.index.vendored import ARCHIVED, TEMPLATE, TEST_RECORD, is_in_archive, why_vendored
from skill_lsp.model.edits import Fix, keeps_other_bytes
from skill_lsp.model.findings import LOUD, Finding, Safety, Severity, louder
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.records import make_record
from skill_lsp.model.settings import Settings
from skill_lsp.model.spelling import count
from skill_lsp.model.text import FILE_START, Span
from skill_lsp.rules.api import File, NotAssessedError, Outcome, Problem, Rule
from skill_lsp.rules.registry import get_pack, get_rule, pack_of, packs, rules_of
from skill_lsp.syntax.limits import MOST_SUPPRESSED_RULES, MOST_SUPPRESSIONS
from skill_lsp.syntax.suppressions import find_suppressions

CRASH_RULE = "LS-01"
UNREADABLE_RULE = "LD-14"
FLATTENED_RULE = "LD-15"
DANGLING_RULE = "LD-16"
MOST_FINDINGS_OF_A_RULE = 200
_TOO_MANY_SUPPRESSIONS = (
    f"The file has more than {MOST_SUPPRESSIONS:,} suppressions, or they name more than "
    f"{MOST_SUPPRESSED_RULES:,} rules. Those from here on have no effect."
)

crashes_are_fatal = False
"""Set by the tests."""


class Result(NamedTuple):
    finding: Finding
    fixes: tuple[Fix, ...]


def describe_crash(what: str, error: Exception) -> str:
    if crashes_are_fatal:
        raise error
    return f"{what} failed on this file and was skipped: {type(error).__name__}"


def findings_on_path(
    settings: Settings, rule_id: str, path: str, messages: list[str], severity: Severity | None = None
) -> list[Finding]:
    """For what no rule can see: a crash, or a folder that cannot be listed."""
    if not messages or not is_enabled(settings := settings.for_file(path), rule_id):
        return []
    severity = _severity(settings, get_rule(rule_id), Problem(Span(0, 0), "", severity=severity), [rule_id])
    return [Finding(path, FILE_START, rule_id, severity, one_line(each)) for each in messages]


def check_file(file: File) -> list[Result]:
    """The findings of a file in order, each with its fixes."""
    outcomes = list(run_rules(file, active_rules(file)))
    reported = [(outcome.rule, problem) for outcome in outcomes for problem in outcome.problems]
    suppressions, unread = find_suppressions(file.doc)
    if fatal := next((entry for entry in reported if entry[1].fatal), None):
        reported = [fatal] if fatal in suppress(file, suppressions, [fatal], set()) else []
    else:
        judged = {outcome.rule.id for outcome in outcomes if not outcome.is_partial}
        reported = suppress(file, suppressions, _fold_overlaps(reported), judged)
        if unread:
            reported.append((get_rule(UNREADABLE_RULE), Problem(unread, _TOO_MANY_SUPPRESSIONS)))
    return _results(file, reported)


def admit(file: File, reported: Reported) -> list[Result]:
    """Problems that were found outside the engine, under the settings and suppressions of their rules."""
    active = {rule.id for rule in active_rules(file)} if reported else set()
    kept = suppress(file, find_suppressions(file.doc)[0], reported, set())
    return _results(file, [entry for entry in kept if entry in reported and entry[0].id in active])


def _results(file: File, reported: Reported) -> list[Result]:
    results = []
    vendored = why_vendored(file.view, file.path) if reported else ""
    for rule, problem in reported:
        shown_as = [each for each in (rule.id, *problem.also) if is_enabled(file.settings, each)]
        # Turning a rule off, as against not selecting it, also silences what it reports for others.
        if shown_as and not _is_off(file.settings, rule.id):
            finding, fixes = _result(file, rule, problem, shown_as)
            if vendored and not _stops_loading(file, rule, problem, vendored):
                finding = finding._replace(vendored=vendored)
            results.append(Result(finding, fixes))
    return sorted(results, key=lambda result: result.finding[:5])


def _stops_loading(file: File, rule: Rule, problem: Problem, vendored: str) -> bool:
    severity = problem.severity or rule.severity
    if (
        not (rule.stops_loading or problem.fatal)
        or file.kind is Kind.SKILL_FILE
        or vendored in (TEMPLATE, TEST_RECORD)
    ):
        return False
    # An archive is where files are put so that they do not load.
    if vendored == ARCHIVED:
        is_loaded = file.role.is_loaded and not is_in_archive(file.view, file.role.project)
        return severity == "error" and is_loaded
    return severity in LOUD


def _is_off(settings: Settings, rule_id: str) -> bool:
    return rule_id in settings.ignore or (
        settings.rules.get(rule_id) == "off" and rule_id not in (settings.select or ())
    )


def is_enabled(settings: Settings, rule_id: str) -> bool:
    if _is_off(settings, rule_id):
        return False
    return settings.select is None or rule_id in settings.select or rule_id == CRASH_RULE


@cache
def _rules_for(pack: str, kind: Kind) -> tuple[Rule, ...]:
    return tuple(rule for rule in rules_of(pack) if kind in rule.kinds)


def active_rules(file: File) -> list[Rule]:
    """The rules that are on for a file and apply to it.

    Rules that are only unselected stay in, so that a finding has the same ID under any selection.
    """
    settings = file.settings
    forced = {rule for rule, level in settings.rules.items() if level != "off"} | (settings.select or set())
    forced_packs = {pack_of(get_rule(rule)) for rule in forced}
    off = {rule for rule in (*settings.ignore, *settings.rules) if _is_off(settings, rule)}
    rules = []
    # A scorecard lists what passes, and a suppression is unused only if its rule has run.
    counts_passes = file.is_scored or "skill-lsp" in file.text
    for pack in packs():
        mode = settings.packs.get(pack.name, "auto")
        try:
            if not counts_passes and not pack.may_find(file):
                continue
            detected = mode == "auto" and pack.detect(file)
        except NotIndexedError:
            detected = False
        except Exception as error:
            rules.append(_crashed(f"The {pack.name} pack", error))
            continue
        if not (detected or mode == "on" or pack.name in forced_packs):
            continue
        for rule in _rules_for(pack.name, file.kind):
            if rule.id in off:
                continue
            try:
                is_on = mode == "on" or rule.id in forced or (detected and (not rule.when or rule.when(file)))
                if is_on and (not rule.applies or rule.applies(file)):
                    rules.append(rule)
            except NotIndexedError:
                continue
            except Exception as error:
                rules.append(_crashed(rule.id, error))
    return rules


def _crashed(what: str, error: Exception) -> Rule:
    """Stands in for what could not say whether it applies, and reports that."""
    problem = Problem(Span(0, 0), f"{describe_crash(what, error)}: {error}")
    return get_rule(CRASH_RULE)._replace(check=lambda file: [problem])


def run_rules(file: File, rules: list[Rule]) -> Iterator[Outcome]:
    """Rules that others cover come last, having failed if one of those said so."""
    if file.doc.fault:
        rules = [rule for rule in rules if rule.id == UNREADABLE_RULE]
    failed_through_others: set[str] = set()
    for rule in rules:
        if not rule.check:
            continue
        try:
            problems = list(islice(rule.check(file), MOST_FINDINGS_OF_A_RULE + 1))
        except NotAssessedError:
            yield Outcome(rule, "not assessed", [])
        except NotIndexedError:
            yield Outcome(rule, "not assessed", [], is_partial=True)
        except Exception as error:
            message = f"{describe_crash(rule.id, error)}: {error}"
            yield Outcome(rule, "not assessed", [], is_partial=True)
            yield Outcome(get_rule(CRASH_RULE), "failed", [Problem(Span(0, 0), message)])
        else:
            if not problems:
                yield make_record(Outcome, (rule, "passed", problems, False))
                continue
            failed_through_others.update(other for problem in problems for other in problem.also)
            yield Outcome(rule, "failed", _bounded(problems))
    for rule in rules:
        if not rule.check:
            failed = rule.id in failed_through_others
            yield Outcome(rule, "not assessed" if rule.review else "failed" if failed else "passed", [])


def _bounded(problems: list[Problem]) -> list[Problem]:
    if len(problems) > MOST_FINDINGS_OF_A_RULE:
        last = problems.pop()
        note = f" After {count(MOST_FINDINGS_OF_A_RULE, 'finding')} of this rule, the rest of the file is not listed."
        problems.append(last._replace(message=last.message + note))
    return problems


def _fold_overlaps(reported: list[tuple[Rule, Problem]]) -> list[tuple[Rule, Problem]]:
    """One fault, one finding: the more specific rule reports and lists the other."""
    kept = dict(enumerate(reported))
    for index, (rule, _) in enumerate(reported):
        for other_index, (other, absorbed) in enumerate(reported) if rule.absorbs else ():
            if other.id in rule.absorbs and index in kept and other_index in kept:
                problem = kept[index][1]
                if problem.span.overlaps(absorbed.span):
                    also = tuple(dict.fromkeys((*problem.also, other.id, *kept.pop(other_index)[1].also)))
                    severity = louder(problem.severity or rule.severity, absorbed.severity or other.severity)
                    kept[index] = rule, problem._replace(also=also, severity=severity)
    return list(kept.values())


def _severity(settings: Settings, rule: Rule, problem: Problem, shown_as: list[str]) -> Severity:
    for rule_id in shown_as:
        if (level := settings.rules.get(rule_id, "on")) != "on" and level != "off":
            return level
    severity = problem.severity or rule.severity
    if settings.preset == "strict" and any(
        get_pack(pack_of(get_rule(each))).is_raised_by_strict for each in shown_as
    ):
        return louder(severity, "warning")
    return severity


def may_edit(view: View, path: str) -> bool:
    """Another repository's file is not ours, and a change to a flattened symlink would break the link."""
    return not repository_of(view, path) and not flattened_target(view, path)


def _allowed_fixes(file: File, fixes: tuple[Fix, ...]) -> tuple[Fix, ...]:
    if not fixes or not may_edit(file.view, file.path):
        return ()
    return tuple(
        fix if keeps_other_bytes(file.doc.source, fix.edits) else fix._replace(safe=False, manual=True)
        for fix in fixes
    )


def _result(file: File, rule: Rule, problem: Problem, shown_as: list[str]) -> Result:
    fixes = _allowed_fixes(file, problem.fixes)
    automatic = next((fix for fix in fixes if not fix.manual), None)
    safety: Safety | None = "safe" if automatic and automatic.safe else "unsafe" if fixes else None
    finding = Finding(
        file.path,
        file.doc.lines.range(problem.span),
        rule.id,
        _severity(file.settings, rule, problem, shown_as),
        one_line(problem.message),
        problem.also,
        safety,
        tuple(related._replace(message=one_line(related.message)) for related in problem.related),
    )
    return Result(finding, fixes)
