import pytest

from skill_lsp.engine.workspace import Workspace
from skill_lsp.ide.completion import complete
from skill_lsp.model.settings import Settings
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.rules.completion import MAX_ITEMS
from support.workspaces import Sandbox

SKILL = "skills/notes/SKILL.md"
COMMAND = "commands/ship.md"
AGENT = "agents/new.md"
PLUGIN = {
    ".claude-plugin/plugin.json": '{"name": "orchard"}',
    SKILL: "---\nname: notes\ndescription: Writes notes\n---\n",
    "skills/notes/references/tone.md": "# Tone\n\n## Short & plain\n\n## Short & plain\n",
    "skills/notes/references/house style.md": "",
    "commands/tag.md": "Tag it.\n",
    "agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews\n---\n",
    "docs/guide.md": "# Guide\n",
}
BUNDLE = {"kit/spec/dates.md": "", "kit/spec/names.md": ""}


def completed(path, text, files=PLUGIN):
    """‸ is the cursor."""
    sandbox = Sandbox({**files, path: text.replace("‸", "")}, select="REF-01")
    return complete(sandbox.view, path, text.index("‸"))


def labels(path, text, files=PLUGIN):
    found = completed(path, text, files)
    return [item.insertion or item.label + item.suffix for item in found.items] if found else []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("CLAUDE.md", "@docs/‸", ["docs/guide.md"]),
        ("CLAUDE.md", "See @gui‸", ["docs/guide.md"]),
        ("CLAUDE.md", "@./skills/‸", ["./skills/notes/"]),
        ("CLAUDE.md", "@./docs/guide.md\n@tone‸", ["./skills/notes/references/tone.md"]),
        ("docs/CLAUDE.md", "@tone‸", ["../skills/notes/references/tone.md"]),
        ("docs/CLAUDE.md", "@skills/notes/references/t‸", ["../skills/notes/references/tone.md"]),
        ("CLAUDE.md", "@../‸", []),
        (COMMAND, "@guide‸", ["${CLAUDE_PLUGIN_ROOT}/docs/guide.md"]),
        (COMMAND, "@$‸", ["${CLAUDE_PLUGIN_ROOT}/"]),
        (COMMAND, "@${CLAUDE_PLUGIN_ROOT}/docs/‸", ["${CLAUDE_PLUGIN_ROOT}/docs/guide.md"]),
        (SKILL, "@references/ho‸", ["references/house\\ style.md"]),
        (SKILL, "[a](tone‸)", ["references/tone.md"]),
        (SKILL, "[a](references/house%20‸)", ["references/house%20style.md"]),
        (SKILL, "[a](<references/house ‸>)", ["references/house style.md"]),
        (SKILL, "[a]: references/to‸", ["references/tone.md"]),
        (SKILL, "Read `references/to‸`", ["references/tone.md"]),
        (SKILL, "[a](references/tone.md#sh‸)", ["short--plain", "short--plain-1"]),
        (SKILL, "@references/tone.md#to‸", ["tone"]),
        (SKILL, "# Steps\n\n[a](#‸)", ["steps"]),
        (SKILL, "Run /ta‸", ["orchard:tag", "tasks"]),
        (COMMAND, "Use orchard:n‸", ["orchard:notes"]),
        (SKILL, "Ask @rev‸", ["${CLAUDE_PLUGIN_ROOT}/agents/reviewer.md", "agent-orchard:reviewer"]),
        (SKILL, '```\nTask(subagent_type="rev‸")\n```\n', ["orchard:reviewer"]),
        (SKILL, "<!-- skill-lsp: ‸ -->", ["ignore ", "ignore-file "]),
        (SKILL, "<!-- skill-lsp: ignore REF-02, broken-imp‸ -->", ["REF-01"]),
        (SKILL, "<!-- skill-lsp: ignore REF-01 REF-01‸ -->", []),
        (SKILL, "---\n# skill-lsp: ignore REF-01‸\n---\n", ["REF-01"]),
        (SKILL, "---\ndesc‸\n---\n", ["description: "]),
        (SKILL, "---\ndesc‸", ["description: "]),
        (SKILL, "---\ndesc‸: x\n---\n", ["description"]),
        (SKILL, "---\ndesc‸\ndescription: x\n---\n", []),
        (SKILL, "---\nuser-invocable: ‸\n---\n", ["true", "false"]),
        (SKILL, "---\nagent: rev‸\n---\n", ["orchard:reviewer"]),
        (SKILL, "---\nallowed-tools: Read, Gre‸\n---\n", ["Grep"]),
        (SKILL, "---\nallowed-tools: Bash(git ‸)\n---\n", []),
        (SKILL, "---\nhooks:\n  PreTool‸\n---\n", ["PreToolUse:"]),
        (SKILL, "---\nhooks:\n  Stop:\n    ‸\n---\n", []),
        (AGENT, "---\nskills:\n  - no‸\n---\n", ["orchard:notes"]),
        (AGENT, "---\nmemory: pro‸\n---\n", ["project"]),
        (AGENT, "---\nmemory: user ‸\n---\n", []),
        (".cursor/rules/a.mdc", "---\nalw‸\n---\n", ["alwaysApply: "]),
    ],
)
def test_what_is_offered(path, text, expected):
    assert labels(path, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "me@‸",
        "and/‸",
        "Note:‸",
        "[a](https://‸)",
        "```python\n@‸\n```\n",
        "```sh\ncd /‸\n```\n",
        "---\na: b\n---\ndesc‸",
    ],
)
def test_nothing_is_offered_where_no_reference_begins(text):
    assert labels(SKILL, text) == []


def test_ordinary_markdown_gets_nothing():
    assert completed("README.md", "@docs/‸") is None


@pytest.mark.parametrize("prefix", ["~/.claude/kit/", "$HOME/.claude/kit/", "kit/"])
def test_a_new_file_takes_the_style_of_its_neighbours(prefix):
    files = {**BUNDLE, "commands/tag.md": f"@{prefix}spec/dates.md\n"}
    assert labels(COMMAND, "@names‸", files) == [f"{prefix}spec/names.md"]


def test_the_bundle_in_use_comes_before_nearer_files():
    files = {**BUNDLE, "commands/dates.md": "@~/.claude/kit/spec/dates.md\n"}
    assert labels(COMMAND, "@dates‸", files) == ["~/.claude/kit/spec/dates.md", "commands/dates.md"]


def test_an_installed_bundle_is_offered_after_the_tilde():
    assert labels(COMMAND, "@~/‸", {**BUNDLE, "commands/tag.md": "@~/.claude/kit/spec/dates.md\n"}) == [
        "~/.claude/kit/"
    ]


@pytest.mark.parametrize("path", ["CLAUDE.md", "docs/AGENTS.md", COMMAND, SKILL, ".claude/rules/a.md"])
@pytest.mark.parametrize("form", ["@{}", "[a]({})"])
def test_every_offered_file_resolves_to_the_file_that_it_names(path, form):
    files = [item for item in completed(path, form.format("‸")).items if item.category == "file"]
    text = "\n\n".join(form.format(item.label) for item in files)
    found = resolved_references(Sandbox({**PLUGIN, path: text}, select="REF-01").view, path)
    assert len(files) >= 5
    assert [each.resolution.target for each in found if each.resolution.resolves] == [
        item.detail for item in files
    ]


def test_an_item_replaces_all_that_was_typed():
    assert completed("CLAUDE.md", "é @docs/gu‸").span == (3, 10)


def test_it_answers_at_every_step_of_first_indexing():
    text = "@docs/ /ta"
    workspace = Workspace(Sandbox({**PLUGIN, COMMAND: text}).overlay, Settings())
    names = []
    while True:
        assert [item.label for item in complete(workspace.view, COMMAND, 6).items] == ["docs/guide.md"]
        assert complete(workspace.view, COMMAND, 1).items
        names.append(complete(workspace.view, COMMAND, len(text)).items[0].label)
        if not workspace.step():
            break
    assert (names[0], names[-1]) == ("tasks", "orchard:tag")


def test_a_huge_folder_is_capped_and_narrows_as_one_types():
    files = {f"docs/{number}.txt": "" for number in range(1000)}
    assert len(labels("CLAUDE.md", "@docs/‸", files)) == MAX_ITEMS
    assert labels("CLAUDE.md", "@docs/999‸", files) == ["docs/999.txt"]


def test_a_secret_in_a_heading_is_not_offered():
    assert labels("CLAUDE.md", "# Key AKIA" + "Q7" * 8 + "\n\n# Use\n\n[a](#‸)") == ["use"]
