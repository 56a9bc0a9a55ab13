import pytest

from support.workspaces import Sandbox, check_json, write_files

TESTS = "## Tests\n\nRun the whole suite before each commit, and add a test for each fix that you make.\n"
HUB = {"AGENTS.md": f"# Orchard\n\n{TESTS}"}
STANDING = "---\nalwaysApply: true\n---\n\n# Style\n"


def flagged(files, packs=None):
    sandbox = Sandbox(HUB | files, packs={"workflow": "on"} if packs is None else packs)
    findings = [found for found in sandbox.findings() if "WF-06" in (found.rule, *found.also)]
    return [(found.path, sandbox.flagged(found)) for found in findings]


@pytest.mark.parametrize(
    "path", ["CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"]
)
def test_spoke_must_refer_to_the_hub(path):
    assert flagged({path: "# Notes\n\nBe brief.\n"}) == [(path, "# Notes")]
    assert flagged({path: "# Notes\n\nRead `AGENTS.md` first.\n"}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"web/CLAUDE.md": "# Web\n"},
        {"CLAUDE.local.md": "# Mine\n"},
        {"CLAUDE.md": HUB["AGENTS.md"]},
        {"CLAUDE.md": "# Notes\n\n@docs/all.md\n", "docs/all.md": "@../AGENTS.md\n"},
        {"CLAUDE.md": "# Notes\n", "AGENTS.md": "See CLAUDE.md.\n"},
        {"GEMINI.md": "Read `docs/all.md` and follow it.\n", "AGENTS.md": "# Codex\n\nFollow docs/all.md.\n"},
        {
            "GEMINI.md": f"@docs/all.md\n\n{'Be brief. ' * 50}\n",
            "AGENTS.md": "@docs/all.md\n",
            "docs/all.md": "# All\n",
        },
        {".cursor/rules/css.mdc": "---\nglobs: '*.css'\n---\n\n# CSS\n"},
        {".cursor/rules/a.mdc": STANDING, ".cursor/rules/b.mdc": f"{STANDING}\nFollow AGENTS.md.\n"},
    ],
)
def test_layouts_that_need_no_reference(files):
    assert flagged(files) == []


def test_a_host_that_reads_the_hub_too_needs_no_reference_unless_the_pack_is_on():
    files = dict.fromkeys(("GEMINI.md", ".github/copilot-instructions.md"), "# Notes\n\nBe brief.\n")
    assert flagged(files, packs={}) == [("GEMINI.md", "# Notes")]


def test_cursor_rules_are_one_spoke():
    assert flagged({".cursor/rules/a.mdc": STANDING, ".cursor/rules/b.mdc": STANDING}) == [
        (".cursor/rules/a.mdc", "# Style")
    ]


@pytest.mark.parametrize(
    ("section", "has_drifted"),
    [
        (TESTS.replace("commit", "push"), True),
        (TESTS.replace(", and ", ",\nand **").replace("make.", "make**."), False),
        ("## Tests\n\nUse the test-runner agent, which knows how to start the database first.\n", False),
    ],
)
def test_drift(section, has_drifted):
    assert (
        flagged({"CLAUDE.md": f"# Notes\n\nSee AGENTS.md.\n\n{section}"})
        == [("CLAUDE.md", "Tests")] * has_drifted
    )


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_symlinked_spoke_is_the_hub_itself(tmp_path, link, target):
    write_files(tmp_path, {target: HUB["AGENTS.md"], "GEMINI.md": "# Notes\n"})
    (tmp_path / link).symlink_to(target)
    assert [found["path"] for found in check_json(tmp_path, "--select", "WF-06")] == ["GEMINI.md"]
    write_files(tmp_path, {"GEMINI.md": "# Notes\n\nFollow CLAUDE.md.\n"})
    assert check_json(tmp_path, "--select", "WF-06") == []


def drift(files, **settings):
    return [found for found in Sandbox(files, **settings).findings() if found.rule == "WF-06"]


APART = {"CLAUDE.md": f"# Orchard\n\n{TESTS}", "GEMINI.md": f"# Orchard\n\n{TESTS}".replace("commit", "push")}


@pytest.mark.parametrize("settings", [{}, {"select": "workflow"}, {"packs": {"workflow": "on"}}])
def test_copies_drift_without_a_hub(settings):
    (found,) = drift(APART, **settings)
    assert found.path == "GEMINI.md"
    assert 'Line 5 has "…the whole suite before each push' in found.message
    assert "where CLAUDE.md:5 has" in found.message and "each commit" in found.message
    assert [(each.path, each.range.line) for each in found.related[1:]] == [
        ("GEMINI.md", 4),
        ("CLAUDE.md", 4),
    ]


def test_turning_the_pack_off_silences_drift():
    assert drift(APART, packs={"workflow": "off"}) == []


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (f"{TESTS}Never skip one.\n", TESTS, 'Line 4 is only here: "Never skip one."'),
        (TESTS, f"{TESTS}Never skip one.\n", 'Only CLAUDE.md:4 has "Never skip one."'),
        (TESTS.replace("## Tests", "## Checks") + "Never skip one.\n", TESTS, 'a copy of "Tests"'),
    ],
)
def test_drift_shows_the_lines(ours, theirs, said):
    (found,) = drift({"GEMINI.md": ours, "CLAUDE.md": theirs})
    assert said in found.message


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("In Gemini CLI, use the shell tool.\n", ""),
        ("Ask a subagent to run them.\n", "Ask a Claude subagent to run them all.\n"),
        ("Logs go to .gemini/logs.\n", "Logs go to .claude/logs.\n"),
        ("1. Lint.\n2. Build.\n", "1. Build.\n2. Lint.\n"),
        ("<!-- generated on Monday -->\n", ""),
    ],
)
def test_differences_on_purpose_are_no_drift(ours, theirs):
    assert drift({"GEMINI.md": TESTS + ours, "CLAUDE.md": TESTS + theirs}) == []


def test_a_copy_is_compared_with_one_original():
    files = APART | {"AGENTS.md": APART["GEMINI.md"]}
    assert [found.path for found in drift(files) if "copy" in found.message] == ["CLAUDE.md"]


def test_a_quoted_line_keeps_its_secret_masked():
    token = "ghp_" + "a8Kd93LmQz7Xw2Rt5Yb1Nc6Vf4Hs0Jp8Ue3G"
    (found,) = drift({"GEMINI.md": f"{TESTS}{'Sign in with ' * 4}{token}\n", "CLAUDE.md": TESTS})
    assert token[8:14] not in found.message + str(found.related)
