"""An agent that is told to use a skill needs a way to."""

import pytest

from support.workspaces import Sandbox

AGENT = ".claude/agents/packer.md"
ORDER = "Before you answer, invoke the `pack` skill."


def agent(fields, body=ORDER):
    files = {
        AGENT: f"---\nname: packer\ndescription: Packs.\n{fields}\n---\n\n{body}\n",
        ".claude/skills/pack/SKILL.md": "---\ndescription: Packs pears.\n---\n\nWrap each pear.\n",
    }
    return Sandbox(files, select="LD-17")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tools: Read, Grep", "tools: Read, Grep, Skill"),
        ("tools: Read Grep", "tools: Read Grep Skill"),
        ('tools: "Read, Grep" # few', 'tools: "Read, Grep, Skill" # few'),
        ('tools: ["Read"]', 'tools: ["Read", Skill]'),
        ("tools:\n  - Read # only", "tools:\n  - Read # only\n  - Skill"),
    ],
)
def test_the_fix_keeps_the_form_of_the_list(before, after):
    sandbox = agent(before)
    assert sandbox.fix(unsafe=True)
    assert f"\n{after}\n---" in sandbox.texts()[AGENT]
    assert sandbox.findings() == []


@pytest.mark.parametrize(
    ("fields", "body"),
    [
        ("model: haiku", ORDER),
        ("tools: Read, Skill(pack)", ORDER),
        ("tools: Read\nskills: [pack]", ORDER),
        ("tools: Read", "Never invoke the `pack` skill."),
        ("tools: Read", "Tell the user to run the `pack` skill."),
        ("tools: Read", "You are started by the `pack` skill."),
        ("tools: Read", "Use the `pack` skill: read .claude/skills/pack/SKILL.md."),
    ],
)
def test_an_agent_that_can_or_need_not_invoke_it(fields, body):
    assert agent(fields, body).findings() == []
