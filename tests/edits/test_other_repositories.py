"""No edit crosses into a nested repository, a submodule or a worktree."""

import subprocess

import pytest

from skill_lsp.ide.rename import RenameError
from support.renames import moved, prompt, renamed
from support.workspaces import check_json, read_files, run_cli, write_files

UNTIDY = "# Orchard \n\nAsk bug-finder, and run /ship-it.\n"
FILES = {
    "CLAUDE.md": UNTIDY,
    ".claude/agents/bug-finder.md": prompt("bug-finder"),
    ".claude/commands/ship-it.md": "Go",
}


def git(root, *arguments):
    subprocess.run(
        ["git", "-c", "user.name=x", "-c", "user.email=x@example.com", *arguments], cwd=root, check=True
    )


@pytest.mark.parametrize("marker", [".git", ".git/HEAD"])
@pytest.mark.parametrize(
    ("path", "text"),
    [(".claude/commands/ship-it.md", "G‸o"), (".claude/agents/bug-finder.md", prompt("‸bug-finder"))],
)
def test_a_rename_leaves_a_nested_repository(marker, path, text):
    nested = {
        f"w/{marker}": "",
        "w/CLAUDE.md": UNTIDY,
        "copy/.git": "",
        **{f"copy/{each}": FILES[each] for each in FILES},
    }
    after = renamed({**FILES, **nested, path: text}, "fresh")
    assert "fresh" in after["CLAUDE.md"]
    assert all(after[each] == text for each, text in nested.items() if each.endswith(".md"))


def test_a_move_leaves_links_from_a_submodule():
    files = {"a.md": "", "CLAUDE.md": "@a.md", "sub/.git": "", "sub/README.md": "[a](../a.md)"}
    after = moved(files, {"a.md": "b.md"})
    assert (after["CLAUDE.md"], after["sub/README.md"]) == ("@b.md", "[a](../a.md)")


@pytest.mark.parametrize(("text", "name"), [("@su‸b/a.md", "b.md"), ("@b‸.md", "sub/b.md")])
def test_nothing_is_moved_in_or_into_a_submodule(text, name):
    with pytest.raises(RenameError, match="repository"):
        renamed({"CLAUDE.md": text, "b.md": "", "sub/.git": "", "sub/a.md": ""}, name)


def test_fixes_stay_out_of_worktrees_and_submodules_unless_those_are_named(tmp_path):
    root = write_files(tmp_path, FILES)
    for arguments in (
        ["init", "-q"],
        ["add", "."],
        ["commit", "-qm", "x"],
        ["worktree", "add", "-q", ".claude/worktrees/w"],
    ):
        git(root, *arguments)
    write_files(root, {"sub/.git": "gitdir: ../.git/modules/sub\n", "sub/CLAUDE.md": UNTIDY})
    others = [root / "sub", root / ".claude/worktrees"]
    before = list(map(read_files, others))
    left = check_json(root, "--fix", "--unsafe-fixes", "--select", "U-09")
    assert list(map(read_files, others)) == before
    assert [(found["path"], found["fix"]) for found in left] == [("sub/CLAUDE.md", None)]
    run_cli("check", "--fix", "sub", cwd=root)
    assert (root / "sub/CLAUDE.md").read_text() == (root / "CLAUDE.md").read_text() != UNTIDY
