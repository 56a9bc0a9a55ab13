"""Credentials written into files that get shared and sent to a model."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.index.bundles import is_home
from skill_lsp.model.kinds import EVERY_KIND, Kind
from skill_lsp.model.secrets import find_secrets, is_evident_sample
from skill_lsp.rules.api import Example, File, Problem, rule


def _is_private_settings(file: File) -> bool:
    """The place that Claude Code provides for a user's own tokens."""
    return file.kind is Kind.SETTINGS and (
        file.path.endswith("settings.local.json")
        or file.view.is_ignored(file.path)
        or (file.role.host_folder == "" and is_home(file.view))
    )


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
        if not is_evident_sample(file.text, span) and not _is_private_settings(file):
            yield Problem(
                span, f"This looks like a real {label}. Revoke it, and read it from the environment."
            )
