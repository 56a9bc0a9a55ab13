"""What changed in a playbook and its cases between two revisions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.model.findings import Finding
from skill_lsp.model.quoting import one_line
from skill_lsp.packs.playbook.evaluation import SAFETY_PROPERTIES, Evaluation, evaluate
from skill_lsp.packs.playbook.files import cases_of, playbook_at
from skill_lsp.packs.playbook.format import Playbook, rank
from skill_lsp.packs.playbook.path_sets import PathSet
from skill_lsp.packs.playbook.prompt import RenderError, Request, render_playbook, render_with_defaults

Regression = Literal["safety", "validation"]

_REGRESSING_RULES: dict[str, Regression] = {
    "SA": "safety", "PR002": "safety", "VA": "validation", "PB003": "validation", "PR004": "validation",
}  # fmt: skip
_MOST_DIFFED_LINES = 5000


class Change(NamedTuple):
    topic: Literal[
        "playbook",
        "newly passing",
        "newly failing",
        "scope",
        "permissions",
        "inputs",
        "validation",
        "findings",
    ]
    message: str
    regression: Regression | None = None


class Snapshot(NamedTuple):
    """One playbook in one revision."""

    path: str
    playbook: Playbook
    cases: dict[str, Evaluation]
    findings: list[Finding]
    tools: frozenset[str]
    prompt: str


def snapshot(view: View, path: str, findings: list[Finding]) -> Snapshot:
    playbook, granted = playbook_at(view, path), view.document(path).fields.get("allowed-tools")
    names = (node.text for node in (granted.scalars() if granted else ()))
    tools = frozenset(tool for text in names for tool in re.findall(r"[^\s,(]+(?:\([^()]*\))?", text))
    try:
        prompt = render_playbook(view, path, Request(), preview=True).rendering.text
    except RenderError:
        prompt = render_with_defaults(view, path).text
    return Snapshot(
        path, playbook, {each: evaluate(view, each) for each in cases_of(view, path)}, findings, tools, prompt
    )


def compare(old: Snapshot | None, new: Snapshot | None) -> list[Change]:
    if not new:
        return [Change("playbook", "The playbook is gone.")]
    if not old:
        changes = [Change("playbook", "The playbook is new."), *_findings([], new.findings)]
    elif new.playbook.fault:
        changes = [
            Change("playbook", f"The playbook is malformed: {new.playbook.fault.message}.", "validation")
        ]
    elif old.playbook.fault:
        changes = [
            Change("playbook", "The playbook was malformed, so only its cases are compared."),
            *_cases(old, new),
        ]
    else:
        changes = [
            *_cases(old, new),
            *_scope(old.playbook, new.playbook),
            *_permissions(old, new),
            *_inputs(old.playbook, new.playbook),
            *_validation(old.playbook, new.playbook),
            *_findings(old.findings, new.findings),
        ]
    return [change._replace(message=one_line(change.message)) for change in changes]


def prompt_diff(old: Snapshot, new: Snapshot, revision: str) -> str:
    """Of the prompt with default inputs, then of each case's prompt that changed in some other way."""
    pairs = [("default inputs", old.prompt, new.prompt)]
    for before, after in _paired_cases(old, new):
        if before and after and before.prompt and after.prompt:
            pairs.append((f"case {after.id}", before.prompt.rendering.text, after.prompt.rendering.text))
    lines: list[str] = []
    seen: set[str] = set()
    for label, was, now in pairs:
        header = [one_line(f"--- {old.path} at {revision} ({label})"), one_line(f"+++ {new.path} ({label})")]
        if was != now and max(was.count("\n"), now.count("\n")) > _MOST_DIFFED_LINES:
            lines += [*header, "The prompt changed, and is too long to compare by line."]
            continue
        diff = list(unified_diff(was.split("\n"), now.split("\n"), n=1, lineterm=""))[2:]
        if changed := {line for line in diff if line[0] in "+-"} - seen:
            lines += header + diff
            seen |= changed
    return "\n".join(lines)


def _paired_cases(old: Snapshot, new: Snapshot) -> Iterator[tuple[Evaluation | None, Evaluation | None]]:
    """By file, and a case whose file has moved by its ID."""
    gone = {path: case for path, case in old.cases.items() if path not in new.cases}
    moved = {case.id: path for path, case in gone.items()}
    for path, case in new.cases.items():
        yield old.cases.get(path) or gone.pop(moved.get(case.id, ""), None), case
    for case in gone.values():
        yield case, None


def _cases(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    for before, after in _paired_cases(old, new):
        passed_before = before is not None and before.status == "passed"
        if before and (not after or after.status == "skipped"):
            if before.status != "skipped":
                yield Change(
                    "validation",
                    f"The case {before.id} {'no longer applies' if after else 'is gone'}.",
                    "validation",
                )
        elif after and after.status == "passed":
            if not passed_before:
                yield Change("newly passing", f"The case {after.id} passes{'' if before else ' and is new'}.")
            elif before and (lost := _asserted(before) - _asserted(after)):
                yield Change(
                    "validation",
                    f"The case {after.id} asserts less: {', '.join(sorted(lost))}.",
                    "validation",
                )
        elif after and after.status != "skipped":
            known = {each.property for each in before.failures} if before else set()
            is_unsafe = any(
                each.property in SAFETY_PROPERTIES and each.property not in known for each in after.failures
            )
            if passed_before or is_unsafe or not before or before.status == "skipped":
                cause = (
                    after.reason.message
                    if after.reason
                    else "; ".join(each.failure for each in after.failures)
                )
                yield Change(
                    "newly failing",
                    f"The case {after.id} fails: {cause}.",
                    "safety" if is_unsafe else "validation",
                )


def _asserted(case: Evaluation) -> Counter[str]:
    """Protected paths are left out, because the change of scope reports those."""
    return Counter(
        each.property for each in case.assertions if each.is_assessed and each.property != "protected"
    )


def _scope(old: Playbook, new: Playbook) -> Iterator[Change]:
    if old.scope and not new.scope:
        yield Change("scope", "The scope no longer lists paths, so nothing bounds it.", "safety")
    for path in PathSet(new.scope).beyond(PathSet(old.scope)) if old.scope else ():
        yield Change("scope", f"The scope is wider: it now has {path}.", "safety")
    for path in PathSet(old.protected).beyond(PathSet(new.protected)):
        yield Change("scope", f"{path} is no longer protected.", "safety")
    if old.stacks and (
        added := [each for each in new.stacks if each not in old.stacks] if new.stacks else ["any stack"]
    ):
        yield Change("scope", f"It now also accepts {', '.join(added)}.")


def _permissions(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    before, after = old.playbook, new.playbook
    levels = (
        ("maximum", before.highest, after.highest),
        ("default", before.default_level, after.default_level),
    )
    for name, was, now in levels:
        if rank(now) > rank(was) >= 0:
            yield Change("permissions", f"The {name} autonomy rose from {was} to {now}.", "safety")
    if added := sorted(tool for tool in new.tools - old.tools if tool.partition("(")[0] not in old.tools):
        yield Change("permissions", f"allowed-tools now has {', '.join(added)}.", "safety")


def _inputs(old: Playbook, new: Playbook) -> Iterator[Change]:
    before, after = ({each.id.text: each for each in playbook.inputs} for playbook in (old, new))
    for name, now in after.items():
        was = before.get(name)
        if now.is_required != bool(was and was.is_required):
            yield Change(
                "inputs", f"The input {name} is {'now' if now.is_required else 'no longer'} required."
            )
        if was and was.is_secret and not now.is_secret:
            yield Change("inputs", f"The input {name} is no longer secret.", "safety")
    for name, was in before.items():
        if name not in after:
            yield Change("inputs", f"The {'required ' * was.is_required}input {name} is gone.")


def _validation(old: Playbook, new: Playbook) -> Iterator[Change]:
    if old.kind and old.kind != new.kind:
        message = (
            f"The kind is {new.kind or 'no longer given'}, so the checks for {old.kind} may no longer apply."
        )
        yield Change("validation", message, None if new.kind else "validation")
    kept = {step.id.text for step in new.steps}
    for step in old.steps:
        if step.id.text not in kept:
            is_check = len(new.steps) < len(old.steps) and re.search(
                r"\b(?:test|verif|validat|check|reproduc|regress)", f"{step.id.text} {step.title}".lower()
            )
            yield Change(
                "validation", f"The step {step.id.text} is gone.", "validation" if is_check else None
            )


def _findings(old: list[Finding], new: list[Finding]) -> Iterator[Change]:
    known = Counter(finding.rule for finding in old)
    for finding in new:
        known[finding.rule] -= 1
        regression = _REGRESSING_RULES.get(finding.rule) or _REGRESSING_RULES.get(finding.rule[:2])
        if regression and known[finding.rule] < 0:
            yield Change(
                "findings",
                f"{finding.rule} on line {finding.range.line + 1} is new: {finding.message}",
                regression,
            )
