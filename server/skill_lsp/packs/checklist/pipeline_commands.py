"""Command items of the research pipeline, which are on only where that pipeline is."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.checklist.facts import written_paths
from skill_lsp.packs.checklist.gaps import Item, examples, gap_rules
from skill_lsp.packs.checklist.phases import PHASE, stated_phases
from skill_lsp.packs.checklist.source import COMMAND, COMMAND_TEXT, PROVENANCE, is_full_document
from skill_lsp.rules.api import Example, File, NotAssessedError, Problem, rule
from skill_lsp.rules.wording import Phrase, require_english

_CHECKPOINT = Phrase("checkpoint", r"s?\b")
_LOADS_SKILL = Phrase("load|use|invoke|read|apply|activate|follow", r"\b[^.\n]{0,80}?\bskills?\b")
_SPAWN = r"""\b(?:Agent|Task)\([^()]{0,300}?\b(?:description|name)\s*[:=]\s*["']([^"'\n]{1,200})["']"""
_SWARM = "agent-swarm.md"
_SWARM_RULE = {f".claude/rules/{_SWARM}": "# Agent swarm\n\nName each agent Phase N Role.\n"}


@remembered
def _pipeline_rules(view: View, home: str, name: str) -> list[str]:
    return sorted(
        path for path in view.named(name) if paths.is_within(path, home) and "rules" in path.split("/")
    )


def _home(file: File) -> str:
    return file.role.plugin if file.role.plugin is not None else file.role.project


def in_pipeline(file: File) -> bool:
    view, home = file.view, _home(file)
    return view.is_folder(paths.child(home, "researches")) or any(
        _pipeline_rules(view, home, name) for name in ("checkpoint-protocol.md", _SWARM)
    )


def _loads_skill(file: File) -> bool:
    targets = (found.resolution.target or "" for found in file.references)
    return (
        "SKILL.md" in file.text
        or "Skill(" in file.text
        or any(target.endswith("SKILL.md") for target in targets)
        or bool(_LOADS_SKILL.affirmed(file.doc))
    )


steps = gap_rules(
    Kind.COMMAND,
    "This pipeline command has no {}.",
    Item(
        "CM-03",
        "command-checkpoint",
        "checkpoint",
        lambda file: "checkpoint-protocol" in file.text or bool(_CHECKPOINT.affirmed(file.doc)),
        "A command of the research pipeline mentions no checkpoint.",
        "Without one, the next phase builds on work that the user has not seen.",
        "End with a checkpoint, or link to the `checkpoint-protocol` rule.",
        *examples(COMMAND, COMMAND_TEXT, "Then stop at a checkpoint and wait for approval."),
    ),
    Item(
        "CM-04",
        "command-loads-skill",
        "skill to load",
        _loads_skill,
        "A command of the research pipeline loads no skill.",
        "The pipeline keeps its methods in skills, so that every phase works the same way.",
        "Name the skill to load, or the path of its `SKILL.md`.",
        *examples(COMMAND, COMMAND_TEXT, "First load the notes skill."),
    ),
    when=in_pipeline,
)


@rule(
    "CM-07",
    "command-phase",
    kinds={Kind.COMMAND},
    severity="hint",
    when=in_pipeline,
    applies=lambda file: is_full_document(file) and bool(stated_phases(file)),
    summary="A command for one phase of the research pipeline calls itself by another phase's number.",
    rationale="The agent then reports, and files its results, under the wrong phase.",
    remedy="Use one number in the file name, the description, the title and the closing banner.",
    provenance=PROVENANCE,
    bad=Example({COMMAND: "# Phase 2: Research\n\nAt the end, print: «Phase 3» complete.\n"}),
    good=Example({COMMAND: "# Phase 2: Research\n\nAt the end, print: Phase 2 complete. Phase 3 is next.\n"}),
)
def command_phase(file: File) -> Iterator[Problem]:
    stated = stated_phases(file)
    in_name = re.search(r"phase[-_]?0?(\d{1,2})", paths.stem(file.path))
    own = int(in_name[1]) if in_name else stated[0][0]
    # A command may well wait for another phase to complete; only a banner of its own is a claim.
    banners = re.finditer(rf"(?im)(?:^[\W_]{{0,20}}|: )({PHASE}):? (?:complete|done|finished)\b", file.text)
    for number, span in [*stated, *((int(match[2]), Span(*match.span(1))) for match in banners)]:
        if number != own:
            yield Problem(span, f"This says phase {number}, in the command for phase {own}.")


@rule(
    "CM-08",
    "spawned-agent-name",
    kinds={Kind.COMMAND},
    severity="hint",
    when=in_pipeline,
    applies=lambda file: is_full_document(file) and ("Agent(" in file.text or "Task(" in file.text),
    summary="A command of the research pipeline spawns an agent that is not named `Phase N Role`.",
    rationale="With several agents at work, the name is how the user tells whose output is whose.",
    remedy="Name it as the `agent-swarm` rule says, such as `Phase 2 Market Analyst`.",
    provenance=PROVENANCE,
    bad=Example({COMMAND: '# Tag\n\nRun `Agent(description="«helper»")`.\n', **_SWARM_RULE}),
    good=Example({COMMAND: '# Tag\n\nRun `Agent(description="Phase 2 Market Analyst")`.\n', **_SWARM_RULE}),
)
def spawned_agent_name(file: File) -> Iterator[Problem]:
    swarm_rules = _pipeline_rules(file.view, _home(file), _SWARM)
    if not any(
        re.search(r"(?i)phase \W?(?:n|\d+)\W? \S", file.view.document(path).text) for path in swarm_rules
    ):
        raise NotAssessedError  # No rule, or one with a scheme that only a reader can apply.
    for match in re.finditer(_SPAWN, file.text):
        if not re.match(rf"(?i){PHASE}:? \S", match[1]):
            yield Problem(Span(*match.span(1)), "The agent-swarm rule names agents Phase N Role.")


@rule(
    "CM-10",
    "command-output-path",
    kinds={Kind.COMMAND},
    severity="hint",
    when=in_pipeline,
    applies=is_full_document,
    summary="A command of the research pipeline writes outside `researches/<slug>/`.",
    rationale="Later phases look only there, and two researches would overwrite each other.",
    remedy="Write to `researches/<slug>/`.",
    provenance=PROVENANCE,
    bad=Example({COMMAND: "# Tag\n\nWrite the findings to `«notes/findings.md»`.\n"}),
    good=Example({COMMAND: "# Tag\n\nWrite the findings to `researches/<slug>/02_findings.md`.\n"}),
)
def command_output_path(file: File) -> Iterator[Problem]:
    require_english(file)
    for reference in written_paths(file):
        path = reference.target
        # A bare name or a variable may stand for a place in the research's folder.
        is_unknown = path.startswith(("$", "{", "<")) or ("/" not in path and "researches/" in file.text)
        if not is_unknown and not re.search(r"(?:^|/)researches/[^/]+/", path):
            yield Problem(reference.span, "This output lies outside researches/<slug>/.")
