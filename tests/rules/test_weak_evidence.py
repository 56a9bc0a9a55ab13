"""Findings that weaker evidence turns into advice, each beside the one that stays loud."""

import json

import pytest

from support.orchard import (
    APPS,
    ASH,
    BARNS,
    BOILERPLATE,
    CODE,
    COMMAND,
    GUIDE_TO_SKILLS,
    HOOK,
    INSTALLED,
    KIT,
    LAYOUT,
    MARKET,
    NESTED,
    PAGE,
    PERMISSIVE,
    PLUGIN,
    SCRIPTS,
    SHARED,
    hooks,
    in_a_projects_skill,
    links,
    listing,
    manual,
    market,
    naming,
    page,
    severities,
    skill,
    tree,
)
from support.renames import prompt
from support.workspaces import Sandbox

DEMOTED = {
    "a monorepo's configuration, as its packages name it": (
        "REF-04",
        skill("Packages extend `../../tsconfig.base.json`.", INSTALLED) | {"tsconfig.base.json": ""},
        skill("Run `../../bin/sort.py`.", INSTALLED) | {"bin/sort.py": ""},
    ),
    "where a skill's file goes in a site": (
        "REF-04",
        skill("See `assets/css/ash.css`.") | {"skills/ash/references/ash.css": ""},
        skill("See `assets/css/ash.css`.") | {"skills/ash/static/css/ash.css": ""},
    ),
    "a path from a folder above its page": (
        "REF-04",
        page("See `resources/a.md`.\n", "skills/ash/references/barns/b.md")
        | {"skills/ash/references/resources/a.md": ""},
        page("See `resources/a.md`.\n", "skills/ash/references/barns/b.md")
        | {"skills/ash/old/resources/a.md": ""},
    ),
    "versions that nobody keeps up": (
        "CF-42",
        market("1.0.0", "1.1.0", "1.2.0", "1.3.0"),
        market("1.0.0", "1.1.0", "2.0.0", "2.0.0"),
    ),
    "a Markdown template that is left open": (
        "U-11",
        skill("Report so:\n\n```markdown\n# Report\n\n## Crates\n\nHow many."),
        skill("```sh\nmake\n\n## Crates\n\nHow many."),
    ),
    "a whole JSON sample that is left open": (
        "U-11",
        skill('```json\n{"crates": 3}'),
        skill('```json\n{"crates": 3}\n\nNever push.'),
    ),
    "a plain script in a skill": (
        "ST-02",
        SCRIPTS | in_a_projects_skill("`npm run doctor`"),
        SCRIPTS | in_a_projects_skill("`npm run crates:count`"),
    ),
    "a page that a tool's block names": (
        "REF-02",
        {
            "AGENTS.md": "<!-- BEGIN BEADS INTEGRATION -->\n[Start](docs/a.md)\n<!-- END BEADS INTEGRATION -->\n"
        },
        {
            "AGENTS.md": "<!-- BEGIN BEADS INTEGRATION -->\n<!-- END BEADS INTEGRATION -->\n\n[Start](docs/a.md)\n"
        },
    ),
    "a link in a quotation": (
        "REF-02",
        page('Replace it with "For details, read [barns](barns.md)".\n'),
        page("For details, read [barns](barns.md).\n"),
    ),
    "a path in a guide to writing skills": (
        "REF-04",
        skill(GUIDE_TO_SKILLS + "Always forward slashes: `references/fields.md`."),
        skill("Always forward slashes: `references/fields.md`."),
    ),
    "a variable that the skill sets": (
        "REF-04",
        page("") | skill('```sh\nSKILL_DIR="$(dirname "$found")"\npython "${SKILL_DIR}/sort.py"\n```'),
        page("") | skill('```sh\npython "${SKILL_DIR}/sort.py"\n```'),
    ),
    "a placeholder for the folder of all skills": (
        "REF-04",
        page("") | skill("Run `<skill-path>/ash/scripts/sort.py`."),
        page("") | skill("Run `<skill-path>/bin/sort.py`."),
    ),
    "the skills of a package that is not set up for the host": (
        "HL-06",
        skill(path="web/.agents/skills/ash/SKILL.md") | {"CLAUDE.md": "Pin.\n"},
        skill(path="web/.agents/skills/ash/SKILL.md") | {"CLAUDE.md": "Pin.\n", "web/CLAUDE.md": "Pin.\n"},
    ),
    "the marketplace of a skill that was copied in": (
        "CF-42",
        skill() | {f"skills/ash/{path}": text for path, text in market("1.0.0").items()},
        market("1.0.0"),
    ),
    "a README that is quoted from another folder": (
        "REF-04",
        skill("See `../README.md`.", INSTALLED) | {"README.md": ""},
        skill("See `../GUIDE.md`.", INSTALLED) | {"GUIDE.md": ""},
    ),
    "a user's setting in a kit": (
        "CF-04",
        KIT | {".codex/config.toml": 'profile = "fast"\n'},
        {".codex/config.toml": 'profile = "fast"\n'},
    ),
    "a hook's script that the first hook installs": (
        "REF-14",
        hooks(SessionStart="setup.sh", Stop="tidy.sh") | {".claude/bin/setup.sh": ""},
        hooks(SessionStart="greet.sh", Stop="tidy.sh") | {".claude/bin/greet.sh": ""},
    ),
    "a site's stylesheet": (
        "REF-04",
        skill("See `assets/scss/_colours.scss`."),
        skill("See `assets/scss/_colours.scss`.") | {"skills/ash/assets/logo.svg": ""},
    ),
    "a manual that is pasted into a rule": ("REF-02", manual(600), manual(10)),
    "a program that a package manager starts": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": "Run `pnpm drizzle push`.\n"},
        SCRIPTS | {"AGENTS.md": "Run `pnpm run drizzle push`.\n"},
    ),
    "a dated entry in a log": (
        "ST-01",
        naming("- 2025-03-01: the barn is in `src/barn.py`."),
        naming("- Storage: the barn is in `src/barn.py`."),
    ),
    "a model's weights": (
        "ST-01",
        naming("It is in `src/barn.onnx`."),
        naming("It is in `src/barn.py`."),
    ),
    "a plugin's agent that is the project's too": (
        "LD-06",
        listing("agents", ".claude/agents/a.md") | {".claude/agents/a.md": PERMISSIVE},
        listing("agents", "team/a.md") | {"team/a.md": PERMISSIVE},
    ),
    "a source of a plugin that is built": (
        "REF-04",
        skill("Run `${CLAUDE_PLUGIN_ROOT}/hooks/a.sh`.", "core/skills/ash/SKILL.md") | {"out/hooks/a.sh": ""},
        skill("Run `${CLAUDE_PLUGIN_ROOT}/hooks/a.sh`.", "core/skills/ash/SKILL.md"),
    ),
    "a skill that is titled as a command": (
        "LD-05",
        {INSTALLED: "# /ash: counts crates\n\nGo.\n"},
        {INSTALLED: "# Ash\n\nGo.\n"},
    ),
    "settings for an install script": (
        "CF-04",
        PLUGIN | {"settings.json": '{"env": {"A": "1"}}', "install.sh": ""},
        PLUGIN | {"settings.json": '{"env": {"A": "1"}}'},
    ),
    "a rule's sample of a test's place": (
        "ST-01",
        CODE | {".claude/rules/a.md": LAYOUT.replace("barn", "test_b")},
        CODE | {"AGENTS.md": LAYOUT.replace("barn", "test_b")},
    ),
    "a picture in a reference page": (
        "REF-02",
        page("![A](pictures/a.png)\n"),
        skill("![A](pictures/a.png)"),
    ),
    "a sample that ends a long file": ("U-11", skill(COMMAND + "\n```sh\nmake"), skill("```sh\nmake")),
    "plain text among Copilot's prompts": (
        "HL-03",
        {".github/prompts/sort.md": "Sort.\n"},
        {".github/prompts/sort.md": "---\ndescription: Sorts.\n---\nSort.\n"},
    ),
    "a document in a tool's folder": (
        "ST-01",
        {
            "AGENTS.md": "- `docs/a.md`\n- `.flow/barns.md`\n",
            "docs/a.md": "",
            ".flow/a.md": "",
        },
        {
            "AGENTS.md": "- `docs/a.md`\n- `.flow/barns.sh`\n",
            "docs/a.md": "",
            ".flow/a.md": "",
        },
    ),
    "a translation": (
        "REF-04",
        skill("See `references/a.md`.", "i18n/es/skills/ash/SKILL.md"),
        skill("See `references/a.md`."),
    ),
    "an exported rule": (
        "REF-02",
        {"exports/ash/ash.mdc": "[Elm](../elm/SKILL.md)\n"},
        {".cursor/rules/ash.mdc": "[Elm](../elm/SKILL.md)\n"},
    ),
    "a folder that is installed beside the skills": (
        "REF-02",
        skill(links("abc")) | SHARED,
        skill(links("a")) | SHARED,
    ),
    "a script in a reference page": (
        "REF-04",
        page("Run `scripts/test.sh`.\n"),
        page("See `scripts/test.sh`.\n"),
    ),
    "a plugin's path into the project's skills": (
        "REF-04",
        PLUGIN | skill() | {"agents/elm.md": prompt("elm") + "Read `.claude/skills/ash/elm/notes.md`.\n"},
        PLUGIN | skill("Read `.claude/skills/ash/elm/notes.md`."),
    ),
    "a repository beside the user's": (
        "REF-04",
        skill("See `../auth/users.md`."),
        skill("See `../auth/SKILL.md`."),
    ),
    "an import of the code": (
        "REF-04",
        {"web/AGENTS.md": "Import `../../theme/tokens.css`.\n", "theme/tokens.css": ""},
        {"web/AGENTS.md": "Import `../../theme/tokens.md`.\n", "theme/tokens.md": ""},
    ),
    "an anchor within a reference page": ("REF-03", page("# A\n\n[B](#b)\n"), skill("# A\n\n[B](#b)")),
    "an order on where code goes": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. Jobs must live under `src/jobs/`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py`. Jobs live under `src/jobs/`.\n"},
    ),
    "a rule's folder for a kind of code": (
        "ST-01",
        CODE | {".claude/rules/a.md": "See `src/a.py`. Jobs are in `src/jobs/`.\n"},
        CODE | {".claude/rules/a.md": "See `src/a.py`. Jobs are in `src/jobs.py`.\n"},
    ),
    "a module as an import writes it": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`. It comes from `src/jobs/queue`.\n", "src/jobs/a.py": ""},
        CODE | {"AGENTS.md": "See `src/a.py`. It comes from `src/jobs/queue/`.\n", "src/jobs/a.py": ""},
    ),
    "a sample in a skill's page": (
        "ST-01",
        CODE
        | skill(path=INSTALLED)
        | {".claude/skills/ash/more.md": "See `src/a.py`, `src/b.py`, `src/barn.py`.\n"},
        CODE | {".claude/commands/ash.md": "See `src/a.py`, `src/b.py`, `src/barn.py`.\n"},
    ),
    "a diagram that lacks many entries": (
        "ST-01",
        BARNS | {"AGENTS.md": tree("a b c d e red blue green white")},
        BARNS | {"AGENTS.md": tree("a b c d e red blue green")},
    ),
    "a table of where code goes": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n| For | Place |\n|-|-|\n| Jobs | `src/jobs/` |\n"},
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n| Place | For |\n|-|-|\n| `src/jobs/` | Jobs |\n"},
    ),
    "an anchor that lacks an emoji": (
        "REF-03",
        skill("## 🍎 Sort\n\n[A](#sort)"),
        skill("## Sorts\n\n[A](#sort)"),
    ),
    "an import of an agent's notes": (
        "REF-01",
        {".claude/commands/a.md": "Read @.claude/memory/plan.md\n"},
        {".claude/commands/a.md": "Read @.claude/guides/plan.md\n"},
    ),
    "a rule for workflows to come": (
        "ST-04",
        {".github/instructions/a.instructions.md": "---\napplyTo: .github/workflows/*.yml\n---\nPin.\n"},
        {".github/instructions/a.instructions.md": "---\napplyTo: deploy/jobs/*.yml\n---\nPin.\n"},
    ),
    "a place for decisions": (
        "ST-01",
        {"AGENTS.md": "See `docs/a.md`. Decisions are in `docs/adr/`.\n", "docs/a.md": ""},
        {"AGENTS.md": "See `docs/a.md`. Guides are in `docs/barns.rst`.\n", "docs/a.md": ""},
    ),
    "nested fences that no import follows": (
        "U-11",
        {"CLAUDE.md": NESTED + "\nNever push.\n"},
        {"CLAUDE.md": NESTED + "\n@docs/a.md\n", "docs/a.md": ""},
    ),
    "a misplaced copy of a file that loads": (
        "LD-01",
        PLUGIN | {".claude-plugin/commands/a.md": COMMAND, "commands/a.md": COMMAND},
        PLUGIN | {".claude-plugin/commands/a.md": COMMAND, "commands/a.md": "Go.\n"},
    ),
    "a program's templates of its own kind of skill": (
        "LD-05",
        {"core/templates/skills/ash/SKILL.md": "# Ash\n\nGo.\n"},
        {"core/shared/skills/ash/SKILL.md": "# Ash\n\nGo.\n"},
    ),
    "the files of a folder outside": (
        "REF-04",
        page("") | skill("See `~/work/barn/`. Scripts:\n\n- `scripts/count.sh`: counts"),
        page("") | skill("Scripts:\n\n- `scripts/count.sh`: counts"),
    ),
    "a layout that is ordered": (
        "ST-01",
        CODE | {"AGENTS.md": "Organize it so:\n" + LAYOUT},
        CODE | {"AGENTS.md": "It looks so:\n" + LAYOUT},
    ),
    "a line of a script": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n```sh\nset -eu\npython src/barn.py\n```\n"},
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n```sh\npython src/barn.py\n```\n"},
    ),
    "a command's sample report": (
        "ST-01",
        CODE | {".claude/commands/a.md": "See `src/a.py` and `src/b.py`.\n\n```\nsrc/barn.py 82%\n```\n"},
        CODE | {".claude/commands/a.md": "See `src/a.py` and `src/b.py`.\n\n```\npython src/barn.py\n```\n"},
    ),
    "a program's hidden state": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py` and `src/b.py`. Jobs are in `src/.run/jobs.pids`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py` and `src/b.py`. Jobs are in `src/run/jobs.pids`.\n"},
    ),
    "an import that is quoted": (
        "ST-01",
        {"tests/CLAUDE.md": "It comes from `../src/barn.ts`.\n", "src/a.ts": "", "js/src/barn.ts": ""},
        {"tests/CLAUDE.md": "It comes from `../src/barn.sql`.\n", "src/a.ts": "", "js/src/barn.sql": ""},
    ),
    "a moved glob that another takes in": (
        "ST-04",
        {
            ".claude/rules/a.md": "---\npaths: [src/barn/*.py, '**/*.py']\n---\nPin.\n",
            "src/app/barn/a.py": "",
        },
        {
            ".claude/rules/a.md": "---\npaths: [src/barn/*.py, '**/*.md']\n---\nPin.\n",
            "src/app/barn/a.py": "",
        },
    ),
    "a script that lies where a source skill is used": (
        "REF-04",
        page("") | skill("Run `scripts/count.py`.") | {"barn/scripts/count.py": ""},
        page("") | skill("Run `scripts/count.py`."),
    ),
    "a plugin's agent that names a foreign skill's page": (
        "REF-04",
        PLUGIN | {"agents/elm.md": prompt("elm") + "See `references/barns.md`.\n"},
        PLUGIN | {"agents/elm.md": prompt("elm") + "See `references/barns.md`.\n", "references/a.md": ""},
    ),
    "the target of a symlink to be made": (
        "REF-04",
        skill("Run `ln -s ../AGENTS.md .github/a.md`.", INSTALLED) | {"AGENTS.md": "Go.\n"},
        skill("Run `cat ../AGENTS.md`.", INSTALLED) | {"AGENTS.md": "Go.\n"},
    ),
    "what a command scaffolds": (
        "ST-01",
        CODE | {".claude/commands/scaffold-barn.md": "- `src/a.py`\n- `src/b.py`\n- `src/barn.py`\n"},
        CODE | {".claude/commands/check-barn.md": "- `src/a.py`\n- `src/b.py`\n- `src/barn.py`\n"},
    ),
    "a Kotlin source set": (
        "ST-01",
        {"AGENTS.md": "It is in `barn/commonMain/`.\n", "barn/src/commonMain/A.kt": ""},
        {"AGENTS.md": "It is in `barn/crates/`.\n", "barn/src/crates/A.kt": ""},
    ),
    "a folder among documents": (
        "ST-01",
        {"AGENTS.md": "See `docs/a.md`. Guides are in `docs/barns/`.\n", "docs/a.md": ""},
        {"AGENTS.md": "See `docs/a.md`. Guides are in `docs/barns/` and `docs/b.rst`.\n", "docs/a.md": ""},
    ),
    "a package that is yet to come": (
        "ST-01",
        APPS | {"AGENTS.md": "```\napps/\n├── ash/\n├── elm/\n└── oak/\n```\n"},
        APPS | {"AGENTS.md": "```\napps/\n├── ash/\n├── elm/\n└── oak/\n    └── main.ts\n```\n"},
    ),
    "a diagram in an imported design": (
        "ST-01",
        CODE | {"CLAUDE.md": "@docs/design.md\n", "docs/design.md": LAYOUT},
        CODE | {"CLAUDE.md": LAYOUT},
    ),
    "a folder for tests to come": (
        "ST-01",
        {"AGENTS.md": "See `tests/a.py`. Probes are in `tests/curl/`.\n", "tests/a.py": ""},
        {"AGENTS.md": "See `barn/a.py`. Probes are in `barn/curl/`.\n", "barn/a.py": ""},
    ),
    "a document as a program's input": (
        "ST-01",
        {"AGENTS.md": "See `docs/a.md`.\n\n```sh\nnode cli.js docs/page.md\n```\n", "docs/a.md": ""},
        {"AGENTS.md": "See `docs/a.md`.\n\n```sh\ncat docs/page.md\n```\n", "docs/a.md": ""},
    ),
    "a script in a tool's boilerplate": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": BOILERPLATE.format("Run `npm run dev`.")},
        SCRIPTS | {"AGENTS.md": BOILERPLATE.format("Pin.") + "Run `npm run dev`.\n"},
    ),
    "a command that became a skill": (
        "LD-08",
        PLUGIN | skill(COMMAND) | {"commands/ash.md": COMMAND},
        PLUGIN | skill() | {"commands/ash.md": COMMAND},
    ),
    "a script that a template becomes": (
        "REF-04",
        page("See `scripts/check.py`.\n") | {"skills/ash/templates/check.py": ""},
        page("See `scripts/check.py`.\n") | {"skills/ash/bin/check.py": ""},
    ),
    "a retired plugin": (
        "CF-44",
        MARKET | {"README.md": "elm is retired.\n"},
        MARKET | {"README.md": "Try elm.\n"},
    ),
    "another project's targets": (
        "ST-03",
        {"Makefile": "all:\n", "AGENTS.md": "It wraps `make e2e`, `make logic` and `make verify`.\n"},
        {"Makefile": "all:\n", "AGENTS.md": "It wraps `make e2e`, `make logic` and `make all`.\n"},
    ),
    "one of several files to copy": (
        "ST-01",
        {
            "kinds/go/CLAUDE.md": "See `docs/a.md` and `docs/b.go`.\n",
            "kinds/js/CLAUDE.md": "Go.\n",
            "docs/a.md": "",
        },
        {"kinds/go/CLAUDE.md": "See `docs/a.md` and `docs/b.go`.\n", "kinds/go/main.go": "", "docs/a.md": ""},
    ),
    "a page whose links all lead elsewhere": (
        "REF-02",
        page("[A](docs/one.md) [B](docs/two.md) [C](docs/three.md) [D](docs/four.md)\n"),
        page("[A](docs/one.md) [B](docs/two.md) [C](docs/three.md) [D](docs/four.md) [E](../SKILL.md)\n"),
    ),
    "a version that every entry has": (
        "CF-42",
        market("1.0.0", "1.0.0", "1.0.0", "1.0.0"),
        market("1.0.0", "2.0.0", "2.0.0", "2.0.0"),
    ),
    "a stray fence on the last line": (
        "U-11",
        skill("```sh\nmake\n```\n\n```"),
        skill("make\n```\n\nGo on.\n\n## Next\n\nStop."),
    ),
    "a script that the text proposes": (
        "ST-02",
        SCRIPTS | {"AGENTS.md": '```json\n"seed": "node seed.js"\n```\n\nRun `npm run seed`.\n'},
        SCRIPTS | {"AGENTS.md": '```json\n"sow": "node seed.js"\n```\n\nRun `npm run seed`.\n'},
    ),
    "a script of a kit's users": (
        "ST-02",
        SCRIPTS | KIT | {"AGENTS.md": "Run `npm run lint`.\n"},
        SCRIPTS | {"install.sh": "", "AGENTS.md": "Run `npm run lint`.\n"},
    ),
    "a step of a lesson": (
        "ST-01",
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n## Adding a new barn\n\n### Try it\n\nRun `src/red.py`.\n"},
        CODE | {"AGENTS.md": "See `src/a.py`.\n\n## Barns\n\n### Try it\n\nRun `src/red.py`.\n"},
    ),
    "a decision record": (
        "ST-01",
        CODE | {"CLAUDE.md": "@docs/adr/1.md\n", "docs/adr/1.md": "See `src/a.py` and `src/barn.py`.\n"},
        CODE | {"CLAUDE.md": "@docs/map/1.md\n", "docs/map/1.md": "See `src/a.py` and `src/barn.py`.\n"},
    ),
    "a rule for tests to come": (
        "ST-04",
        {".claude/rules/a.md": '---\npaths: ["tests/**", "**/*.test.ts"]\n---\nPin.\n'},
        {".claude/rules/a.md": '---\npaths: ["tests/**"]\n---\nPin.\n'},
    ),
    "a memory file that a kit installs": (
        "REF-01",
        KIT | {"config/CLAUDE.md": "@guides/a.md\n", "guides/a.md": ""},
        {"config/CLAUDE.md": "@guides/a.md\n", "guides/a.md": ""},
    ),
    "a program's own prompt": (
        "LD-05",
        {"app/prompts/sorter/SKILL.md": "# Sorter\n\nGo.\n"},
        {"skills/sorter/SKILL.md": "# Sorter\n\nGo.\n"},
    ),
    "a price in a table of figures": (
        "LD-09",
        skill("Pack $ARGUMENTS.\n\n| Crate |\n|-|\n| $3.50 |"),
        skill("Pack $ARGUMENTS.\n\n| Crate |\n|-|\n| $0.50 |"),
    ),
    "a pair of files in a template": (
        "HL-02",
        {"CLAUDE.md": "Go.\n", "templates/CLAUDE.md": "Go.\n", "templates/AGENTS.md": "Use pnpm.\n"},
        {"CLAUDE.md": "Go.\n", "web/CLAUDE.md": "Go.\n", "web/AGENTS.md": "Use pnpm.\n"},
    ),
    "a Gemini agent in a plugin": (
        "LD-06",
        PLUGIN
        | {"agents/a.md": "---\nname: a\ndescription: Counts.\nmodel: gemini-3\nmax_turns: 5\n---\nGo.\n"},
        PLUGIN | {"agents/a.md": "---\nname: a\ndescription: Counts.\nmodel: opus\nmax_turns: 5\n---\nGo.\n"},
    ),
}


@pytest.mark.parametrize("name", DEMOTED)
def test_a_doubt_makes_it_advice(name):
    rule, doubtful, sure = DEMOTED[name]
    assert severities(rule, doubtful) == {"info"}
    assert severities(rule, sure) in ({"warning"}, {"error"})


def test_an_installed_skill_does_not_hide_that_a_host_lacks_the_authors():
    files = skill(path=".agents/skills/ash/SKILL.md") | skill(path=".agents/skills/elm/SKILL.md")
    files |= {"skills-lock.json": '{"skills": {"ash": {}}}', "CLAUDE.md": "Pin.\n"}
    [finding] = Sandbox(files, select="HL-06").findings()
    assert (finding.path, finding.vendored) == (".agents/skills/elm/SKILL.md", "")


def test_a_hook_for_a_compacted_session_may_run_in_another_folder():
    entry = {"matcher": "compact", "hooks": [{"type": "command", "command": "sh bin/a.sh"}]}
    files = {".claude/settings.json": json.dumps({"hooks": {"SessionStart": [entry]}}), "bin/a.sh": ""}
    assert severities("CF-17", files) == {"info"}


def test_a_doubtful_path_is_never_rewritten_in_bulk():
    for names, is_rewritten in (("abc", False), ("a", True)):
        sandbox = Sandbox(skill(links(names)) | SHARED, select="REF-02")
        sandbox.fix(unsafe=True)
        assert ("../../shared" in sandbox.texts()[ASH]) == is_rewritten


def test_a_stray_line_above_the_frontmatter_is_named_as_the_cause():
    [found] = Sandbox(PLUGIN | {ASH: "Counts crates.\n" + skill()[ASH]}, select="LD-05").findings()
    assert "only if --- is line 1" in found.message
    assert found.fix is None


def test_a_projects_settings_are_not_told_to_use_a_plugins_variable():
    for path, is_told in ((".claude/settings.json", False), ("hooks/more.json", True)):
        found = Sandbox(listing("hooks", path) | {path: HOOK, "bin/a.sh": ""}, select="CF-17").findings()
        assert any("CLAUDE_PLUGIN_ROOT" in each.message for each in found) == is_told


def test_a_glob_that_lost_its_asterisks_is_told_so():
    files = CODE | {".cursor/rules/a.mdc": "---\nglobs: .py\n---\nPin.\n"}
    [found] = Sandbox(files, select="ST-04").findings()
    assert found.message.endswith("Did you mean **/*.py?")


def test_a_misspelt_ending_is_replaced_and_not_added_to():
    [found] = Sandbox(
        {".github/instructions/a.intructions.md": "---\napplyTo: '**'\n---\nPin.\n"}, select="LD-01"
    ).findings()
    assert found.message.endswith(".github/instructions/a.instructions.md.")


def test_a_skill_whose_name_repeats_its_plugin_is_the_one_meant():
    files = PLUGIN | skill(path="skills/orchard-plan/SKILL.md") | skill(path="skills/planner/SKILL.md")
    [found] = Sandbox(files | skill("Run /orchard:plan."), select="REF-05").findings()
    assert found.message.endswith("Did you mean orchard:orchard-plan?")


def test_another_packages_folder_is_not_offered_as_the_new_place():
    files = {"AGENTS.md": "- `web/src/main.ts`\n- `web/src/hooks/`\n", "web/src/main.ts": ""}
    for place, is_offered in (("admin/src/hooks", False), ("web/src/shared/hooks", True)):
        [found] = Sandbox(files | {f"{place}/a.ts": ""}, select="ST-01").findings()
        assert (place in found.message) == is_offered


def test_a_packages_path_is_not_placed_in_another_package():
    files = {
        "web/CLAUDE.md": "- `src/a.ts`\n- `src/b.ts`\n- `src/client/c.ts`\n",
        "admin/src/client/d.ts": "",
    }
    [found] = Sandbox(files | {"web/src/a.ts": "", "web/src/b.ts": ""}, select="ST-01").findings()
    assert found.message.startswith("web/src/client/c.ts does not exist")


def test_a_target_may_lie_in_a_part_that_cannot_be_read():
    files = {"Makefile": "include absent.mk\nall:\n", "AGENTS.md": "Run `make lint`.\n"}
    [found] = Sandbox(files, select="ST-03").findings()
    assert found.message == "Makefile has no target named lint, unless a part that cannot be read defines it."


def test_a_path_in_a_sample_is_not_recased_in_bulk():
    for page_path, is_rewritten in (("skills/ash/examples/page.md", False), (PAGE, True)):
        sandbox = Sandbox(page("[Sort](../scripts/Sort.py)\n", page_path), select="REF-06")
        assert sandbox.findings()
        sandbox.fix(unsafe=True)
        assert ("sort.py" in sandbox.texts()[page_path]) == is_rewritten


def test_a_path_with_two_possible_new_places_is_not_rewritten_in_bulk():
    files = naming("Fixtures are in `src/ash/barn.py`.") | {"src/ash/web/barn.py": ""}
    for rival, is_rewritten in (("ash/barn.py", False), ("lib/elm/barn.py", True)):
        sandbox = Sandbox(files | {rival: ""}, select="ST-01")
        assert sandbox.findings()
        sandbox.fix(unsafe=True)
        assert ("src/ash/web/barn.py" in sandbox.texts()["CLAUDE.md"]) == is_rewritten


def test_a_colour_in_the_wrong_case_is_a_hint_with_a_fix():
    agent = {".claude/agents/a.md": PERMISSIVE.replace("permissionMode: plan", "color: Cyan")}
    sandbox = Sandbox(agent, select="LD-07")
    assert [each.severity for each in sandbox.findings()] == ["hint"]
    sandbox.fix(unsafe=True)
    assert "color: cyan" in sandbox.texts()[".claude/agents/a.md"]


@pytest.mark.parametrize(("path", "is_named"), [("rules/style.md", False), ("style.md", True)])
def test_a_page_below_the_agents_is_not_made_an_agent_in_bulk(path, is_named):
    sandbox = Sandbox(
        {f".claude/agents/{path}": "---\ndescription: How to write.\n---\nPin.\n"}, select="LD-05"
    )
    assert sandbox.findings()
    sandbox.fix(unsafe=True)
    assert ("name: style" in sandbox.texts()[f".claude/agents/{path}"]) == is_named
