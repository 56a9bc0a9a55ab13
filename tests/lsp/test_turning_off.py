import pytest

from skill_lsp.engine.configuration_edits import turn_off
from skill_lsp.model.edits import apply_edits
from skill_lsp.model.source import from_text
from skill_lsp.syntax.document import Document
from support.editor import PROFILES, editing
from support.workspaces import write_files

TITLE = "Turn off REF-01 in this workspace"
BROKEN = {"CLAUDE.md": "# Orchard\n\n@docs/gide.md\n", "docs/guide.md": "# Guide\n"}


def turned_off(text):
    source = from_text(text)
    edit = turn_off(Document(source, "yaml"), "REF-01")
    return edit and apply_edits(source, [edit]).raw


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "rules:\n  REF-01: off\n"),
        ("# Ours", "# Ours\nrules:\n  REF-01: off\n"),
        ("preset: strict # why\r\n", "preset: strict # why\r\nrules:\r\n  REF-01: off\r\n"),
        ("  preset: strict\n", "  preset: strict\n  rules:\n    REF-01: off\n"),
        ("rules: # none\npreset: strict\n", "rules: # none\n  REF-01: off\npreset: strict\n"),
        ("rules: ~\n", "rules: {REF-01: off}\n"),
        ("rules: {}\n", "rules: {REF-01: off}\n"),
        ("rules: {U-03: info}\n", "rules: {REF-01: off, U-03: info}\n"),
        ('{"preset": "strict"}', '{rules: {REF-01: off}, "preset": "strict"}'),
        ("rules:\n    REF: info # all\n# Next\n", "rules:\n    REF: info # all\n    REF-01: off\n# Next\n"),
        ("rules:\n  broken-import: 'warning' # why\n", "rules:\n  broken-import: off # why\n"),
    ],
)
def test_only_the_one_entry_changes(before, after):
    assert turned_off(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "rules: [\n",
        "preset: strict\n...\n",
        "rules: &ours\n  U-03: info\noverrides:\n  - files: [docs]\n    rules: *ours\n",
    ],
)
def test_no_edit_where_it_would_break_or_change_something_else(text):
    assert turned_off(text) is None


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("configuration", [{}, {".skill-lsp.yaml": "# Ours 😀\npreset: default\n"}])
async def test_the_action_silences_the_rule(tmp_path, profile, configuration):
    async with editing(write_files(tmp_path, BROKEN | configuration), profile) as editor:
        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        editor.apply((await editor.actions("CLAUDE.md", "gide"))[TITLE].edit)
        before = configuration.get(".skill-lsp.yaml", "")
        assert editor.text(".skill-lsp.yaml") == f"{before}rules:\n  REF-01: off\n"
        await editor.diagnostics("CLAUDE.md", lacking=["REF-01"])


async def test_it_is_not_offered_where_an_override_would_undo_it(tmp_path):
    override = "overrides:\n  - files: [CLAUDE.md]\n    rules: {REF-01: warning}\n"
    async with editing(write_files(tmp_path, BROKEN | {".skill-lsp.yaml": override})) as editor:
        editor.open("CLAUDE.md")
        await editor.diagnostics("CLAUDE.md", having=["REF-01"])
        actions = await editor.actions("CLAUDE.md", "gide")
        assert "Suppress REF-01 here" in actions and TITLE not in actions
