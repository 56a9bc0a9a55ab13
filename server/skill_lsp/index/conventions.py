"""Files that belong to a convention rather than to a host."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.playbook_files import CASE_SUFFIXES
from skill_lsp.index.scenario_files import scenario_number
from skill_lsp.index.workflow_files import workflow_kind
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind


def convention_kind(view: View, path: str) -> Kind | None:
    name = paths.name(path)
    if name.endswith(".playbook.md"):
        return Kind.PLAYBOOK
    if name.endswith(CASE_SUFFIXES):
        return Kind.PLAYBOOK_CASE
    if name.endswith(".md") and "researches" in path.split("/")[:-1] and re.match(r"\d", name):
        return Kind.RESEARCH
    if scenario_number(view, path) is not None:
        return Kind.SCENARIO
    return workflow_kind(view, path)
