"""Moving source files and folders keeps commands working, and leaves alone what may mean something else."""

import pytest

from skill_lsp.ide.rename import follow_moves
from skill_lsp.refactor.leftovers import OldNames
from support.renames import moved
from support.workspaces import Sandbox

CODE = dict.fromkeys(
    (
        "package.json",
        "scripts/fire.sh",
        "src/index.ts",
        "src/api/firings.ts",
        "src/api/glazes.ts",
        "web/package.json",
        "web/src/index.ts",
        "web/tools/build-all.js",
    ),
    "",
)
TREE = "```\nsrc/\n├── api/\n│   └── glazes.ts  # Recipes\n└── index.ts\n```"


def shell(command):
    return f"```sh\n{command}\n```"


def after_moving(text, old, new, path="AGENTS.md"):
    return moved({**CODE, path: text}, {old: new})[path]


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("`src/api/`, `src/api`", "src/api", "src/routes", "`src/routes/`, `src/routes`"),
        ("`src/api/glazes.ts:12`", "src/api/glazes.ts", "lib/g.ts", "`lib/g.ts:12`"),
        ("| `src/api/glazes.ts` | x |\n|-|-|", "src", "lib", "| `lib/api/glazes.ts` | x |\n|-|-|"),
        ("`src/api/*`, `src/api/<name>/`", "src", "lib", "`lib/api/*`, `lib/api/<name>/`"),
        ("`go test ./src/api/...`", "src/api", "api", "`go test ./api/...`"),
        ("`make -C web lint`", "web", "apps/web", "`make -C apps/web lint`"),
        (shell("vitest --dir=src/api"), "src", "lib", shell("vitest --dir=lib/api")),
        (shell("cd web\nnode tools/build-all.js"), "web", "site", shell("cd site\nnode tools/build-all.js")),
        (shell("cd web\ncd tools"), "web/tools", "tools", shell("cd web\ncd ../tools")),
        (
            shell("cd web && node tools/build-all.js"),
            "web/tools/build-all.js",
            "scripts/all.js",
            shell("cd web && node ../scripts/all.js"),
        ),
        (shell("cd web && cat src/index.ts"), "src", "lib", shell("cd web && cat src/index.ts")),
        (TREE, "src/api", "src/routes", TREE.replace("api", "routes")),
        (TREE, "src/api/glazes.ts", "src/api/g.ts", TREE.replace("glazes", "g")),
        ("[x](mdc:src/api/glazes.ts)", "src", "lib", "[x](mdc:lib/api/glazes.ts)"),
    ],
)
def test_a_move_is_followed(before, old, new, after):
    assert after_moving(before, old, new) == after


@pytest.mark.parametrize("path", ["AGENTS.md", "README.md"])
@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("scripts/fire.sh -v", "fire.sh", "./fire.sh -v"),
        ("sh scripts/fire.sh", "fire.sh", "sh fire.sh"),
        ("rm scripts/fire.sh", "-r.sh", "rm ./-r.sh"),
        ("rm scripts/fire.sh", "my scripts/fire.sh", 'rm "my scripts/fire.sh"'),
        ('rm "scripts/fire.sh"', "my scripts/fire.sh", 'rm "my scripts/fire.sh"'),
        ("sh scripts/fire.sh", "(kiln)/$id.sh", "sh '(kiln)/$id.sh'"),
        ('sh "scripts/fire.sh"', "$id.sh", 'sh "scripts/fire.sh"'),
        ("sh scripts/fire.sh", "it's.sh", "sh scripts/fire.sh"),
    ],
)
def test_a_command_keeps_its_meaning(path, before, new, after):
    assert after_moving(shell(before), "scripts/fire.sh", new, path) == shell(after)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Each package has a `package.json`.", "package.json", "app/package.json"),
        ("Each package has its `src/`.", "src", "lib"),
        ("Each package builds `src/**`.", "src", "lib"),
        ("## The web app\n\nIt starts in `src/index.ts`.", "src/index.ts", "src/main.ts"),
        ("In `web/`:\n\n- `src/index.ts`", "src", "lib"),
        ("In `web/`, run:\n\n```sh\nnode src/index.ts\n```", "src", "lib"),
        (shell("git checkout src/api"), "src/api", "src/routes"),
        (shell("cd ../other-repo && sh scripts/fire.sh"), "scripts/fire.sh", "scripts/burn.sh"),
        (shell("cd /srv && node build-all.js"), "web/tools/build-all.js", "web/tools/all.js"),
        ("`api/glazes.ts`", "src/api", "src/routes"),
        (TREE, "src/api/glazes.ts", "src/glazes.ts"),
        ("```\nsrc/\n├── api/glazes.ts\n└── index.ts\n```", "src/api/glazes.ts", "glazes.ts"),
    ],
)
def test_what_may_mean_something_else_stays(text, old, new):
    assert after_moving(f"# Kiln\n\n{text}", old, new) == f"# Kiln\n\n{text}"


def test_a_packages_instructions_speak_of_that_package():
    text = "`src/`, `tools/`"
    assert after_moving(text, "web/src", "web/app", "web/AGENTS.md") == "`app/`, `tools/`"
    assert after_moving(text, "web/tools", "scripts/web", "web/AGENTS.md") == "`src/`, `../scripts/web/`"
    assert moved({**CODE, "web/AGENTS.md": text}, {"web": "site"})["site/AGENTS.md"] == text
    lifted = moved({**CODE, "web/AGENTS.md": text}, {"web/AGENTS.md": "AGENTS.md"})
    assert lifted["AGENTS.md"] == "`web/src/`, `web/tools/`"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (".claude/rules/a.md", 'paths: ["src/**", "web/src/*.ts"]', 'paths: ["lib/**", "web/src/*.ts"]'),
        (".claude/rules/a.md", "paths:\n  - src/index.ts", "paths:\n  - lib/index.ts"),
        (".cursor/rules/a.mdc", "globs: src/api/*.ts,*.js", "globs: lib/api/*.ts,*.js"),
        (".claude/rules/a.md", 'paths: ["src/**", "!src/api/**"]', 'paths: ["lib/**", "!lib/api/**"]'),
        (".cursor/rules/a.mdc", "globs: **/*.ts,!./src/*.ts", "globs: **/*.ts,!./lib/*.ts"),
        # Copilot matches at any depth, so this one is for `web/src/` too.
        (".github/instructions/a.instructions.md", 'applyTo: "src/*.ts"', 'applyTo: "src/*.ts"'),
    ],
)
def test_a_rules_globs_follow_their_folder(path, before, after):
    assert after_moving(f"---\n{before}\n---\n", "src", "lib", path) == f"---\n{after}\n---\n"


@pytest.mark.parametrize("path", ["AGENTS.md", "README.md"])
@pytest.mark.parametrize("new", ["my scripts", "a&b"])
@pytest.mark.parametrize(
    "text",
    [
        shell("FOO=scripts/fire.sh make"),
        shell("make FOO=scripts/fire.sh"),
        shell("wc <scripts/fire.sh"),
        shell("x=$(cat scripts/fire.sh)"),
        shell('bash -c "sh scripts/fire.sh"'),
        shell('bash -c "scripts/fire.sh -v"'),
        shell("docker run kiln /bin/sh -lc scripts/fire.sh"),
        shell("ssh kiln 'sh scripts/fire.sh'"),
        shell("ssh kiln sh scripts/fire.sh"),
        shell("eval scripts/fire.sh"),
        shell("sh <<EOF\nsh scripts/fire.sh\nEOF"),
        "```yaml\nrun: sh scripts/fire.sh\n```",
        "`FOO=scripts/fire.sh`",
        "!`scripts/fire.sh`",
    ],
)
def test_a_path_that_quotes_would_not_hold_is_left_and_listed(path, new, text):
    view = Sandbox({**CODE, path: text}, "REF").view
    trial = follow_moves(view, {"scripts": new})
    assert not trial.edits
    assert [each.path for each in OldNames(trial).in_searched_files()] == [path]
    assert after_moving(text, "scripts", "bin", path) == text.replace("scripts", "bin")


@pytest.mark.parametrize("text", ["`scripts/fire.sh`", shell('wc -c "scripts/fire.sh"')])
def test_a_path_that_stands_alone_may_take_a_space(text):
    assert after_moving(text, "scripts", "my scripts", "README.md") == text.replace("scripts", "my scripts")
