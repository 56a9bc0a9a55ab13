"""What the hosts' documents and sources say of discovery, settings, budgets and globs."""

import json

import pytest

from skill_lsp.hosts.registry import hosts
from skill_lsp.loading.plan import load_plan, only_file
from support.workspaces import Sandbox

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")
TEXT = "Wrap each pear.\n"
SKILL = ".claude/skills/pack/SKILL.md"
SHARED = ".agents/skills/pack/SKILL.md"


def page(*fields, name="name: pack", about="description: Packs pears."):
    return "\n".join(["---", *filter(None, (name, about, *fields)), "---", "", TEXT])


def plan(files, host, folder="", touching=""):
    return load_plan(Sandbox({"pkg/a.py": "", **files}, select="HL-01").view, hosts()[host], folder, touching)


def fate(files, host, folder=""):
    """Of the first file: how it loads, or why it does not."""
    view = Sandbox({**files, "pkg/a.py": ""}, select="HL-01").view
    [entry] = only_file(view, load_plan(view, hosts()[host], folder), next(iter(files))).entries
    return entry.reason.cause.value if entry.loads == "never" else entry.loads.value


def each(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


def settings(path=".claude/settings.json", **values):
    return {path: json.dumps(values)}


def gemini(**values):
    return settings(".gemini/settings.json", **values)


def opencode(**values):
    return settings("opencode.json", **values)


# Each row: files, the starting folder, and the first file's fate in each of HOSTS. A dash is any kind of never.
# fmt: off
ALL_HOSTS = {
    "AGENTS.md above": ({"AGENTS.md": TEXT}, "pkg", "start start - start start start"),
    "CLAUDE.md above": ({"CLAUDE.md": TEXT}, "pkg", "start - - start start start"),
    "GEMINI.md above": ({"GEMINI.md": TEXT}, "pkg", "- - start start - -"),
    "AGENTS.md below": ({"pkg/AGENTS.md": TEXT}, "", "on-demand - - on-demand on-demand on-demand"),
    "AGENTS.md aside": ({"web/AGENTS.md": TEXT}, "pkg", "- - - - - -"),
    "AGENTS.md beside CLAUDE.md": ({"AGENTS.md": TEXT, "CLAUDE.md": "Mine.\n"}, "", "hidden start - start start start"),
    "CLAUDE.md above AGENTS.md": ({"CLAUDE.md": "Mine.\n", "pkg/AGENTS.md": TEXT}, "pkg", "start - - start start hidden"),
    "above a nested repository": ({"AGENTS.md": TEXT, "pkg/.git/HEAD": ""}, "pkg", "start - - - - -"),
    "AGENT.md": ({"AGENT.md": TEXT}, "", "- - - - - -"),
    "Claude Code's skills": ({SKILL: page()}, "", "listed - - listed listed listed"),
    "shared skills": ({SHARED: page()}, "", "- listed listed listed listed listed"),
    "shared skills above": ({SHARED: page()}, "pkg", "- listed - listed listed listed"),
    "Codex's skills": ({".codex/skills/pack/SKILL.md": page()}, "", "- listed - - listed -"),
    "grouped skill": ({".agents/skills/fruit/pack/SKILL.md": page()}, "", "- listed misplaced listed listed listed"),
    "skill without a name": ({SHARED: page(name="")}, "", "- listed missing-field listed missing-field missing-field"),
    "skill without a description": ({SHARED: page(about="")}, "", "- missing-field missing-field listed - missing-field"),
    "manual skill": ({SHARED: page("disable-model-invocation: true")}, "", "- listed listed manual manual listed"),
    "Claude Code's agents": ({".claude/agents/a.md": page()}, "", "listed - - listed listed -"),
    "source collection": ({"skills/pack/SKILL.md": page()}, "", "- - - - - -"),
}

NESTED_PLUGIN = {".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
ONE_HOST = {
    "claude": {
        "private file hides": ({"pkg/AGENTS.md": TEXT, "CLAUDE.local.md": TEXT}, "", "hidden"),
        "rules hide nothing": ({"AGENTS.md": TEXT, ".claude/rules/a.md": TEXT}, "", "start"),
        "nested file yields in its own folder": ({"pkg/AGENTS.md": TEXT, "pkg/CLAUDE.md": TEXT}, "", "hidden"),
        "excluded": ({"CLAUDE.md": TEXT, **settings(claudeMdExcludes=["**/CLAUDE.md"])}, "", "disabled"),
        "relative exclusion": ({"CLAUDE.md": TEXT, **settings(claudeMdExcludes=["CLAUDE.md"])}, "", "start"),
        "the root's settings": ({"CLAUDE.md": TEXT, **settings(claudeMdExcludes=["**/CLAUDE.md"])}, "pkg", "start"),
        "the root's local settings": (
            {"CLAUDE.md": TEXT, **settings(".claude/settings.local.json", claudeMdExcludes=["**/*.md"])}, "pkg", "disabled"),
        "settings with a comment": (
            {SKILL: page(), ".claude/settings.json": '//\n{"skillOverrides": {"pack": "off"}}'}, "", "listed"),
        "override": ({SKILL: page(), **settings(skillOverrides={"pack": "off"})}, "", "disabled"),
        "denied agent": ({".claude/agents/a.md": page(), **settings(permissions={"deny": ["Agent(pack)"]})}, "", "disabled"),
        "skill below": ({f"pkg/{SKILL}": page()}, "", "on-demand"),
        "grouped skill": ({".claude/skills/fruit/pack/SKILL.md": page()}, "", "misplaced"),
        "skill beats command": ({".claude/commands/pack.md": TEXT, SKILL: page()}, "", "name-taken"),
        "nearest agent wins": ({".claude/agents/a.md": page(), "pkg/.claude/agents/b.md": page()}, "pkg", "name-taken"),
        "misspelt paths": ({".claude/rules/a.md": page('globs: "*.ts"')}, "", "start"),
        "agent of a plugin among the skills": ({".claude/skills/kit/agents/a.md": TEXT, **NESTED_PLUGIN}, "", "listed"),
        "skill of a plugin among the skills": (
            {".claude/skills/kit/skills/pack/SKILL.md": page(), **NESTED_PLUGIN}, "", "listed"),
        "fifth hop": (
            {"5.md": TEXT, "CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)}}, "", "too-deep"),
    },
    "codex": {
        "empty override": ({"AGENTS.md": TEXT, "AGENTS.override.md": ""}, "", "hidden"),
        "override in another folder": ({"AGENTS.md": TEXT, "pkg/AGENTS.override.md": TEXT}, "pkg", "start"),
        "fallback": ({"CLAUDE.md": TEXT, ".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]'}, "", "start"),
        "unneeded fallback": (
            {"CLAUDE.md": TEXT, "AGENTS.md": TEXT, ".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]'},
            "", "hidden"),
        "no budget": ({"AGENTS.md": TEXT, ".codex/config.toml": "project_doc_max_bytes = 0"}, "", "disabled"),
        "spent budget": ({"pkg/AGENTS.md": TEXT, "AGENTS.md": TEXT * 2048}, "pkg", "over-budget"),
        "import": ({"a.md": TEXT, "AGENTS.md": "@a.md\n"}, "", "no-imports"),
        "skill turned off": (
            {SHARED: page(), ".codex/config.toml": '[[skills.config]]\nname = "pack"\nenabled = false'}, "", "disabled"),
        "policy": (
            {SHARED: page(), ".agents/skills/pack/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false"},
            "", "manual"),
        "long name": ({SHARED: page(name="name: " + "a" * 65)}, "", "bad-field"),
        "metadata as text": ({SHARED: page("metadata: none")}, "", "bad-field"),
        "one name twice": ({".codex/skills/pack/SKILL.md": page(), SHARED: page()}, "", "listed"),
        "agent": ({".codex/agents/a.toml": 'name = "a"\ndescription = "A."\ndeveloper_instructions = "Go."'}, "", "listed"),
        "prompt": ({".codex/prompts/a.md": TEXT}, "", "foreign"),
    },
    "gemini": {
        "added name": ({"AGENTS.md": TEXT, **gemini(context={"fileName": "AGENTS.md"})}, "", "start"),
        "its own name stays": ({"GEMINI.md": TEXT, **gemini(context={"fileName": ["AGENTS.md"]})}, "", "start"),
        "the root's settings": ({"AGENTS.md": TEXT, **gemini(context={"fileName": "AGENTS.md"})}, "pkg", "foreign"),
        "settings with a comment": (
            {"AGENTS.md": TEXT, ".gemini/settings.json": '// Ours\n{"context": {"fileName": "AGENTS.md"}}'}, "", "start"),
        "shared skill wins": ({".gemini/skills/other/SKILL.md": page(), SHARED: page()}, "", "name-taken"),
        "command": ({".gemini/commands/git/a.toml": 'prompt = "Go."'}, "", "manual"),
        "command without a prompt": ({".gemini/commands/a.toml": 'description = "A."'}, "", "missing-field"),
        "Markdown command": ({".gemini/commands/a.md": TEXT}, "", "misplaced"),
        "agent": ({".gemini/agents/a.md": page("tools: [read_file]", "temperature: 0.2")}, "", "listed"),
        "agent in a folder": ({".gemini/agents/team/a.md": page()}, "", "misplaced"),
        "agent with an underscore": ({".gemini/agents/_a.md": page()}, "", "misplaced"),
        "the documented key for servers": ({".gemini/agents/a.md": page("mcpServers: {}")}, "", "bad-field"),
    },
    "copilot": {
        "copy": ({"CLAUDE.md": TEXT, "AGENTS.md": TEXT}, "", "duplicate"),
        "its own skill wins": ({SHARED: page(), ".github/skills/pack/SKILL.md": page()}, "", "name-taken"),
        "its own agent wins": ({".claude/agents/a.md": page(), ".github/agents/a.agent.md": page()}, "", "name-taken"),
        "no applyTo": ({".github/instructions/a.instructions.md": TEXT}, "", "manual"),
        "instructions between root and start": (
            {"pkg/.github/instructions/a.instructions.md": page('applyTo: "**"'), "pkg/src/b.py": ""}, "pkg/src", "other-folder"),
        "import in GEMINI.md": ({"a.md": TEXT, "GEMINI.md": "@a.md\n"}, "", "no-imports"),
    },
    "cursor": {
        "always": ({".cursor/rules/a.mdc": page("alwaysApply: true", "globs: *.ts")}, "", "start"),
        "globs": ({".cursor/rules/a.mdc": page("globs: **/*.ts")}, "", "on-demand"),
        "description": ({".cursor/rules/a.mdc": page()}, "", "listed"),
        "no condition": ({".cursor/rules/a.mdc": TEXT}, "", "manual"),
        "wrong ending": ({".cursor/rules/a.md": page("alwaysApply: true")}, "", "misplaced"),
        "skill below": ({f"pkg/{SHARED}": page()}, "", "on-demand"),
    },
    "opencode": {
        "last name": ({"CONTEXT.md": TEXT}, "", "start"),
        "listed file": ({"docs/a.md": TEXT, **opencode(instructions=["docs/*.md"])}, "", "start"),
        "listed in a file with comments": ({"a.md": TEXT, "opencode.json": '// Ours\n{"instructions": ["a.md",]}'}, "", "start"),
        "singular skills": ({".opencode/skill/pack/SKILL.md": page()}, "", "listed"),
        "singular agents": ({".opencode/agent/a.md": page()}, "", "listed"),
        "singular commands": ({".opencode/command/a.md": TEXT}, "", "manual"),
        "added folder": ({"kit/pack/SKILL.md": page(), **opencode(skills={"paths": ["kit"]})}, "", "listed"),
        "denied skill": ({SHARED: page(), **opencode(permission={"skill": {"*": "allow", "pa*": "deny"}})}, "", "disabled"),
        "another host's colour": ({".opencode/agents/a.md": page("color: blue")}, "", "stops-host"),
    },
}

# Each row: a pattern, a file, and whether reading it brings in the rule for Claude Code, Copilot and Cursor.
GLOBS = [
    ("*.ts", "a.ts", "yes yes yes"),
    ("*.ts", "src/a.ts", "no yes no"),
    ("src/**", "web/src/a.ts", "no yes no"),
    ("**/*.{ts,tsx}", "src/a.tsx", "yes yes yes"),
    ("*.py, docs/**", "docs/a/b.md", "yes yes yes"),
    ("**/*.TS", "src/a.ts", "no yes no"),
]
# fmt: on


@each(ALL_HOSTS)
def test_all_hosts(case):
    files, folder, expected = case
    loading = ("start", "listed", "on-demand", "manual")
    fates = [fate(files, host, folder) for host in HOSTS]
    words = expected.split()
    assert [
        "-" if word == "-" and got not in loading else got for got, word in zip(fates, words, strict=True)
    ] == words


@each({f"{host}: {name}": (host, *row) for host, rows in ONE_HOST.items() for name, row in rows.items()})
def test_one_host(case):
    host, files, folder, expected = case
    assert fate(files, host, folder) == expected


@pytest.mark.parametrize(("pattern", "path", "expected"), GLOBS)
def test_each_dialect_of_globs(pattern, path, expected):
    rules = {
        "claude": (".claude/rules/a.md", f'paths: "{pattern}"'),
        "copilot": (".github/instructions/a.instructions.md", f'applyTo: "{pattern}"'),
        "cursor": (".cursor/rules/a.mdc", f"globs: {pattern}"),
    }
    entries = [
        plan({rule: page(field)}, host, touching=path).entry(rule) for host, (rule, field) in rules.items()
    ]
    assert [entry.is_touched for entry in entries] == [word == "yes" for word in expected.split()]


@pytest.mark.parametrize(("host", "order"), [("codex", 1), ("claude", 1), ("opencode", -1)])
def test_the_order_of_the_chain(host, order):
    files = {"AGENTS.md": TEXT, "pkg/AGENTS.md": "Ours.\n"}
    assert [entry.path for entry in plan(files, host, "pkg").entries] == list(files)[::order]


def test_codex_cuts_the_file_that_crosses_the_budget():
    root, nested = plan({"AGENTS.md": TEXT * 2000, "pkg/AGENTS.md": TEXT * 100}, "codex", "pkg").entries
    assert (root.cut, nested.cut.line, nested.tokens < nested.size) == (None, 49, True)


def test_a_full_listing_keeps_every_name_in_claude_code():
    about = "description: " + "Packs pears. " * 70
    listing = plan({f".claude/skills/s{n}/SKILL.md": page(about=about) for n in range(10)}, "claude")
    assert {entry.loads for entry in listing.entries} == {"listed"}
    assert [bool(entry.description) for entry in listing.entries] == [True] * 8 + [False] * 2
