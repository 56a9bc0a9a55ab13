"""What a check spares itself, and that this changes no finding."""

import shutil
import subprocess
import sys

import pytest

from skill_lsp.engine import checking, workspace
from skill_lsp.engine.configuration import Configuration
from skill_lsp.hosts.config.claude_permissions import FRONTMATTER_LISTS
from skill_lsp.packs import config
from skill_lsp.project.project import Project
from skill_lsp.rules.registry import packs
from support.random_edits import fresh_findings
from support.workspaces import FIXTURES, write_files

SKILL = "skills/prune/SKILL.md"
PLUGIN = {
    ".git/HEAD": "",
    ".claude-plugin/plugin.json": '{"name": "farm"}',
    SKILL: "---\nname: prune\ndescription: Use when pruning.\n---\n# Prune\n\n- See [it](gone.md).\n\n| a |\n|---|\n| b |\n",
}
LISTING_MODULES = """
import sys
from skill_lsp.cli.main import main
main(["check", "--format", sys.argv[1]])
print(*sys.modules, file=sys.stderr)
"""


def output_and_imports(root, format="text"):
    command = [sys.executable, "-P", "-c", LISTING_MODULES, format]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    return run.stdout, set(run.stderr.split())


@pytest.mark.parametrize("format", ["text", "json", "github"])
def test_a_warm_check_prints_findings_without_importing_their_rules(tmp_path, format):
    cold, imports = output_and_imports(write_files(tmp_path, PLUGIN), format)
    assert "broken-link" in cold and "skill_lsp.packs.core.broken_references" in imports
    warm, imports = output_and_imports(tmp_path, format)
    assert warm == cold and "skill_lsp.packs.core.broken_references" not in imports
    assert "skill_lsp.resolve.resolver" not in imports


def test_an_edit_to_a_plain_skill_imports_only_what_can_concern_it(tmp_path):
    output_and_imports(write_files(tmp_path, PLUGIN))
    write_files(tmp_path, {SKILL: PLUGIN[SKILL] + "\nMore.\n"})
    _, imports = output_and_imports(tmp_path)
    assert "skill_lsp.packs.core.broken_references" in imports
    assert not imports & {
        "markdown_it",
        "yaml",
        "skill_lsp.packs.config.permissions",
        "skill_lsp.packs.stale.paths",
    }


def test_every_field_that_holds_permission_rules_is_checked():
    assert set(FRONTMATTER_LISTS) < set(config._CONFIGURING_FIELDS)


@pytest.mark.parametrize("fixture", sorted(each.name for each in FIXTURES.iterdir()))
def test_packs_that_are_passed_over_would_have_found_nothing(tmp_path, monkeypatch, fixture):
    root = shutil.copytree(FIXTURES / fixture, tmp_path / fixture, symlinks=True)
    sparing = fresh_findings(root)
    every_pack = [pack._replace(may_find=lambda file: True) for pack in packs()]
    monkeypatch.setattr(checking, "packs", lambda: every_pack)
    assert fresh_findings(root) == sparing


def test_parsed_text_beyond_the_budget_is_dropped_and_changes_nothing(tmp_path, monkeypatch):
    text = "---\ndescription: Step\n---\nSee [it](../gone.md).\n" + "Words.\n" * 135
    write_files(tmp_path, {f".claude/commands/step-{number}.md": text for number in range(50)})
    expected = fresh_findings(tmp_path)
    monkeypatch.setattr(workspace, "_CHARACTERS_KEPT_BETWEEN_STAGES", 10 * len(text))
    monkeypatch.setattr(workspace, "_CHARACTERS_KEPT_AFTER_A_CHECK", 5 * len(text))
    project = Project(str(tmp_path), Configuration())
    while project.workspace.step():
        assert len(project.workspace._db._documents) <= 10
    assert len(project.workspace._db._documents) <= 5
    assert project.workspace.all_findings() == expected != []
