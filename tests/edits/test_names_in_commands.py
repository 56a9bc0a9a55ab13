"""An edit of a command or a name leaves it meaning what it did."""

import json

import pytest

from support.renames import moved
from support.workspaces import Sandbox

MEMORY = "AGENTS.md"
DOCS = {"docs/kiln.md": "# Kiln\n", "src/kiln.py": "HEAT = 3\n"}


def with_script(command, name, manifest="package.json"):
    return {MEMORY: f"Run `{command}` first.\n", manifest: json.dumps({"scripts": {name: "fire --all"}})}


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("npm test", "test", "test:unit", "npm run test:unit"),
        ("npm start -- -v", "start", "serve", "npm run serve -- -v"),
        ("npm run check", "check", "publish", "npm run publish"),
        ("pnpm ship", "ship", "publish", "pnpm run publish"),
        ("yarn lint", "lint", "lint:all", "yarn lint:all"),
        ("composer setup", "setup", "update", "composer run update"),
    ],
)
def test_a_renamed_script_is_still_run_as_a_script(before, old, new, after):
    manifest = "composer.json" if "composer" in before else "package.json"
    sandbox = Sandbox(with_script(before, new, manifest), "ST")
    sandbox.compare_with(with_script(before, old, manifest))
    sandbox.fix()
    assert sandbox.texts()[MEMORY] == f"Run `{after}` first.\n"


def test_a_corrected_script_is_still_run_as_a_script():
    sandbox = Sandbox(with_script("npm test", "tests"), "ST")
    sandbox.fix(unsafe=True)
    assert sandbox.texts()[MEMORY] == "Run `npm run tests` first.\n"


@pytest.mark.parametrize(("written", "defined"), [("install", "uninstall"), ("encrypt-env", "decrypt-env")])
def test_the_opposite_target_is_not_suggested(written, defined):
    files = {MEMORY: f"Run `make {written}` first.\n", "Makefile": f"{defined}:\n\ttrue\n"}
    (finding,) = Sandbox(files, "ST").findings()
    assert defined not in finding.message


@pytest.mark.parametrize(
    "names",
    [
        "Prefixes: `feat/`, `fix/`, `docs/`.",
        "- `fix/<topic>` for faults\n- `docs/<topic>` for the manual",
        "Call the branch `docs/*`.",
        "```sh\ngit switch -c docs/<topic>\ngit show v1:docs/kiln.md\n```",
    ],
)
def test_what_git_names_does_not_follow_a_folder(names):
    files = {MEMORY: f"{names}\n\nRead `docs/` first.\n", **DOCS}
    expected = f"{names}\n\nRead `manual/` first.\n"
    assert moved(files, {"docs": "manual"})[MEMORY] == expected
    sandbox = Sandbox({path.replace("docs", "manual"): text for path, text in files.items()}, "ST")
    sandbox.compare_with(files)
    sandbox.fix()
    assert sandbox.texts()[MEMORY] == expected


def test_a_bare_name_in_another_tools_folder_means_that_tools_copy():
    mention = "Rules have names like `kiln-style.md`.\n"
    files = {
        ".cursor/rules/kiln-style.md": "# Style\n",
        ".kiro/README.md": mention,
        ".cursor/README.md": mention,
    }
    after = moved(files, {".cursor/rules/kiln-style.md": ".cursor/rules/kiln-style.mdc"})
    assert (after[".kiro/README.md"], after[".cursor/README.md"]) == (mention, mention.replace(".md", ".mdc"))


@pytest.mark.parametrize(
    ("program", "manifest", "text", "other"),
    [
        ("make", "Makefile", "NAME: lint\n\t@echo done\n", "NAME: lint push\n\t@echo done\n"),
        ("just", "justfile", "NAME: lint\n  @echo done\n", "NAME: push\n  @echo done\n"),
        ("task", "Taskfile.yml", *(f"tasks:\n  NAME: {{deps: [{each}], cmds: [echo]}}\n" for each in "ab")),
    ],
)
def test_only_a_target_that_does_the_same_work_is_its_successor(program, manifest, text, other):
    def after(now):
        memory = {MEMORY: f"Run `{program} check` first.\n"}
        sandbox = Sandbox({**memory, manifest: now.replace("NAME", "ship")}, "ST")
        sandbox.compare_with({**memory, manifest: text.replace("NAME", "check")})
        sandbox.fix(unsafe=True)
        return sandbox.texts()[MEMORY]

    assert "ship" in after(text)
    assert "check" in after(other)


def test_a_recipe_that_uses_its_targets_name_has_no_successor():
    memory = {MEMORY: "Run `make dev` first.\n"}
    sandbox = Sandbox({**memory, "Makefile": "prod:\n\t./deploy.sh $@\n"}, "ST")
    sandbox.compare_with({**memory, "Makefile": "dev:\n\t./deploy.sh $@\n"})
    assert [(finding.rule, finding.fix) for finding in sandbox.findings()] == [("ST-05", None)]


@pytest.mark.parametrize(
    ("new", "written"), [("docs/crate-count/SKILL.md", "crate-count/SKILL.md"), ("docs/tally.md", "tally.md")]
)
def test_a_bare_name_gains_its_folder_if_the_new_one_is_common(new, written):
    files = {"CLAUDE.md": "Counting is in `crate-count.md`.\n", "docs/barns/crate-count.md": "# Count\n"}
    assert moved(files, {"docs/barns/crate-count.md": new})["CLAUDE.md"] == f"Counting is in `{written}`.\n"
