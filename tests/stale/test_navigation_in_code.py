"""Hover, go-to-definition and completion on the paths, scripts, targets and globs of a project."""

import pytest

from skill_lsp.ide.completion import complete
from skill_lsp.ide.definition import find_definition
from skill_lsp.ide.previews import preview_reference
from support.workspaces import Sandbox

RULE = ".claude/rules/api.md"
CODE = {
    "package.json": '{\n"scripts": {\n"build": "tsc",\n"test": "vitest",\n"test:e2e": "playwright test"\n}}\n',
    "Makefile": "include tools/more.mk\n\nlint:\n\truff check\n",
    "tools/more.mk": "\nfire: lint\n\t./tools/fire.sh\n",
    "tools/fire.sh": "",
    "web/package.json": '{"name": "@kiln/web",\n"scripts": {"serve": "vite"}}\n',
    "web/public/logo.svg": "",
    "src/api/firings.ts": "export const firings = [];\n",
    "src/api/glazes.ts": "",
    "src/api/my notes.txt": "",
}


def at(text, path="AGENTS.md", files=CODE):
    """‸ is the cursor."""
    return Sandbox({**files, path: text.replace("‸", "")}, select="ST").view, path, text.index("‸")


def hover(*arguments):
    found = preview_reference(*at(*arguments))
    return found and found[1]


def labels(*arguments):
    found = complete(*at(*arguments))
    return [item.label for item in found.items] if found else []


@pytest.mark.parametrize(
    ("text", "path", "line"),
    [
        ("Run `npm run bui‸ld`.", "package.json", 2),
        ("```sh\npnpm test:‸e2e --ui\n```", "package.json", 4),
        ("`cd web && yarn ‸serve`", "web/package.json", 1),
        ("`pnpm --filter @kiln/web ‸serve`", "web/package.json", 1),
        ("`make li‸nt`", "Makefile", 2),
        ("`make lint fi‸re`", "tools/more.mk", 1),
        ("`src/api/fir‸ings.ts:12`", "src/api/firings.ts", 0),
        ("`api/gla‸zes.ts`", "src/api/glazes.ts", 0),
        ("```sh\ncd web\ncat public/lo‸go.svg\n```", "web/public/logo.svg", 0),
        ("```\nsrc/\n└── api/\n    └── gla‸zes.ts\n```", "src/api/glazes.ts", 0),
    ],
)
def test_definition(text, path, line):
    target = find_definition(*at(text)).target
    assert (target.path, target.range.line) == (path, line)


def test_a_glob_leads_to_its_first_file():
    assert find_definition(*at("---\npaths: src/‸**/*.ts\n---\n", RULE)).target.path == "src/api/firings.ts"


def test_a_plugin_runs_its_users_scripts_and_not_ours():
    files = {**CODE, ".claude-plugin/plugin.json": '{"name": "kit"}'}
    assert find_definition(*at("`npm run bui‸ld`", "commands/ship.md", files)) is None
    assert labels("`npm run ‸`", "commands/ship.md", files) == []


def test_hover_shows_what_a_script_runs():
    assert hover("`npm run test:‸e2e`") == (
        "`test:e2e` · script in `package.json`, line 5\n\n```sh\nplaywright test\n```"
    )
    assert "does not say that it runs in that folder" in hover("`npm run ser‸ve`")
    assert hover("`npm run go‸ne`") is None


def test_a_scripts_text_stays_text():
    files = {"package.json": '{"scripts": {"a": "```\\n[x](command:y) ghp_' + "a1B2" * 9 + '"}}'}
    shown = hover("`npm run ‸a`", "AGENTS.md", files)
    assert "\n````sh\n```\n[x](command:y) " in shown and "a1B2" * 9 not in shown


def test_hover_says_when_a_path_is_found_by_its_last_parts():
    shown = hover("`api/fir‸ings.ts`")
    assert "Found by its last parts." in shown and "export const firings" in shown


def test_hover_on_a_glob_tells_what_it_matches():
    assert hover('---\npaths:\n  - "src/‸**/*.ts"\n---\n', RULE) == (
        "`src/**/*.ts` matches 2 files in Claude Code.\n\n```text\nsrc/api/firings.ts\nsrc/api/glazes.ts\n```"
    )
    assert hover("---\npaths: lib/‸**\n---\n", RULE) == "`lib/**` matches no file in Claude Code."
    many = {f"src/{number}.ts": "" for number in range(1_001)}
    shown = hover("---\npaths: src/‸**\n---\n", RULE, many)
    assert "more than 1,000 files" in shown and shown.count(".ts") == 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run `npm run ‸", ["build", "test", "test:e2e"]),
        ("Run `npm run test:‸`.", ["test:e2e"]),
        ("```sh\npnpm b‸\n```", ["build"]),
        ("- Step\n\n  ```sh\n  cd web\n  npm run s‸\n  ```", ["serve", "test", "test:e2e"]),
        ("`cd web && npm run ‸`", ["serve"]),
        ("`bun ‸`", ["test:e2e"]),
        ("`make lint ‸`", ["lint", "fire"]),
        ("`npm install ‸`", []),
        ("Please make ‸", []),
        ("`a` then make ‸", []),
        ("```sh\n# make ‸\n```", []),
        ("```python\nmake ‸\n```", []),
        ("```sh\nnode src/api/‸\n```", ["src/api/firings.ts", "src/api/glazes.ts"]),
        ("```sh\n./tools/f‸\n```", ["./tools/fire.sh"]),
        ("`cd web && cat public/‸`", ["public/logo.svg"]),
        ("`cd web/‸`", ["web/public/"]),
        ("`src/a‸`", ["src/api/"]),
    ],
)
def test_completion(text, expected):
    assert labels(text) == expected


def test_completion_from_the_projects_root():
    assert labels("---\npaths:\n  - src/‸\n---\n", RULE) == ["src/api/"]
    assert labels("[x](mdc:tools/f‸)", ".cursor/rules/a.mdc") == ["tools/fire.sh"]
