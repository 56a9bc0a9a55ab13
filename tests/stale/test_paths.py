"""ST-01: which absent paths are warnings, which are infos, and which are no fault."""

import pytest

from support.workspaces import Sandbox, check_json, marked_spans, unmarked, write_files

CODE = dict.fromkeys(
    (
        "README.md",
        "scripts/fire.sh",
        "src/index.ts",
        "src/api/firings.ts",
        "src/api/glazes.ts",
        "src/api/kilns.ts",
        "src/storage/postgres/queries.ts",
        "web/src/pages/home.tsx",
        "uploads/.gitkeep",
        "config/app.toml.example",
    ),
    "",
)
OURS = "# Kiln\n\nSee `src/index.ts`, then `src/api/kilns.ts`.\n\n"
SKILL = ".claude/skills/review/SKILL.md"


def found(text, path="AGENTS.md", **settings):
    sandbox = Sandbox({**CODE, path: text}, select="ST", **settings)
    return [(sandbox.flagged(each), each.severity) for each in sandbox.findings()]


def marked(text, severity):
    return [(span.of(unmarked(text)), severity) for span in marked_spans(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Prices come from `«src/api/prices.ts»`.",
        "价格在 `«src/api/prices.ts»` 中。",
        "Write the code, then run:\n\n```sh\n«scripts/cool.sh»\n```",
        "Read the project's `«src/api/prices.ts»`.",
        "Jobs are in `«src/jobs/»`.",
        "`«src/api/prices.ts»:40`",
        "| File | Use |\n|-|-|\n| `«src/api/prices.ts»` | Prices |",
        "- `firings.ts`\n- `glazes.ts`\n- `«prices.ts»`",
        "```sh\n«./scripts/cool.sh» --slowly\n```",
        "```sh\ncd web\ncat «src/pages/shop.tsx»\n```",
        "```\nsrc/\n├── api/\n│   ├── glazes.ts\n│   └── «prices.ts»\n└── index.ts\n```",
        "```\nsrc/\n  api/\n    glazes.ts\n  «jobs/»\n    nightly.ts\n  index.ts\n```",
    ],
)
def test_warnings(text):
    assert found(OURS + text) == marked(OURS + text, "warning")
    assert found((OURS + text).replace("\n", "\r\n")) == marked(OURS + text, "warning")


def test_a_list_of_which_nothing_is_here_is_advice():
    text = (
        OURS
        + "Resulting pages:\n\n"
        + "".join(f"- /{name} renders `«src/api/{name}.ts»`\n" for name in ("ash", "elm", "oak", "yew"))
    )
    assert found(text) == marked(text, "info")


@pytest.mark.parametrize(
    "text",
    [
        "You may keep a private `«src/api/prices.ts»` copy.",
        "Pricing came over: `kilnworks/core` - `«src/api/prices.ts»`",
    ],
)
def test_a_mention_in_passing_is_advice(text):
    assert found(OURS + text) == marked(OURS + text, "info")


def test_a_diagram_that_lacks_very_much_is_advice():
    present = "├── index.ts\n├── api/\n│   ├── kilns.ts\n│   ├── glazes.ts\n│   ├── firings.ts\n"
    absent = "".join(f"│   ├── {letter * 2}lder.ts\n" for letter in "abcdefghijklm")
    assert {severity for _, severity in found(f"{OURS}```\nsrc/\n{present}{absent}└── storage/\n```\n")} == {
        "info"
    }


def test_a_data_file_is_an_info():
    assert found(OURS + "Seen ids are in `src/api/seen.txt`.") == [("src/api/seen.txt", "info")]


@pytest.mark.parametrize(
    "text",
    [
        "`api/glazes.ts` and `pages/home.tsx`",
        "`src/api/glazes`, as an import writes it",
        "Branch from `feature/glazes`, and use `react-dom/client`.",
        "`prices.ts`",
        "`src/WORK_LOG.md`, `src/lessons.md`",
        "Files to create/modify:\n\n- `src/api/prices.ts`",
        "The list is read from a file, by default `src/api/prices.ts`.",
        "## Target architecture\n\n### Folders\n\n- `src/api/prices.ts`",
        "Каталог `src/jobs/` больше не существует.",
        "`src/api/prices.ts` is legacy.",
        "```sh\n# Run a single test\nvitest src/api/prices.test.ts\n```",
        "See `src/api/prices.ts` in the\noperator monorepo.",
        "Sessions may start in `src/x/`.",
        "```\npackages/<name>/\n├── README.md\n├── src/\n└── setup.py\n```",
        "It extends the theme's `src/api/prices.ts`.",
        "`src/api/prices.ts` (or any other module)",
        "Deliverables:\n\n- `src/api/prices.ts`",
        "## Review of PR #12\n\n- `src/api/prices.ts`",
        "`vitest src/api/specific.test.ts`",
        "`src/api/hello.ts`:\n\n```ts\nhi()\n```",
        "`src/dist/index.js`, `uploads/a.png`, `config/app.toml`",
        "`src/api/my-route.ts`, `src/api/YYYYMMDD_a.ts`, `src/api/<name>.ts`",
        "Create `src/api/prices.ts`. Then import `src/api/prices.ts`.",
        "`src/api/prices.ts` was removed.",
        "Do not use `src/api/prices.ts`.",
        "不要使用 `src/api/prices.ts`。",
        "Falls `src/api/prices.ts` existiert, lies sie.",
        "## Planned\n\n- `src/api/prices.ts`",
        "Run `scripts/cool.sh` in `kiln-firmware/`.",
        "Run `scripts/cool.sh` in the firmware repository.",
        "It calls src/api/prices/total() first.",
        "`README.md`, `index.ts`, `.gitattributes`, `glazes.ts`",
        "```sh\ncd ../firmware\n./scripts/cool.sh\n```",
        "```sh\n./scripts/fire.sh > src/api/prices.ts\nrm src/api/costs.ts\n```",
        "```\n[unused]  src/api/prices.ts\n```",
        "```ts\nimport 'src/api/prices.ts'\n```",
        "```\napp/\n├── models/\n└── views/\n```",
        "<!-- `src/api/prices.ts` -->",
        "| `src/jobs/` | Reserved for background work |",
        "```sh\n/review src/api/prices.ts\n```",
        "| Before | After |\n|-|-|\n| `src/api/prices.ts` | `src/api/kilns.ts` |",
        "`src/api/prices.ts` (또는 `src/api/`)",
        "```sh\nvitest src/api/prices.test.ts # Run a single test\n```",
        "```\nsrc/\n├── api/\n│   ├── glazes.ts\n│   └── task-1.ts\n├── jobs/ # Queues (Phase 2)\n└── index.ts\n```",
        "```\nkiln.zip\n├── README.md\n├── src/\n├── scripts/\n└── jobs/\n```",
        "```\nsrc/\n├── api/\n├── storage/\n├── index.ts\n└── README.md\n```",
        "Import from `src/_generated/api.ts`.",
    ],
)
def test_lookalikes(text):
    assert found(OURS + text) == []


def test_what_git_ignores_may_be_generated(tmp_path):
    text = OURS + "`src/schema.ts`, `src/model.ts`"
    write_files(tmp_path, {**CODE, "AGENTS.md": text, ".gitignore": "schema.ts\n"})
    (finding,) = check_json(tmp_path, "--select", "ST")
    assert finding["message"].startswith("src/model.ts does not exist")


def test_the_start_of_a_longer_name_is_no_fault():
    text = OURS + "See `docs/adr/003`, `docs/adr/004` and `docs/adr/设计 notes.md`."
    files = {**CODE, "AGENTS.md": text, "docs/adr/003-queues.md": "", "docs/adr/设计 notes.md": ""}
    sandbox = Sandbox(files, select="ST")
    assert [sandbox.flagged(each) for each in sandbox.findings()] == ["docs/adr/004"]


def test_a_tools_usual_places_are_no_claim():
    text = (
        OURS + "| Scope | Place |\n|-|-|\n| Project | `.claude/agents/` |\n| User | `~/.claude/agents/` |\n"
    )
    assert found(text, ".claude/rules/plugins.md") == []
    assert found(text.replace("~/.claude", "~/.kiln"), ".claude/rules/plugins.md") != []


def test_a_glob_may_match_in_a_submodule_that_is_not_checked_out():
    files = {**CODE, ".claude/rules/a.md": "---\npaths: [kiln-*/**, oven/**]\n---\n\nBe brief.\n"}
    assert Sandbox(files, select="ST").rules() == ["ST-04"]
    assert Sandbox(files | {".gitmodules": '[submodule "a"]\n\tpath = kiln-api\n'}, select="ST").rules() == []


def test_runtime_paths_are_not_judged():
    assert found(OURS + "`src/api/prices.ts`", runtime_paths=("src/api/prices.ts",)) == []


def test_a_skill_is_held_to_the_code_as_far_as_it_fits():
    gone = "Read `src/api/prices.ts`."
    assert found(OURS + gone, ".claude/commands/review.md") == [("src/api/prices.ts", "warning")]
    assert found(OURS + gone, SKILL) == [("src/api/prices.ts", "info")]
    assert found(f"Read `src/index.ts`. {gone}", SKILL) == [("src/api/prices.ts", "info")]
    assert found(gone, SKILL) == []
    assert found(OURS + gone, ".claude/skills/review/EXAMPLES.md") == []
    assert found(OURS + gone, "skills/review/SKILL.md") == []


def test_a_rule_from_a_collection_must_name_something_of_ours():
    text, path = "- `src/api/`\n- `src/storage/`\n- `src/hooks/`\n", ".claude/rules/react/layout.md"
    for rule in (path, ".claude/rules/layout.md"):
        assert found(text, rule) == [("src/hooks/", "info")]
        assert found(OURS + text, rule) == [("src/hooks/", "warning")]


def test_a_list_of_folders_is_a_map_in_a_memory_file_and_a_convention_in_a_rule():
    text = "- `api/`\n- `storage/`\n- `hooks/`\n"
    assert found(text) == [("hooks/", "warning")]
    assert found(text, ".claude/rules/layout.md") == []


def test_a_module_that_became_a_package_is_suggested_before_a_namesake():
    files = {**CODE, "src/jobs/nightly/index.ts": "", "src/api/nightly.ts": ""}
    (finding,) = Sandbox({**files, "AGENTS.md": "`src/jobs/nightly.ts`"}, select="ST").findings()
    assert finding.message.endswith("Did you mean src/jobs/nightly?")


def test_a_glob_for_the_root_alone_is_told_how_to_go_deeper():
    (finding,) = Sandbox({**CODE, ".cursor/rules/a.mdc": "---\nglobs: *.tsx\n---\n"}, select="ST").findings()
    assert (finding.severity, finding.message[-22:]) == ("info", "Did you mean **/*.tsx?")


def test_a_packages_file_starts_from_its_folder():
    text = "`src/pages/home.tsx`, `scripts/fire.sh` and `src/pages/shop.tsx`"
    assert found(text, "web/AGENTS.md") == [("src/pages/shop.tsx", "warning")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("`src/postgres/queries.ts`", "`src/storage/postgres/queries.ts`"),
        # Another folder's file of that name may be another file.
        ("`src/api/queries.ts`", "`src/api/queries.ts`"),
    ],
)
def test_only_a_sure_guess_is_applied(before, after):
    sandbox = Sandbox({**CODE, "AGENTS.md": OURS + before}, select="ST")
    assert "Did you mean src/storage/postgres/queries.ts?" in sandbox.findings()[0].message
    sandbox.fix()
    assert sandbox.texts()["AGENTS.md"] == OURS + before
    sandbox.fix(unsafe=True)
    assert sandbox.texts()["AGENTS.md"] == OURS + after


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (".claude/rules/a.md", "paths: src/**/*.{ts,tsx}", []),
        (".claude/rules/a.md", 'paths: ["**/*.ts", "**/*.vue"]', []),
        (".claude/rules/a.md", "paths: dist/**", []),
        (".claude/rules/a.md", "paths: [src/**, setup.cfg]", []),
        (".claude/rules/a.md", "paths: src/**/*.py", [("src/**/*.py", "warning")]),
        (".claude/rules/a.md", 'paths: "**/*.py"', [("**/*.py", "info")]),
        (".claude/rules/a.md", "paths: [src/api/**, src/jobs/**]", [("src/jobs/**", "info")]),
        (".claude/rules/a.md", "paths: [src/**, lib/**]", []),
        (
            ".claude/rules/a.md",
            "paths: [web/**, src/a/*, src/b/*]",
            [("src/a/*", "info"), ("src/b/*", "info")],
        ),
        (".claude/rules/a.md", "paths: [src/**, pages/**]", [("pages/**", "info")]),
        (".claude/rules/a.md", "paths: api/*.ts", [("api/*.ts", "warning")]),
        (".github/instructions/a.instructions.md", "applyTo: API/*.ts", []),
        (".cursor/rules/a.mdc", "globs: lib/**", [("lib/**", "warning")]),
        (".claude/rules/a.md", "paths: [src/jobs/**, src/queues/**]", [("src/jobs/**", "warning")]),
        (".claude/rules/a.md", "paths: [raw/**, csv/**, pdf/**]", [("raw/**", "info")]),
        (".claude/rules/a.md", "paths: [src/**, .claude/hooks/**]", [(".claude/hooks/**", "info")]),
    ],
)
def test_globs_in_their_hosts_dialect(path, text, expected):
    assert found(f"---\n{text}\n---\n\nBe brief.\n", path) == expected


def test_a_rules_diagram_may_say_where_files_would_go():
    text = OURS + "```\nsrc/\n├── api/\n├── storage/\n├── «jobs/»\n└── index.ts\n```\n"
    assert found(text, ".claude/rules/layout.md") == marked(text, "info")
    assert found(text) == marked(text, "warning")


@pytest.mark.parametrize(
    "text",
    [
        "```\nkiln/\n├── scripts/\n├── README.md\n└── web/\n    └── pages/\n```",
        "```sh\n./scripts/fire.sh scripts/fire.sh.\n```",
        "Prices are in `src/api/xyz.ts`.",
        "Charts are in `src/screenshots/today.png`.",
    ],
)
def test_short_forms_and_leavings_of_runs(text):
    assert found(OURS + text) == []


@pytest.mark.parametrize(
    "text",
    [
        "The shop at `~/work/shop` has one in `«src/api/prices.ts»`.",
        "- Updated the types in `«src/api/prices.ts»`.",
        "Fixtures are in `«src/tests/fixtures/»`.",
    ],
)
def test_what_lies_elsewhere_or_in_the_past_or_is_customary_is_advice(text):
    assert found(OURS + text) == marked(OURS + text, "info")


def test_the_layout_of_each_skill_is_not_that_of_the_root():
    text = OURS + "```\n{}/\n├── README.md\n├── scripts/\n├── src/\n└── NOTES.rst\n```\n"
    assert found(text.format("skill-name")) == []
    assert found(text.format("kiln")) == [("NOTES.rst", "warning")]


def test_a_symlink_to_what_is_installed_later_is_not_gone(tmp_path):
    write_files(tmp_path, CODE | {"AGENTS.md": f"{OURS}Run `scripts/glaze.py`.\n", ".git/HEAD": ""})

    def rules():
        return [each["rule"] for each in check_json(tmp_path, "--no-cache")]

    assert rules() == ["ST-01"]
    (tmp_path / "scripts/glaze.py").symlink_to("../env/bin/glaze.py")
    assert rules() == []
