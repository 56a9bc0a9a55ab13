"""Instructions are held to the code by its names alone."""

import os

from support.git import commit
from support.workspaces import REPOSITORY, check_json


def test_no_source_file_is_read_but_manifests_and_hook_scripts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    from code_repository import INSTRUCTION_FILES, generate_code_repository

    root = generate_code_repository(tmp_path, source_files=240)
    others = (
        "scripts/deploy.sh",
        "tools/build.py",
        "packages/p0/src/hooks/useCart.ts",
        "packages/p0/tsconfig.json",
    )
    commit(root, dict.fromkeys(others, "{}\n"))
    opened, real_open = set(), os.open

    def watched_open(path, *arguments, **options):
        opened.add(os.path.relpath(path, root).replace(os.sep, "/"))
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", watched_open)
    assert {"ST-01", "ST-02"} <= {found["rule"] for found in check_json(root, "--no-cache")}
    instructions = {path for path in opened if path.endswith(".md")}
    assert len(instructions) == INSTRUCTION_FILES
    names = {path.rpartition("/")[2] for path in opened - instructions} - {"exclude"}
    assert names - {"format.sh"} == {".gitignore", "package.json", "Makefile", "settings.json"}
