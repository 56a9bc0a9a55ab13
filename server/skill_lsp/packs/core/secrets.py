"""Credentials written into files that get shared and sent to a model."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.kinds import EVERY_KIND
from skill_lsp.model.samples import is_evident_sample
from skill_lsp.model.secrets import find_secrets
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.private_files import is_private_configuration

# In two halves, so that no scanner takes this file for a leak.
_MADE_UP = "glpat-" + "k7Qm2Vd9Rb4Wn8Zc3Hs6"


@rule(
    "SA001",
    "secret-in-prompt",
    kinds=EVERY_KIND,
    severity="error",
    summary="A value looks like a real API key, token or private key. Evident samples are left alone.",
    rationale="These files are committed, shared and sent to a model, so everyone along the way can use it.",
    remedy="Revoke it, and name an environment variable in its place.",
    provenance="DevRunbook's linter catalogue",
    bad=Example({"CLAUDE.md": f"# Orchard\n\nPush with the token «{_MADE_UP}».\n"}),
    good=Example({"CLAUDE.md": "# Orchard\n\nPush with the token in `$GITLAB_TOKEN`.\n"}),
)
def secret_in_prompt(file: File) -> Iterator[Problem]:
    for span, label in sorted(find_secrets(file.text)):
        if not is_evident_sample(file.text, span) and not is_private_configuration(file):
            yield Problem(
                span, f"This looks like a real {label}. Revoke it, and read it from the environment."
            )
