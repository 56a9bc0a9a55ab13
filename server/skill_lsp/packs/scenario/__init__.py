"""The UX scenarios of Whiteport Design Studio."""

from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File, Outcome, Pack, PackLink, Scorecard


def _links(file: File) -> list[PackLink]:
    if file.kind is not Kind.SCENARIO:
        return []
    from skill_lsp.packs.scenario.navigation import links

    return links(file)


def _scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    from skill_lsp.packs.scenario.scorecard import scorecard

    return scorecard(outcomes)


PACK = Pack(
    "scenario",
    "UX scenarios, by the checklist of Whiteport Design Studio. On for the scenarios in `C-UX-Scenarios/`.",
    modules=("completeness", "quality", "mistakes", "practices"),
    detect=lambda file: file.kind is Kind.SCENARIO,
    links=_links,
    scorecard=_scorecard,
)
