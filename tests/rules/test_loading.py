"""Why a file will never load: each fault gives one finding, and each look-alike gives none."""

import json

import pytest

from support.workspaces import Sandbox, marked_spans

SKILL = ".claude/skills/pack/SKILL.md"
AGENT = ".claude/agents/packer.md"
COMMAND = ".claude/commands/pack.md"
PORTABLE = ".agents/skills/pack/SKILL.md"
ABOUT = "description: Packs pears for shipping."
PLUGIN = {".claude-plugin/plugin.json": '{"name": "depot"}'}


def page(*fields, body="Wrap each pear."):
    return "\n".join(["---", *fields, "---", "", "# Pack", "", body, ""])


def agent(*fields):
    return page("name: packer", ABOUT, *fields)


def manifest(**fields):
    return {".claude-plugin/plugin.json": json.dumps({"name": "depot", **fields})}


def with_arguments(body):
    return page(ABOUT, "argument-hint: <crate>", body=body)


def each(table):
    return pytest.mark.parametrize("case", table.values(), ids=table)


def loading(files, **settings):
    return Sandbox(files, select="LD,SA001", **settings)


# The subject comes first. Each row: files, rule, severity, words of the message.
# fmt: off
FAULTS = {
    "loose skill": ({".claude/skills/pack.md": page(ABOUT)}, "LD-01", "warning", SKILL),
    "loose skill without fields": ({".claude/skills/pack.md": "# Pack\n\nWrap.\n"}, "LD-01", "warning", SKILL),
    "lower-case skill.md": ({".claude/skills/pack/skill.md": page(ABOUT)}, "LD-01", "warning", SKILL),
    "skill named as its folder": ({".claude/skills/pack/pack.md": page(ABOUT)}, "LD-01", "warning", SKILL),
    "grouped skill": ({".claude/skills/fruit/pack/SKILL.md": page(ABOUT)}, "LD-01", "warning", SKILL),
    "singular folder": ({".claude/skill/pack/SKILL.md": page(ABOUT)}, "LD-01", "warning", SKILL),
    "skill with no folder": ({".claude/skills/SKILL.md": page(ABOUT)}, "LD-01", "warning", "folder of its own"),
    "skill by the manifest": (
        {".claude-plugin/skills/pack/SKILL.md": page(ABOUT), **PLUGIN}, "LD-01", "warning", "at skills/pack/SKILL.md"),
    "hooks by the manifest": (
        {".claude-plugin/hooks.json": '{"hooks": {}}', **PLUGIN}, "LD-01", "warning", "hooks/hooks.json"),
    "local memory": ({".claude/CLAUDE.local.md": "# Mine\n\nUse port 1.\n"}, "LD-01", "warning", "at CLAUDE.local.md"),
    "memory in lower case": ({"claude.md": "# Depot\n\nRun make.\n"}, "LD-01", "warning", "CLAUDE.md"),
    "Cursor rule as .md": ({".cursor/rules/pack.md": page("alwaysApply: true")}, "LD-01", "warning", "pack.mdc"),
    "Copilot instructions as .md": (
        {".github/instructions/pack.md": page('applyTo: "**"')}, "LD-01", "warning", "pack.instructions.md"),
    "agent that the manifest omits": (
        {"agents/packer.md": agent(), "agents/b.md": page(ABOUT), **manifest(agents=["./agents/b.md"])},
        "LD-01", "info", "omits"),
    "indented key": ({SKILL: page(ABOUT, "", "  Kinds: pears")}, "LD-02", "error", "without any of its fields"),
    "open quote": ({AGENT: page("name: packer", 'description: "Packs')}, "LD-02", "error", "skips the agent"),
    "prose read as keys": (
        {AGENT: agent("<example>", "Context: a", "user: b", "user: c", "</example>")}, "LD-02", "error", "needs a >"),
    "plugin agent": ({"agents/a.md": agent("tools: [Read"), **PLUGIN}, "LD-02", "error", "under its file's name"),
    "no colon": ({AGENT: agent("«model sonnet»")}, "LD-02", "error", "model has no colon"),
    "wrapped sentence": ({AGENT: agent("«model answers first.»")}, "LD-02", "error", "needs a >"),
    "never closed": ({AGENT: "---\nname: packer\n\nWrap each pear.\n"}, "LD-02", "error", "no closing"),
    "never opened": ({AGENT: agent()[4:]}, "LD-02", "error", "no opening"),
    "after a comment": ({AGENT: "<!-- draft -->\n" + agent()}, "LD-02", "error", "very top"),
    "after a title": ({SKILL: "# Pack\n\n" + page(ABOUT)}, "LD-02", "error", "very top"),
    "junk before a tolerated value": ({SKILL: page("pears", "description: Use: now")}, "LD-02", "error", "not a key"),
    "bare glob": ({".claude/rules/a.md": page("paths: **/*.ts")}, "LD-02", "warning", "Quote"),
    "colon for a strict host": ({PORTABLE: page("name: pack", "description: Use: now")}, "LD-02", "error", "rejects"),
    "colon": ({SKILL: page("description: Use when: packing")}, "LD-03", "info", "colon"),
    "quote, then brackets": ({COMMAND: page('argument-hint: "<crate>" [size]')}, "LD-03", "info", "closing quote"),
    "quoted tools": ({COMMAND: page('allowed-tools: "Bash(ls*)", Read')}, "LD-03", "warning", "name no tool"),
    "two brackets": ({COMMAND: page("argument-hint: [crate] [size]")}, "LD-03", "info", "bracket"),
    "hash": ({SKILL: page("description: Packs order «#7 and later ones.»")}, "LD-04", "warning", "comment"),
    "hash as a word": ({SKILL: page("description: Counts the «# of pears.»")}, "LD-04", "warning", "comment"),
    "hash first": ({AGENT: page("name: packer", "description: «#1 packer»")}, "LD-04", "warning", "comment"),
    "repeated key": ({AGENT: agent("«model»: opus", "model: haiku")}, "LD-04", "warning", "line 5"),
    "repeated event": (
        {".claude/settings.json": '{"hooks": {«"Stop"»: [{}], "Stop": []}}'}, "LD-04", "warning", "lost"),
    "agent without description": ({AGENT: page("name: packer")}, "LD-05", "error", "skips"),
    "empty description": ({AGENT: page("name: packer", "«description»:")}, "LD-05", "error", "no description"),
    "agent without fields": ({AGENT: "# Packer\n\nWrap.\n"}, "LD-05", "warning", "documentation"),
    "skill without description": ({SKILL: page("name: pack")}, "LD-05", "warning", "first paragraph"),
    "portable skill without name": ({PORTABLE: page(ABOUT)}, "LD-05", "error", "no name"),
    "nameless plugin": ({".claude-plugin/plugin.json": '{"version": "1"}'}, "LD-05", "error", "no name"),
    "allowedTools": ({AGENT: agent("«allowedTools»: Read")}, "LD-06", "warning", "every tool"),
    "misspelled description": ({AGENT: page("name: packer", "«descripton»: Packs.")}, "LD-06", "error", "description"),
    "underscore": ({COMMAND: page("«argument_hint»: <crate>")}, "LD-06", "warning", "argument-hint"),
    "agent's field": ({SKILL: page(ABOUT, "«maxTurns»: 3")}, "LD-06", "warning", "of agents"),
    "Cursor's field": ({".claude/rules/a.md": page('«globs»: "*.ts"')}, "LD-06", "warning", "paths"),
    "Claude's field": ({".cursor/rules/a.mdc": page('«paths»: "*.ts"')}, "LD-06", "warning", "globs"),
    "invented field": ({SKILL: page(ABOUT, "«triggers»: [pack]")}, "LD-06", "hint", "metadata"),
    "ignored in plugins": ({"agents/a.md": agent("«permissionMode»: plan"), **PLUGIN}, "LD-06", "warning", "plugin"),
    "agent beside a plugin's only skill": (
        {"agents/a.md": agent("«allowed-tools»: Read"), "SKILL.md": page(ABOUT), **PLUGIN}, "LD-06", "warning", "tools"),
    "not a boolean": ({SKILL: page(ABOUT, "user-invocable: «flase»")}, "LD-07", "warning", "mean false"),
    "outside the set": ({AGENT: agent("memory: «global»")}, "LD-07", "warning", "user, project, local"),
    "list for text": ({SKILL: page("description: «[packing]»")}, "LD-07", "warning", "takes text"),
    "colon in a name": ({AGENT: page("name: «depot:packer»", ABOUT)}, "LD-07", "warning", "colon"),
    "open bracket": ({".claude/rules/a.md": page('paths: «"app/[id/*"»')}, "LD-07", "warning", "nothing"),
    "unknown tool": ({AGENT: agent("tools: Bash(git log *), «grep»")}, "LD-07", "warning", "mean Grep"),
    "short typo": ({AGENT: agent("tools: «Bsh»")}, "LD-07", "warning", "mean Bash"),
    "tool that may be new": ({AGENT: agent("tools: Read, «Teleport»")}, "LD-07", "hint", "no built-in tool"),
    "another host's tool": ({"agents/a.md": agent("tools: «read»")}, "LD-07", "hint", "mean Read"),
    "a plugin's agent for Copilot": (
        {"agents/a.agent.md": agent("tools: [«read», edit]", "disable-model-invocation: true"), **PLUGIN},
        "LD-07", "info", "no tool read and edit"),
    "misspelled colour": ({AGENT: agent("color: «purpel»")}, "LD-07", "hint", "mean purple"),
    "model that may be new": ({AGENT: agent("model: «ballad»")}, "LD-07", "hint", "no model alias"),
    "unknown model": ({AGENT: agent("model: «sonet»")}, "LD-07", "warning", "mean sonnet"),
    "hidden command": ({COMMAND: page(ABOUT), SKILL: page(ABOUT)}, "LD-08", "warning", "hides this command"),
    "cents": ({SKILL: with_arguments("A crate is «$2.50».")}, "LD-09", "warning", "3 or more"),
    "rate": ({COMMAND: page(body="Pack $ARGUMENTS at «$5»/month.")}, "LD-09", "warning", "$5"),
    "large price": ({COMMAND: page(body="Pack $ARGUMENTS for «$14.99».")}, "LD-09", "info", "15 or more"),
    "span that ends in a mark": ({SKILL: page(ABOUT, body="Put `soft «!`» on top of `hard`.")}, "LD-10", "warning", "on top"),
    "syntax on show": ({COMMAND: page(body="Write `` «!`»date` `` for that.")}, "LD-10", "warning", '"date"'),
    "manual skill": (
        {AGENT: agent("skills: «pack»"), SKILL: page(ABOUT, "disable-model-invocation: yes")},
        "LD-11", "warning", "not preloaded"),
    "absent skill": ({AGENT: agent("skills: [«weigh»]")}, "LD-11", "info", "no skill weigh"),
    "other name": ({PORTABLE: page("name: «wrap»", ABOUT)}, "LD-12", "warning", "folder's"),
    "label": ({SKILL: page("name: «Pack Pears»", ABOUT)}, "LD-12", "info", "lower-case"),
    "long description": ({PORTABLE: page("name: pack", "«description»: " + "a" * 1025)}, "LD-12", "warning", "1,025"),
    "comment in JSON": ({".claude/settings.json": '{\n«//» mine\n"model": "opus"}'}, "LD-13", "error", "no comments"),
    "list for a manifest": ({".claude-plugin/plugin.json": "[]"}, "LD-13", "error", "one JSON object"),
    "unknown event": (
        {"hooks/hooks.json": '{"hooks": {«"PreToolCall"»: []}}', **PLUGIN}, "LD-13", "warning", "never run"),
    "event outside hooks": ({".claude/settings.json": '{«"Stop"»: []}'}, "LD-13", "warning", '"hooks" key'),
    "event of a skill": ({SKILL: page(ABOUT, "hooks:", "  «preToolUse»: []")}, "LD-13", "warning", "mean PreToolUse"),
}

LOOK_ALIKES = {
    "OpenCode's agent in a source tree": {"agents/a.md": page(ABOUT, "mode: subagent", "tools:", "  bash: false")},
    "tools that lists hosts": {SKILL: page(ABOUT, "tools: [claude, cursor]")},
    "bookkeeping": {SKILL: page(ABOUT, "version: 1.0.0", "author: depot", "last_updated: today", "origin: kit")},
    "Copilot's agent in a source tree": {"agents/qa.agent.md": page('name: "QA: Lead"', ABOUT, "user-invocable: false")},
    "notes of a skill that is no plugin": {"agents/a.md": page("allowed-tools: Read"), "SKILL.md": page(ABOUT)},
    "skill without a name": {SKILL: page(ABOUT)},
    "Claude Code's own fields": {
        SKILL: page(ABOUT, "when_to_use: x", "arguments: [a]", "argument-hint: [a]", "context: fork", "agent: Plan",
                    "background: OFF", "effort: max", "user-invocable: yes", "model: claude-opus-4-1")},
    "newer names": {AGENT: agent("omitClaudeMd: true", "hooks:", "  PreModelSwitch: []")},
    "tools with rules": {
        SKILL: page(ABOUT, "allowed-tools: Monitor Workflow Task Bash(echo $(date) now) mcp__depot__*")},
    "byte order mark and CRLF": {AGENT: b"\xef\xbb\xbf" + agent().replace("\n", "\r\n").encode()},
    "list of globs": {".claude/rules/db/a.md": page("paths:", '  - "db/**/*.{sql,ddl}"', '  - "app/[id]/*"')},
    "Cursor's bare globs": {".cursor/rules/a.mdc": page("description: Use: #1", "globs: **/*.ts", "alwaysApply: false")},
    "unknown host": {".kiro/agents/a.md": page("tools: [x", "colour: 3"), ".opencode/commands/a.md": page("x: 1")},
    "other Markdown in .github": {".github/prompts/triage.md": page("temperature: [")},
    "host's extra field": {PORTABLE: page("name: pack", ABOUT, "owner: depot", "tools: x")},
    "grouped source skills": {"skills/fruit/pack/SKILL.md": page(ABOUT), "skills/nuts/pack/SKILL.md": page(ABOUT)},
    "group in the manifest": {"skills/fruit/pack/SKILL.md": page(ABOUT), **manifest(skills=["./skills/fruit"])},
    "listed by the manifest": {".claude-plugin/agents/a.md": agent(), **manifest(agents="./.claude-plugin/agents")},
    "shared material": {
        SKILL: page(ABOUT, body="See [sizes](../sizes.md)."), ".claude/skills/sizes.md": "# Sizes\n",
        ".claude/skills/INDEX.md": "# Index\n", ".claude/skills/common/tone.md": "# Tone\n"},
    "template in a skill": {SKILL: page(ABOUT), ".claude/skills/pack/template/SKILL.md": page("name: New Skill")},
    "imported local memory": {"CLAUDE.md": "@.claude/CLAUDE.local.md\n", ".claude/CLAUDE.local.md": "# Mine\n"},
    "notes among agents": {".claude/agents/notes/tone.md": "# Tone\n", "agents/plain.md": "# Plain\n"},
    "plugin agent without a name": {"agents/packer.md": page(ABOUT), **PLUGIN},
    "one name in two scopes": {AGENT: agent(), "app/" + AGENT: agent()},
    "comment": {SKILL: page("description: Packs pears. # keep it short")},
    "hash in a word": {SKILL: page("description: Packs C# projects.")},
    "fields in a fence": {COMMAND: "# Pack\n\n```\n---\ndescription: x\n---\n```\n"},
    "arguments": {SKILL: with_arguments("Pack $1. Save $1/$2, $1.md and v$1.10, $2 per page, at \\$0.75 or $300.")},
    "arguments in paths": {SKILL: with_arguments("Write out/$1/day and $1/call-log.md.")},
    "price without arguments": {SKILL: page(ABOUT, body="A crate is $2.50.")},
    "meant commands": {COMMAND: page(body="Mark `ripe!` or `!`, then `x`.\n\nToday is !`date` in !`pwd`.")},
    "empty settings": {".claude/settings.json": ""},
}
# fmt: on


@each(FAULTS)
def test_fault_gives_one_finding(case):
    files, rule, severity, words = case
    path, text = next(iter(files.items()))
    sandbox = loading(files)
    findings = [each for each in sandbox.findings() if each.rule != "LD-03" or rule == "LD-03"]
    assert [(each.path, each.rule, each.severity) for each in findings] == [(path, rule, severity)]
    assert words in findings[0].message
    if marks := marked_spans(text):
        assert [sandbox.view.document(path).lines.span(findings[0].range)] == marks


@each(FAULTS)
def test_fixes_settle_and_add_no_finding(case):
    sandbox = loading(case[0])
    before = set(sandbox.rules())
    sandbox.fix(unsafe=True)
    assert set(sandbox.rules()) <= before
    assert sandbox.fix(unsafe=True) == []


@each(LOOK_ALIKES)
def test_look_alike_is_left_alone(case):
    assert loading(case).findings() == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("tools: Read, Grpe", "tools: Read, Grep"),
        ("tools: [Raed, web_fetch]", "tools: [Read, WebFetch]"),
        ("model: sonet", "model: sonnet"),
        ("model sonnet", "model: sonnet"),
        ("model:sonnet", "model: sonnet"),
        ("model = sonnet", "model: sonnet"),
        ("  model: sonnet", "model: sonnet"),
        ("tools Read, Grep", "tools: Read, Grep"),
    ],
)
def test_a_slip_is_mended(written, meant):
    sandbox = loading({AGENT: agent(written)})
    sandbox.fix(unsafe=True)
    assert (sandbox.texts()[AGENT], sandbox.findings()) == (agent(meant), [])


def test_a_slip_in_the_first_field_is_mended():
    sandbox = loading({AGENT: agent().replace("name: ", "name ")})
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[AGENT] == agent()


def test_a_broken_map_is_not_called_text():
    [finding] = loading({AGENT: agent("hooks:", "  Stop:", "    - command: echo a: b")}).findings()
    assert finding.rule == "LD-02" and "needs a >" not in finding.message


def test_one_bad_value_hides_no_other_key():
    sandbox = loading(
        {AGENT: page("name: packer", 'description: "Packs', "allowed-tools: Read", "memory: all")}
    )
    assert sandbox.rules() == ["LD-02", "LD-06", "LD-07"]


@pytest.mark.parametrize("value", ['Say: "hi"', "It's: here", 'It\'s: "a\\nb"', "Order: #7"])
def test_quoting_keeps_the_value(value):
    sandbox = loading({SKILL: page(f"description: {value}", "# a comment")})
    sandbox.fix()
    frontmatter = sandbox.view.document(SKILL).frontmatter
    assert (frontmatter.fault, frontmatter.fields.string("description")) == (None, value)


def test_a_moved_skill_takes_its_files_and_keeps_its_links():
    sandbox = loading(
        {
            ".claude/skills/fruit/pack/SKILL.md": page(ABOUT, body="See [sizes](sizes.md)."),
            ".claude/skills/fruit/pack/sizes.md": "# Sizes\n",
            "CLAUDE.md": "See [packing](.claude/skills/fruit/pack/SKILL.md).\n",
        }
    )
    sandbox.fix(unsafe=True)
    texts = sandbox.texts()
    assert set(texts) == {SKILL, ".claude/skills/pack/sizes.md", "CLAUDE.md"}
    assert f"({SKILL})" in texts["CLAUDE.md"]


def test_a_folder_of_ignored_cursor_rules_is_one_warning():
    sandbox = loading({f".cursor/rules/{name}.md": page("alwaysApply: true") for name in "abc"})
    assert [finding.severity for finding in sandbox.findings()] == ["warning", "info", "info"]


def test_a_copy_that_its_plugin_does_not_load_gets_only_advice():
    files = {f"{folder}skills/pack/SKILL.md": page("maxTurns: 3") for folder in ("", "docs/fi/")}
    sandbox = loading(files | PLUGIN)
    assert len(sandbox.findings()) == 4
    assert {path for _, path in sandbox.loud()} == {"skills/pack/SKILL.md"}


def test_a_move_replaces_nothing():
    [finding] = loading({".claude/skills/pack.md": page(ABOUT) + "Pin.\n", SKILL: page(ABOUT)}).findings()
    assert finding.fix is None and "is taken" in finding.message


def test_a_bulk_fix_never_turns_a_restriction_into_an_approval():
    sandbox = loading({SKILL: page(ABOUT, "tools: Bash")})
    assert sandbox.rules() == ["LD-06"]
    assert sandbox.fix(unsafe=True) == []


def test_known_names_admit_what_is_newer():
    files = {AGENT: agent("tools: Weigh", "sandbox: on", "hooks:", "  Landed: []")}
    assert len(loading(files).findings()) == 3
    assert loading(files, known_names=("Weigh", "sandbox", "Landed")).findings() == []


def test_a_clash_follows_the_other_file():
    sandbox = loading({AGENT: agent(), ".claude/agents/b.md": agent()})
    assert sandbox.rules() == ["LD-08", "LD-08"]
    sandbox.write(".claude/agents/b.md", page("name: other", ABOUT))
    assert sandbox.rules() == []


def test_invalid_json_is_its_file_s_only_finding():
    assert Sandbox({".claude-plugin/plugin.json": '{"skills": "./none",}'}).rules() == ["LD-13"]


RANDOM = "k7Qm2Vd9Rb4Wn8Zc3Hs6Lp1Gy5Jf0Ta9Ue2N"


@pytest.mark.parametrize(
    "token",
    [
        f"ghp_{RANDOM}",
        f"sk-ant-api03-{RANDOM}",
        "AKIA" + RANDOM[:16].upper(),
        f"xoxb-123456789012-{RANDOM}",
        f"-----BEGIN PRIVATE KEY-----\n{RANDOM}{RANDOM[::-1]}\n",
    ],
    ids=range(5),
)
def test_a_secret_is_reported_but_not_quoted(token):
    [finding] = loading({"CLAUDE.md": f"# Depot\n\n```\n{token}\n```\n"}).findings()
    assert (finding.rule, finding.severity) == ("SA001", "error")
    assert RANDOM[:6].lower() not in finding.message.lower()


@pytest.mark.parametrize(
    "sample",
    [
        "ghp_" + "x" * 36,
        "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789",
        "sk-ant-api03-paste-the-key-from-the-console",
        "sk-proj-YOUR_KEY_GOES_HERE_0192837465",
        "AKIA" + "Q7M2VD9RBEXAMPLE",
        "npm_" + "a1" * 18,
        f"sk-ant-{RANDOM}...",
    ],
    ids=range(7),
)
def test_an_evident_sample_is_left_alone(sample):
    assert loading({"CLAUDE.md": f"# Depot\n\nSet it to {sample} first.\n"}).findings() == []


def test_a_token_belongs_in_local_settings_only():
    text = json.dumps({"env": {"GH": f"ghp_{RANDOM}"}})
    sandbox = loading({".claude/settings.json": text, ".claude/settings.local.json": text})
    assert sandbox.loud() == [("SA001", ".claude/settings.json")]


@pytest.mark.parametrize(
    ("path", "when"),
    [
        ("CLAUDE.md", "every conversation"),
        (".claude/CLAUDE.md", "every conversation"),
        ("web/CLAUDE.md", "in web/"),
    ],
)
def test_a_long_memory_file_is_told_when_it_loads(path, when):
    [finding] = Sandbox({path: "Wrap each pear.\n" * 201}, select="SZ-01").findings()
    assert when in finding.message


@pytest.mark.parametrize(
    ("name", "body", "is_reported"),
    [
        ("crate-sizes.md", "- `crate-sizes`: how many fit", False),
        ("sizes.md", "```\nnotes/\n  sizes.md\n```", False),
        ("_template.md", "Wrap each pear.", False),
        ("sizes.md", "Mind the sizes.", True),
        ("crate-sizes.md", "- `old-crate-sizes`", True),
    ],
)
def test_a_skill_may_list_its_files_by_name(name, body, is_reported):
    files = {SKILL: page(ABOUT, body=body), f".claude/skills/pack/notes/{name}": "# Sizes\n"}
    assert Sandbox(files, select="REF-13").rules() == ["REF-13"] * is_reported
