"""A settled workspace as data: one line of JSON, then the questions' checksums.

Restoring one and then applying the disk's changes is the same incremental path that the editor takes,
so a cached result is right for the same reason that a live one is.
"""

from __future__ import annotations

import json
from typing import Any

from skill_lsp.db.tree import StoredTree
from skill_lsp.disk.files import DiskFiles, Seen
from skill_lsp.disk.tracking import Answers
from skill_lsp.engine.workspace import StoredState, Workspace
from skill_lsp.model.findings import Finding, Related
from skill_lsp.model.records import make_record
from skill_lsp.model.text import Range
from skill_lsp.rules.registry import RuleText, remember_texts, rule_text


def encode(disk: DiskFiles, workspace: Workspace) -> bytes:
    stored = workspace.store()
    # Many findings differ only in their place, so each row is a range and an index into `kinds`.
    kinds: dict[tuple[Any, ...], int] = {}
    findings = {
        path: [number for found in each for number in (*found.range, kinds.setdefault(found[2:], len(kinds)))]
        for path, each in stored.findings.items()
    }
    state = {
        "disk": [disk.files, disk.folders, disk.links],
        "tracking": disk.tracking.answers,
        "tree": stored.tree,
        "facts": stored.facts,
        "kinds": list(kinds),
        "rules": {rule: rule_text(rule) for rule in {kind[0] for kind in kinds}},
        "findings": findings,
        "questions": [{path: len(asked) for path, asked in stage.items()} for stage in stored.questions],
    }
    questions = (asked for stage in stored.questions for asked in stage.values())
    return b"".join([json.dumps(state, separators=(",", ":")).encode(), b"\n", *questions])


def restore(content: bytes, disk: DiskFiles, workspace: Workspace) -> None:
    """Into a workspace that has done no work yet. Changes nothing if it raises."""
    position = content.index(b"\n") + 1
    state = json.loads(content[:position])
    files, folders, links = state["disk"]
    answers = Answers(*state["tracking"])
    kinds = [
        (
            rule,
            severity,
            message,
            tuple(also),
            fix,
            tuple(Related(path, Range(*at), note) for path, at, note in related),
            vendored,
        )
        for rule, severity, message, also, fix, related, vendored in state["kinds"]
    ]
    seen = {path: make_record(Seen, entry) for path, entry in files.items()}
    findings: dict[str, list[Finding]] = {
        path: [
            make_record(Finding, (path, make_record(Range, row[at : at + 4])) + kinds[row[at + 4]])
            for at in range(0, len(row), 5)
        ]
        for path, row in state["findings"].items()
    }
    questions = [
        {path: content[position : (position := position + length)] for path, length in lengths.items()}
        for lengths in state["questions"]
    ]
    remember_texts({rule: RuleText(*text) for rule, text in state["rules"].items()})
    workspace.restore(StoredState(StoredTree(*state["tree"]), state["facts"], questions, findings))
    disk.files, disk.folders, disk.links = seen, folders, links
    disk.tracking.restore(answers)
