"""ST-02 and ST-03: each runner's commands, and what its manifests offer."""

import json

import pytest

from support.workspaces import Sandbox, marked_spans, unmarked


def package(name, *scripts, **more):
    return json.dumps({"name": name, "scripts": dict.fromkeys(scripts, "true"), **more})


MANIFESTS = {
    "package.json": package(
        "kiln", "build", "test:unit", devDependencies={"@nestjs/cli": "", "typescript": ""}
    ),
    "apps/web/package.json": package("@kiln/web", "serve"),
    "apps/api/package.json": package("@kiln/api", "migrate"),
    "composer.json": package("kiln/php", "analyse"),
    "Makefile": (
        "SIDES := left right\nPORT ?= 80\ninclude mk/*.mk\n-include .env\n\n.PHONY: gone\n"
        "lint fmt: \\\n  tools\n\truff check\n\n$(SIDES):\n\ttrue\n\nimage-%:\n\ttrue\n"
    ),
    "mk/docs.mk": "docs::\n\ttrue\n",
    "apps/api/Makefile": "seed:\n",
    "justfile": "import 'more.just'\nmod db\nalias f := fire\nheat := '9'\n\n@fire cone='6':\n  true\n",
    "more.just": "cool:\n",
    "db/mod.just": "reset:\n",
    "Taskfile.yml": (
        "includes:\n  ci: ./ci\n  far: https://example.com/t.yml\n"
        "tasks:\n  glaze: {aliases: [g], cmds: [echo]}\n  'run:*': echo\n"
    ),
    "ci/Taskfile.yml": "tasks:\n  default: echo\n  check: echo\n",
}


def found(text, files=MANIFESTS, path="AGENTS.md"):
    sandbox = Sandbox({**files, path: text}, select="ST")
    return [(sandbox.flagged(each), each.severity) for each in sandbox.findings()]


@pytest.mark.parametrize(
    "command",
    [
        "npm run build && npm run «lint»",
        "npm «test»",
        "npm ci; pnpm dlx x; yarn why x; bun test; composer dump-autoload -o",
        "CI=1 npm run --silent «lint» -- --fix",
        "pnpm test:unit; pnpm «test:e2e»",
        "pnpm tsc; yarn nest start; bun run index.ts; npm run «tsc»",
        "npm run serve",
        "cd apps/api && npm run «serve»",
        "npm --prefix apps/web run «migrate»",
        "npm run serve -w @kiln/web; npm run «serve» -w apps/api",
        "pnpm --filter web serve; pnpm -F @kiln/api «serve»",
        "pnpm --filter ...web migrate; pnpm -r migrate; pnpm -r «lint»",
        "pnpm --filter elsewhere lint",
        "yarn workspace @kiln/web serve; yarn workspace @kiln/web «build»",
        "cd /srv && npm run lint",
        "npm run <script>; npm run my-script; npm run $NAME",
        "composer analyse; composer run «fix»; composer «phpcs»",
        "make lint fmt docs left image-web «gone»",
        "make -j 4 PORT=1 lint; make «PORT»",
        "make -C apps/api seed «lint»",
        "make -f mk/docs.mk docs «lint»",
        "make main.o",
        "make lint   - Check the style, then stop\nmake «gone» → firing",
        "make lint    Check everything\nmake -C apps/api    «lint»",
        "make «gone» with every check\nmake lint with every check",
        "task glaze — dips pots",
        "make         Build everything\nmake lint    ruff\nmake docs\tlocalhost:3000",
        "pnpm --filter web    «build»\nnpm run    «lint»",
        "make fmt «lnit» «dcos»",
        "make lint ARGS; make test-MODULE; npm run test:xxx",
        "just --color always fire; just 1.36; yarn v4; yarn berry",
        "yarn «workspce» web serve",
        "cmake ..\nmake install",
        "just fire 10; just f; just cool; just db::reset; just db reset; just --list",
        "just «heat»; just «db::drop»",
        "task glaze g ci ci:check run:all far:any «ci:gone»",
        "cat <<EOF\nmake gone\nEOF",
        "$ make lint\nmake gone",
        "# make gone",
    ],
)
def test_commands(command):
    text = f"```sh\n{command}\n```\n"
    assert found(text) == [(span.of(unmarked(text)), "warning") for span in marked_spans(text)]


@pytest.mark.parametrize(
    "text",
    [
        "A `pnpm workspace`.",
        "```\nmake sure it builds\n```",
        "There is no `npm run lint`.",
        "Please make tea.",
    ],
)
def test_prose_is_no_command(text):
    assert found(text) == []


def test_without_a_manifest_nothing_is_known():
    assert found("`npm run lint`, `make lint`, `just lint`, `task lint`", {}) == []


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("make lint", {"Makefile": "include $(SDK)/rules.mk\n"}),
        ("make lint", {"Makefile": "%:\n\ttrue\n"}),
        ("make lint", {"Makefile": "$(eval $(call rules))\n"}),
        ("just lint", {"justfile": "import 'absent.just'\n"}),
        ("task lint", {"Taskfile.yml": "tasks: [\n"}),
        ("npm run lint", {"package.json": '{"scripts": {'}),
    ],
)
def test_a_manifest_that_cannot_be_read_whole_gives_an_info(command, files):
    assert found(f"`{command}`", files) == [("lint", "info")]


def test_files_that_include_each_other_come_to_an_end():
    files = {
        "Makefile": "include Makefile\na:\n",
        "justfile": "import 'justfile'\nmod m 'justfile'\na:\n",
        "Taskfile.yml": "includes: {x: ., y: .}\ntasks: {a: echo}\n",
    }
    assert found("`make a`, `just a`, `task a`, `make b`", files) == [("b", "warning")]


def test_a_borrowed_skill_is_not_held_to_our_scripts():
    skill = ".claude/skills/tdd/SKILL.md"
    assert found("`npm run build`, `npm run lint`, `npm test`", path=skill) == []
    assert found("`npm run build`, `npm run test:unit`, `npm run lint`", path=skill) == [("lint", "info")]


def test_since_blames_no_manifest_for_a_new_line_that_lacks_its_cd():
    earlier = {**MANIFESTS, "AGENTS.md": "`cd apps/api && make seed`\n"}
    sandbox = Sandbox({**earlier, "AGENTS.md": earlier["AGENTS.md"] + "\nThere, `make seed`.\n"}, select="ST")
    sandbox.compare_with(earlier)
    assert sandbox.rules() == []
    sandbox.write("apps/api/Makefile", "all:\n")
    assert sandbox.rules() == ["ST-05", "ST-05"]
