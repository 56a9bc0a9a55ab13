"""Playbooks: versioned prompts with inputs, a range of autonomy and static evaluation cases."""

from __future__ import annotations

from collections.abc import Iterable

from skill_lsp.index.playbook_files import case_facts, is_playbook
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File, Outcome, Pack, PackLink, Scorecard


def _detect(file: File) -> bool:
    return file.kind is Kind.PLAYBOOK_CASE or is_playbook(file.view, file.path, file.kind)


def _links(file: File) -> Iterable[PackLink]:
    if not _detect(file):
        return ()
    from skill_lsp.packs.playbook.links import links

    return links(file)


def _scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    if not is_playbook(file.view, file.path, file.kind):
        return None
    from skill_lsp.packs.playbook.scorecard import scorecard

    return scorecard(file, outcomes)


PACK = Pack(
    "playbook",
    "Playbooks and their evaluation cases. On in a `*.playbook.md` file and where frontmatter has a `playbook:` map. "
    "PR, SA and VA can be selected for any command, skill or agent.",
    modules=("sections", "metadata", "clarity", "safety", "validation", "cases"),
    detect=_detect,
    facts=lambda file: case_facts(file.view, file.path) if file.kind is Kind.PLAYBOOK_CASE else {},
    links=_links,
    scorecard=_scorecard,
)
