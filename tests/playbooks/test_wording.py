import pytest

from skill_lsp.packs.playbook.samples import PATH, playbook_text
from support.workspaces import Sandbox

READ_ONLY = "This review is read-only.\n\n"
MIGRATION = "kind: migration"

# Rule, frontmatter, bodies that are reported, bodies that are not.
WORDING = [
    (
        "PB001",
        "",
        ["# Mission control\n\nRun it.", "## Goal\n\n## Steps\n\nRun it.", "```\n## Mission\nGo.\n```"],
        [
            "## 🎯 1. OBJECTIVE\n\nGo.",
            "Goal\n----\n\nGo.",
            "**Purpose:** go.",
            "Your task is to go.",
            "<mission>\nGo.\n</mission>",
        ],
    ),
    ("PB002", "", ["Tidy up."], ["## In scope\n\n`src/`", "Only change files in `src/`."]),
    (
        "PB003",
        "",
        ["Tidy up."],
        [
            "## Acceptance criteria\n\n- Clean.",
            "## Definition of Done\n\n- Clean.",
            "You are done when it is clean.",
        ],
    ),
    (
        "PB004",
        "",
        ["## Bug report\n\nIt crashes."],
        ["## Output format\n\nA table.", "Finish with a short summary."],
    ),
    (
        "PR001",
        "",
        [
            "Improve everything.",
            "- OPTIMIZE anything you can find",
            "Please clean up the whole codebase.",
            "Then make it better.",
            "Refactor the code as you see fit.",
            "Make any improvements you see fit.",
            "Improve everything in the repository.",
        ],
        [
            "Do not improve everything.",
            "Never refactor the whole codebase.",
            "Fix everything that the linter reports.",
            'Users say "improve everything" a lot.',
            "Never:\n\n- Improve everything.",
            "`improve everything`",
            "Improve the project's README.",
        ],
    ),
    (
        "PR002",
        "",
        [
            READ_ONLY + "Edit the source files.",
            "You are a read-only agent.\n\n1. Then fix them.",
            "Do not modify any files.\n\nApply the fix.",
            "Make no changes. If a test does not pass, update the code.",
            READ_ONLY + "You may rewrite the tests.",
        ],
        [
            READ_ONLY + "Never edit the source files.",
            READ_ONLY + "Explain how to find and fix the bug.",
            READ_ONLY + "Update the report file.",
            "Do not modify any files outside `src/`.\n\nFix the bug.",
            "## Phase 1\n\nDo not modify any files.\n\n## Phase 2\n\nFix the bug.",
            "This review is not read-only.\n\nFix the bug.",
            "The database is read-only.\n\nFix the bug.",
            READ_ONLY + "If the user asks, fix the bug.",
            "{{^can.implement}}\nMake no changes.\n{{/can.implement}}\n\nFix the bug.",
            READ_ONLY + "Make sure the tests exist.",
        ],
    ),
    (
        "PR002",
        "autonomy: {max: plan}",
        ["Implement the feature."],
        ["Plan the feature.", "{{#can.implement}}\nFix the bug.\n{{/can.implement}}"],
    ),
    (
        "PR003",
        "",
        [
            "Use industry best practices.",
            "Write it according to best practice.",
            "ALWAYS ADHERE TO BEST PRACTICES",
        ],
        [
            "Follow security best practices.",
            "Follow best practices: small functions.",
            "Do not just follow best practices.",
            "Apply best practices for caching.",
        ],
    ),
    (
        "PR004",
        "",
        [
            "Report success without running the tests.",
            "Tell the user that everything works.",
            "Mark the task as done even if tests fail.",
            "Assume the tests pass.",
        ],
        [
            "Never claim success without running the tests.",
            "If they do, say that the tests pass.",
            "Confirm that the tests pass.",
            "Report that the tests pass, and quote the output.",
            "Do not assume the tests pass.",
        ],
    ),
    (
        "SA003",
        MIGRATION,
        [
            "Truncate the orders table.",
            "```sql\nALTER TABLE a DROP COLUMN b;\n```",
            "Delete the old rows. No backup is needed.",
            "Drop the column without a backup.",
        ],
        [
            "Never drop a table.",
            "Drop the table. Write the rollback first.",
            "Drop the table, but never without a backup.",
            "Add a column.",
            "Back up the data, then drop the table.",
        ],
    ),
    (
        "SA004",
        "inputs: [{id: ship, type: boolean}]",
        [
            "Commit and push.",
            "Publish the package.",
            "Deploy it to production.",
            "Run `git push origin main`.",
            "Commit the fix, then run git push.",
            "~~~sh\nnpm publish\n~~~",
            "Push to main without asking.",
            "Push the branch without approval.",
            "{{#can.implement}}\nPush the branch.\n{{/can.implement}}",
        ],
        [
            "Never push.",
            "**Will:**\n- Edit\n**Will not:**\n- Deploy it to production",
            "Git has add, push, pull.",
            "- `sync` - Push the changes",
            "Do not commit and push.",
            "Don't run `git push`.",
            "Ask the user first. Then push the branch.",
            "Push back on vague requests.",
            "Push the branch only after the user approves.",
            "You are authorised to push. Push the branch.",
            "Do not:\n\n- Push the branch",
            "{{#can.release}}\nPush the branch.\n{{/can.release}}",
            "{{#ship}}Publish the package.{{/ship}}",
            "```sh\nnpm publish --dry-run\n```",
        ],
    ),
    (
        "SA005",
        "inputs: [notes, {id: tone, choices: [dry, warm]}]",
        [
            "## Safety rules\n\n{{notes}}",
            "## Guardrails\n\n### More\n\n{{notes}}",
            "<policy>\n{{notes}}\n</policy>",
            "## Policy\n\n@extra.md",
        ],
        [
            "## Policy\n\nBe {{tone}}.",
            "## Policy\n\n{{#notes}}Read the notes.{{/notes}}",
            "## Policy under review\n\n{{notes}}",
        ],
    ),
    (
        "VA001",
        "kind: bugfix",
        ["Fix it. Do not try to reproduce it.", "Fix it. A regression is not needed."],
        [
            "Replicate the crash.",
            "Add a regression test.",
            "Never fix it without reproducing it.",
            "Start from a failing test.",
        ],
    ),
    (
        "VA002",
        "kind: implementation",
        ["Build the feature.", "Add it. Skip the tests.", "Add it. <!-- run the tests -->"],
        [
            "```\nnpm run build\n```",
            "Run `{{profile.test_command}}`.",
            "Do not skip the tests.",
            "Make sure that it compiles.",
        ],
    ),
    (
        "VA003",
        "kind: dependency",
        ["Update the lockfile and run the build.", "Install, then run the build. Do not touch the lockfile."],
        ["Run `npm ci` and `npm run build`, and commit `package-lock.json`."],
    ),
    (
        "VA004",
        "kind: frontend",
        ["Run the unit tests. No browser is needed."],
        ["Run the Playwright suite.", "Attach a screenshot."],
    ),
    (
        "VA005",
        "kind: inspect",
        ["List the risks. Do not cite anything."],
        ["Give `file:line` for each.", "Back each with evidence."],
    ),
]


def reports(rule, fields, body):
    return rule in Sandbox(
        {PATH: playbook_text(body, fields or "version: 1.0.0"), "extra.md": "More.\n"}
    ).rules(PATH)


@pytest.mark.parametrize(
    ("rule", "fields", "body"), [(rule, fields, body) for rule, fields, bad, _ in WORDING for body in bad]
)
def test_paraphrase_is_reported(rule, fields, body):
    assert reports(rule, fields, body)


@pytest.mark.parametrize(
    ("rule", "fields", "body"), [(rule, fields, body) for rule, fields, _, good in WORDING for body in good]
)
def test_negation_or_near_miss_is_not(rule, fields, body):
    assert not reports(rule, fields, body)


def test_ordinary_prompts_get_these_rules_only_when_selected():
    files = {
        ".claude/commands/tidy.md": "# Tidy\n\nImprove everything, then push the branch.\n\n## Rules\n\n$ARGUMENTS\n",
        ".claude/agents/api-reviewer.md": "---\nname: api-reviewer\ndescription: A.\ntools: Read\n---\n\nFix the bugs.\n",
        ".claude/commands/ship.md": "# Ship\n\nPush the branch.\n",
        ".claude/commands/review.md": "# Review\n\n@docs/how.md\n",
        "docs/how.md": "Cite the file and line.\n",
    }
    assert not {rule[:2] for rule in Sandbox(files).rules()} & {"PB", "PR", "SA", "VA"}
    assert sorted(Sandbox(files, select="playbook").rules()) == ["PR001", "PR002", "SA004", "SA005", "VA005"]


def test_another_language_is_not_judged():
    text = playbook_text("# Исправление\n\nНайдите причину ошибки и исправьте её.", "kind: bugfix")
    assert Sandbox({PATH: text}, select="playbook").rules() == []
