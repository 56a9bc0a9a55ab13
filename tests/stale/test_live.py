"""The real server follows the code on disk."""

import shutil

import pytest
from lsprotocol import types

from support.editor import PROFILES, editing
from support.workspaces import write_files

RULE = ".claude/rules/api.md"
FILES = {
    "AGENTS.md": "# Kiln\n\n- `src/api/firings.ts`\n- `src/index.ts`\n\n```sh\nnpm run build\nmake lint\n```\n",
    RULE: "---\npaths: src/api/**\n---\n\nReturn JSON.\n",
    "package.json": '{\n  "scripts": {\n    "build": "tsc"\n  }\n}\n',
    "Makefile": "lint:\n\truff check\n",
    "src/api/firings.ts": "",
    "src/api/glazes.ts": "",
    "src/index.ts": "",
}
STALE = ("ST-01", "ST-02", "ST-03")


@pytest.mark.parametrize("profile", PROFILES)
async def test_diagnostics_follow_deletions(tmp_path, profile):
    async with editing(write_files(tmp_path, FILES), profile) as editor:
        editor.open("AGENTS.md")
        editor.open(RULE)
        await editor.ready()
        await editor.diagnostics("AGENTS.md", lacking=STALE)
        (tmp_path / "src/api/firings.ts").unlink()
        await editor.diagnostics("AGENTS.md", having=STALE[:1], lacking=STALE[1:])
        write_files(tmp_path, {"package.json": '{"scripts": {}}', "Makefile": "all:\n"})
        await editor.diagnostics("AGENTS.md", having=STALE)
        shutil.rmtree(tmp_path / "src/api")
        await editor.diagnostics(RULE, having=["ST-04"])
        write_files(tmp_path, FILES)
        await editor.diagnostics("AGENTS.md", lacking=STALE)
        await editor.diagnostics(RULE, lacking=["ST-04"])


async def test_a_script_leads_to_its_line_and_a_move_is_followed(tmp_path):
    async with editing(write_files(tmp_path, FILES)) as editor:
        editor.open("AGENTS.md")
        await editor.ready()
        place = types.DefinitionParams(**editor.at("AGENTS.md", "build"))
        (link,) = await editor.client.text_document_definition_async(place)
        assert link.target_uri == editor.uri("package.json")
        assert editor.text_at("package.json", link.target_range) == "build"
        move = types.RenameFilesParams([types.FileRename(editor.uri("src/api"), editor.uri("src/routes"))])
        editor.apply(await editor.client.workspace_will_rename_files_async(move))
        for path in ("AGENTS.md", RULE):
            assert editor.text(path) == FILES[path].replace("src/api", "src/routes")
