"""Keeping a rule's globs on the files that they matched."""

from __future__ import annotations

import re

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.refactor.trial import Trial
from skill_lsp.repo.rule_globs import RuleGlob, matching_files
from skill_lsp.repo.scope import speaks_of_repository


def update_glob(trial: Trial, path: str, glob: RuleGlob) -> None:
    """Only where the folder that it starts with has moved, and took all its matches along."""
    if glob.pattern.startswith("!"):
        glob = RuleGlob(glob.pattern[1:], glob.span._replace(start=glob.span.start + 1))
    role = role_of(trial.before, path)
    old = paths.join(role.project, glob.fixed_part)
    if not old or not glob.fixed_part or not speaks_of_repository(trial.before, role):
        return
    new, project = trial.moved(old), role_of(trial.after, trial.moved(path)).project
    written = paths.relative(new, project)
    if new == old or not paths.is_within(new, project) or not re.fullmatch(r"\.?\w[\w./-]*", written):
        return
    if all(paths.is_within(each, old) for each in matching_files(trial.before, role, glob.pattern)):
        trial.replace(path, glob.fixed_span, written)
