"""The UX scenarios of Whiteport Design Studio."""

from skill_lsp.packs.scenario.files import SCENARIO_KIND, scenario_number
from skill_lsp.rules.api import File, Outcome
from skill_lsp.rules.pack import Pack, PackLink, Scorecard


def _links(file: File) -> list[PackLink]:
    if file.kind is not SCENARIO_KIND:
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
    detect=lambda file: file.kind is SCENARIO_KIND,
    kind_of=lambda view, path: SCENARIO_KIND if scenario_number(view, path) is not None else None,
    links=_links,
    scorecard=_scorecard,
)
