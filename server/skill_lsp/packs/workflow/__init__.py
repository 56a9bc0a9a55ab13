"""AgenticWorkflow: a workflow document, its state file, the logs of its gates and its outputs."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File, Outcome, Pack, PackLink, Scorecard

_OWN_KINDS = frozenset(
    {Kind.WORKFLOW, Kind.WORKFLOW_STATE, Kind.WORKFLOW_LOG, Kind.WORKFLOW_OUTPUT, Kind.KNOWLEDGE}
)


def _detect(file: File) -> bool:
    if file.kind is Kind.MEMORY or (file.kind is Kind.RULE and file.role.host == "cursor"):
        from skill_lsp.packs.workflow.hub import hub_of

        return hub_of(file) is not None
    return file.kind in _OWN_KINDS


def _links(file: File) -> Iterable[PackLink]:
    if file.kind is not Kind.WORKFLOW_STATE and "[trace:" not in file.text and "[dks:" not in file.text:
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
    "WF-06 is on beside any `AGENTS.md`.",
    modules=(
        "document", "steps", "state_shape", "outputs", "verification", "pacs", "review", "diagnosis",
        "translations", "traces", "knowledge", "retries", "spokes",
    ),
    detect=_detect,
    links=_links,
    scorecard=_scorecard,
)  # fmt: skip
