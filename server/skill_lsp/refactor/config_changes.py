"""Paths that only a pack can read, such as those in permission rules and in the commands of MCP servers."""

from __future__ import annotations

from skill_lsp.model import paths
from skill_lsp.refactor.search import files_holding
from skill_lsp.refactor.trial import Trial


def update_configured_paths(trial: Trial) -> None:
    view = trial.before
    for path in files_holding(view, map(paths.name, trial.moves)):
        for edit in view.conventions.edits_after_moves(view, path, trial.moves):
            trial.replace(path, edit.span, edit.text)
