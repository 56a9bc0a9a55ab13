import pytest

from support.editor import editing
from support.workspaces import check_json, run_cli, write_files

BROKEN = {"CLAUDE.md": "# Orchard\n\n@docs/gone.md\n\n[A](docs/lost.md)\n"}


@pytest.mark.parametrize(
    "text",
    [
        "rules:\n  REF-01: off\n  REF-99: off\n",
        "rules:\n  REF-01: off\n  REF-02: loud\n",
        "presett: strict\nrules:\n  REF-01: off\n",
        "overrides:\n  - rules: {REF-02: off}\nrules:\n  REF-01: off\n",
        "rules:\n  REF-01: off\nexclude: *.md\n",
    ],
)
async def test_a_fresh_server_keeps_the_good_entries(tmp_path, text):
    async with editing(write_files(tmp_path, BROKEN | {".skill-lsp.yaml": text})) as editor:
        await editor.diagnostics(".skill-lsp.yaml", having=["configuration"])
        await editor.diagnostics("CLAUDE.md", having=["REF-02"], lacking=["REF-01"])


async def test_good_editor_settings_apply_beside_a_bad_one(tmp_path):
    settings = {"preset": "loose", "rules": {"REF-01": "off"}}
    async with editing(write_files(tmp_path, BROKEN), settings=settings) as editor:
        await editor.diagnostics("CLAUDE.md", having=["REF-02"], lacking=["REF-01"])
        assert "loose" in editor.client.messages[0].message


@pytest.mark.parametrize(("text", "arguments"), [("rules: {REF-1: off}\n", []), ("", ["--ignore", "REF-1"])])
def test_a_prefix_that_looks_like_an_id_works_with_a_warning(tmp_path, text, arguments):
    run = run_cli("check", *arguments, cwd=write_files(tmp_path, BROKEN | {".skill-lsp.yaml": text}))
    assert run.returncode == 1 and "Did you mean REF-01?" in run.stderr


def test_a_misnamed_file_is_reported(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "# Orchard\n", ".skill-lsp.yml": "preset: strict\n"})
    assert ("LS-03", ".skill-lsp.yml") in [(each["rule"], each["path"]) for each in check_json(tmp_path)]
