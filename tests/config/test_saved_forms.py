"""However a configuration file is saved, it gets its host's verdict or a clear message."""

import subprocess
import sys
import time

import pytest

from skill_lsp.syntax.data.nodes import MAX_DEPTH, MAX_NODES
from support.configuration import MANIFEST, MARKETPLACE, SETTINGS, checked
from support.workspaces import write_files

STRICT, COMMENTS, BOTH = "strict", "comments", "comments and trailing commas"
JSON_FILES = {
    SETTINGS: (STRICT, '"model": "opus"'),
    MANIFEST: (STRICT, '"name": "orchard"'),
    MARKETPLACE: (STRICT, '"owner": {"name": "Farm"},\n"name": "farm"'),
    "hooks/hooks.json": (STRICT, '"description": "Guards"'),
    ".mcp.json": (STRICT, '"$schema": "a", "note": "a"'),
    ".lsp.json": (STRICT, '"go": {"command": "gopls", "extensionToLanguage": {".go": "go"}}'),
    ".codex/hooks.json": (STRICT, '"description": "Guards"'),
    ".gemini/settings.json": (COMMENTS, '"model": "pro"'),
    ".cursor/hooks.json": (BOTH, '"version": 1'),
    ".cursor/mcp.json": (BOTH, '"mcpServers": {}'),
    ".vscode/mcp.json": (BOTH, '"servers": {}'),
    "opencode.json": (BOTH, '"username": "ann"'),
    "opencode.jsonc": (BOTH, '"username": "ann"'),
}
TOML_FILES = {
    ".codex/config.toml": 'model = "a"\n',
    ".codex/agents/a.toml": 'developer_instructions = """\nPick.\n"""\n',
    ".gemini/commands/a.toml": 'prompt = """\nPick.\n"""\n',
}
TEXTS = {path: f"{{\n{members}\n}}\n" for path, (_, members) in JSON_FILES.items()} | TOML_FILES


def findings(path, content):
    saved = content if isinstance(content, bytes) else content.encode()
    return checked({MANIFEST: '{"name": "orchard"}', path: saved}).findings(path)


def verdict(path, content):
    return " ".join(f"{found.severity}: {found.message}" for found in findings(path, content))


@pytest.mark.parametrize("path", JSON_FILES)
def test_comments_and_trailing_commas_by_the_hosts_dialect(path):
    dialect, members = JSON_FILES[path]
    for comment in ("// A note\n", "/* A note */"):
        said = verdict(path, f"{{\n{comment}{members}\n}}\n")
        assert said.startswith("error: This is not valid JSON (JSON allows no comments)") == (
            dialect == STRICT
        )
        assert dialect == STRICT or not said
    said = verdict(path, f"{{\n{members},\n}}\n")
    assert (
        not said
        if dialect == BOTH
        else "error: This is not valid JSON (JSON allows no trailing comma)" in said
    )


@pytest.mark.parametrize("path", TEXTS)
def test_line_ends_and_a_missing_last_one_change_nothing(path):
    text = ("# A note\n" if path in TOML_FILES else "") + TEXTS[path]
    assert [verdict(path, each) for each in (text, text.replace("\n", "\r\n"), text.rstrip())] == ["", "", ""]
    broken = text + "}"
    assert findings(path, broken) == findings(path, broken.replace("\n", "\r\n")) != []


@pytest.mark.parametrize("path", TEXTS)
def test_a_byte_order_mark_is_reported_only_where_the_host_is_known_to_stop(path):
    said = verdict(path, "\ufeff" + TEXTS[path])
    assert (
        "byte order mark, so Gemini CLI refuses to start" in said
        if path == ".gemini/settings.json"
        else not said
    )


@pytest.mark.parametrize("path", TEXTS)
def test_a_repeated_key(path):
    if path in TOML_FILES:
        assert verdict(path, TEXTS[path] * 2).startswith(
            "error: This is not valid TOML (Cannot overwrite a value)"
        )
    else:
        members = JSON_FILES[path][1]
        assert "is set again on line" in verdict(path, f"{{\n{members},\n{members}\n}}\n")


@pytest.mark.parametrize("path", TEXTS)
@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_file(path, text):
    must_hold_something = (MANIFEST, MARKETPLACE, "hooks/hooks.json", ".mcp.json", ".gemini/settings.json")
    said = verdict(path, text)
    if path in must_hold_something:
        assert said.startswith("error: This is not valid JSON (the file is empty), so ")
    else:
        assert " is missing, so " in said if path.endswith("a.toml") else not said


@pytest.mark.parametrize("path", TEXTS)
def test_input_past_the_limits_is_said_to_be_unchecked(path):
    def holding(value):
        return f"a = {value}\n" if path in TOML_FILES else f'{{"a": {value}}}'

    deep = "[" * 10 * MAX_DEPTH + "]" * 10 * MAX_DEPTH
    assert verdict(path, holding(deep)).startswith("warning: This file is not checked: it nests deeper")
    assert [found.rule for found in findings(path, holding(f'"{"a" * 3_000_000}"'))] == ["LD-14"]
    assert [found.rule for found in findings(path, b"\0\1\2" * 10)] == ["LD-14"]


@pytest.mark.parametrize(
    ("path", "form"), [("opencode.json", '{{"a": {}}}'), (".codex/config.toml", "a = {}")]
)
def test_too_many_values(path, form):
    assert "is not checked" in verdict(path, form.format("[" + "[]," * MAX_NODES + "[]]"))


SETTLING_SECONDS = 2.1
PARSERS = {"tomllib", "toml_tree", "json_tree"}
LIST_MODULES = """
import sys
from skill_lsp.cli.main import main
main(["check", "--format", "json"])
print(*sys.modules, file=sys.stderr)
"""


def test_a_check_imports_only_the_parsers_that_it_uses(tmp_path):
    def imported():
        run = subprocess.run(
            [sys.executable, "-c", LIST_MODULES], cwd=tmp_path, capture_output=True, text=True
        )
        return {name.rpartition(".")[2] for name in run.stderr.split()} & PARSERS

    write_files(tmp_path, {".git/HEAD": "", "CLAUDE.md": "# Orchard\n"})
    assert imported() == set()
    write_files(tmp_path, {path: TEXTS[path] for path in (SETTINGS, ".codex/config.toml")})
    assert imported() == PARSERS
    time.sleep(SETTLING_SECONDS)  # A file that was saved a moment ago is read again.
    imported()
    assert imported() == set()
