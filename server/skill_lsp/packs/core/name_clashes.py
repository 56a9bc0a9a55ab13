"""Skills, commands and agents that are in place, yet lose out to another or cannot be preloaded."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.index.names import last_part, names_ending, names_of
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import FILE_START
from skill_lsp.packs.core.field_text import listed_names
from skill_lsp.packs.core.placement import misplacement
from skill_lsp.packs.core.samples import (
    AGENT,
    AGENT_DOCS,
    DESCRIPTION,
    INSTALLED_SKILL,
    agent_with,
    with_fields,
)
from skill_lsp.resolve.name_resolver import find_name
from skill_lsp.rules.api import Example, File, Problem, rule

_MOST_RIVALS = 5
_LONGEST_WRAPPER = 600
_FEWEST_LINES_OF_A_COPY = 10
_SHARE_OF_A_COPY = 0.8


def _is_registered(view: View, role: Role) -> bool:
    if role.kind is Kind.AGENT and not role.in_plugin and not view.document(role.path).fields.string("name"):
        return False
    if role.kind is Kind.SKILL and paths.parent(paths.parent(role.seen_as)) != role.collection:
        return False
    return role.is_loaded and not misplacement(view, role)


@rule(
    "LD-08",
    "duplicate-name",
    kinds=INVOCABLE,
    severity="warning",
    applies=lambda file: file.host.needs_unique_names and file.role.is_loaded,
    summary="Two agents, or two skills or commands, have one name in one host folder or plugin. A command that "
    "only starts the skill of its name is left alone, and so is a skill's exact copy.",
    rationale="Only one of them can be invoked. A skill beats a command; between equals the winner is arbitrary.",
    remedy="Rename one of them, or merge the two.",
    provenance=AGENT_DOCS,
    bad=Example(
        {AGENT: agent_with().replace("counter", "«counter»"), ".claude/agents/tally.md": agent_with()}
    ),
    good=Example({AGENT: agent_with(), ".claude/agents/tally.md": agent_with().replace("counter", "tally")}),
)
def duplicate_name(file: File) -> Iterator[Problem]:
    view = file.view
    if not (names := names_of(view, file.role)):
        return
    own = names[0]
    winners = (Kind.COMMAND, Kind.SKILL) if own.kind is Kind.COMMAND else (own.kind,)
    candidates = (
        name
        for name in names_ending(view, own.name.rpartition(":")[2])
        if (name.qualified, name.scope) == (own.qualified, own.scope)
        and name.kind in winners
        and not name.is_alias
        and name.path != own.path
        and _is_registered(view, role_of(view, name.path))
    )
    rivals = [name for name, _ in zip(candidates, range(_MOST_RIVALS), strict=False)]
    if not rivals or not _is_registered(view, file.role):
        return
    declared = file.doc.fields.get("name")
    is_declared = own.kind is not Kind.COMMAND and declared is not None and own.name.endswith(declared.text)
    first = rivals[0]
    outcome = "only one of them is used" if first.kind is own.kind else "it hides this command"
    if own.kind is first.kind is Kind.SKILL and all(_is_a_copy_of(file, name.path) for name in rivals):
        return
    skill_names = (last_part(own.name), paths.name(paths.parent(first.path)))
    if first.kind is not own.kind and any(_only_hands_over(file, name) for name in skill_names):
        return
    yield Problem(
        declared.span if declared and is_declared else file.doc.head,
        f"The {first.kind} {first.path} is also called {own.qualified}, so {outcome}.",
        related=tuple(Related(name.path, FILE_START, f"Also called {own.qualified}") for name in rivals),
        severity="info" if first.kind is not own.kind and _is_repeated_by(file, first.path) else None,
    )


def _is_a_copy_of(skill: File, other: str) -> bool:
    """Whichever of the two wins, the agent gets these words. Stubs are alike by accident."""
    return skill.doc.line_count > _FEWEST_LINES_OF_A_COPY and skill.view.document(other).text == skill.text


def _is_repeated_by(command: File, skill: str) -> bool:
    """The command was made into a skill, and stayed behind."""
    lines = {line for line in command.text[command.doc.body_start :].split("\n") if line.strip()}
    shared = lines.intersection(command.view.document(skill).text.split("\n"))
    return len(shared) >= max(_FEWEST_LINES_OF_A_COPY, _SHARE_OF_A_COPY * len(lines))


def _only_hands_over(command: File, skill: str) -> bool:
    """Nothing is lost where the command sends the agent to the skill that hides it."""
    body, name = command.text[command.doc.body_start :], re.escape(skill)
    if len(body) < _LONGEST_WRAPPER:
        return "skill" in body.lower() and skill in body
    orders = rf"(?i)\b(?:invoke|use|load|read|run|activate|apply|follow) (?:the |your )?[`*]*(?:[\w-]+:)?{name}[`*]* skill\b"
    return bool(re.search(rf"{orders}|\bskills?/{name}/SKILL\.md|\bSkill\W+(?:[\w-]+:)?{name}\b", body))


@rule(
    "LD-11",
    "skipped-preload",
    kinds={Kind.AGENT},
    severity="warning",
    applies=lambda file: file.host.preloads_skills,
    summary="An agent preloads a skill that only the user may invoke, or (advice) one that the workspace lacks.",
    rationale="The host skips that skill, and the agent starts without its instructions.",
    remedy="Remove `disable-model-invocation` from the skill, or take the skill out of `skills`.",
    provenance=AGENT_DOCS,
    bad=Example(
        {
            AGENT: agent_with("skills:", "  - «notes»"),
            INSTALLED_SKILL: with_fields(DESCRIPTION, "disable-model-invocation: true"),
        }
    ),
    good=Example({AGENT: agent_with("skills:", "  - notes"), INSTALLED_SKILL: with_fields(DESCRIPTION)}),
)
def skipped_preload(file: File) -> Iterator[Problem]:
    if not (skills := file.doc.fields.get("skills")):
        return
    for written, span in listed_names(file.text, skills):
        if found := find_name(file.view, file.role, written, "skill"):
            document = file.view.document(found.path)
            key = "disable-model-invocation"
            if document.fields.is_true(key) and (pair := document.fields.pair(key)):
                related = Related(found.path, document.lines.range(pair[0].span), "Set here")
                yield Problem(span, f"{written} sets {key}, so it is not preloaded.", related=(related,))
        elif (
            file.role.is_loaded
            and ":" not in written
            and written not in (*file.host.built_ins.skills, *file.settings.known_names)
            and not any(each.reference.span.overlaps(span) for each in file.references)
            and not _enables_plugins(file)
        ):
            message = (
                f"This workspace has no skill {written}, so it is skipped unless the user has installed one."
            )
            yield Problem(span, message, severity="info")


def _enables_plugins(file: File) -> bool:
    """Their skills are not in the workspace, and everyone who works in it has them."""
    settings = paths.child(file.role.host_folder or "", "settings.json")
    plugins = (
        file.view.document(settings).data.root.get("enabledPlugins") if file.view.is_file(settings) else None
    )
    return bool(plugins and plugins.pairs)
