"""Plugin manifests and marketplaces, and the names that other files take from them."""

import pytest

from support.configuration import (
    MANIFEST,
    SETTINGS,
    as_texts,
    assert_flags,
    checked,
    fixed,
    hook,
    manifest,
    marketplace,
    server,
)
from support.workspaces import Sandbox

AGENT = "---\nname: picker\ndescription: Picks apples.\n---\n"
PRESS = {"name": "press", "source": "./plugins/press"}
PRESS_FILES = manifest("plugins/press", name="press", version="2.0.0")
REMOTE = {"source": "github", "repo": "farm/press"}
README = {"README.md": "# Farm\n\nInstall press or cider.\n"}
LOGS = server(command="logs-server")


def skill(tools):
    return {"skills/notes/SKILL.md": f"---\ndescription: Takes notes.\nallowed-tools: {tools}\n---\n"}


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("CF-02", {MANIFEST: '{"name": "orchard", "author": «"Ann"»}'}),
        ("CF-02", {MANIFEST: '{"name": "orchard", "keywords": «"apples"», "version": «1.0»}'}),
        ("CF-02", {MANIFEST: '{"name": "orchard", "repository": «{"url": "https://example.com"}»}'}),
        ("CF-02", {MANIFEST: '{"name": «"Apple orchard"»}'}),
        ("CF-02", {MANIFEST: '{"name": "a", "userConfig": {"key": «{»"type": "string", "title": "Key"}}}'}),
        ("CF-02", marketplace({"name": "press", "source": {**REMOTE, "source": "«gitlab»"}})),
        ("CF-03", manifest(**{"«descripton»": "Apples", "«mcp_servers»": {}})),
        ("CF-03", marketplace({"name": "press", "«sorce»": REMOTE})),
        ("CF-40", manifest(agents="«./agents/»") | {"agents/picker.md": AGENT}),
        ("CF-40", manifest(skills=["«extra»", "./more", "."]) | {"extra/": "", "more/": ""}),
        ("CF-40", manifest(commands="«${CLAUDE_PLUGIN_ROOT}/extra»") | {"extra/a.md": ""}),
        ("CF-40", manifest("plugins/a", skills="«../shared»") | {"plugins/shared/a/SKILL.md": ""}),
        ("CF-40", marketplace({**PRESS, "source": "«plugins/press»"}) | PRESS_FILES),
        ("CF-40", marketplace({**PRESS, "source": "«https://example.com/press.git»"})),
        ("REF-14", manifest(commands="«extra/gone.md»")),
        ("CF-41", manifest(hooks=["«./hooks/hooks.json»"]) | {"hooks/hooks.json": {"hooks": {}}}),
        ("CF-42", marketplace({**PRESS, "version": "«1.0.0»"}) | PRESS_FILES),
        ("CF-43", marketplace(PRESS, {"name": "«press»", "source": REMOTE}) | PRESS_FILES),
        ("CF-43", marketplace(name="«agent-skills»")),
        ("CF-44", marketplace(PRESS) | PRESS_FILES | manifest("plugins/cider", name="«cider»") | README),
        ("CF-33", manifest() | LOGS | skill("Read, mcp__«logs»__tail, mcp__logs__find, mcp__other__find")),
        ("CF-33", manifest() | LOGS | skill("mcp__«plugin_orchrd_logs»__tail")),
        ("CF-33", manifest(mcpServers={"db": {"command": "db"}}, **hook(matcher="mcp__«db»__.*"))),
        ("CF-33", manifest(channels=[{"server": "«log»"}]) | LOGS),
        ("CF-33", manifest(**hook(type="mcp_tool", server="«logs»", tool="tail")) | LOGS),
        ("CF-34", {SETTINGS: {"enabledPlugins": {"«press»": True, "cider": False}}}),
        ("CF-34", {SETTINGS: {"enabledPlugins": {"«a@farn»": True}, "extraKnownMarketplaces": {"farm": {}}}}),
        ("CF-34", marketplace(PRESS) | manifest("plugins/press", dependencies=["«cider»", "jam@other"])),
        (
            "CF-30",
            manifest(mcpServers="./servers.json") | {"servers.json": '{«"a"»: {"url": "https://a.example"}}'},
        ),
    ],
)
def test_faults(rule, files):
    assert_flags(rule, files)


@pytest.mark.parametrize(
    "files",
    [
        manifest(engines={"node": "22"}, metadata="free", experimental=[], category="tools"),
        manifest(commands={"ship": {"content": "Ship it."}}, mcpServers="https://example.com/a.mcpb"),
        manifest(agents=["./agents/picker.md"], **hook()) | {"agents/picker.md": AGENT},
        manifest(hooks="./config/hooks.json") | {"config/hooks.json": {"hooks": {}}},
        marketplace({**PRESS, "source": "press"}, metadata={"pluginRoot": "./plugins"}) | PRESS_FILES,
        marketplace({"name": "press", "source": "."}, {"name": "jam", "source": REMOTE, "version": "1"}),
        marketplace(name="agent-skills", owner={"name": "Anthropic"}),
        marketplace({**PRESS, "strict": False}) | PRESS_FILES,
        marketplace(PRESS) | PRESS_FILES | manifest("plugins/_template") | manifest("elsewhere/cider"),
        marketplace(PRESS)
        | PRESS_FILES
        | manifest("plugins/cid", name="cid")
        | README
        | manifest("plugins/b", name="b"),
        manifest() | LOGS | skill("mcp__logs__tail, mcp__plugin_orchard_logs__tail"),
        LOGS | {".claude/skills/notes/SKILL.md": skill("mcp__logs__tail")["skills/notes/SKILL.md"]},
        marketplace(renames={"old": None}) | {SETTINGS: {"enabledPlugins": {"old@farm": True, "a@b": True}}},
    ],
)
def test_what_works_gets_no_warning(files):
    assert_flags(None, files)


def test_an_entry_that_is_the_whole_definition_conflicts_with_a_manifest_that_names_components():
    entry = {**PRESS, "strict": False, "skills": "./"}
    (found,) = checked(marketplace(entry) | manifest("plugins/press", name="press", skills="./")).findings()
    assert (found.rule, found.severity) == ("CF-42", "error")
    assert found.related[0].path == f"plugins/press/{MANIFEST}"


def test_a_new_version_in_a_manifest_rechecks_the_marketplace():
    sandbox = checked(marketplace({**PRESS, "version": "2.0.0"}) | PRESS_FILES)
    assert sandbox.rules() == []
    sandbox.write(f"plugins/press/{MANIFEST}", '{"name": "press", "version": "2.1.0"}')
    assert sandbox.rules() == ["CF-42"]


HOOK_FILES = {"hooks/hooks.json": {"hooks": {}}, "more.json": {"hooks": {}}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({MANIFEST: {"hooks": "./hooks/hooks.json", "name": "orchard"}} | HOOK_FILES, {}),
        (manifest(hooks=["./hooks/hooks.json", "./more.json"]) | HOOK_FILES, {"hooks": ["./more.json"]}),
        (manifest(hooks=["./more.json", "./hooks/hooks.json"]) | HOOK_FILES, {"hooks": ["./more.json"]}),
        (
            manifest(agents="./crew") | {"crew/a.md": AGENT, "crew/b.md": AGENT, "crew/README.md": "# Crew"},
            {"agents": ["./crew/a.md", "./crew/b.md"]},
        ),
        (
            manifest(agents="./crew")
            | {"crew/a.md": AGENT, "crew/b.md": "---\nname: b\n---\n", "crew/c.md": "Pick."},
            {"agents": ["./crew/a.md", "./crew/b.md", "./crew/c.md"]},
        ),
        (manifest(agents=["./crew/"]) | {"crew/a.md": AGENT}, {"agents": ["./crew/a.md"]}),
    ],
)
def test_fixes_leave_a_valid_manifest(files, expected):
    assert fixed(files) == {"name": "orchard", **expected}


@pytest.mark.parametrize(
    "files",
    [
        marketplace({"name": "press"}),
        marketplace({"source": REMOTE}),
        {MANIFEST: {"version": "1.0.0"}},
        {".claude-plugin/marketplace.json": {"name": "farm", "plugins": []}},
    ],
)
def test_a_missing_key_is_one_finding(files):
    assert Sandbox(as_texts(files), "CF,LD").rules() == ["LD-05"]
