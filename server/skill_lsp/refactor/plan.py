"""The steps that follow from a move or a new name. Each is tried on what the earlier ones leave."""

from __future__ import annotations

from skill_lsp.refactor.anchor_changes import update_anchors
from skill_lsp.refactor.bundle_changes import update_bundle_mentions, update_plugin_names
from skill_lsp.refactor.config_changes import update_configured_paths
from skill_lsp.refactor.file_mentions import update_file_mentions
from skill_lsp.refactor.name_changes import (
    name_changes,
    update_declared_names,
    update_mentions,
    update_names,
)
from skill_lsp.refactor.path_changes import update_manifests, update_paths
from skill_lsp.refactor.settings_changes import update_settings
from skill_lsp.refactor.trial import Trial


def complete(trial: Trial, in_prose: bool = True) -> Trial:
    """Add the edits that keep every reference on its target. `in_prose` adds mentions in running text."""
    update_manifests(trial)
    update_plugin_names(trial)
    update_declared_names(trial)
    trial.look_again()
    changes = name_changes(trial)
    update_names(trial, changes)
    update_mentions(trial, changes, in_prose)
    if trial.moves:
        trial.look_again()  # A path may start from a folder that the text before it names.
        update_paths(trial)
        update_configured_paths(trial)
        update_settings(trial)
        update_file_mentions(trial)
        update_bundle_mentions(trial)
    trial.look_again()
    update_anchors(trial)
    return trial
