"""Each form of reference: where it points, when a miss is reported, and when it is not."""

import pytest

from skill_lsp.ide.definition import find_definition
from support.workspaces import Sandbox, marked_spans

SKILL = "plugins/farm/skills/notes/SKILL.md"
DETAILS = "plugins/farm/skills/notes/references/details.md"
COMMAND = "plugins/farm/commands/ship.md"
BUNDLED = "commands/kit/stock.md"
FILES = {
    "CLAUDE.md": "# Orchard\n",
    "README": "Orchard\n",
    "docs/guide.md": "# Guide\n\n## Dates\n",
    "docs/house style.md": "# Style\n",
    "docs/café.md": "# Café\n",
    ".claude/CLAUDE.md": "# More\n",
    ".claude/commands/local.md": "# Local\n",
    "plugins/farm/.claude-plugin/plugin.json": '{"name": "farm"}',
    SKILL: "# Notes\n",
    DETAILS: "# Details\n",
    "plugins/farm/skills/notes/references/tone.md": "# Tone\n",
    "plugins/farm/skills/notes/scripts/draft.py": "",
    "plugins/farm/skills/audit/SKILL.md": "# Audit\n",
    "plugins/farm/skills/audit/references/gates.md": "# Gates\n",
    COMMAND: "# Ship\n",
    "plugins/farm/commands/help.md": "# Help\n",
    "plugins/farm/agents/checker.md": "---\nname: schema-checker\ndescription: Checks.\n---\n",
    "plugins/farm/workflows/sweep.js": "",
    "plugins/farm/shared/dates.md": "# Dates\n",
    "plugins/barn/.claude-plugin/plugin.json": '{"name": "barn"}',
    "plugins/barn/commands/ship.md": "# Ship\n",
    BUNDLED: "# Stock\n",
    "commands/kit/count.md": "@~/.claude/kit/flows/count.md\n",
    "kit/flows/count.md": "# Count\n",
    "kit/templates/report.md": "# Report\n",
}


def sandbox_with(path, text):
    return Sandbox({**FILES, path: text}, select="REF")


@pytest.mark.parametrize(
    ("path", "text", "target"),
    [
        ("CLAUDE.md", "See «@docs/guide.md».", "docs/guide.md"),
        ("CLAUDE.md", "**«@README»**", "README"),
        ("CLAUDE.md", "«@docs/house\\ style.md»", "docs/house style.md"),
        (".claude/CLAUDE.md", "«@../docs/guide.md»", "docs/guide.md"),
        (".claude/commands/local.md", "«@docs/guide.md»", "docs/guide.md"),
        ("CLAUDE.md", "[«the guide»](docs/guide.md)", "docs/guide.md"),
        ("CLAUDE.md", "[a](«docs/house%20style.md»)", "docs/house style.md"),
        ("CLAUDE.md", "[a](<«docs/house style.md»>)", "docs/house style.md"),
        ("CLAUDE.md", "[a](«docs/cafe\u0301.md»)", "docs/café.md"),
        ("CLAUDE.md", "«[a][g]»\n\n[g]: docs/guide.md", "docs/guide.md"),
        ("CLAUDE.md", "[a](«/docs/guide.md»)", "docs/guide.md"),
        ("CLAUDE.md", "[a](«plugins/farm/skills/audit/»)", "plugins/farm/skills/audit/SKILL.md"),
        ("CLAUDE.md", "`«${CLAUDE_PROJECT_DIR}/docs/guide.md»`", "docs/guide.md"),
        (SKILL, "`«${CLAUDE_SKILL_DIR}/scripts/draft.py»`", "plugins/farm/skills/notes/scripts/draft.py"),
        (SKILL, "Run «{baseDir}/scripts/draft.py»", "plugins/farm/skills/notes/scripts/draft.py"),
        (SKILL, "`«<skill-directory>/shared/dates.md»`", "plugins/farm/shared/dates.md"),
        (SKILL, "[a](«${CLAUDE_PLUGIN_ROOT}/shared/dates.md»)", "plugins/farm/shared/dates.md"),
        (
            COMMAND,
            "```sh\npython «~/.claude/skills/notes/scripts/draft.py»\n```",
            "plugins/farm/skills/notes/scripts/draft.py",
        ),
        (DETAILS, "See `«references/tone.md»`.", "plugins/farm/skills/notes/references/tone.md"),
        (SKILL, "See audit's `«references/gates.md»`.", "plugins/farm/skills/audit/references/gates.md"),
        (SKILL, "See `«audit/references/gates.md»`.", "plugins/farm/skills/audit/references/gates.md"),
        (
            SKILL,
            "In `references/`:\n\n- **«tone.md»** - voice",
            "plugins/farm/skills/notes/references/tone.md",
        ),
        (SKILL, "详见«references/tone.md»。", "plugins/farm/skills/notes/references/tone.md"),
        (BUNDLED, "«@~/.claude/kit/flows/count.md»", "kit/flows/count.md"),
        (BUNDLED, "«@./kit/flows/count.md»", "kit/flows/count.md"),
        (BUNDLED, "Read «$HOME/.claude/kit/flows/count.md»", "kit/flows/count.md"),
        ("kit/flows/count.md", "Use `«templates/report.md»`.", "kit/templates/report.md"),
        (BUNDLED, "Run «/kit:count».", "commands/kit/count.md"),
        (SKILL, "Run «/ship».", COMMAND),
        (SKILL, "Run «/barn:ship».", "plugins/barn/commands/ship.md"),
        (SKILL, "Run «/farm:sweep».", "plugins/farm/workflows/sweep.js"),
        (SKILL, "Use «farm:audit».", "plugins/farm/skills/audit/SKILL.md"),
        (SKILL, "Ask «@agent-schema-checker».", "plugins/farm/agents/checker.md"),
        (COMMAND, '```\nTask(subagent_type="«farm:schema-checker»")\n```', "plugins/farm/agents/checker.md"),
        (
            "plugins/farm/agents/other.md",
            "---\nskills:\n  - «audit»\n---\n",
            "plugins/farm/skills/audit/SKILL.md",
        ),
        (
            "plugins/farm/.claude-plugin/plugin.json",
            '{"name": "farm", "commands": ["«./commands/ship.md»"]}',
            COMMAND,
        ),
        (SKILL, "Type «/help».", None),
        (COMMAND, "«@~/.claude/CLAUDE.md»", None),
        (SKILL, "See `«gates.md»`.", None),
    ],
)
def test_where_a_reference_leads(path, text, target):
    sandbox = sandbox_with(path, text)
    span = marked_spans(text)[0]
    link = find_definition(sandbox.view, path, (span.start + span.end) // 2)
    assert (link and link.target.path) == target
    assert sandbox.loud() == []


@pytest.mark.parametrize(
    ("path", "text", "rule", "suggestion"),
    [
        (".claude/CLAUDE.md", "«@docs/guide.md»", "REF-01", "../docs/guide.md"),
        (".claude/CLAUDE.md", "«@.claude/commands/local.md»", "REF-01", "commands/local.md"),
        ("CLAUDE.md", "«@docs/guide»", "REF-01", "docs/guide.md"),
        ("CLAUDE.md", "To create a release, follow «@docs/release.md»", "REF-01", None),
        (".claude/commands/local.md", "«@src/app.ts»", "REF-01", None),
        (BUNDLED, "«@~/.claude/kit/flows/weigh.md»", "REF-01", None),
        (
            COMMAND,
            "«@${CLAUDE_PLUGIN_ROOT}/shared/date.md»",
            "REF-01",
            "${CLAUDE_PLUGIN_ROOT}/shared/dates.md",
        ),
        (SKILL, "See [an example](«references/sample.md»).", "REF-02", None),
        (SKILL, "![chart](«assets/chart.png»)", "REF-02", None),
        (SKILL, "[dates](«../shared/dates.md»)", "REF-02", "../../shared/dates.md"),
        (SKILL, "[a][g]\n\n[g]: «references/absent.md»", "REF-02", None),
        (SKILL, "[a](«#nowhere»)", "REF-03", None),
        (SKILL, "**Reference:** See `«assets/board.json»`", "REF-04", None),
        (SKILL, "Run `python «scripts/publish.py»`.", "REF-04", None),
        (SKILL, "## Resources\n\n- `«references/layout.md»` - the order", "REF-04", None),
        (SKILL, "The `assets/` folder holds:\n\n- **«board.json»** - a board", "REF-04", None),
        (SKILL, "Compare `«references/tone.txt»`.", "REF-04", "references/tone.md"),
        (SKILL, "```python\n# See «references/layout.md»\n```", "REF-04", None),
        (SKILL, "```sh\nnode «~/.claude/skills/notes/hook.js»\n```", "REF-04", None),
        (BUNDLED, "Follow `«~/.claude/kit/flows/weigh.md»`.", "REF-04", None),
        (SKILL, "See `«assets/matrix-build.yml»`.", "REF-04", None),
        (SKILL, "See `«../audit/references/limits.md»`.", "REF-04", None),
        (COMMAND, "Read `«skills/review/SKILL.md»` first.", "REF-04", None),
        ("CLAUDE.md", "See `«docs/deploying.md»` for the steps.", "REF-04", None),
        (SKILL, "- **API**: `«references/api.md»`", "REF-04", None),
        (SKILL, "Optional flags are covered in `«references/flags.md»`.", "REF-04", None),
        (SKILL, "If tests are missing, read [testing](«references/testing.md»).", "REF-02", None),
        (BUNDLED, "Then run «/kit:cuont».", "REF-05", "kit:count"),
        (SKILL, "Use «farm:deep-audit».", "REF-05", None),
        (SKILL, "See `«References/Tone.md»`.", "REF-06", None),
        (BUNDLED, "«@~/.claude/old-kit/flows/count.md»", "REF-07", None),
        ("CLAUDE.md", "«@docs/house style.md»", "REF-10", None),
    ],
)
def test_a_miss_that_is_reported(path, text, rule, suggestion):
    sandbox = sandbox_with(path, text)
    (finding,) = [found for found in sandbox.findings(path) if found.severity != "hint"]
    assert (finding.rule, sandbox.view.document(path).lines.span(finding.range)) == (
        rule,
        marked_spans(text)[0],
    )
    assert finding.message.partition("Did you mean ")[2] == (f"{suggestion}?" if suggestion else "")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "Write `@docs/gone.md` or `[a](gone.md)` to import."),
        ("CLAUDE.md", "Use @scope/package, @types/node, @pytest.fixture, @next.js and ask @sam or a@b.md."),
        ("CLAUDE.md", "@docs/{name}.md @docs/<topic>.md @docs/*.md @path/to/file.md [a](url) [b](link)"),
        ("CLAUDE.md", "Read @docs/local-notes.md if it exists."),
        ("CLAUDE.md", "Import a file, e.g. @docs/sample.md."),
        ("CLAUDE.md", "@~/.claude/personal.md @../outside.md @/etc/notes.md [a](../../outside.md)"),
        ("CLAUDE.md", "@.planning/STATE.md"),
        (
            "CLAUDE.md",
            "[issues](../../issues) [site](https://example.com/gone.md) [mail](mailto:a@example.com)",
        ),
        ("CLAUDE.md", "<!-- @docs/gone.md -->"),
        (COMMAND, "Review @src/app.ts, @package.json, @./CLAUDE.md and @docs/plan.md."),
        (COMMAND, "Run /deploy, /other:thing, /farm:command-name and `npm run farm:build`."),
        (COMMAND, "Read `docs/plan.md` and `tracks/index.md`."),
        ("CLAUDE.md", "Keep notes in `docs/journal.md`, and see `wiki/home.md`."),
        (COMMAND, "Run `scripts/deploy.sh`."),
        (SKILL, "Create `references/schema.md` and save the log to `assets/run.txt`."),
        (SKILL, "A `references/schema.md` file would help."),
        (SKILL, "- **Example**: `scripts/rotate.py` for rotation"),
        (SKILL, "Open `resources/application.yml` and read `modules/vpc/main.tf`."),
        (SKILL, "Write images as ![alt](image.png)."),
        (SKILL, "If `references/team.md` exists, read it. Read `references/extra.md` if present."),
        (SKILL, "See the SDK's `examples/server.ts`."),
        (SKILL, "Read `~/.claude/skills/notes/cache.json`."),
        (SKILL, "```markdown\nSee [a](references/gone.md) and @references/gone.md\n```"),
        (SKILL, "```sh\npython scripts/gone.py\n```"),
        ("kit/templates/report.md", "[Plan](./plan.md)"),
        ("examples/CLAUDE.md", "@docs/conventions.md"),
    ],
)
def test_a_miss_that_is_not_reported(path, text):
    assert sandbox_with(path, text).loud() == []


def test_mutual_links_and_imports_in_samples_are_no_cycle():
    files = {"CLAUDE.md": "@a.md\n", "a.md": "[b](CLAUDE.md) `@CLAUDE.md`\n\n```\n@CLAUDE.md\n```\n"}
    assert Sandbox(files).loud() == []


def test_a_file_imported_by_a_memory_file_imports_from_its_own_folder():
    sandbox = Sandbox({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "@docs/b.md\n", "docs/b.md": "B\n"})
    assert sandbox.loud() == [("REF-01", "docs/a.md")]
    sandbox.write("CLAUDE.md", "[a](docs/a.md)\n")
    assert list(sandbox.workspace.findings) == ["CLAUDE.md"]


def test_a_namespace_that_only_an_installer_adds_is_not_ours():
    files = {
        "commands/plan.md": "---\nname: kit:plan\n---\n# Plan\n\nThen /kit:ship or /kit:later.\n",
        "commands/ship.md": "# Ship\n",
    }
    assert Sandbox(files).loud() == []


def test_run_time_paths_and_known_names_are_silent():
    files = {**FILES, "CLAUDE.md": "@build/notes.md\n\nRun /farm:later.\n"}
    assert len(Sandbox(files, select="REF").loud()) == 2
    assert Sandbox(files, select="REF", runtime_paths=("build/",), known_names=("farm:later",)).loud() == []


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ('\\"$CLAUDE_PROJECT_DIR\\"/.claude/hooks/gone.sh', True),
        ("python3 .claude/hooks/gone.py --fast", True),
        ('\\"$CLAUDE_PROJECT_DIR\\"/.claude/hooks/lint.sh > ./out/log.txt', False),
        ("[ -x ./gone.sh ] && ./gone.sh", False),
        ("cd web && ./gone.sh", False),
        ("~/.claude/hooks/mine.sh", False),
    ],
)
def test_hook_commands(command, is_reported):
    settings = f'{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "{command}"}}]}}]}}}}'
    sandbox = Sandbox({".claude/settings.json": settings, ".claude/hooks/lint.sh": ""}, select="REF")
    assert sandbox.rules() == ["REF-14"] * is_reported
