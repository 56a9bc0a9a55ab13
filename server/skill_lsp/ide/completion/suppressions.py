"""Actions and rules in a suppression comment."""

from __future__ import annotations

import re

from skill_lsp.rules.completion import Completions, Cursor, Item, fits
from skill_lsp.rules.registry import all_rules

_DIRECTIVE = re.compile(
    r"(?:<!--|#)\s*skill-lsp:\s*(?P<earlier>(?:\w[\w-]*+[\s,]++)*+)(?P<typed>\w[\w-]*+|)$"
)
_ACTIONS = (
    Item("ignore", "value", "This line, or the next when the comment stands alone", " "),
    Item("ignore-file", "value", "The whole file", " "),
)


def complete_suppression(cursor: Cursor) -> Completions | None:
    if not (match := _DIRECTIVE.search(cursor.before)):
        return None
    typed, earlier = match["typed"], re.findall(r"[\w-]+", match["earlier"].lower())
    if not earlier:
        return cursor.offer(typed, (action for action in _ACTIONS if fits(typed, action.label)))
    rules = [
        rule
        for rule in all_rules()
        if not rule.review and rule.id.lower() not in earlier and rule.name not in earlier
    ]
    rules.sort(key=lambda rule: cursor.role.kind not in rule.kinds)
    return cursor.offer(
        typed,
        (
            Item(rule.id, "rule", f"{rule.name}: {rule.summary}")
            for rule in rules
            if fits(typed, rule.id) or fits(typed, rule.name)
        ),
    )
