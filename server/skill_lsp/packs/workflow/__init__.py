"""AgenticWorkflow: a workflow document, its state file, the logs of its gates and its outputs."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.model.kinds import Kind
from skill_lsp.packs.workflow.files import (
    KNOWLEDGE_KIND,
    LOG_KIND,
    OUTPUT_KIND,
    RUN_TIME_NAMES,
    STATE_KIND,
    WORKFLOW_KIND,
    workflow_kind,
)
from skill_lsp.rules.api import File, Outcome
from skill_lsp.rules.pack import Pack, PackLink, Scorecard

_OWN_KINDS = frozenset({WORKFLOW_KIND, STATE_KIND, LOG_KIND, OUTPUT_KIND, KNOWLEDGE_KIND})


def _detect(file: File) -> bool:
    if file.kind is Kind.MEMORY or (file.kind is Kind.RULE and file.role.host_folder is not None):
        from skill_lsp.packs.workflow.hub import originals_of

        return bool(originals_of(file))
    return file.kind in _OWN_KINDS


def _links(file: File) -> Iterable[PackLink]:
    if file.kind is not STATE_KIND and "[trace:" not in file.text and "[dks:" not in file.text:
        return ()
    from skill_lsp.packs.workflow.links import links_in

    return links_in(file)


def _scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    if file.kind not in _OWN_KINDS:
        return None
    from skill_lsp.packs.workflow.scorecard import score

    return score(outcomes)


PACK = Pack(
    "workflow",
    "Workflow documents, state files, gate logs and outputs. On where those files are; "
    "WF-06 is on in every repository with files for two hosts.",
    modules=(
        "document", "steps", "state_shape", "outputs", "verification", "pacs", "review", "diagnosis",
        "translations", "traces", "knowledge", "retries", "spokes",
    ),
    detect=_detect,
    kind_of=workflow_kind,
    ignored_names=RUN_TIME_NAMES,
    scores_data=True,
    links=_links,
    scorecard=_scorecard,
)  # fmt: skip
