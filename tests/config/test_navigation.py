"""Hover, go-to-definition and moves in configuration files. In a text, ‸ is the cursor."""

import pytest

from skill_lsp.engine.configuration_shape import configuration_shape
from skill_lsp.ide.definition import find_definition
from skill_lsp.ide.hover import hover_at
from skill_lsp.ide.own_settings import setting_definition, setting_hover
from support.configuration import (
    MARKETPLACE,
    SETTINGS,
    as_texts,
    checked,
    hook,
    manifest,
    marketplace,
    permissions,
    server,
)
from support.renames import moved

CODEX, OWN = ".codex/config.toml", ".skill-lsp.yaml"
REVIEWER = ".claude/agents/reviewer.md"
WORKSPACE = {
    REVIEWER: "---\nname: reviewer\ndescription: Reviews.\n---\n",
    ".claude/output-styles/terse.md": "---\nname: Terse\n---\n",
    ".codex/agents/picker.toml": "",
    "tools/logs.py": "",
    "docs/README.md": "",
    **server(command="logs"),
    **marketplace({"name": "press", "source": {"source": "github", "repo": "farm/press"}}),
}


def at_cursor(files):
    ((path, text),) = as_texts(files).items()
    return checked({**WORKSPACE, path: text.replace("‸", "")}).view, path, text.index("‸")


@pytest.mark.parametrize(
    ("files", "target"),
    [
        (permissions(deny=["Edit(/tools/lo‸gs.py)"]), "tools/logs.py"),
        (permissions(allow=["Bash(python tools/lo‸gs.py *)"]), "tools/logs.py"),
        (permissions(deny=["Agent(rev‸iewer)"]), REVIEWER),
        (permissions(deny=["mcp__lo‸gs__tail"]), ".mcp.json"),
        ({SETTINGS: {"enabledMcpjsonServers": ["lo‸gs"]}}, ".mcp.json"),
        ({SETTINGS: {"outputStyle": "Ter‸se"}}, ".claude/output-styles/terse.md"),
        ({SETTINGS: {"enabledPlugins": {"pre‸ss@farm": True}}}, MARKETPLACE),
        (
            {".gemini/settings.json": hook("python $GEMINI_PROJECT_DIR/tools/lo‸gs.py", "BeforeTool")},
            "tools/logs.py",
        ),
        (server(".vscode/mcp.json", "servers", args=["${workspaceFolder}/tools/lo‸gs.py"]), "tools/logs.py"),
        (server("opencode.json", "mcp", command=["python", "tools/lo‸gs.py"]), "tools/logs.py"),
        ({"opencode.json": {"agent": {"a": {"prompt": "{file:./docs/REA‸DME.md}"}}}}, "docs/README.md"),
        ({CODEX: '[agents.a]\nconfig_file = "agents/pic‸ker.toml"\n'}, ".codex/agents/picker.toml"),
        (permissions(deny=["Read(~/tools/lo‸gs.py)"]), None),
        (server(command="python", args=["tools/lo‸gs.py"], cwd="elsewhere"), None),
    ],
)
def test_definitions(files, target):
    link = find_definition(*at_cursor(files))
    assert (link and link.target.path) == target


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({SETTINGS: {"permissions": {"de‸ny": []}}}, "Calls that are refused"),
        ({SETTINGS: '{"permissions": {"defaultMode": "pl‸an",,'}, "`acceptEdits`"),
        ({SETTINGS: {"mcpSer‸vers": {}}}, "belongs in .mcp.json"),
        ({SETTINGS: hook(event="PreTool‸Use")}, "Exit code 2 blocks"),
        ({SETTINGS: hook(matcher="Edit|Wr‸ite")}, "exactly `Edit` or `Write`"),
        ({".gemini/settings.json": hook(event="BeforeTool", **{"time‸out": 1})}, "In milliseconds"),
        (
            permissions(deny=["Bash(git pu‸sh:*)"]),
            "Refuses the command `git push`, with or without arguments.",
        ),
        (permissions(ask=["Edit(.e‸nv)"]), "Asks before editing what matches `.env`, at any depth."),
        (server(command="python", args=["tools/lo‸gs.py"]), "Leads to `tools/logs.py`"),
        ({CODEX: "[mcp_servers.a]\nstartup_time‸out_sec = 1\n"}, "in seconds"),
        (manifest(**{"ver‸sion": "1"}), "no update until this changes"),
        ({".claude/agents/a.md": "---\nhooks:\n  St‸op: []\n---\n"}, "When the model has finished"),
    ],
)
def test_hovers(files, said):
    assert said in hover_at(*at_cursor(files), []).markdown


@pytest.mark.parametrize("files", [permissions(deny=["Write(.e‸nv)"]), {SETTINGS: {"new‸er": 1}}])
def test_no_hover_claims_an_effect_that_is_not_there(files):
    assert hover_at(*at_cursor(files), []) is None


def test_our_own_settings():
    shape = configuration_shape(False)
    view, _, offset = at_cursor({OWN: "exclude:\n  - do‸cs/**\n"})
    assert setting_definition(view, offset, shape).target.path == "docs/README.md"
    assert "Files that get no findings" in setting_hover(view, 2, shape).markdown


TREE = dict.fromkeys(
    ("keys/a.pem", "tools/logs/main.py", "tools/run.sh", "run/a.txt", ".env", "schema.sql"), ""
)


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        ("Read(./keys/**)", {"keys": "vault"}, ["Read(./vault/**)"]),
        ("Read(keys/**)", {"keys": "config/vault"}, ["Read(config/vault/**)"]),
        ("Edit(/keys/*.pem)", {"keys": "my keys"}, ["Edit(/my keys/*.pem)"]),
        ("Read(./keys/absent.pem)", {"keys": "vault"}, ["Read(./vault/absent.pem)"]),
        ("Edit(keys/a.pem)", {"keys/a.pem": "a.pem"}, ["Edit(./a.pem)"]),
        ("Edit(schema.sql)", {"schema.sql": "tables.sql"}, ["Edit(tables.sql)"]),
        ("Edit(schema.sql)", {"schema.sql": "db/schema.sql"}, ["Edit(schema.sql)"]),
        ("Read(.env)", {".env": "local.env"}, ["Read(.env)", "Read(./local.env)"]),
        ("Read(**/logs/**)", {"tools/logs": "tools/traces"}, ["Read(**/logs/**)", "Read(./tools/traces/**)"]),
        ("Read(**/logs/**)", {"tools": "bin"}, ["Read(**/logs/**)"]),
        ("Bash(./tools/run.sh:*)", {"tools": "bin"}, ["Bash(./bin/run.sh:*)"]),
        ("Bash(tools/run.sh *)", {"tools/run.sh": "run.sh"}, ["Bash(./run.sh *)"]),
        ("Bash(npm run *)", {"run": "jobs"}, ["Bash(npm run *)"]),
        ("Read(./keys*)", {"keys": "vault"}, ["Read(./keys*)"]),
        ("Read(./keys-old/**)", {"keys": "vault"}, ["Read(./keys-old/**)"]),
        ("Read(~/keys/**)", {"keys": "vault"}, ["Read(~/keys/**)"]),
        ("Read(//keys/**)", {"keys": "vault"}, ["Read(//keys/**)"]),
        ("WebFetch(domain:keys)", {"keys": "vault"}, ["WebFetch(domain:keys)"]),
    ],
)
def test_a_move_keeps_a_deny_rule_on_its_files(before, moves, after):
    found = moved(TREE | as_texts(permissions(deny=[before])), moves)
    assert found[SETTINGS] == as_texts(permissions(deny=after))[SETTINGS]


def test_a_rule_that_also_covers_a_folder_that_stays_is_kept_and_allows_no_more():
    files = (
        TREE | {"web/keys/b.pem": ""} | as_texts(permissions(deny=["Read(keys/**)"], allow=["Read(.env)"]))
    )
    expected = permissions(deny=["Read(keys/**)", "Read(./vault/**)"], allow=["Read(.env)"])
    assert moved(files, {"keys": "vault", ".env": "a.env"})[SETTINGS] == as_texts(expected)[SETTINGS]


@pytest.mark.parametrize(
    "files",
    [
        server(command="./«tools»/run.sh", args=["run", "--config=«tools»/logs/main.py", "tools"]),
        server(command="uv", args=["--directory", "«tools»", "run", "tools/run.sh"]),
        server(command="node", args=["${CLAUDE_PROJECT_DIR:-.}/«tools»/dist/index.js", "«tools»/dist/a.js"]),
        server(command="docker", args=["run", "tools/logs", "python", "tools/logs/main.py"]),
        server(".cursor/mcp.json", command="python ${workspaceFolder}/«tools»/logs/main.py"),
        server(".gemini/settings.json", command="python", args=["logs/main.py"], cwd="./«tools»"),
        {"opencode.jsonc": '{"instructions": ["«tools»/*.md"], // A\n"permission": {"edit": {"«tools»/**": "deny"}}}'},
        {CODEX: "[mcp_servers.a]\ncommand = 'sh'\nargs = ['«tools»/run.sh', \"https://a.example/tools/run.sh\"]\n"},
        {".cursor/hooks.json": {"hooks": {"stop": [{"command": "sh «tools»/run.sh; cd web && sh tools/run.sh"}]}}},
        {SETTINGS: hook('sh "$CLAUDE_PROJECT_DIR"/«tools»/run.sh; python «tools»/logs/main.py $HOME/tools/run.sh')},
        manifest(mcpServers={"a": {"command": "${CLAUDE_PLUGIN_ROOT}/«tools»/run.sh"}}),
    ],
)  # fmt: skip
def test_a_move_updates_commands_and_nothing_else(files):
    ((path, text),) = as_texts(files).items()
    assert moved(TREE | {path: text}, {"tools": "bin"})[path] == text.replace("«tools»", "bin")


def test_a_project_that_moves_whole_keeps_its_paths():
    files = as_texts(permissions(deny=["Read(./web/**)", "Read(keys/**)"]) | server(command="./tools/run.sh"))
    inside = {f"web/{path}": text for path, text in (TREE | files).items()}
    assert moved(inside, {"web": "site"}) == {f"site/{path}": text for path, text in (TREE | files).items()}
