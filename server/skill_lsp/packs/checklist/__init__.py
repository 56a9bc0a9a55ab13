"""The pre-flight checklist of `@dzhechkov/skills-bto`."""

from skill_lsp.db.facts import Facts
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.checklist.files import research_kind
from skill_lsp.rules.api import File, Outcome
from skill_lsp.rules.pack import Pack, Scorecard


def _facts(file: File) -> Facts:
    if file.kind not in (Kind.AGENT, Kind.SKILL, Kind.SKILL_FILE, Kind.COMMAND, Kind.RULE):
        return {}
    from skill_lsp.packs.checklist.facts import facts

    return facts(file)


def _is_followed(file: File) -> bool:
    from skill_lsp.packs.checklist.template import is_followed

    return is_followed(file)


def _scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    from skill_lsp.packs.checklist.scorecard import scorecard

    return scorecard(file, outcomes)


PACK = Pack(
    "checklist",
    "Structure and completeness, from the pre-flight checklist of `@dzhechkov/skills-bto`. "
    "Its [template items](../scorecards.md#template-items) are on where that template is followed.",
    modules=(
        "universal_file", "universal_text", "headings", "fences", "skill_text", "skill_folder", "commands",
        "pipeline_commands", "rule_files", "agents", "research",
    ),
    is_raised_by_strict=True,
    kind_of=research_kind,
    facts=_facts,
    scorecard=_scorecard,
    is_followed=_is_followed,
)  # fmt: skip
