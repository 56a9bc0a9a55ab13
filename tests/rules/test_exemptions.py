"""What is meant and so not reported, each beside the fault that it resembles."""

import pytest

from support.orchard import (
    AGENTS,
    AN_APP,
    ASH,
    CODE,
    COMMAND,
    ELM,
    GUIDE_TO_SKILLS,
    INSTALLED,
    KIT,
    LAYERED,
    LAYOUT,
    NAMED,
    NESTED,
    PERMISSIVE,
    PLUGIN,
    PRELOADS,
    SCRIPTS,
    hooks,
    in_a_projects_skill,
    naming,
    page,
    reader,
    severities,
    skill,
    twins,
)
from support.renames import prompt

MOULD = "kasalarını her ambarda sayar, tartar, etiketler, sonra hepsini günlük deftere yazar."
PASSWORD = "password: 7f3k9Qm2Vd" + "4Rb8Wn1Zc6"
SERVERS_PASSWORD = "[mcp_servers.a.env]\n" + PASSWORD.replace(": ", ' = "') + '"\n'

SILENCED = {
    "a note on a command's argument": (
        "LD-06",
        skill(fields="argument: The barn to count\n"),
        skill(fields="argumnets: barn\n"),
    ),
    "a nested Cursor rule whose glob starts at the root": (
        "ST-04",
        {"apps/web/.cursor/rules/a.mdc": "---\nglobs: apps/web/src/**\n---\nPin.\n", "apps/web/src/a.ts": ""},
        {"apps/web/.cursor/rules/a.mdc": "---\nglobs: apps/web/lib/**\n---\nPin.\n", "apps/web/src/a.ts": ""},
    ),
    "a sub-skill that is named like a skill": (
        "REF-05",
        PLUGIN | skill("Use `orchard:crate-count`.") | {"skills/ash/subskills/crate-count.md": COMMAND},
        PLUGIN | skill("Use `orchard:crate-count`.") | {"docs/subskills/crate-count.md": COMMAND},
    ),
    "a script under the name that chezmoi gives it": (
        "REF-04",
        skill("Run `scripts/a.sh`.", "dot_claude/skills/ash/SKILL.md")
        | {"dot_claude/skills/ash/scripts/executable_a.sh": ""},
        skill("Run `scripts/a.sh`.") | {"skills/ash/scripts/executable_a.sh": ""},
    ),
    "a skill that is switched off": (
        "SK-01",
        {".claude/skills/ash/SKILL.md.disabled": "", ".claude/skills/ash/steps.md": COMMAND},
        {".claude/skills/ash/steps.md": COMMAND},
    ),
    "a glob for a folder that is filled later": (
        "ST-04",
        {".claude/rules/a.md": "---\npaths: ['journal/**/*.md']\n---\nPin.\n", "journal/.gitkeep": ""},
        {".claude/rules/a.md": "---\npaths: ['journal/**/*.md']\n---\nPin.\n", "journal/a.txt": ""},
    ),
    "descriptions from one mould, in another language": (
        "DS-03",
        twins(f"Dişbudak {MOULD}") | {ELM: twins(f"Karaağaç {MOULD}")[ELM]},
        twins(f"Dişbudak {MOULD}"),
    ),
    "a product's documentation among the references": (
        "REF-02",
        page("[Barns](barns.md)\n", "skills/ash/references/kiln-docs/api/a.md"),
        page("[Barns](barns.md)\n", "skills/ash/references/kiln/api/a.md"),
    ),
    "another tool's playbook": (
        "PB001",
        {"a.playbook.md": '+++\nid = "a"\n+++\n\nLog each of the crates.\n'},
        {"a.playbook.md": "Log each of the crates.\n"},
    ),
    "a tool's own file that is named after a host": (
        "CF-03",
        {"variants/opencode.json": '{"$schema": "./variant.schema.json", "agents": {}}'},
        {"web/opencode.json": '{"$schema": "https://opencode.ai/config.json", "agents": {}}'},
    ),
    "a template among the skills": (
        "LD-01",
        {".claude/skills/SKILL_TEMPLATE.md": prompt("ash")},
        {".claude/skills/ash.md": prompt("ash")},
    ),
    "the skills of a benchmark's run": (
        "REF-04",
        skill("See `references/a.md`.", f"benchmarks/runs/7/{INSTALLED}"),
        skill("See `references/a.md`.", f"benchmarks/{INSTALLED}"),
    ),
    "a password in the sample of an agent's prompt": (
        "CF-07",
        {".codex/agents/a.toml": f"developer_instructions = '''\n```yaml\n{PASSWORD}\n```\n'''\n"},
        {".codex/agents/a.toml": f"developer_instructions = '''\n```yaml\n```\n{PASSWORD}\n'''\n"},
    ),
    "a list of globs that asks for every file": (
        "LD-06",
        {".claude/rules/a.md": "---\nglobs: ['**/*']\n---\nPin.\n"},
        {".claude/rules/a.md": "---\nglobs: ['src/**']\n---\nPin.\n"},
    ),
    "a misspelt field that sets the default": (
        "LD-06",
        skill(fields="user_invocable: true\n"),
        skill(fields="user_invocable: false\n"),
    ),
    "a context for an agent, which has one anyway": (
        "LD-06",
        {".claude/agents/a.md": PERMISSIVE.replace("permissionMode: plan", "context: fork")},
        {".claude/agents/a.md": PERMISSIVE.replace("permissionMode: plan", "disable-model-invocation: true")},
    ),
    "a package of a Gradle module": (
        "ST-01",
        naming("Models are in `core/model/`.")
        | {"core/build.gradle.kts": "", "core/src/main/kotlin/ash/model/A.kt": ""},
        naming("Models are in `core/model/`.")
        | {"core/setup.py": "", "core/src/main/kotlin/ash/model/A.kt": ""},
    ),
    "a link from the root of a site": (
        "REF-02",
        skill(path=INSTALLED)
        | {".claude/skills/ash/a.md": "[Barns](/docs/data/barns.md)\n", "docs/a.md": ""},
        skill(path=INSTALLED) | {".claude/skills/ash/a.md": "[Barns](/docs/barns.md)\n", "docs/a.md": ""},
    ),
    "a line about the plugin that was forked": (
        "REF-05",
        PLUGIN | skill("The upstream plugin has `/orchard:rescue`."),
        PLUGIN | skill("The plugin has `/orchard:rescue`."),
    ),
    "a heading that groups the sections of a long outline": (
        "U-05",
        {"CLAUDE.md": "## Checks\n\n" + "".join(f"## Barn {at}\n\nPin.\n\n" for at in range(10))},
        {"CLAUDE.md": "".join(f"## Barn {at}\n\nPin.\n\n" for at in range(10)) + "## Checks\n"},
    ),
    "descriptions that name both skills, each its own first": (
        "DS-03",
        twins("Counts crates in barns: ash, not elm.")
        | {ELM: twins("Counts crates in barns: elm, not ash.")[ELM]},
        twins("Counts crates in barns: ash, not elm."),
    ),
    "a long command that starts its skill": (
        "LD-08",
        PLUGIN | skill() | {"commands/ash.md": "Use your `ash` skill.\n" + COMMAND * 2},
        PLUGIN | skill() | {"commands/ash.md": "Use your `elm` skill.\n" + COMMAND * 2},
    ),
    "the tools of another runtime": (
        "LD-06",
        skill(fields="tools: [read, exec]\n"),
        skill(fields="tools: [Read, Bash]\n"),
    ),
    "a command of the plugin that was forked": (
        "REF-05",
        PLUGIN | skill("Run `/orchard:rescue` (upstream)."),
        PLUGIN | skill("Run `/orchard:rescue` (slow)."),
    ),
    "a command's own name": (
        "REF-05",
        NAMED | {"commands/a.md": "---\nname: /orchard:pick-pears\n---\nGo.\n"},
        NAMED | {"commands/a.md": "---\ndescription: Run /orchard:pick-pears\n---\nGo.\n"},
    ),
    "two stubs of retired skills": (
        "DS-03",
        twins("Deprecated: use the barn skill to count ripe pears."),
        twins("Weekly: use the barn skill to count ripe pears."),
    ),
    "a file that was merged into another": (
        "ST-01",
        naming("- `src/barn.py` merged into `src/a.py`"),
        naming("- `src/barn.py` calls into `src/a.py`"),
    ),
    "a folder that is said to be empty": (
        "ST-01",
        CODE | {"AGENTS.md": LAYOUT.replace("barn.py", "barn.py  # currently empty")},
        CODE | {"AGENTS.md": LAYOUT.replace("barn.py", "barn.py  # currently slow")},
    ),
    "a script in a long list of what was deleted": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": f"`npm run sort`, {'the crate check, ' * 12}and the tally were deleted.\n"},
        SCRIPTS | {"AGENTS.md": f"`npm run sort`, {'the crate check, ' * 12}and the tally are slow.\n"},
    ),
    "a memory file a little over the advice": (
        "SZ-01",
        {"CLAUDE.md": "Pin.\n" * 300, "web/CLAUDE.md": "Pin.\n" * 600},
        {"CLAUDE.md": "Pin.\n" * 301},
    ),
    "a skill a little over the advice": ("SZ-01", skill("Pin.\n" * 700), skill("Pin.\n" * 750)),
    "a relative hook that runs before any change of folder": (
        "CF-17",
        hooks(SessionStart="a.sh") | {".claude/bin/a.sh": ""},
        hooks(Stop="a.sh") | {".claude/bin/a.sh": ""},
    ),
    "backslashes in a program for Windows": (
        "REF-12",
        {"CLAUDE.md": "Run `bin\\sort.ps1`.\n", "bin/sort.ps1": ""},
        {"CLAUDE.md": "Run `bin\\sort.py`.\n", "bin/sort.py": ""},
    ),
    "no globs under another host's key": (
        "LD-06",
        skill(fields="globs: []\n"),
        skill(fields="globs: [a/*]\n"),
    ),
    "another host's key in a source collection": (
        "LD-06",
        skill(fields="subtask: true\n"),
        skill(path=INSTALLED, fields="subtask: true\n"),
    ),
    "a part that skills share": (
        "LD-01",
        {".claude/skills/_style.md": prompt("style")},
        {".claude/skills/style.md": prompt("style")},
    ),
    "skills that a small word tells apart": (
        "DS-03",
        {
            f"skills/{name}/SKILL.md": f"---\ndescription: Send {how} growers mail about ripe pears.\n---\nGo.\n"
            for name, how in (("tell", "the"), ("tell-all", "all"))
        },
        {
            f"skills/{name}/SKILL.md": "---\ndescription: Send all growers mail about ripe pears.\n---\nGo.\n"
            for name in ("tell", "tell-all")
        },
    ),
    "an assistant's workspace": (
        "HL-02",
        {"CLAUDE.md": "Pin.\n", "bot/AGENTS.md": "Greet.\n", "bot/SOUL.md": "Be kind.\n"},
        {"CLAUDE.md": "Pin.\n", "bot/AGENTS.md": "Greet.\n"},
    ),
    "a module that Go vendors": (
        "REF-02",
        {"tools/vendor/example.org/a/CLAUDE.md": "[A](docs/a.md)\n"},
        {"src/vendor/portal/CLAUDE.md": "[A](docs/a.md)\n"},
    ),
    "a skill that is installed in a home folder": (
        "REF-02",
        skill("[A](a.md)", ".agents/skills/ash/SKILL.md")
        | {".agents/.skill-lock.json": '{"skills": {"ash": {}}}'},
        skill("[A](a.md)", ".agents/skills/ash/SKILL.md")
        | {".agents/.skill-lock.json": '{"skills": {"elm": {}}}'},
    ),
    "a stand-in for a package": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n```sh\ngo test ./src/mypackage\n```\n"},
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n```sh\ngo test ./src/barn\n```\n"},
    ),
    "a place that is denied in Chinese": (
        "ST-01",
        CODE | {"AGENTS.md": "路由在 `src/a.py`（非 `src/barn.py`）\n"},
        CODE | {"AGENTS.md": "路由在 `src/a.py`（和 `src/barn.py`）\n"},
    ),
    "a command for when a file exists": (
        "ST-01",
        CODE
        | {"AGENTS.md": "See `src/a.py`.\n\n```sh\n# If a local barn file exists\npython src/barn.py\n```\n"},
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n```sh\n# Count the crates\npython src/barn.py\n```\n"},
    ),
    "a copy that TypeDoc made": (
        "ST-02",
        SCRIPTS | {"docs/api/_media/CLAUDE.md": "Run `npm run lint`.\n"},
        SCRIPTS | {"docs/api/CLAUDE.md": "Run `npm run lint`.\n"},
    ),
    "an empty folder that Unity knows": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. Jobs are in `src/jobs/`.\n", "src/jobs.meta": ""},
        CODE | {"AGENTS.md": "See `src/a.py`. Jobs are in `src/jobs/`.\n"},
    ),
    "packages with slashes between them": (
        "ST-01",
        {f"p/{name}/a.py": "" for name in ("ash", "elm", "oak")}
        | {"p/fir/AGENTS.md": "It is used by `ash/elm/oak`.\n"},
        {f"p/{name}/a.py": "" for name in ("ash", "oak")}
        | {"p/fir/AGENTS.md": "It is used by `ash/elm/oak`.\n"},
    ),
    "a script of a submodule that is not checked out": (
        "ST-02",
        SCRIPTS | {".gitmodules": "path = web\n", "AGENTS.md": "Run `npm run lint` from `web/`.\n"},
        SCRIPTS | {".gitmodules": "path = web\n", "AGENTS.md": "Run `npm run lint`.\n"},
    ),
    "the tests of skills": (
        "LD-01",
        {".claude/tests/skills/ash.md": "# Test\n\nGo.\n"},
        {".claude/skills/ash.md": "# Test\n\nGo.\n"},
    ),
    "a plugin's workflow script": (
        "REF-05",
        PLUGIN | skill("Run /orchard:sort-crates.") | {"workflows/sort-crates.js": ""},
        PLUGIN | skill("Run /orchard:sort-crates."),
    ),
    "a page of a skill for creating skills": (
        "REF-04",
        skill(path="skills/creating-skills/SKILL.md")
        | {"skills/creating-skills/references/a.md": "Read `references/barns.md`.\n"},
        skill(path="skills/creating-barns/SKILL.md")
        | {"skills/creating-barns/references/a.md": "Read `references/barns.md`.\n"},
    ),
    "a project's settings in a plugin that is rooted there": (
        "CF-04",
        {
            ".claude/.claude-plugin/plugin.json": '{"name": "a"}',
            ".claude/settings.json": '{"env": {"A": "1"}}',
        },
        {"p/.claude-plugin/plugin.json": '{"name": "a"}', "p/settings.json": '{"env": {"A": "1"}}'},
    ),
    "the sources of OpenCode's agents": (
        "LD-05",
        skill(path="opencode/skills/ash/SKILL.md")
        | {"opencode/agents/a.md": "---\ndescription: Counts.\n---\nGo.\n"},
        skill(path="kit/skills/ash/SKILL.md") | {"kit/agents/a.md": "---\ndescription: Counts.\n---\nGo.\n"},
    ),
    "what Agent OS installs": (
        "REF-02",
        {
            "CLAUDE.md": "@.agent-os/instructions/plan.md\n",
            ".agent-os/instructions/plan.md": "[A](../a.md)\n",
        },
        {"CLAUDE.md": "@.agent-os/product/plan.md\n", ".agent-os/product/plan.md": "[A](../a.md)\n"},
    ),
    "a stand-in in capitals": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. It is in `src/YOUR_BARN.py`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py`. It is in `src/BARN.py`.\n"},
    ),
    "a script that is to be added": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": "```sh\nnpm run lint  # to be added\n```\n"},
        SCRIPTS | {"AGENTS.md": "```sh\nnpm run lint  # before a commit\n```\n"},
    ),
    "the manifest of a host's own plugins": (
        "ST-02",
        {".opencode/package.json": "{}", ".opencode/AGENTS.md": "Run `npm run lint`.\n"},
        {".opencode/package.json": "{}", ".opencode/AGENTS.md": "Run `cd .opencode && npm run lint`.\n"},
    ),
    "a sentence with a dash in a plain fence": (
        "ST-03",
        {"Makefile": "all:\n", "AGENTS.md": "```\nmake it pass - GREEN\n```\n"},
        {"Makefile": "all:\n", "AGENTS.md": "```\nmake green\n```\n"},
    ),
    "the settings of a role that Codex is told of": (
        "CF-02",
        {
            ".codex/config.toml": '[agents.a]\nconfig_file = "./agents/a.toml"\n',
            ".codex/agents/a.toml": 'model = "m"\n',
        },
        {
            ".codex/config.toml": '[agents.a]\ndescription = "Sorts."\n',
            ".codex/agents/a.toml": 'model = "m"\n',
        },
    ),
    "a diagram's future files": (
        "ST-01",
        CODE | {"AGENTS.md": LAYOUT.replace("└──", "\n# Future files:\n└──")},
        CODE | {"AGENTS.md": LAYOUT.replace("└──", "\n# Other files:\n└──")},
    ),
    "commands that a program installs": (
        "ST-01",
        CODE | {"app/assets/.claude/commands/a.md": "See `src/a.py`, `src/b.py`, `src/barn.py`.\n"},
        CODE | {"app/web/.claude/commands/a.md": "See `src/a.py`, `src/b.py`, `src/barn.py`.\n"},
    ),
    "a library of documents among sources": (
        "SK-01",
        {"skills/studio/leads/a.md": "# A\n"},
        {".claude/skills/studio/leads/a.md": "# A\n"},
    ),
    "a skill whose scripts an agent runs": (
        "LD-17",
        skill(path=INSTALLED) | reader("Use the `ash` skill. Its scripts are in .claude/skills/ash/scripts."),
        skill(path=INSTALLED) | reader("Use the `ash` skill."),
    ),
    "a skill among a .NET project's fixtures": (
        "LD-05",
        {"tests/Fixtures/skills/ash/SKILL.md": "# Ash\n"},
        {"kits/Fruit/skills/ash/SKILL.md": "# Ash\n"},
    ),
    "a long line that ends the frontmatter": (
        "LD-02",
        {INSTALLED: "---\ndescription: Counts.\n--------\n\nGo.\n"},
        {INSTALLED: "---\ndescription: Counts.\n--\n\nGo.\n"},
    ),
    "the layout that each part follows": (
        "ST-01",
        CODE | {"AGENTS.md": f"Each part follows this:\n\n{LAYOUT}"},
        CODE | {"AGENTS.md": f"The code is here:\n\n{LAYOUT}"},
    ),
    "several scripts in one word": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": "Run `npm run build/watch`.\n"},
        SCRIPTS | {"AGENTS.md": "Run `npm run lint/watch`.\n"},
    ),
    "a nested rule's glob from the root": (
        "ST-04",
        {
            "api/.github/instructions/a.instructions.md": "---\napplyTo: api/src/*.py\n---\nPin.\n",
            "api/src/a.py": "",
        },
        {"api/.claude/rules/a.md": "---\npaths: api/src/*.py\n---\nPin.\n", "api/src/a.py": ""},
    ),
    "a mode of a command": (
        "REF-05",
        NAMED | skill("Run /orchard:ash:fast.", ELM),
        NAMED | skill("Run /orchard:oak:fast.", ELM),
    ),
    "a page on writing skills": (
        "REF-04",
        page("See `references/a.md`.\n", "skills/ash/references/skill_creation.md"),
        page("See `references/a.md`.\n"),
    ),
    "a skill's snapshots": (
        "REF-02",
        page("[A](a.md)\n", "skills/ash/snapshots/v1.md"),
        page("[A](a.md)\n", "skills/ash/guides/v1.md"),
    ),
    "an archived project": (
        "LD-05",
        {"archive/kit/.claude/agents/a.md": "---\nname: a\n---\nGo.\n"},
        {".claude/agents/archive/a.md": "---\nname: a\n---\nGo.\n"},
    ),
    "a comment among servers": (
        "CF-02",
        {".vscode/mcp.json": '{"servers": {"//a": "Off for now"}}'},
        {".vscode/mcp.json": '{"servers": {"a": "Off for now"}}'},
    ),
    "a sample at the end of a reference page": (
        "U-11",
        page("```sh\nmake\n\nmake test\n"),
        page("```sh\nmake\n\n## Next\n"),
    ),
    "a timestamp that is cut short": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py` and `src/20240506_lots.py`.\n", "src/202405061200_lots.py": ""},
        CODE | {"AGENTS.md": "See `src/a.py` and `src/20240506_lots.py`.\n", "src/202405061200_bins.py": ""},
    ),
    "lines under a cross": (
        "ST-01",
        CODE | {"AGENTS.md": "```sh\n# ❌ No\ncat src/a.py\ncat src/barn.py\n```\n"},
        CODE | {"AGENTS.md": "```sh\n# ❌ No\ncat src/a.py\n\ncat src/barn.py\n```\n"},
    ),
    "a note that runs on in a diagram": (
        "ST-01",
        CODE | {"AGENTS.md": "```\nsrc/\n  a.py  Sorts, with\n          barn/\n  b.py\n```\n"},
        CODE | {"AGENTS.md": "```\nsrc/\n  a.py  Sorts\n  barn/\n  b.py\n```\n"},
    ),
    "the worse of two ways": (
        "ST-01",
        CODE | {"AGENTS.md": "Prefer `src/a.py`\n\nover:\n\n```sh\npython src/barn.py\n```\n"},
        CODE | {"AGENTS.md": "Run `src/a.py`\n\nthen:\n\n```sh\npython src/barn.py\n```\n"},
    ),
    "a command that only looks": (
        "ST-01",
        CODE | {"AGENTS.md": "```sh\ncat src/a.py\ncat src/barn.py 2>/dev/null\n```\n"},
        CODE | {"AGENTS.md": "```sh\ncat src/a.py\ncat src/barn.py\n```\n"},
    ),
    "a column of outputs": (
        "ST-01",
        CODE | {"AGENTS.md": "| Step | Output |\n|-|-|\n| `src/a.py` | `src/barn.py` |\n"},
        CODE | {"AGENTS.md": "| Step | Helper |\n|-|-|\n| `src/a.py` | `src/barn.py` |\n"},
    ),
    "a particle after a mention": (
        "REF-01",
        {".cursor/rules/a.mdc": "See @./sorting.mdc의 규칙\n", ".cursor/rules/sorting.mdc": "Go.\n"},
        {".cursor/rules/a.mdc": "See @./sortin.mdc의 규칙\n", ".cursor/rules/sorting.mdc": "Go.\n"},
    ),
    "a command that was replaced": (
        "REF-05",
        NAMED | skill("This replaces `/orchard:queue`.", ELM),
        NAMED | skill("This follows `/orchard:queue`.", ELM),
    ),
    "a page of a skill that is named before it": (
        "REF-04",
        page("See `elm-care` (`references/a.md`).\n"),
        page("See the care notes (`references/a.md`).\n"),
    ),
    "a skill's exact copy": (
        "LD-08",
        PLUGIN | skill(COMMAND) | {ELM: skill(COMMAND)[ASH]},
        PLUGIN | skill(COMMAND) | {ELM: skill(COMMAND + "Stop.")[ASH]},
    ),
    "a price that the arguments do not reach": (
        "LD-09",
        skill("It is $8.50.", fields="argument-hint: <crate>\n"),
        skill("It is $8.50.", fields="argument-hint: <what to pack>\n"),
    ),
    "an earlier version beside a skill": (
        "REF-02",
        page("[A](a.md)\n", "skills/ash/SKILL.legacy.md"),
        page("[A](a.md)\n", "skills/ash/legal.md"),
    ),
    "folders that are only named like layers": (
        "GR-06",
        LAYERED | {f"commands/c{number}.md": COMMAND for number in range(12)},
        LAYERED | {f"commands/c{number}.md": f"@prompts/a.md\n{COMMAND}" for number in range(12)},
    ),
    "Copilot's list of models": (
        "LD-07",
        PLUGIN | {"agents/a.agent.md": "---\nname: a\ndescription: Counts.\nmodel: [A, B]\n---\nGo.\n"},
        PLUGIN | {"agents/a.md": "---\nname: a\ndescription: Counts.\nmodel: [A, B]\n---\nGo.\n"},
    ),
    "a source with directives": (
        "LD-02",
        skill(fields="<<IF CLAUDE>>\nmodel: haiku\n<<END>>\n"),
        skill(fields="if Claude\nmodel: haiku\nend\n"),
    ),
    "a skill among rules": (
        "LD-01",
        skill(path=".claude/rules/pack/ash/SKILL.md"),
        skill(path=".claude/skills/pack/ash/SKILL.md"),
    ),
    "annotations": (
        "REF-06",
        {"CLAUDE.md": "Use (@Test/@Suite).\n", "test/a.md": ""},
        {"CLAUDE.md": "Use @Test/a.md\n", "test/a.md": ""},
    ),
    "a sample anchor": ("REF-03", skill('Link sections, e.g. "see [B](#b)".'), skill("See [B](#b).")),
    "a third party's rules": (
        "REF-02",
        {"vendor/kit/CLAUDE.md": "[Guide](guide.md)\n"},
        {"apps/kit/CLAUDE.md": "[Guide](guide.md)\n"},
    ),
    "a quoted heading": ("U-05", skill("## A\n\n> ## B\n>\n> Go."), skill("## A\n\n## B\n\nGo.")),
    "a name in capitals": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py` and `src/FILENAME.py`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py` and `src/FILES.py`.\n"},
    ),
    "a number to fill in": (
        "ST-01",
        CODE | {"AGENTS.md": "```\nsrc/\n├── a.py\n├── b.py\n└── lot###-name/\n    └── c.py\n```\n"},
        CODE | {"AGENTS.md": "```\nsrc/\n├── a.py\n├── b.py\n└── lots/\n    └── c.py\n```\n"},
    ),
    "a target layout in French": (
        "ST-01",
        CODE | {"AGENTS.md": "## Architecture cible\n\nSee `src/a.py` and `src/barn.py`.\n"},
        CODE | {"AGENTS.md": "## Architecture\n\nSee `src/a.py` and `src/barn.py`.\n"},
    ),
    "one of two folders": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. Pages are in `src/app/` or `src/pages/`.\n", "src/pages/a": ""},
        CODE
        | {"AGENTS.md": "See `src/a.py`. Pages are in `src/app/` and `src/pages/`.\n", "src/pages/a": ""},
    ),
    "a folder that a plugin makes for its users": (
        "REF-01",
        PLUGIN | {"commands/a.md": "@.plans/NEEDS.md\n", ".plans/STATE.md": ""},
        {".claude/commands/a.md": "@.plans/NEEDS.md\n", ".plans/STATE.md": ""},
    ),
    "build output": (
        "ST-01",
        CODE | skill("See `src/a.py`, `src/b.py` and `src/barn.py`.", f"dist/codex/{INSTALLED}"),
        CODE | skill("See `src/a.py`, `src/b.py` and `src/barn.py`.", INSTALLED),
    ),
    "a letter for a name": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py` and `src/add_X.py`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py` and `src/add_up.py`.\n"},
    ),
    "a list of what to generate": (
        "REF-04",
        page("# A\n") | skill("Generate these:\n\n1. **Sorter**: `references/a.md`"),
        page("# A\n") | skill("It has these:\n\n1. **Sorter**: `references/a.md`"),
    ),
    "a command that is named like a file for people": (
        "REF-05",
        NAMED | skill("Run /orchard:changelog.", ELM) | {"commands/changelog.md": "Write it.\n"},
        NAMED | skill("Run /orchard:changelog.", ELM) | {"commands/CHANGELOG.md": "# 1.0\n"},
    ),
    "a page that is one template": ("U-11", page(NESTED), page(NESTED + "\n## Next\n\nGo on.\n")),
    "a message for the user": (
        "ST-01",
        CODE | skill("See `src/a.py` and `src/b.py`.\n\n```\n## Ready?\nbash src/start.sh\n```", INSTALLED),
        CODE | skill("See `src/a.py` and `src/b.py`.\n\n```\nbash src/start.sh\n```", INSTALLED),
    ),
    "an import of compiled code": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. Import it from `src/types.js`.\n", "src/types.ts": ""},
        CODE | {"AGENTS.md": "See `src/a.py`. Types are in `src/types.js`.\n", "src/types.ts": ""},
    ),
    "advice that an agent passes on": (
        "LD-17",
        skill(path=INSTALLED) | reader('Suggest: "To count, use the `ash` skill."'),
        skill(path=INSTALLED) | reader("To count, use the `ash` skill."),
    ),
    "a label for issues": (
        "REF-05",
        NAMED | skill("**Labels:** one of `orchard:tech-debt`.", ELM),
        NAMED | skill("**Skills:** one of `orchard:tech-debt`.", ELM),
    ),
    "a phase that groups steps": (
        "U-05",
        skill("## Phase 2\n\n## Sort\n\nGo."),
        skill("## Phase 2\n\n## Phase 3\n\nGo."),
    ),
    "a folder that shares its name with a program": (
        "ST-01",
        {"AGENTS.md": "- `cmd/ash/`\n- `lib/a/`\n- `lib/b/`\n", "bin/ash": ""}
        | {f"app/{name}/main.go": "" for name in ("cmd/ash", "lib/a", "lib/b")},
        {"AGENTS.md": "- `cmd/ash/`\n- `lib/a/`\n- `lib/b/`\n", "bin/ash": ""}
        | {f"app/{name}/main.go": "" for name in ("cmd/elm", "lib/a", "lib/b")},
    ),
    "a second guess at a place": (
        "ST-01",
        {"AGENTS.md": "See `src/crates.py` or `src/barn/crates.py`.\n", "src/crates.py": ""},
        {"AGENTS.md": "See `src/crates.py` and `src/barn/crates.py`.\n", "src/crates.py": ""},
    ),
    "a page that shares its name with the repository's": (
        "REF-06",
        page("[Safety](security.md)\n") | {"SECURITY.md": ""},
        page("[Safety](security.md)\n") | {"skills/ash/references/SECURITY.md": ""},
    ),
    "a table of examples": (
        "REF-04",
        skill("**Examples:**\n\n| Skill | File |\n|-|-|\n| elm | `references/a.md` |"),
        skill("**Pages:**\n\n| Skill | File |\n|-|-|\n| elm | `references/a.md` |"),
    ),
    "an item on another skill": (
        "REF-04",
        skill("- `elm-care` prunes (`references/a.md`)"),
        skill("- Pruning (`references/a.md`)"),
    ),
    "a page of a skill on plugins": (
        "REF-04",
        PLUGIN
        | skill(path="skills/plugin-dev/SKILL.md")
        | {"skills/plugin-dev/references/a.md": "Use `${CLAUDE_PLUGIN_ROOT}/server.js`.\n"},
        PLUGIN | page("Use `${CLAUDE_PLUGIN_ROOT}/server.js`.\n"),
    ),
    "the template of a collection": (
        "REF-02",
        skill("[Details](./references/details.md)", "template/SKILL.md"),
        skill("[Details](./references/details.md)", "ash/SKILL.md"),
    ),
    "a marker in brackets": (
        "REF-05",
        NAMED | skill("Write `[orchard:allow-all: why]`.", ELM),
        NAMED | skill("Use `orchard:allow-all`.", ELM),
    ),
    "an event": (
        "REF-05",
        NAMED | skill("Count on `orchard:crate-saved`.", ELM),
        NAMED | skill("Count on `orchard:crate-saver`.", ELM),
    ),
    "a script's label": (
        "REF-05",
        NAMED | skill("Use `orchard:open-barn`.", ELM) | {"bin/orchard-open-barn.sh": ""},
        NAMED | skill("Use `orchard:open-barn`.", ELM),
    ),
    "a note beside a plugin's skills": (
        "LD-01",
        NAMED | {"skills/sources.md": "# Sources\n"},
        PLUGIN | {"skills/sources.md": "# Sources\n"},
    ),
    "a catalogue of agents": (
        "HL-02",
        AGENTS
        | {
            "CLAUDE.md": "Go.\n",
            "p/.claude-plugin/plugin.json": '{"name": "p"}',
            "p/AGENTS.md": "sorter, packer\n",
        },
        AGENTS
        | {
            "CLAUDE.md": "Go.\n",
            "p/.claude-plugin/plugin.json": '{"name": "p"}',
            "p/AGENTS.md": "Use tabs.\n",
        },
    ),
    "a file made from the one that hides it": (
        "HL-02",
        {"CLAUDE.md": "Go.\n", "AGENTS.md": f"Generated from CLAUDE.md\n{COMMAND * 2}"},
        {"CLAUDE.md": "Go.\n", "AGENTS.md": COMMAND * 2},
    ),
    "a pointer in a host's folder": (
        "HL-03",
        {".codex/AGENTS.md": "See ../AGENTS.md\n", "AGENTS.md": "Go.\n"},
        {".codex/AGENTS.md": "Use tabs.\n", "AGENTS.md": "Go.\n"},
    ),
    "a colour from the host's guide": (
        "LD-07",
        {".claude/agents/a.md": "---\nname: a\ndescription: Counts.\ncolor: magenta\n---\n"},
        {".claude/agents/a.md": "---\nname: a\ndescription: Counts.\ncolor: maroon\n---\n"},
    ),
    "a program's usual place": ("REF-12", skill("Try `C:\\dart\\dart.exe`."), skill("Try `C:\\dart\\a.md`.")),
    "a maintainer's note": (
        "REF-13",
        page("# A\n", "skills/ash/EVAL.md"),
        page("# A\n", "skills/ash/FORMS.md"),
    ),
    "a copy with a title of its own": (
        "WF-06",
        {
            "GEMINI.md": "# For Gemini\n\n## Tests\n\nRun make.\n",
            "AGENTS.md": "# For all\n\n## Tests\n\nRun make.\n",
        },
        {
            "GEMINI.md": "# For Gemini\n\n## Style\n\nUse tabs.\n",
            "AGENTS.md": "# For all\n\n## Tests\n\nRun make.\n",
        },
    ),
    "a file that is saved": (
        "REF-02",
        skill("Save the numbered list to [it](list.md).\n\nCheck [the list](list.md)."),
        skill("Add a link to [it](list.md).\n\nCheck [the list](list.md)."),
    ),
    "one example": (
        "REF-02",
        page("[Notes](notes.md)\n", "skills/ash/references/example-brief.md"),
        page("[Notes](notes.md)\n", "skills/ash/references/brief.md"),
    ),
    "a template's way up": (
        "REF-02",
        page("[Page](../a.md)\n", "skills/ash/assets/x/page.md") | {"skills/ash/assets/x/a.md": ""},
        page("[Page](../a.md)\n") | {"skills/ash/references/a.md": ""},
    ),
    "a site's route": ("REF-02", page("[Run](../../scripts)\n"), page("[Run](../../scripts/)\n")),
    "a snapshot": (
        "REF-04",
        skill("See `references/a.md`.", ".evals/ash/SKILL.md"),
        skill("See `references/a.md`.", "tools/ash/SKILL.md"),
    ),
    "the file of a skill that is named": (
        "REF-04",
        skill("This keeps elm.\n\n" + "Go on. " * 80 + "\n\nSee `references/a.md`.")
        | {"kit/elm/references/a.md": ""},
        skill("See `references/a.md`.") | {"kit/elm/references/a.md": ""},
    ),
    "a folder written short": (
        "REF-04",
        skill("Notes lie in `journal/reference/`.\n\nRead `reference/rules.md`."),
        skill("Read `reference/rules.md`."),
    ),
    "a row that says so": (
        "REF-04",
        skill("| File | State |\n|-|-|\n| `references/a.md` | Removed |"),
        skill("| File | State |\n|-|-|\n| `references/a.md` | Reviewed |"),
    ),
    "a lesson on skills": (
        "REF-04",
        skill(
            "In SKILL.md, write `${CLAUDE_SKILL_DIR}/bin/tool.js` and run `${CLAUDE_SKILL_DIR}/bin/go.js`."
        ),
        skill("Run `${CLAUDE_SKILL_DIR}/bin/go.js`."),
    ),
    "a marker": (
        "REF-05",
        PLUGIN | skill() | skill("Look for `<!-- orchard:ash-done -->`.", "skills/elm/SKILL.md"),
        PLUGIN | skill() | skill("Look for `orchard:ash-done`.", "skills/elm/SKILL.md"),
    ),
    "a name that is gone": (
        "REF-05",
        PLUGIN | skill() | skill("`/orchard:oak` is **gone**.", "skills/elm/SKILL.md"),
        PLUGIN | skill() | skill("`/orchard:oak` is **good**.", "skills/elm/SKILL.md"),
    ),
    "a skeleton": (
        "DS-01",
        {"templates/skill-skeleton/SKILL.md": "---\nname: a\ndescription: 'TODO: say what'\n---\n"},
        {"skills/skeleton/SKILL.md": "---\nname: a\ndescription: 'TODO: say what'\n---\n"},
    ),
    "a skill that the user types": ("DS-02", skill("Type `/ash` to count."), skill("Count.")),
    "a command made for another host": (
        "LD-01",
        PLUGIN | skill(path="skills/made/ash/SKILL.md") | {"commands/ash.md": "Count.\n"},
        PLUGIN | skill(path="skills/made/ash/SKILL.md"),
    ),
    "the examples that the host writes": (
        "LD-03",
        {
            ".claude/agents/a.md": "---\nname: a\ndescription: Counts. <example>Context: barns</example>\n---\n"
        },
        {".claude/agents/a.md": "---\nname: a\ndescription: Counts. Context: barns\n---\n"},
    ),
    "another tool's agent": (
        "LD-07",
        skill(path=".tool/skills/ash/SKILL.md")
        | {".tool/agents/a.md": "---\nname: a\ndescription: Counts.\ntools: glob\n---\n"},
        {"agents/a.md": "---\nname: a\ndescription: Counts.\ntools: glob\n---\n"},
    ),
    "a document": ("LD-05", {"docs/design/SKILL.md": "# Design\n"}, {"skills/design/SKILL.md": "# Design\n"}),
    "a blank in a template": ("U-01", page("", "skills/ash/templates/plan.md"), page("")),
    "a placeholder in quotes": ("U-04", skill('Leave no "[INSERT X]".'), skill("Thank [INSERT X].")),
    "a divider in a reference page": ("U-05", page("## A\n\n## B\n\nGo.\n"), skill("## A\n\n## B\n\nGo.")),
    "a made-up home": ("REF-12", skill("As in `D:\\some\\repo`."), skill("As in `D:\\work\\repo`.")),
    "pages named by a blank": (
        "REF-13",
        page("# Page\n") | skill("Read `references/<topic>.md`."),
        page("# Page\n"),
    ),
    "a template that a script fills": (
        "REF-13",
        page("# Plan\n", "skills/ash/templates/plan.md"),
        skill() | {"skills/ash/templates/plan.md": "# Plan\n"},
    ),
    "an estimate a little over": (
        "SZ-01",
        skill("Count the crates. " * 1250),
        skill("Count the crates. " * 2000),
    ),
    "an option's value": (
        "ST-03",
        {"Taskfile.yml": "tasks:\n  test: {}\n", "AGENTS.md": "```sh\ntask test --module web\n```\n"},
        {"Taskfile.yml": "tasks:\n  test: {}\n", "AGENTS.md": "```sh\ntask test --force web\n```\n"},
    ),
    "an empty list of tools": ("LD-06", skill(fields="tools: []\n"), skill(fields="tools: [Read]\n")),
    "a page about agents": (
        "LD-05",
        {"docs/agents/a.md": "---\ntitle: A\n---\nGo.\n", "docs/skills/": ""}
        | skill(path="docs/skills/a/SKILL.md"),
        {"docs/agents/a.md": "---\nmodel: haiku\n---\nGo.\n"} | skill(path="docs/skills/a/SKILL.md"),
    ),
    "a skill of an enabled plugin": (
        "LD-11",
        PRELOADS | {".claude/settings.json": '{"enabledPlugins": {"trees@market": true}}'},
        PRELOADS,
    ),
    "a mirrored site": ("REF-02", page("See [it](/intro) and [b](b.md).\n"), page("See [b](b.md).\n")),
    "a folder that is picked from": (
        "REF-13",
        skill() | {f"skills/ash/rules/r{number}.md": "Go.\n" for number in range(12)},
        skill("See `rules/r0.md`.") | {f"skills/ash/rules/r{number}.md": "Go.\n" for number in range(12)},
    ),
    "a skill's template of instructions": (
        "HL-02",
        skill()
        | {"skills/ash/templates/CLAUDE.md": "Read AGENTS.md.\n", "skills/ash/templates/AGENTS.md": COMMAND},
        {"web/CLAUDE.md": "Read AGENTS.md.\n", "web/AGENTS.md": COMMAND},
    ),
    "a comment taken for a title": (
        "U-06",
        skill("# A\n\nGo.\n\n# b\n\n### C\n\nGo."),
        skill("# A\n\n### C\n\nGo."),
    ),
    "a heading that is the step": (
        "U-05",
        skill("## Write `out/a.md`\n\n## B\n\nGo."),
        skill("## Write\n\n## B\n\nGo."),
    ),
    "a glob that another covers": (
        "ST-04",
        {".cursor/rules/a.mdc": "---\nglobs: tests/**,setup.py\n---\nTest.\n", "tests/setup.py": ""},
        {
            ".cursor/rules/a.mdc": "---\nglobs: tests/**,setup.py\n---\nTest.\n",
            "tests/a": "",
            "b/setup.py": "",
        },
    ),
}


@pytest.mark.parametrize("name", SILENCED)
def test_what_is_meant_is_silent(name):
    rule, meant, faulty = SILENCED[name]
    assert severities(rule, meant) == set()
    assert severities(rule, faulty)


STILL_LOUD = {
    "a credential below a prompt with a fence": (
        "CF-07",
        {".codex/config.toml": "developer_instructions = '''```sh\nmake\n```'''\n\n" + SERVERS_PASSWORD},
    ),
    "a syntax error under a tool's own schema": (
        "CF-01",
        {"web/opencode.json": '{"$schema": "./variant.schema.json", "agent": }'},
    ),
    "what a guide says to read": ("REF-04", skill(GUIDE_TO_SKILLS + "Read `references/fields.md` first.")),
    "a guide's link": ("REF-02", skill(GUIDE_TO_SKILLS + "[Fields](references/fields.md)")),
    "the host's variable in a quoted prompt": (
        "REF-04",
        skill('Say "Read ${CLAUDE_SKILL_DIR}/references/rubric.md and grade".'),
    ),
    "the skill's name after the host's variable": (
        "REF-04",
        page("") | skill("Run `${CLAUDE_SKILL_DIR}/ash/scripts/sort.py`."),
    ),
    "an import between nested fences and a later block": (
        "U-11",
        {"CLAUDE.md": NESTED + "\n@docs/a.md\n\n```\nmake\n```\n", "docs/a.md": ""},
    ),
    "sections after a short Markdown sample": (
        "U-11",
        skill("Report so:\n\n```markdown\nCrates: 3\n\n## Safety\n\nNever push."),
    ),
    "a typo on a line about upstream": (
        "REF-05",
        PLUGIN | skill(path="skills/rescue/SKILL.md") | skill("Pull (upstream), then run `/orchard:rescu`."),
    ),
    "a page of an app that shows results": ("REF-01", {"app/evals/results/CLAUDE.md": "@docs/a.md\n"}),
    "a link from the root to a page that has moved": (
        "REF-02",
        skill(path=INSTALLED)
        | {".claude/skills/ash/a.md": "[Barns](/docs/guide/barns.md)\n", "docs/guides/barns.md": ""},
    ),
    "what code is split into": ("ST-01", naming("The code is split into `src/a.py` and `src/barn.py`.")),
    "a step before a merge": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": "Run `npm run sort` before it is merged into main.\n"},
    ),
    "a sentence that starts with a date": (
        "ST-01",
        naming("2025-01-10 is the freeze. It is in `src/barn.py`."),
    ),
    "a script with an option": ("ST-02", SCRIPTS | {"AGENTS.md": "Run `pnpm e2e --project chromium`.\n"}),
    "a misspelt script with an argument": ("ST-02", SCRIPTS | {"AGENTS.md": "Run `pnpm biuld web`.\n"}),
    "a hook beside one that only logs": (
        "REF-14",
        hooks(SessionStart="async-log.sh", Stop="tidy.sh") | {".claude/bin/async-log.sh": ""},
    ),
    "an import for the future": ("REF-01", {"CLAUDE.md": "Follow @docs/a.md in all future changes.\n"}),
    "a forgotten closer above a rule": (
        "LD-02",
        {INSTALLED: "---\ndescription: Counts.\n\n# A\n\nMind: this: first\n\n-----\n"},
    ),
    "a rule among the fields": (
        "HL-09",
        {".claude/agents/a.md": "---\nname: a\ndescription: Counts.\n-----\ntools: Read\n---\nGo.\n"},
    ),
    "what a file is used for": ("ST-01", naming("`src/barn.py` is used to count.")),
    "a word that ends in like": ("ST-01", naming("The Git-like store is in `src/barn.py`.")),
    "a name that starts with MY": ("ST-01", naming("It is in `src/MYSQL.py`.")),
    "what has to be added": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": "Run `npm run gen` if a field has to be added.\n"},
    ),
    "a target with a note after a dash": (
        "ST-03",
        {"Makefile": "all:\n", "AGENTS.md": "```\nmake deploy — ship it\n```\n"},
    ),
    "a folder of code beside many pictures": (
        "ST-01",
        naming("Jobs are in `src/jobs/`.") | {f"src/0/{number}.svg": "" for number in range(50)},
    ),
    "instructions after a fence that is left open": (
        "U-11",
        skill(COMMAND * 2 + "```sh\nmake\n\n## Safety\n\nNever push."),
    ),
    "a guide's own page": ("REF-04", skill(GUIDE_TO_SKILLS + "See `references/fields.md`.")),
    "a path between two quotations": (
        "REF-04",
        skill('Say "Done" and read `references/barns.md`, then say "Next one".'),
    ),
    "a typo in a skill's script": ("ST-02", SCRIPTS | in_a_projects_skill("`npm run biuld`")),
    "a misplaced copy that alone has the script": (
        "LD-01",
        skill(path=INSTALLED)
        | skill(path=".claude/skills/trees/ash/SKILL.md")
        | {".claude/skills/trees/ash/a.sh": ""},
    ),
    "a skill's script after a folder that it reads": (
        "REF-04",
        page("") | skill("It reads `~/Downloads/`. Scripts:\n\n- `scripts/count.sh`: counts"),
    ),
    "a map that is to be used": (
        "ST-01",
        CODE | {"AGENTS.md": "Use this map, and keep it current:\n" + LAYOUT},
    ),
    "a rule that is scoped to a folder of ours": (
        "ST-01",
        {
            ".claude/rules/a.md": "---\npaths: [src/barns/**]\n---\nSee `src/barns/`. Rates are in `src/barns/rates.py`.\n",
            "src/barns/a.py": "",
        },
    ),
    "steps that stop at a failure": ("ST-01", naming("Run:\n\n```sh\nset -e\npython src/barn.py\n```")),
    "hidden configuration": ("ST-01", naming("Settings are in `src/.barn/config.ts`.")),
    "a path upwards beside one that works": (
        "ST-01",
        {
            "tests/CLAUDE.md": "See `../src/a.ts`. It is in `../src/barn.ts`.\n",
            "src/a.ts": "",
            "src/db/barn.ts": "",
        },
    ),
    "a submodule's name in an address": (
        "ST-02",
        SCRIPTS
        | {".gitmodules": "path = docs\n", "AGENTS.md": "Run `npm run lint` (https://a.example/docs/a).\n"},
    ),
    "a moved folder of which another glob takes in one file": (
        "ST-04",
        {
            ".claude/rules/a.md": "---\npaths: [src/barn/**, '**/*.md']\n---\nPin.\n",
            "src/app/barn/README.md": "",
            "src/app/barn/a.py": "",
        },
    ),
    "a script among GitHub's workflows": (
        "REF-05",
        PLUGIN | skill("Run /orchard:sort-crates.") | {".github/workflows/sort-crates.js": ""},
    ),
    "a binary format": ("ST-01", naming("The binary parser is in `src/barn.py`.")),
    "a typical request": ("ST-01", naming("A typical request passes:\n\n- `src/barn.py`")),
    "a command that reports its failure": (
        "ST-01",
        naming('```sh\npython src/barn.py || echo "failed"\n```'),
    ),
    "code in Go": ("ST-01", naming("The Go handlers are in `src/handlers/`.")),
    "an app that has agents": ("ST-02", AN_APP | SCRIPTS | {"AGENTS.md": "Run `npm run lint`.\n"}),
    "a typo in a kit": ("REF-01", KIT | {"api/CLAUDE.md": "@docs/style.md\n", "api/docs/styles.md": ""}),
    "a command for backups": ("REF-02", {".claude/commands/db.backup.md": "[A](docs/a.md)\n"}),
    "a script after an option": (
        "REF-04",
        page("# A\n") | skill("Run with `dry-run` (`scripts/deploy.py`)."),
    ),
    "a typo on a page about skills": (
        "REF-04",
        page("See `references/tones.md`.\n", "skills/ash/references/skill-creation.md")
        | {"skills/ash/references/tone.md": ""},
    ),
}


@pytest.mark.parametrize("name", STILL_LOUD)
def test_a_fault_that_only_resembles_an_exemption_stays_loud(name):
    rule, files = STILL_LOUD[name]
    assert severities(rule, files) in ({"warning"}, {"error"})
