"""Keeping the patterns and the baseline of `.skill-lsp.yaml` on the files that they named."""

from __future__ import annotations

import re
from collections import Counter

from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.model.text import Span
from skill_lsp.refactor.trial import Trial
from skill_lsp.syntax.data.nodes import Node

_NEEDS_NO_ESCAPES = r"\.?\w[\w ./-]*(?<! )"


def update_settings(trial: Trial) -> None:
    if CONFIG_FILE not in trial.before.all_files() or CONFIG_FILE in trial.moves:
        return
    document = trial.before.document(CONFIG_FILE)
    root, fault = document.data
    if fault:
        return
    uses = Counter(node.span for node in root.walk() if node.text)
    overrides = root.get("overrides")
    patterns = [root.get("exclude"), root.get("vendored")]
    patterns += [override.get("files") for override in (overrides.items if overrides else ())]
    for value in filter(None, (*patterns, baseline := root.get("baseline"))):
        for node in value.scalars():
            # An alias would carry the edit to another setting.
            if uses[node.span] == 1 and node.inner.of(document.text) == node.text:
                _update(trial, node, is_pattern=value is not baseline)


def _update(trial: Trial, node: Node, is_pattern: bool) -> None:
    body = re.sub(r"^!?(?:\.?/)?", "", node.text)
    lead = node.text.removesuffix(body)
    old = max((path for path in trial.moves if f"{body}/".startswith(f"{path}/")), key=len, default="")
    if not old or not re.fullmatch(_NEEDS_NO_ESCAPES, new := trial.moves[old]):
        return
    if is_pattern and not lead.endswith("/"):
        # Without a slash before its end, a pattern matches at any depth.
        if "/" not in body.rstrip("/"):
            return
        if "/" not in (new + body[len(old) :]).rstrip("/"):
            new = f"/{new}"
    start = node.inner.start + len(lead)
    trial.replace(CONFIG_FILE, Span(start, start + len(old)), new)
