from skill_lsp.cli.targets import group_by_root
from support.workspaces import check_json, run_cli, write_files

FILES = {"CLAUDE.md": "", "docs/deep/AGENTS.md": "", "vendor/.git/HEAD": ""}


def test_outside_git_a_folder_and_the_files_beside_it_are_one_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, FILES))
    groups = group_by_root(["docs/deep", "docs", "CLAUDE.md", "vendor"])
    assert {root: len(named) for root, named in groups.items()} == {str(tmp_path): 3, f"{tmp_path}/vendor": 1}


def test_a_loose_file_in_the_home_folder_takes_no_project_in(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, FILES))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert len(group_by_root(["docs", "CLAUDE.md"])) == 2


def test_without_a_repository_a_folder_is_checked_among_its_neighbours(tmp_path):
    files = {"web/CLAUDE.md": "@../docs/gide.md\n\n@gone.md\n", "docs/guide.md": "# Guide\n"}
    write_files(tmp_path, files)
    assert [(each["path"], each["line"]) for each in check_json(tmp_path, "web")] == [
        ("web/CLAUDE.md", 1),
        ("web/CLAUDE.md", 3),
    ]
    run_cli("check", "--write-baseline", "old.json", cwd=tmp_path / "web")
    assert [each["line"] for each in check_json(tmp_path, "web", "--baseline", "web/old.json")] == [1]
