import shutil

import pytest

from skill_lsp.db.stages import CHECK
from skill_lsp.db.view import remembered
from skill_lsp.engine.configuration import Configuration
from skill_lsp.loading.imports import WEIGHT
from skill_lsp.project.project import Project
from support.random_edits import assert_incremental_equals_fresh
from support.workspaces import FIXTURES, Sandbox, read_files, write_files

LINES = (
    "@docs/a.md", "@a.md", "@b.md", "@../CLAUDE.md", "@~/.claude/kit/flows/one.md", "@./kit/flows/two.md",
    "[b](docs/b.md#dates)", "## Dates", "Run /orchard:tag now.", "See `references/extra.md`.", "docs/", "*.md", "```",
    "[linked](linked/SKILL.md)", "<!-- skill-lsp: ignore REF-01 -->",
)  # fmt: skip
NAMES = (
    "docs/a.md", "docs/b.md", "docs/A.md", "kit/flows/one.md", "kit/flows/two.md", "commands/tag.md", ".gitignore",
    "docs/.gitignore", "skills/new/SKILL.md", "skills/release-notes/references/extra.md", "AGENTS.md",
)  # fmt: skip


@pytest.mark.parametrize("seed", range(8))
def test_incremental_results_equal_a_fresh_rebuild(tmp_path, seed):
    root = shutil.copytree(FIXTURES / "demo", tmp_path / "demo")
    (root / "linked").symlink_to("skills/release-notes")
    assert_incremental_equals_fresh(root, seed, steps=20, extra_lines=LINES, extra_names=NAMES)


@pytest.mark.parametrize("fixture", ["demo", "gradient"])
def test_a_keystroke_in_any_file_of_a_fixture_rechecks_no_other(fixture):
    sandbox = Sandbox(read_files(FIXTURES / fixture))
    workspace = sandbox.workspace
    for path in [path for path in workspace.findings if path.endswith(".md")]:
        before = sandbox.view.document(path).text
        sandbox.write(path, f"{before}\nSome new words\n")
        tokens = sandbox.view.fact(WEIGHT, path)
        workspace.take_rechecked()
        sandbox.write(path, f"{before}\nSome new words.\n")
        assert workspace.take_rechecked() == {path} or sandbox.view.fact(WEIGHT, path) != tokens


def test_a_manifests_version_rechecks_no_other_file_but_its_name_does():
    manifest = ".claude-plugin/plugin.json"
    sandbox = Sandbox(
        {manifest: '{"name": "farm", "version": "1.0.0"}', "commands/a.md": "Run /barn:gone.\n"}
    )
    sandbox.workspace.take_rechecked()
    sandbox.write(manifest, '{"name": "farm", "version": "1.0.1"}')
    assert (sandbox.workspace.take_rechecked(), sandbox.loud()) == ({manifest}, [])
    sandbox.write(manifest, '{"name": "barn", "version": "1.0.1"}')
    assert sandbox.loud() == [("REF-05", "commands/a.md")]


def test_a_missing_file_that_arrives_with_its_replaced_folder(tmp_path):
    write_files(tmp_path, {"docs/b.txt": ""})
    project = Project(str(tmp_path), Configuration())
    exists = remembered(lambda view: view.exists("docs/a.md"))
    for change in (
        lambda: shutil.rmtree(tmp_path / "docs"),
        lambda: write_files(tmp_path, {"docs/a.md": "A\n"}),
    ):
        project.workspace.settle()
        assert not exists(project.view)
        change()
        project.apply(project.disk.changes())
    project.workspace.settle()
    assert exists(project.view)


def test_typing_prose_rechecks_no_other_file():
    guide = "# Guide\n\n## Dates\n\nYear first"
    sandbox = Sandbox(
        {
            "CLAUDE.md": "# Orchard\n\n@docs/guide.md\n\nSee [dates](docs/guide.md#dates).\n",
            "commands/ship.md": "# Ship\n\n@docs/guide.md\n",
            "docs/guide.md": guide,
        }
    )
    workspace = sandbox.workspace
    workspace.take_rechecked()
    before = workspace.run_count(CHECK)
    for length in range(1, 11):
        sandbox.write("docs/guide.md", guide + ", then day"[:length])
    assert (workspace.take_rechecked(), workspace.run_count(CHECK) - before) == ({"docs/guide.md"}, 10)

    sandbox.write("docs/guide.md", guide.replace("Dates", "Times"))
    assert workspace.take_rechecked() == {"docs/guide.md", "CLAUDE.md"}
