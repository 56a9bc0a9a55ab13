"""The one test of every rule, from the examples in its declaration."""

import os
import re

import pytest

from skill_lsp.engine.checking import CRASH_RULE
from skill_lsp.model.findings import LOUD
from skill_lsp.rules.registry import all_rules, find_rule
from support.workspaces import Sandbox, check_json, marked_spans, unmarked, write_files

RULES = all_rules()
ABOUT_SYMLINKS = [rule for rule in RULES if rule.bad.symlinks]
ABOUT_MODES = [rule for rule in RULES if rule.bad.on_disk]
ASSESSED = [
    rule
    for rule in RULES
    if not rule.review and rule.id != CRASH_RULE and not rule.bad.symlinks and not rule.bad.on_disk
]


def each(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.id)


def sandbox_for(rule, example):
    sandbox = Sandbox(example.files, rules={rule.id: "on"}, thresholds=example.thresholds)
    if example.earlier:
        sandbox.compare_with(example.earlier)
    return sandbox


def findings_of(rule, sandbox, path=None):
    return [finding for finding in sandbox.findings(path) if rule.id in (finding.rule, *finding.also)]


@each(ASSESSED)
def test_bad_example_is_reported_at_its_marks(rule):
    path, text = next(iter(rule.bad.files.items()))
    sandbox = sandbox_for(rule, rule.bad)
    spans = [
        sandbox.view.document(path).lines.span(found.range) for found in findings_of(rule, sandbox, path)
    ]
    assert spans
    if isinstance(text, str):
        assert spans == marked_spans(text)


@each(ASSESSED)
def test_good_example_is_checked_and_silent(rule):
    sandbox = sandbox_for(rule, rule.good)
    assert next(iter(rule.good.files)) in sandbox.workspace.findings
    assert findings_of(rule, sandbox) == []


@each(ABOUT_SYMLINKS)
def test_examples_with_symlinks(rule, tmp_path):
    for name, example, expected in (("bad", rule.bad, list(rule.bad.symlinks)), ("good", rule.good, [])):
        root = write_files(tmp_path / name, example.files)
        for link, target in example.symlinks.items():
            (root / link).symlink_to(target)
        assert [found["path"] for found in check_json(root, "--select", rule.id)] == expected


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@each(ABOUT_MODES)
def test_examples_with_modes(rule, tmp_path):
    subject = next(iter(rule.bad.files))
    for name, example, expected in (("bad", rule.bad, [subject]), ("good", rule.good, [])):
        root = write_files(tmp_path / name, example.files)
        assert [found["path"] for found in check_json(root, "--select", rule.id)] == expected


@each([rule for rule in RULES if rule.review])
def test_review_item_raises_nothing(rule):
    assert rule.check is None
    assert findings_of(rule, sandbox_for(rule, rule.bad)) == []


@each(ASSESSED)
def test_fix_is_as_declared_and_converges(rule):
    sandbox = sandbox_for(rule, rule.bad)
    offered = {finding.fix for finding in sandbox.findings() if finding.rule == rule.id}
    if not rule.fix:
        assert offered <= {None}
        return
    assert rule.fix in offered
    if rule.bad.fixed is None:
        assert not sandbox.fix(unsafe=True, rule=rule.id)  # It is for the editor only.
        return
    before, loud_before = (
        sandbox.texts(),
        {found.rule for found in sandbox.findings() if found.severity in LOUD},
    )
    assert sandbox.fix(unsafe=rule.fix == "unsafe", rule=rule.id)
    folders = [path for path in rule.bad.fixed if path.endswith("/")]
    expected = {
        path: unmarked(text) for path, text in (before | dict(rule.bad.fixed)).items() if text is not None
    }
    assert sandbox.texts() == {path: text for path, text in expected.items() if path not in folders}
    assert all(sandbox.view.is_folder(folder.rstrip("/")) for folder in folders)
    assert [found for found in sandbox.findings() if found.rule == rule.id] == []
    assert {found.rule for found in sandbox.findings() if found.severity in LOUD} <= loud_before


@each(RULES)
def test_declaration_is_complete(rule):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.name)
    assert find_rule(rule.name) is rule and find_rule(rule.id) is rule
    assert all(text.endswith((".", "?")) for text in (rule.summary, rule.rationale, rule.remedy))
    assert rule.provenance
