"""Layouts of real repositories that look like faults, each beside the fault that it resembles."""

import json

import pytest

from support.workspaces import Sandbox

HEAD = "---\nname: {}\ndescription: Works on {}. Use when asked.\n---\n\n"
HOOK = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .ai/tools/audit.sh"}]}]}}
USES_SUBMODULE = {
    ".ai/": "",
    "CLAUDE.md": "# Orchard\n\n@.ai/rules.md\n\nSee [the paths](.ai/paths.md).\n",
    ".claude/settings.json": json.dumps(HOOK),
}
MODULES = {".gitmodules": '[submodule "ai"]\n\tpath = .ai\n\turl = https://example.org/ai.git\n'}


def skill(folder, body="Do it.\n"):
    name = folder.rpartition("/")[2]
    return {f"{folder}/SKILL.md": HEAD.format(name, name) + body}


def with_reference(text):
    return skill("skills/plan", "See `references/form.md`.\n") | {"skills/plan/references/form.md": text}


def plugin(**fields):
    return {".claude-plugin/plugin.json": json.dumps({"name": "orchard", **fields})}


GROUPED = skill("skills/done/ash") | skill("skills/done/elm") | skill("skills/drafts/oak")
TWINS = {
    "a submodule that is not checked out": (
        USES_SUBMODULE | MODULES,
        USES_SUBMODULE | MODULES | {".ai/a.md": ""},
    ),
    "a form": (
        with_reference("# [Domain]\n\n[Listing](listing.md)\n\n## Status\n"),
        with_reference("# Domain\n\n[Listing](listing.md)\n"),
    ),
    "a blank in a name": (
        with_reference("# Plan\n\n[Spec](../specs/FEATURE-ID.md)\n"),
        with_reference("# Plan\n\n[Spec](../specs/feature.md)\n"),
    ),
    "a superscript in a heading": (
        {"CLAUDE.md": "# Orchard\n\n[Area](#area-in-m)\n\n## Area in m²\n\nCount it.\n"},
        {"CLAUDE.md": "# Orchard\n\n[Area](#area-in-m)\n\n## Area in m2\n\nCount it.\n"},
    ),
    "an agent's template": (
        {".claude/agents/_new.template.md": "---\nname: [name]\ndescription: [what]\n---\n\nWork.\n"},
        {".claude/agents/new.md": "---\nname: [name]\ndescription: [what]\n---\n\nWork.\n"},
    ),
    "a document under agents": (
        plugin() | {"agents/shared/tone.md": "---\ntitle: Tone\n---\n\nBe brief.\n"},
        plugin() | {"agents/shared/tone.md": "---\nmodel: haiku\n---\n\nBe brief.\n"},
    ),
    "skills that the manifest leaves out": (
        plugin(skills=["./skills/done/ash", "./skills/done/elm"]) | GROUPED,
        plugin() | GROUPED,
    ),
    "a script with the plugin's prefix": (
        plugin() | skill("skills/ash") | skill("skills/elm", "Run `orchard:sync:dry-run`.\n"),
        plugin() | skill("skills/ash") | skill("skills/elm", "Run `orchard:dry-run`.\n"),
    ),
    "the documents that an agent writes": (
        plugin()
        | {"agents/ash.md": HEAD.format("ash", "ash") + "Link to [A](01-set-up.md) and [B](02-flows.md).\n"},
        plugin()
        | {"agents/ash.md": HEAD.format("ash", "ash") + "Link to [A](ash.md) and [B](02-flows.md).\n"},
    ),
    "an archive in a host's folder": (
        skill("packages/web/.agents/archive/ash", "See [it](gone.md).\n"),
        skill("packages/web/.agents/skills/ash", "See [it](gone.md).\n"),
    ),
    "a dated snapshot": (
        {"team-archives/2026-01-17_first/CLAUDE.md": "See [it](gone.md).\n"},
        {"team-notes/2026-01-17_first/CLAUDE.md": "See [it](gone.md).\n"},
    ),
    "a plugin's skill whose name qualifies its folder's": (
        plugin() | {"skills/ash/SKILL.md": HEAD.format("orchard-ash", "ash") + "Do it.\n"},
        plugin() | {"skills/ash/SKILL.md": HEAD.format("orchard-ashes", "ash") + "Do it.\n"},
    ),
    "the hint of a plugin's command": (
        plugin() | {"commands/ash.md": "---\nargument-hint: [barn] [unit]\n---\n\nCount.\n"},
        {".claude/commands/ash.md": "---\nargument-hint: [barn] [unit]\n---\n\nCount.\n"},
    ),
    "a command a little over the template's size": (
        {".claude/commands/ash.md": "Count the crates.\n" * 1300},
        {".claude/commands/ash.md": "Count the crates.\n" * 2400},
    ),
    "a link from the root in a Cursor rule": (
        {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n\nSee [it](docs/a.md).\n", "docs/a.md": ""},
        {"web/CLAUDE.md": "See [it](docs/a.md).\n", "docs/a.md": ""},
    ),
    "a build for another host": (
        {"CLAUDE.md": "Run make.\n", ".built/ash/AGENTS.md": "# Ash\n\nUse tabs.\n"},
        {"CLAUDE.md": "Run make.\n", "built/ash/AGENTS.md": "# Ash\n\nUse tabs.\n"},
    ),
}


def shown(files):
    return [finding.rule for finding in Sandbox(files).findings() if not finding.vendored]


@pytest.mark.parametrize("name", TWINS)
def test_the_layout_is_silent_and_the_fault_is_not(name):
    meant, faulty = TWINS[name]
    assert shown(meant) == []
    assert shown(faulty)


def test_a_manifest_whose_paths_are_all_wrong_is_the_only_fault():
    files = {"commands/ash.md": "Count.\n", "extra/elm.md": "Count.\n"}
    assert shown(files | plugin(commands=["./command/ash.md"])) == ["REF-14"]
    assert shown(files | plugin(commands=["./extra/elm.md"])) == ["LD-01"]
