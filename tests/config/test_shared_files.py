"""One file of servers that several hosts read through symlinks."""

import os

import pytest

from support.configuration import as_texts, server
from support.workspaces import check_json, read_files, run_cli, write_files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Symlinks need a privilege there")
CLAUDE, CURSOR = ".mcp.json", ".cursor/mcp.json"


def share(root, files, link):
    write_files(root, as_texts(files))
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(os.path.relpath(root / next(iter(files)), (root / link).parent))


@pytest.mark.parametrize(
    ("files", "link", "rule", "said"),
    [
        (server(CURSOR, command="logs", env={"A": "${env:A}"}), CLAUDE, "CF-31", "Claude Code"),
        (server(CURSOR, url="https://logs.example.com/mcp"), CLAUDE, "CF-30", "Claude Code"),
        ({CURSOR: '{"mcpServers": {}} // None yet\n'}, CLAUDE, "CF-01", "not valid JSON"),
        (server(command="logs"), ".vscode/mcp.json", "CF-03", "VS Code"),
        (server(command="logs", env={"A": "{env:A}"}), CURSOR, "CF-31", "Claude Code"),
    ],
)
def test_each_host_judges_it_and_a_place_is_reported_once(tmp_path, files, link, rule, said):
    share(tmp_path, files, link)
    (found,) = check_json(tmp_path, "--select", "CF")
    assert (found["path"], found["rule"]) == (next(iter(files)), rule)
    assert said in found["message"]


def test_a_bulk_fix_does_not_suit_one_host_at_the_cost_of_another(tmp_path):
    share(tmp_path, server(command="logs", env={"A": "${env:A}"}), CURSOR)
    before = read_files(tmp_path)
    assert "CF-31" in run_cli("check", "--fix", "--unsafe-fixes", cwd=tmp_path).stdout
    assert read_files(tmp_path) == before
