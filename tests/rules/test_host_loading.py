"""What a host in use does not load: each fault gives one finding that names the hosts, and each look-alike none."""

import pytest

from support.workspaces import Sandbox, check_json, marked_spans, write_files

CLAUDE = {"CLAUDE.md": "# Depot\n\nRun make.\n"}
CODEX = {".codex/config.toml": ""}
GEMINI = {"GEMINI.md": "# Depot\n\nRun make.\n"}
COPILOT = {".github/copilot-instructions.md": "# Depot\n\nRun make.\n"}
OPENCODE = {"opencode.json": "{}"}
GUIDE = {"docs/guide.md": "# Guide\n"}
RULES = {"AGENTS.md": "# Rules\n\nUse pnpm, never npm.\n"}
SHARED = ".agents/skills/pack/SKILL.md"
SKILL = ".claude/skills/pack/SKILL.md"
GEMINI_AGENT = ".gemini/agents/a.md"
LONG = "".join(f"Weigh crate number {number} before it leaves.\n" for number in range(40))
KILOBYTE = "Wrap each pear.\n" * 64


def page(*fields, name="name: pack", about="description: Packs pears."):
    return "\n".join(["---", *filter(None, (name, about, *fields)), "---", "", "Wrap each pear.", ""])


def skills(number, folder=".claude"):
    about = "description: " + "Packs pears. " * 70
    return {
        f"{folder}/skills/s{n:02}/SKILL.md": page(name=f"name: s{n:02}", about=about) for n in range(number)
    }


def loading(files, **settings):
    return Sandbox(files, select="HL,LD,SZ-01", **{"thresholds": {"memory-lines": 9999}, **settings})


def each(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


# The subject comes first. Each row: files, rule, severity, words of the message.
# fmt: off
FAULTS = {
    "orders for those who install a plugin": (
        {"kit/CLAUDE.md": "- Always read `${CLAUDE_PLUGIN_ROOT}/go`.\n", "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
         "kit/skills/pack/SKILL.md": page()}, "HL-03", "info", "Those who install"),
    "HTML block": ({"CLAUDE.md": "<rules>\n«@docs/guide.md»\n</rules>\n", **GUIDE}, "HL-01", "warning", "HTML block"),
    "bracket": ({"CLAUDE.md": "Be brief («@docs/guide.md»).\n", **GUIDE}, "HL-01", "warning", "directly follows ("),
    "file type": ({"CLAUDE.md": "«@db/a.prisma»\n", "db/a.prisma": "x"}, "HL-01", "warning", "no .prisma files"),
    "untried file type": ({"CLAUDE.md": "«@db/a.zig»\n", "db/a.zig": "x"}, "HL-01", "info", "unconfirmed"),
    "hosts without imports": (
        {"AGENTS.md": "«@docs/guide.md»\n\n@docs/b.md\n", "docs/b.md": "B\n", **GUIDE, **CODEX, **OPENCODE},
        "HL-01", "warning", "Codex and OpenCode do not load docs/guide.md"),
    "no sign of a host": ({"AGENTS.md": "«@docs/guide.md»\n", **GUIDE}, "HL-01", "info", "If used here"),
    "pointer to code": ({"AGENTS.md": "Start at «@src/a.py» here.\n", "src/a.py": "", **CODEX}, "HL-01", "info", "Codex"),
    "in an imported file": (
        {"docs/a.md": "See «@guide.md», then.\n", "GEMINI.md": "@docs/a.md\n", "CLAUDE.md": "@docs/a.md\n", **GUIDE},
        "HL-01", "warning", "Gemini CLI does not"),
    "another host's file": ({"GEMINI.md": "«@docs/guide.md»\n", **GUIDE, **COPILOT}, "HL-01", "info", "Copilot"),
    "text of a link": ({"GEMINI.md": "Read [«@docs/guide.md»](docs/guide.md).\n", **GUIDE}, "HL-01", "info", "Gemini"),
    "override that imports": (
        {"AGENTS.override.md": "«@AGENTS.md»\n", **RULES}, "HL-01", "warning", "Codex does not load AGENTS.md"),
    "link in place of an import": ({"CLAUDE.md": "See [it](AGENTS.md).\n", **RULES}, "HL-02", "warning", "@AGENTS.md"),
    "long file that relies on it": ({"CLAUDE.md": f"Read AGENTS.md.\n{LONG}", **RULES}, "HL-02", "warning", "in place"),
    "a file for each host": ({"CLAUDE.md": LONG, **RULES}, "HL-02", "info", "in place of AGENTS.md"),
    "named in passing": ({"CLAUDE.md": f"Codex has AGENTS.md. Read on.\n{LONG}", **RULES}, "HL-02", "info", "in place"),
    "private file": ({"CLAUDE.local.md": "Use port 1.\n", **RULES}, "HL-02", "warning", "Claude Code"),
    "empty override": ({**RULES, "AGENTS.override.md": ""}, "HL-02", "warning", "Codex"),
    "nested file": (
        {"web/AGENTS.md": "Use React.\n", "CLAUDE.md": "@AGENTS.md\n", **RULES}, "HL-02", "warning", "web/CLAUDE.md"),
    "nested file that the root sends to": (
        {"web/AGENTS.md": "Use React.\n", "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "In a package, read its AGENTS.md.\n"},
        "HL-02", "info", "web/CLAUDE.md"),
    "in the host's folder": ({".gemini/GEMINI.md": "Run make.\n"}, "HL-03", "info", "one folder up"),
    "outside the host's folder": ({"copilot-instructions.md": "Run make.\n"}, "HL-03", "info", "Move it to .github/"),
    "a plugin's memory file": (
        {"kit/CLAUDE.md": "Run ${CLAUDE_PLUGIN_ROOT}/go.\n", "kit/.claude-plugin/plugin.json": '{"name": "kit"}'},
        "HL-03", "info", "install this plugin"),
    "singular name": ({"AGENT.md": "Run make.\n", **CODEX}, "HL-03", "warning", "AGENTS.md"),
    "singular name, for some other host": ({"AGENT.md": "Run make.\n", **CLAUDE}, "HL-03", "info", "AGENTS.md"),
    "local name": ({"AGENTS.local.md": "Use port 1.\n", **RULES, **CODEX}, "HL-03", "warning", "AGENTS.local.md"),
    "Markdown command": ({".gemini/commands/pack.md": "Pack $ARGUMENTS.\n"}, "HL-03", "warning", "NAME.toml"),
    "prompt in a project": ({".codex/prompts/pack.md": "Pack.\n"}, "HL-03", "info", "does not look in"),
    "chain": ({"api/AGENTS.md": KILOBYTE * 20, "AGENTS.md": KILOBYTE * 20}, "HL-04", "warning", "40,960 bytes"),
    "one large file": ({"AGENTS.md": KILOBYTE * 33}, "SZ-01", "warning", "line 2,049"),
    "full listing": (skills(10), "HL-05", "info", "such as that of s08"),
    "listing that fits no window": (skills(50), "HL-05", "warning", "Claude Code needs"),
    "shared skills": (
        {SHARED: page(), ".agents/skills/ship/SKILL.md": page(name="name: ship"), **CLAUDE},
        "HL-06", "warning", "lacks pack and ship"),
    "only a publisher": ({SHARED: page(), ".claude-plugin/plugin.json": '{"name": "kit"}'}, "HL-06", "info", "lacks"),
    "copies in two folders": ({SHARED: page(), ".codex/skills/pack/SKILL.md": page(), **CLAUDE}, "HL-06", "warning", "lacks"),
    "one folder for three hosts": (
        {".opencode/skill/pack/SKILL.md": page(), **CODEX, **GEMINI, **COPILOT}, "HL-06", "info", "into .agents/skills."),
    "another host's skills": ({SKILL: page(), **CODEX, **GEMINI}, "HL-06", "info", "Codex and Gemini CLI do not"),
    "tools as a string": ({".opencode/agents/a.md": page("«tools»: Read, Grep")}, "HL-07", "error", "does not start"),
    "closed schema": ({".gemini/agents/a.md": page("«color»: blue")}, "HL-07", "error", "no field color"),
    "several faults at once": (
        {".gemini/agents/a.md": page("version: 1", "«tools»: [Read]", "color: blue")},
        "HL-07", "error", "no tool Read; it knows no field version, color"),
    "too long for one reader": ({SHARED: page(about="«description»: " + "a" * 1025), **COPILOT}, "HL-07", "warning", "drops"),
    "nameless for one reader": ({SKILL: page(name=""), **OPENCODE}, "LD-05", "warning", "OpenCode drops it"),
    "nameless and shared": ({SHARED: page(name=""), **GEMINI, **CODEX}, "LD-05", "error", "so Gemini CLI drops it"),
    "nameless for a lenient host": ({SHARED: page(name=""), **CODEX}, "LD-05", "info", "stricter hosts than Codex"),
    "colon for a strict reader": (
        {SKILL: page(about="description: «Use when: packing»"), **COPILOT}, "LD-03", "warning", "drops this skill"),
    "manual without a counterpart": (
        {SHARED: page("«disable-model-invocation»: true"), **GEMINI}, "HL-08", "info", "Gemini CLI ignores"),
    "dashes in a comment": ({SKILL: page("# «---» tools", "model: haiku")}, "HL-09", "warning", "loses model"),
}

SOUND = {
    "copies of a plugin's components": {
        SHARED: page(), ".agents/skills/kit-sort/SKILL.md": page(name="name: kit-sort"), **CLAUDE,
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/pack/SKILL.md": page(),
        "kit/agents/sort.md": page(name="name: sort")},
    "notes for a plugin's developers": {
        "kit/CLAUDE.md": "Hooks start ${CLAUDE_PLUGIN_ROOT}/go. Use ${CLAUDE_PLUGIN_ROOT} in paths.\n",
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/pack/SKILL.md": page()},
    "shared file that leaves a host to its own": {
        "CLAUDE.md": LONG, "AGENTS.md": f"Claude Code uses CLAUDE.md instead.\n\n{KILOBYTE}"},
    "imports in code and comments": {"CLAUDE.md": "`@docs/guide.md`\n\n<!-- @docs/guide.md -->\n", **GUIDE},
    "full stop for a host that drops it": {"CLAUDE.md": "Read @docs/guide.md.\n", **GUIDE},
    "import for the only host in use": {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "@docs/guide.md\n", **GUIDE},
    "target that loads anyway": {"GEMINI.md": "@AGENTS.md\n", **RULES, **COPILOT},
    "target that a setting lists": {
        "AGENTS.md": "@docs/guide.md\n", "opencode.json": '{"instructions": ["docs/guide.md"]}', **GUIDE},
    "second mention": {"GEMINI.md": "@docs/guide.md\n\nAs said in @docs/guide.md.\n", **GUIDE},
    "copies": {"CLAUDE.md": RULES["AGENTS.md"], **RULES},
    "shared file that only points back": {"AGENTS.md": "See CLAUDE.md.\n", **CLAUDE},
    "import from the other memory file": {".claude/CLAUDE.md": "@../AGENTS.md\n", **CLAUDE, **RULES},
    "nested pair": {"web/AGENTS.md": "Use React.\n", "web/CLAUDE.md": "@AGENTS.md\n", **CLAUDE},
    "no file of its own": {".claude/settings.json": "{}", "web/AGENTS.md": "Use React.\n", **RULES},
    "imported local file": {"CLAUDE.md": "@AGENTS.local.md\n", "AGENTS.local.md": "Use port 1.\n"},
    "fallback name": {"AGENT.md": "Run make.\n", ".codex/config.toml": 'project_doc_fallback_filenames = ["AGENT.md"]'},
    "text of a command": {".gemini/commands/a.md": "Pack.\n", ".gemini/commands/b.toml": 'prompt = "@{a.md}"'},
    "raised budget": {"AGENTS.md": KILOBYTE * 40, ".codex/config.toml": "project_doc_max_bytes = 65536"},
    "siblings do not add up": {"a/AGENTS.md": KILOBYTE * 20, "b/AGENTS.md": KILOBYTE * 20},
    "raised listing": {**skills(10), ".claude/settings.json": '{"skillListingBudgetFraction": 0.02}'},
    "a copy for each host": {SKILL: page(), SHARED: page(), **CODEX},
    "host of a sample project": {SKILL: page(), "samples/a/.codex/config.toml": ""},
    "left for later": {"CLAUDE.md": "Read AGENTS.md only when needed.\n", **RULES},
    "a command in place of the skill": {SHARED: page(), ".claude/commands/pack.md": "Pack.\n"},
    "the plugin has the skill": {SHARED: page(), "skills/pack/SKILL.md": page(), ".claude-plugin/plugin.json": '{"name": "a"}'},
    "an agent in place of the skill": {SHARED: page(), ".claude/agents/pack.md": page()},
    "an unknown host's folder": {".junie/AGENTS.md": "Run make.\n", **CLAUDE},
    "chat mode": {".github/chatmodes/a.chatmode.md": page(), **COPILOT},
    "notes on a plugin's source": {"kit/CLAUDE.md": "Run make.\n", "kit/.claude-plugin/plugin.json": '{"name": "kit"}'},
    "instructions for a folder": {".github/AGENTS.md": "Pin each action.\n", **COPILOT},
    "dashes in a field that no host reads": {"agents/a.md": page("source: |", "  | a |", "  |---|")},
    "dashes after the last field": {SKILL: page("# ---")},
}

FIXES = {
    "bracket": ({"CLAUDE.md": "Be brief (@docs/guide.md).\n"}, {"CLAUDE.md": "Be brief ( @docs/guide.md ).\n"}),
    "tag": ({"CLAUDE.md": "<a>\n@docs/guide.md\n</a>\n"}, {"CLAUDE.md": "<a>\n\n@docs/guide.md\n</a>\n"}),
    "nested file": ({"web/AGENTS.md": "Use React.\n", **CLAUDE}, {"web/CLAUDE.md": "@AGENTS.md\n"}),
    "not for one person's file": ({"web/AGENTS.md": "Use React.\n", "CLAUDE.local.md": "Use port 1.\n"}, {}),
    "from a host's folder": (
        {".claude/CLAUDE.md": "Be brief.\n", **RULES}, {".claude/CLAUDE.md": "Be brief.\n\n@../AGENTS.md\n"}),
    "agent copied to Gemini CLI": (
        {GEMINI_AGENT: page("tools: Read, Grep # few", "color: blue", "tags:", "  - a", "max_turns: 3")},
        {GEMINI_AGENT: page("tools: [read_file, grep_search] # few", "# color: blue", "# tags:", "#   - a", "max_turns: 3")}),
    "list of tools": (
        {GEMINI_AGENT: page("tools:", "  - Bash", "  - glob")}, {GEMINI_AGENT: page("tools: [run_shell_command, glob]")}),
    "list in brackets": ({GEMINI_AGENT: page('tools: ["Edit"]')}, {GEMINI_AGENT: page("tools: [replace]")}),
    "agent copied to OpenCode": ({".opencode/agent/a.md": page("color: blue")}, {".opencode/agent/a.md": page("# color: blue")}),
    "a narrow tool is not widened": ({GEMINI_AGENT: page("tools: Bash(git log)")}, {}),
    "a restriction is not dropped": ({GEMINI_AGENT: page("disallowedTools: Bash")}, {}),
    "mark-up is left alone": ({"GEMINI.md": "Read **@docs/guide.md**.\n"}, {}),
    "a full file is left alone": ({"CLAUDE.md": f"Read AGENTS.md.\n{LONG}", **RULES}, {}),
}
# fmt: on


@each(FAULTS)
def test_fault(case):
    files, rule, severity, words = case
    path, text = next(iter(files.items()))
    sandbox = loading(files)
    [finding] = sandbox.findings()
    assert (finding.path, finding.rule, finding.severity) == (path, rule, severity)
    assert words in finding.message
    if marks := marked_spans(text):
        assert [sandbox.view.document(path).lines.span(finding.range)] == marks


@each(SOUND)
def test_look_alike(case):
    assert loading(case).findings() == []


@each(FIXES)
def test_fix(case):
    files, changes = case
    sandbox = loading(files | GUIDE)
    assert sandbox.loud()
    sandbox.fix(unsafe=True)
    assert sandbox.texts() == files | GUIDE | changes
    assert bool(sandbox.loud()) == (not changes)


def test_the_text_of_a_link_is_not_respelt():
    [finding] = loading({"GEMINI.md": "Read [@docs/guide.md](docs/guide.md).\n", **GUIDE}).findings()
    assert finding.fix is None


def test_a_tree_of_hidden_files_is_one_warning():
    sandbox = loading({f"{folder}/AGENTS.md": "Use React.\n" for folder in ("a/b", "c", "d")} | CLAUDE)
    assert sandbox.rules() == ["HL-02"] * 3 and sandbox.loud() == [("HL-02", "c/AGENTS.md")]
    assert "2 more files" in sandbox.findings("c/AGENTS.md")[0].message
    sandbox.write("c/CLAUDE.md", "@AGENTS.md\n")
    assert sandbox.loud() == [("HL-02", "d/AGENTS.md")]


def test_the_chain_is_flagged_at_the_cut_and_follows_the_file_above():
    sandbox = loading({"AGENTS.md": KILOBYTE * 20, "api/AGENTS.md": KILOBYTE * 20})
    assert [found.range.line for found in sandbox.findings()] == [12 * 64]
    sandbox.write("AGENTS.md", KILOBYTE)
    assert sandbox.findings() == []


def test_configured_hosts_replace_the_signs():
    files = {"AGENTS.md": f"@docs/guide.md\n\n{KILOBYTE * 33}", **GUIDE}
    assert [rule for rule, _ in loading(files, hosts=("codex",)).loud()] == ["HL-01", "SZ-01"]
    assert loading(files | CODEX, hosts=("claude",)).findings() == []


def test_a_suppression_of_the_older_rule_still_holds():
    files = {"CLAUDE.md": "<!-- skill-lsp: ignore-file WF-06 -->\n\nBe brief.\n", **RULES}
    assert Sandbox(files, select="HL,WF-06").findings() == []


@pytest.mark.parametrize(
    ("link", "target"),
    [(".claude/skills", "../.agents/skills"), (".claude/skills/pack", "../../.agents/skills/pack")],
)
def test_symlinks_share_skills_and_memory(tmp_path, link, target):
    write_files(tmp_path, {SHARED: page(), **RULES, **CODEX})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [found["rule"] for found in check_json(tmp_path, "--select", "HL")] == ["HL-06"]
    (tmp_path / link).parent.mkdir(parents=True)
    (tmp_path / link).symlink_to(target)
    assert check_json(tmp_path, "--select", "HL") == []


def test_a_script_may_fill_an_ignored_folder_of_skills(tmp_path):
    write_files(tmp_path, {f"web/{SHARED}": page(), **CLAUDE})
    assert [found["rule"] for found in check_json(tmp_path, "--select", "HL")] == ["HL-06"]
    write_files(tmp_path, {".gitignore": ".claude/skills/\n"})
    assert check_json(tmp_path, "--select", "HL") == []


def test_an_agent_that_two_hosts_share_is_not_rewritten_for_one(tmp_path):
    write_files(tmp_path, {".claude/agents/a.md": page("tools: Read"), **GEMINI})
    (tmp_path / ".gemini").mkdir()
    (tmp_path / ".gemini/agents").symlink_to("../.claude/agents")
    found = check_json(tmp_path, "--select", "HL-07")
    assert [(each["severity"], each["fix"]) for each in found] == [("warning", None)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tools: Read, glob # Enough", "tools: [read_file, glob] # Enough"),
        ("tools: all", "tools: all"),
        ("tools: read, grep", "tools: read, grep"),
        (
            "tools:\n  - Read # Sources\n# - Bash\n  - Glob # Names",
            "tools: [read_file, glob]\n# tools:\n#   - Read # Sources\n# - Bash\n#   - Glob # Names",
        ),
    ],
)
def test_rewriting_tools_loses_no_comment_and_invents_no_tool(before, after):
    sandbox = loading({".gemini/agents/a.md": page(before)})
    assert sandbox.rules() == ["HL-07"]
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[".gemini/agents/a.md"] == page(after)


@pytest.mark.parametrize("ending", ["", "\n---\n\nPin: it: down\n"])
def test_a_long_closing_line_is_named_and_shortened(ending):
    sound = page() + ending
    sandbox = loading({SHARED: sound.replace("\n---\n", "\n------\n", 1), **CODEX, **COPILOT})
    [found] = sandbox.findings()
    assert sandbox.flagged(found) == "------"
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[SHARED] == sound


@pytest.mark.parametrize(("name", "rules"), [("agent--sort", []), ("agent--weigh", ["HL-06"])])
def test_a_generated_copy_may_have_its_kind_before_its_name(name, rules):
    plugin = {
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        "kit/agents/sort.md": page(name="name: sort"),
    }
    assert Sandbox({f".agents/skills/{name}/SKILL.md": page(), **plugin, **CLAUDE}, "HL").rules() == rules


@pytest.mark.parametrize(("copies", "rules"), [(1, ["HL-06"]), (2, [])])
def test_a_folder_that_is_mostly_copies_is_generated(copies, rules):
    plugin = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', **skills(copies, "kit")}
    assert Sandbox(skills(copies + 1, ".agents") | plugin | CLAUDE, "HL-06").rules() == rules
