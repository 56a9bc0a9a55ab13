"""Renaming from the cursor, and what is refused."""

import pytest

from skill_lsp.engine.configuration import Configuration
from skill_lsp.ide.rename import RenameError, rename
from skill_lsp.ide.subjects import subject_at
from skill_lsp.project.project import Project
from support.renames import at_cursor, prompt, renamed
from support.workspaces import write_files


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("b.md", "docs/b.md"),
        ("b", "docs/b.md"),
        ("notes/b.md", "notes/b.md"),
        ("./b.md", "b.md"),
        ("x/y/", "x/y/a.md"),
    ],
)
def test_the_new_name_of_a_file(typed, path):
    assert renamed({"CLAUDE.md": "@do‸cs/a.md", "docs/a.md": ""}, typed) == {
        "CLAUDE.md": f"@{path}",
        path: "",
    }


def test_a_file_from_its_first_line():
    assert renamed({"CLAUDE.md": "@a.md", "a.md": "Te‸xt"}, "b.md") == {"CLAUDE.md": "@b.md", "b.md": "Text"}


@pytest.mark.parametrize("place", ["## Set", "#set", "[Set"])
def test_a_heading_with_its_links_and_the_repeats_after_it(place):
    guide = "# Guide\n[Set up](#set-up)\n## Set up\n## Set up\n".replace(place, place + "‸", 1)
    files = {"guide.md": guide, "CLAUDE.md": "@guide.md#set-up [x](guide.md#set-up-1) [y](#set-up)"}
    assert renamed(files, "First run") == {
        "guide.md": "# Guide\n[First run](#first-run)\n## First run\n## Set up\n",
        "CLAUDE.md": "@guide.md#first-run [x](guide.md#set-up) [y](#set-up)",
    }


def test_an_explicit_id():
    files = {"a.md": '# A\n<a id="o‸ld"></a>\n', "README.md": "[a.md#old](a.md#old)"}
    assert renamed(files, "new") == {"a.md": '# A\n<a id="new"></a>\n', "README.md": "[a.md#new](a.md#new)"}


def test_an_agent_in_every_form():
    changes = (
        "Ask @bug-finder or @agent-bug-finder. The bug-finder's work, _bug-finder_, `bug-finder`.\n"
        "## Using bug-finder\n[How](#using-bug-finder) [bug-finder](agents/bug-finder.md)\n"
        '| bug-finder | opus |\n```\nTask(subagent_type="bug-finder")\n├── bug-finder.md\n```\n'
        "~/.claude/agents/bug-finder.md, bug-finder/test-writer, 用bug-finder来\n"
    )
    stays = "bug-finder-2 my-bug-finder other:bug-finder src/bug-finder.ts https://example.com/bug-finder <bug-finder>"
    files = {
        "agents/bug-finder.md": prompt("bug-‸finder"),
        "agents/test-writer.md": prompt("test-writer"),
        "commands/go.md": "---\nagent: bug-finder\n---\n",
        ".claude/settings.json": '{"permissions": {"deny": ["Agent(bug-finder)"]}}',
        "README.md": changes + stays,
    }
    expected = {
        path.replace("bug-finder", "debugger"): text.replace("‸", "").replace("bug-finder", "debugger")
        for path, text in files.items()
    }
    assert renamed(files, "debugger") == {
        **expected,
        "README.md": changes.replace("bug-finder", "debugger") + stays,
    }


def test_a_plain_word_is_renamed_only_where_it_is_a_reference():
    files = {".claude/commands/deploy.md": "", "CLAUDE.md": "To deploy, run /dep‸loy."}
    assert renamed(files, "/ship") == {".claude/commands/ship.md": "", "CLAUDE.md": "To deploy, run /ship."}


def test_a_file_that_is_not_named_after_its_agent_stays():
    files = {"agents/one.md": prompt('"bug-finder"'), "CLAUDE.md": "Use bug-fi‸nder."}
    assert renamed(files, "fixer") == {"agents/one.md": prompt('"fixer"'), "CLAUDE.md": "Use fixer."}


def test_a_namesake_in_another_plugin_keeps_its_mentions():
    files = {"a/README.md": "bug-‸finder", "b/README.md": "bug-finder"}
    for plugin in "ab":
        files[f"{plugin}/.claude-plugin/plugin.json"] = f'{{"name": "k{plugin}"}}'
        files[f"{plugin}/agents/bug-finder.md"] = prompt("bug-finder")
    files["README.md"] = "A `bug-finder`: ka:bug-finder or kb:bug-finder"
    after = renamed(files, "fixer")
    assert after["README.md"] == "A `bug-finder`: ka:fixer or kb:bug-finder"
    assert (after["a/README.md"], after["b/README.md"]) == ("fixer", "bug-finder")
    assert after["b/agents/bug-finder.md"] == prompt("bug-finder")


def test_a_skill_named_like_its_plugin_leaves_the_plugin_alone():
    files = {
        ".claude-plugin/plugin.json": '{"name": "pdf-kit"}',
        "skills/pdf-kit/SKILL.md": prompt("pdf-‸kit"),
        "README.md": "Install pdf-kit, then run /pdf-kit:pdf-kit.",
    }
    after = renamed(files, "split")
    assert after["README.md"] == "Install pdf-kit, then run /pdf-kit:split."
    assert after[".claude-plugin/plugin.json"] == '{"name": "pdf-kit"}'


BUNDLE = {
    ".claude-plugin/plugin.json": '{"name": "«zen»", "repository": "https://example.com/me/zen"}',
    ".claude-plugin/marketplace.json": '{"plugins": [{"name": "«zen»", "source": "./"}]}',
    "«zen»/spec/a-spec.md": "# A\n",
    "«zen»/prompts/load.md": "@../spec/a-spec.md @./«zen»/spec/a-spec.md\n",
    "commands/load.md": "@~/.claude/«zen»/prompts/load.md\n",
    "README.md": "Be zen. Run /«zen»:load or /«zen»:*, in `~/.claude/«zen»`.\n/plugin install «zen»@me\nnpx zen@latest",
    "install.sh": (
        'readonly REPO_URL="https://example.com/me/zen.git"\nREPO="me/zen"\nreadonly TARGET_DIR="$CLAUDE_DIR/«zen»"\n'
        'readonly SOURCE_SUBDIR="«zen»"\nPLUGIN_IDENTIFIER="«zen»@me"\necho "Be zen"\ncp -r "$TMP/zen/«zen»/spec" .\n'
    ),
    "Makefile": "BUNDLE_NAME := «zen»\ndev:\n\tsed -i 's|@~/.claude/«zen»/|@./«zen»/|' commands/*\n",
}


def bundle_named(name):
    return {path.replace("«zen»", name): text.replace("«zen»", name) for path, text in BUNDLE.items()}


@pytest.mark.parametrize("path", ["commands/load.md", ".claude-plugin/plugin.json", "README.md"])
def test_a_bundle(path):
    files = {**bundle_named("zen"), path: BUNDLE[path].replace("«zen»", "z‸en", 1).replace("«zen»", "zen")}
    assert renamed(files, "calm") == bundle_named("calm")


WORKSPACE = {
    "CLAUDE.md": "@docs/a.md and docs/a.md, [x](docs/a.md#one), /go, @helper, @~/.claude/kit/k.md [y](skills/taken/SKILL.md)",
    "docs/a.md": "# One\n# Two\n",
    "docs/b.md": "",
    "kit/k.md": "",
    "commands/go.md": "",
    "skills/taken/SKILL.md": prompt("taken"),
    "agents/helper.md": prompt("helper"),
    "agents/other.md": prompt("second"),
}


@pytest.mark.parametrize(
    ("place", "name", "message"),
    [
        ("@docs", "b.md", "docs/b.md already exists"),
        ("@docs", "B.md", "docs/b.md already exists"),
        ("@docs", "../a.md", "outside the workspace"),
        ("@docs", "/etc/a.md", "inside the workspace"),
        ("@docs", "docs/b.md/a.md", "docs/b.md is a file"),
        ("@docs", "a?.md", "not a valid file name"),
        ("@docs", "con.md", "device on Windows"),
        ("@docs", "LPT1/a.md", "device on Windows"),
        ("@docs", "a b.md", "docs/a.md in CLAUDE.md, line 1"),
        ("@docs", " ", "empty"),
        ("(skills/ta", "other.md", "must be called SKILL.md"),
        ("#on", "Two", "already has the anchor #two, on line 2"),
        ("#on", "A\nB", "one line"),
        ("#on", "!!", "needs a letter"),
        ("/g", "taken", "skills/taken/SKILL.md is already named taken"),
        ("/g", "help", "built-in command"),
        ("/g", "x:go", "namespace x"),
        ("@help", "second", "agents/other.md is already named second"),
        ("@help", "Big Name", "not a valid agent name"),
        ("claude/ki", "skills", "shared with other tools"),
        ("claude/ki", "a/b", "not a valid bundle name"),
    ],
)
def test_refusals(place, name, message):
    files = {**WORKSPACE, "CLAUDE.md": WORKSPACE["CLAUDE.md"].replace(place, place + "‸", 1)}
    with pytest.raises(RenameError, match=message):
        renamed(files, name)


def test_prose_and_broken_references_are_no_subject():
    assert at_cursor({"CLAUDE.md": "# A\nplain wo‸rds"})[1] is None
    assert at_cursor({"CLAUDE.md": "# A\n@docs/go‸ne.md"})[1] is None


def test_symlinks_are_neither_broken_nor_followed_out(tmp_path):
    root = write_files(
        tmp_path / "work", {"README.md": "[x](AGENTS.md) [y](a.md)", "AGENTS.md": "", "a.md": ""}
    )
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    (root / "out").symlink_to(write_files(tmp_path / "elsewhere", {"b.md": "[y](../a.md)"}))
    project = Project(str(root), Configuration())
    project.workspace.settle()
    view = project.view
    with pytest.raises(RenameError, match=r"symlink CLAUDE\.md leads to AGENTS\.md"):
        rename(view, subject_at(view, "README.md", 5), "RULES.md")
    with pytest.raises(RenameError, match="outside the workspace"):
        rename(view, subject_at(view, "README.md", 20), "out/a.md")
    assert list(rename(view, subject_at(view, "README.md", 20), "c.md").edits) == ["README.md"]


def test_a_bundle_outside_the_workspace_is_never_edited():
    files = {"commands/go.md": "@~/.claude/kit/k‸.md", "~kit/k.md": "Run /go"}
    with pytest.raises(RenameError, match="outside the workspace"):
        renamed(files, "j.md", bundles={"kit": "~kit"})
    after = renamed({**files, "commands/go.md": "Te‸xt"}, "run", bundles={"kit": "~kit"})
    assert after == {"commands/run.md": "Text", "~kit/k.md": "Run /go"}
