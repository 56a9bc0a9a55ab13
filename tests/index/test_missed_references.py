"""References that are reported for where they stand or what they are close to, whatever the verb."""

import pytest

from support.renames import moved, prompt
from support.workspaces import Sandbox, marked_spans, unmarked

SKILL = ".claude/skills/tidy/SKILL.md"
FILES = {
    SKILL: prompt("tidy"),
    ".claude/skills/tidy/scripts/sort.py": "",
    ".claude/skills/tidy/templates/entry.md": "",
    ".claude/skills/weekly-notes/SKILL.md": prompt("weekly-notes"),
    ".claude/skills/weekly-notes/references/tone.md": "",
    ".claude/commands/publish.md": "Publish.\n",
    ".claude/agents/proofreader.md": prompt("proofreader"),
    "docs/guide.md": "# Guide\n\n## 2. Dates\n",
    "src/dates.ts": "",
}


def checked(path, text):
    return Sandbox({**FILES, path: text}, select="REF-01,REF-02,REF-03,REF-04,REF-05")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (SKILL, "| Topic | File |\n|-|-|\n| Dates | `«references/dates.md»` |"),
        (SKILL, "| Part | File |\n|-|-|\n| Head | `«templates/head.md»` |"),
        (SKILL, "**Sorting:** `scripts/sort.py`\n\n**Merging:** `«scripts/merge.py»`"),
        (SKILL, "Format dates per `«references/dates.md»`."),
        (SKILL, "Die Regeln stehen in `«references/dates.md»`."),
        (SKILL, "Use `«reference/dates.md»` for dates."),
        (SKILL, "```sh\n«{baseDir}/scripts/merge.sh» --all\n```"),
        (SKILL, '```sh\nuv run "«${CLAUDE_SKILL_DIR}/merge.py»"\n```'),
        (SKILL, "```sh\npython «scripts/sort_all.py»\n```"),
        (SKILL, "```sh\npython scripts/sort.py\npython «scripts/merge.py»\n```"),
        (SKILL, "```sh\npython scripts/manage.py\n```"),
        (SKILL, "See [references/dates.md](«references/dates.md»)."),
        (SKILL, "Your project's `scripts/merge.py` merges them."),
        (SKILL, "Keep to `references/tone.md` des Nachbarn."),
        (SKILL, "Beside SKILL.md, `references/finance.md` holds the schemas."),
        (SKILL, "Paths within a skill start so:\n- `./references/intro.md`"),
        (SKILL, "Run the tests (`./scripts/test.py` or equivalent)."),
        (SKILL, "If a reference exists, load it:\n- `references/rails.md`"),
        ("CLAUDE.md", "Plans belong in @./docs/plans/"),
        (SKILL, "```markdown:docs/new.md\n```sh\nls\n```\n\n[Next](next.md)\n```"),
        (SKILL, "Copy the deck to `templates/deck.md`."),
        (SKILL, "```sh\ncd app\npython scripts/sort_all.py\n```"),
        (SKILL, "```sh\n./scripts/deploy.sh\ngit add scripts/sort_all.py\n```"),
        (SKILL, "For example:\n\n```sh\n{baseDir}/scripts/merge.sh\n```"),
        (SKILL, '```json\n{"command": "${CLAUDE_SKILL_DIR}/merge.py"}\n```'),
        ("CLAUDE.md", "If `docs/local.md` exists, load it:\n@docs/local.md"),
        ("CLAUDE.md", "If `docs/other.md` exists, load this too:\n«@docs/local.md»"),
        ("CLAUDE.md", "@docs/guide.md#12 and [x](docs/guide.md#L3)"),
        ("CLAUDE.md", "Import from @/src/dates.ts, @src/date and @docs/theme."),
        ("CLAUDE.md", "The page at /publishs lists them, and the `triage` skill is global."),
    ],
)
def test_what_is_reported(path, text):
    sandbox = checked(path, text)
    expected = [span.of(unmarked(text)) for span in marked_spans(text)]
    assert [sandbox.flagged(each) for each in sandbox.findings()] == expected


@pytest.mark.parametrize(
    ("before", "rule", "after"),
    [
        ("@docs/guide.nd", "REF-01", "@docs/guide.md"),
        ("See @docs/guid.", "REF-01", "See @docs/guide.md."),
        ("@/docs/guide.md", "REF-01", "@docs/guide.md"),
        ("[Dates](docs/guide.md#2)", "REF-03", "[Dates](docs/guide.md#2-dates)"),
        ("Then /weekly-ntes.", "REF-05", "Then /weekly-notes."),
        ("Run `/pubish`.", "REF-05", "Run `/publish`."),
        ("Use the `wekly-notes` skill.", "REF-05", "Use the `weekly-notes` skill."),
        ("Ask the `profreader` agent.", "REF-05", "Ask the `proofreader` agent."),
    ],
)
def test_a_near_miss_has_a_fix(before, rule, after):
    sandbox = checked("CLAUDE.md", before)
    assert sandbox.rules() == [rule]
    sandbox.fix(unsafe=True)
    assert (sandbox.texts()["CLAUDE.md"], sandbox.rules()) == (after, [])


def test_a_plugins_only_skill_is_not_suggested_for_any_name():
    files = {".claude-plugin/plugin.json": '{"name": "kit"}', "skills/scan/SKILL.md": prompt("scan")}
    text = "Invoke the `qa` skill. Invoke the `kit` skill."
    messages = [each.message for each in Sandbox({**files, "commands/go.md": text}, "REF-05").findings()]
    assert ["Did you mean scan?" in message for message in messages] == [False, True]


def test_other_projects_memory_files_are_not_ours():
    theirs = "Other projects' `CLAUDE.md` may differ, and so may your own CLAUDE.md. "
    files = {
        "CLAUDE.md": "# Orchard\n",
        "docs/notes.md": theirs + "Ours is `CLAUDE.md`.",
        ".claude-plugin/plugin.json": '{"name": "kit"}',
        "commands/audit.md": "Read `CLAUDE.md` first.",
    }
    after = moved(files, {"CLAUDE.md": "AGENTS.md"})
    assert after["docs/notes.md"] == theirs + "Ours is `AGENTS.md`."
    assert after["commands/audit.md"] == files["commands/audit.md"]
