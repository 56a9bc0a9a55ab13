"""A rename follows what is certain. A guess may navigate, but never edits."""

import pytest

from skill_lsp.ide.definition import find_definition
from skill_lsp.ide.references import find_references
from skill_lsp.ide.rename import RenameError
from support.renames import at_cursor, moved, prompt, renamed
from support.workspaces import Sandbox

KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
OTHER = {"other/.claude-plugin/plugin.json": '{"name": "other"}'}


def test_another_plugins_name_is_not_ours():
    text = "Run /kit:load, then /other:load."
    files = {**KIT, "kit/commands/load.md": "Lo‸ad.", "kit/commands/go.md": text}
    assert renamed(files, "start")["kit/commands/go.md"] == "Run /kit:start, then /other:load."
    sandbox, subject = at_cursor(files)
    assert [found.range.column for found in find_references(sandbox.view, subject)] == [text.index("/kit")]
    assert find_definition(sandbox.view, "kit/commands/go.md", text.index("other")) is None


def test_a_namespace_that_an_installer_may_add_navigates_but_is_not_edited():
    files = {"commands/load.md": "Lo‸ad.", "commands/go.md": "Run /kit:load or /load."}
    sandbox, _ = at_cursor(files)
    assert find_definition(sandbox.view, "commands/go.md", 6).target.path == "commands/load.md"
    assert renamed(files, "start")["commands/go.md"] == "Run /kit:load or /start."
    with pytest.raises(RenameError, match="not certain"):
        renamed({"commands/load.md": "", "commands/go.md": "Run /kit:lo‸ad."}, "start")


def test_a_name_that_two_plugins_have_is_left_where_both_are_as_near():
    files = {
        **KIT,
        **OTHER,
        "kit/commands/load.md": "Lo‸ad.",
        "other/commands/load.md": "",
        "README.md": "/load",
    }
    assert renamed(files, "start")["README.md"] == "/load"


@pytest.mark.parametrize("name", ["tidy", "kit"])
@pytest.mark.parametrize(
    "text",
    [
        "Invoke the `NAME` skill with these arguments.",
        "Use the NAME skill.",
        "Read NAME's `SKILL.md`.",
        "Use the **NAME** skill.",
        "Load the skill `NAME` first.",
        "---\nallowed-tools: Skill(NAME)\n---\n",
        '```\nSkill(skill="NAME")\n```',
    ],
)
def test_a_name_is_followed_where_the_text_says_that_it_is_a_skill(name, text):
    stays = f"\n\nKeep things {name}. Install `{name}`."
    skill = {f"kit/skills/{name}/SKILL.md": prompt(f"‸{name}")}
    files = {**KIT, **skill, "kit/commands/go.md": text.replace("NAME", name) + stays}
    assert renamed(files, "neat")["kit/commands/go.md"] == text.replace("NAME", "neat") + stays


def test_a_command_that_wraps_the_skill_of_its_name():
    files = {
        **KIT,
        "kit/skills/tidy/SKILL.md": prompt("ti‸dy"),
        "kit/commands/tidy.md": "Invoke the `tidy` skill.",
    }
    assert renamed(files, "neat")["kit/commands/tidy.md"] == "Invoke the `neat` skill."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cargo-fuzz", "```sh\ncargo install cargo-fuzz\n```\n\nUnder it, `cargo-fuzz` runs libFuzzer."),
        ("error-handling", "Follow common error-handling patterns."),
        ("health", 'Call `GET /health`, or the `/health` endpoint.\n\n```js\napp.get("/health")\n```'),
    ],
)
def test_a_tool_a_topic_and_a_route_keep_their_names(name, text):
    files = {f"skills/{name}/SKILL.md": prompt(f"‸{name}"), "README.md": f"Run /{name}.\n\n{text}"}
    assert renamed(files, "fresh")["README.md"] == f"Run /fresh.\n\n{text}"


STYLE = "kit/skills/tidy/references/style.md"
GUIDED = {**KIT, **OTHER, "kit/skills/tidy/SKILL.md": prompt("tidy"), STYLE: "", "other/docs/style.md": ""}


def test_a_file_name_that_is_unique_in_its_plugin_is_followed():
    files = {**GUIDED, "kit/agents/a.md": "See `style.md`.", "other/agents/a.md": "See `style.md`."}
    after = moved(files, {STYLE: STYLE.replace("style", "tone")})
    assert (after["kit/agents/a.md"], after["other/agents/a.md"]) == ("See `tone.md`.", "See `style.md`.")


@pytest.mark.parametrize(
    "rival",
    [
        {"kit/docs/style.md": ""},
        {"kit/agents/b.md": "Write it to `style.md`."},
        {"kit/agents/b.md": "`out/style.md`"},
    ],
)
def test_a_file_name_that_something_else_has_too_is_left(rival):
    files = {**GUIDED, **rival, "kit/agents/a.md": "See `style.md`."}
    assert moved(files, {STYLE: STYLE.replace("style", "tone")})["kit/agents/a.md"] == "See `style.md`."


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("Invoke the `tidy` skill with these arguments.", True),
        ("Invoke the `neat` skill with these arguments.", False),
        ("Invoke the `tidy` skill from the chores plugin.", False),
        ("Invoke the `tidy` skill if it is available.", False),
        ("Invoke the `simplify` skill.", False),
        ("This resembles the `tidy` skill.", False),
    ],
)
def test_a_command_that_invokes_a_missing_skill_of_its_plugin(text, is_reported):
    sandbox = Sandbox({**KIT, "kit/skills/neat/SKILL.md": prompt("neat"), "kit/commands/go.md": text})
    assert sandbox.loud() == [("REF-05", "kit/commands/go.md")] * is_reported


def test_a_path_that_leaves_its_skill_to_the_context_is_not_spelled_out():
    text = "In tidy, read `references/style.md`."
    assert (
        moved({**GUIDED, "kit/README.md": text}, {"kit/skills/tidy": "kit/skills/neat"})["kit/README.md"]
        == text
    )
