"""The convention's file names."""

from __future__ import annotations

import re

from skill_lsp.model import paths
from skill_lsp.rules.wording import words_of

PATTERNS = {
    "spec": ("*-spec", "*-principles", "*-standards"),
    "context": ("examples", "*-examples", "patterns", "*-patterns", "*-guide"),
    "prompts": ("load-*", "*-workflow", "validate", "validate-*"),
}


def follows_pattern(layer: str, path: str) -> bool:
    stem = paths.stem(path).lower()
    return any(re.fullmatch(pattern.replace("*", ".+"), stem) for pattern in PATTERNS[layer])


def is_named_after(command: str, prompt: str, bundle_name: str) -> bool:
    """`load-tidy-context` is named after `load-workflow`: only words that tell prompts apart count."""

    def words(text: str) -> set[str]:
        return set(words_of(text))

    folders = words(paths.name(paths.parent(command))) | words(paths.name(paths.parent(prompt)))
    general = {"workflow", "context", "steps"} | words(bundle_name) | folders
    return words(paths.stem(command)) - general == words(paths.stem(prompt)) - general
