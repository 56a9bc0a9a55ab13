import pytest

from support.workspaces import Sandbox


def skill(name, description, extra="", folder=".claude/skills"):
    text = f"---\nname: {name}\ndescription: {description}\n{extra}---\n\nDo the work.\n"
    return {f"{folder}/{name}/SKILL.md": text}


@pytest.mark.parametrize(
    ("description", "extra", "rules"),
    [
        ("Helps with stuff", "", ["DS-01"]),
        ("A useful skill. Use when needed.", "", ["DS-01"]),
        ("TODO - say what this does", "", ["DS-01"]),
        ("Helps with stuff", "disable-model-invocation: true\n", []),
        ('"{{SKILL_DESCRIPTION}}"', "", []),
        ("TODO comments are listed. Use when planning.", "", []),
        ("Drafts release notes.", "", ["DS-02"]),
        ("Drafts release notes.", "when_to_use: Before a release.\n", []),
        ("Drafts release notes before a tag is pushed.", "", []),
        ("Guide for drafting release notes.", "", []),
        ("リリースノートを書く。", "", []),
    ],
)
def test_one_description(description, extra, rules):
    assert Sandbox(skill("notes", description, extra), select="DS").rules() == rules


REVIEW = "Reviews {} code for bugs, style, security, naming, tests, comments and speed. Use when reviewing."


@pytest.mark.parametrize(
    ("other", "are_alike"),
    [
        (skill("audit", REVIEW.format("changed")), True),
        (skill("audit", REVIEW.format("all changed") + " Strictly."), True),
        (skill("rust-review", REVIEW.format("Rust")), False),
        (skill("audit", REVIEW.format("changed"), folder=".agents/skills"), False),
        (skill("audit", REVIEW.format("changed"), "disable-model-invocation: true\n"), False),
    ],
)
def test_two_in_one_listing(other, are_alike):
    found = Sandbox(skill("review", REVIEW.format("changed")) | other, select="DS").rules()
    assert found == ["DS-03", "DS-03"] * are_alike


def test_the_twin_follows_an_edit():
    sandbox = Sandbox(skill("review", REVIEW.format("")) | skill("audit", REVIEW.format("")), select="DS")
    sandbox.write(*skill("audit", "Checks licences of dependencies. Use when adding one.").popitem())
    assert sandbox.rules() == []
