"""Commands written with another host's placeholder."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.text import Span
from skill_lsp.packs.config.files import CONFIGURATION
from skill_lsp.packs.config.reading import configs_in
from skill_lsp.rules.api import Example, File, Problem, rule

_COMMAND = ".gemini/commands/review.toml"


@rule(
    "CF-35",
    "foreign-placeholder",
    kinds={CONFIGURATION},
    severity="warning",
    fix="unsafe",
    summary="A Gemini CLI command has `$ARGUMENTS`, which only other hosts fill in.",
    rationale="The model reads the placeholder itself, and finds the user's words at the end of the prompt.",
    remedy="Write `{{args}}`.",
    provenance="Gemini CLI documentation, custom commands",
    bad=Example(
        {_COMMAND: 'prompt = "Review «$ARGUMENTS»."\n'}, fixed={_COMMAND: 'prompt = "Review {{args}}."\n'}
    ),
    good=Example({_COMMAND: 'prompt = "Review {{args}}."\n'}),
)
def foreign_placeholder(file: File) -> Iterator[Problem]:
    for config in configs_in(file):
        prompt = config.root.get("prompt")
        for foreign, own in config.contents.placeholders_of_others.items():
            # With both, the prompt explains the one by the other.
            if not prompt or own in prompt.text:
                continue
            found = re.compile(rf"{re.escape(foreign)}\b").finditer(file.text, *prompt.span)
            if spans := [Span(*each.span()) for each in found]:
                fix = Fix(f"Change to {own}", tuple(Edit(span, own) for span in spans))
                # The host's own placeholder cannot pick one argument.
                is_indexed = any(file.text.startswith("[", span.end) for span in spans)
                message = f"{config.about.host_name} leaves {foreign} as text. Write {own}."
                yield Problem(spans[0], message, () if is_indexed else (fix,))
