"""The Gradient rules on the fixture, clean and with faults planted."""

import pytest

from skill_lsp.loading.imports import imports_of
from skill_lsp.model.findings import LOUD
from support.gradient import (
    AGENT,
    CLEAN,
    COMMAND,
    GUIDE,
    MANIFEST,
    PLANTS,
    PROMPT,
    SPEC,
    bundle_with,
    found,
    plant_id,
)
from support.workspaces import Sandbox


def notable(sandbox):
    """All of this pack's findings but the fixture's acceptable delegations, and anything loud."""
    return [
        finding
        for finding in sandbox.findings()
        if finding.severity in LOUD or (finding.rule.startswith("GR") and finding.rule != "GR-14")
    ]


def imports(sandbox, path):

    return imports_of(sandbox.view, path)


def test_clean_fixture_has_only_its_delegations():
    sandbox = bundle_with()
    assert notable(sandbox) == []
    assert [finding.message for finding in found(sandbox, "GR-14")] == [
        "/tidy:load-standards has 3 consumers and loads 5 references. Delegation is acceptable here."
    ] * 3


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()], ids=["lf", "crlf"]
)
@pytest.mark.parametrize("plant", PLANTS, ids=plant_id)
def test_planted_violation_gives_exactly_its_finding(plant, saved):
    sandbox = bundle_with({plant.path: saved(plant.text)})
    (finding,) = notable(sandbox)
    assert (finding.rule, finding.severity, finding.path) == plant[:3]
    assert sandbox.flagged(finding).startswith(plant.flagged)


def test_missing_layer_is_reported_once():
    files = {path: None for path in CLEAN if path.startswith(("tidy/prompts", "commands", "agents"))}
    (finding,) = notable(bundle_with(files))
    assert (finding.rule, finding.message) == ("GR-02", "The bundle has no tidy/prompts/ folder.")


def test_broken_import_is_not_also_a_gradient_finding():
    for path in (COMMAND, GUIDE, PROMPT):
        sandbox = bundle_with({path: CLEAN[path].replace(".md", "-gone.md", 1)})
        assert [finding.rule for finding in notable(sandbox)] == ["REF-01"]


@pytest.mark.parametrize(
    "folders",
    [
        ("kit/workflows", "kit/references"),
        ("docs/spec", "docs/context"),
        (".claude/context", ".claude/prompts"),
    ],
)
def test_other_layouts_are_left_alone(folders):
    command = "# Plan\n\n@~/.claude/kit/workflows/a.md\n" + "Step.\n" * 9
    files = {f"{folder}/a.md": "# A\n" for folder in folders}
    files |= {MANIFEST: '{"name": "other"}', "commands/plan.md": command, ".claude/commands/plan.md": command}
    assert [rule for rule in Sandbox(files).rules() if rule.startswith("GR")] == []


def test_users_own_command_is_held_to_it_only_if_it_loads_the_bundle():
    body = "Step.\n" * 9
    sandbox = bundle_with({".claude/commands/a.md": body, ".claude/commands/b.md": CLEAN[COMMAND] + body})
    assert [finding.path for finding in found(sandbox, "GR-06")] == [".claude/commands/b.md"]


@pytest.mark.parametrize(
    "script",
    [
        CLEAN["install.sh"].replace("DIR/tidy", "DIR/neat"),
        CLEAN["install.sh"].replace('"tidy"', '"neat"'),
        'TARGET_DIR="${HOME}/.claude/neat"\r\n',
        "cp -r tidy/ ~/.claude/neat/\n",
    ],
)
def test_install_script_with_another_name(script):
    sandbox = bundle_with()
    sandbox.write("install.sh", script)
    (finding,) = found(sandbox, "GR-01")
    assert (finding.path, finding.severity) == (MANIFEST, "error")
    assert sandbox.flagged(finding.related[0]) == "neat"
    without_manifest = bundle_with({"install.sh": script, MANIFEST: None})
    assert [finding.severity for finding in found(without_manifest, "GR-01")] == ["error"]


@pytest.mark.parametrize(
    "script",
    [
        "",
        '# TARGET_DIR="$CLAUDE_DIR/old"\n',
        'TARGET_DIR="$CLAUDE_DIR/$NAME"\nSOURCE_SUBDIR="$NAME"\n',
        'TARGET_DIR="$CLAUDE_DIR/plugins/tidy"\n',
        "cp -r commands ~/.claude/commands\n",
        "cp -r tidy ~/.claude/tidy\ncp -r extras ~/.claude/extras\n",
        "cp -r ~/.claude/tidy ~/.claude/backups\n",
        "cp -r vendor/themes ~/.claude/themes\n",
    ],
)
def test_install_script_that_says_nothing_against_the_name(script):
    assert found(bundle_with({"install.sh": script}), "GR-01") == []


@pytest.mark.parametrize(
    ("checkout", "expected"), [("tidy", []), ("ana-tidy-main", []), ("neat", ["warning"])]
)
def test_checkout_counts_only_without_a_manifest(checkout, expected, monkeypatch):
    monkeypatch.setattr("skill_lsp.model.files.NoFiles.name", checkout, raising=False)
    monkeypatch.setattr("skill_lsp.model.files.NoFiles.__init__", lambda self: None)
    assert found(bundle_with({".git/": ""}), "GR-01") == []
    assert [each.severity for each in found(bundle_with({MANIFEST: None, ".git/": ""}), "GR-01")] == expected


@pytest.mark.parametrize(
    ("path", "written"),
    [
        (PROMPT, "@../spec/naming-spec.md#values"),
        (PROMPT, "@./review-workflow.md"),
        (PROMPT, "@./tidy/spec/naming-spec.md#values"),
        (PROMPT, "@../context/long\\ guide.md"),
        (COMMAND, "@../tidy/prompts/review-workflow.md"),
        (AGENT, "@../tidy/spec/naming-spec.md"),
    ],
)
def test_safe_fixes_keep_the_target(path, written):
    sandbox = bundle_with({path: f"{written}\r\n", "tidy/context/long guide.md": "# Long\n"})
    (before,) = imports(sandbox, path)
    (fixed,) = sandbox.fix(rule="GR-04") + sandbox.fix(rule="GR-05")
    assert fixed.fix.safe and imports(sandbox, path) == [before]
    anchor = "#values" if "#" in written else ""
    assert sandbox.texts()[path] == f"@~/.claude/{before}{anchor}\r\n".replace(" ", "\\ ")


def test_fixes_follow_a_bundle_in_development_form():
    files = {path: text.replace("@~/.claude/tidy", "@./tidy") for path, text in CLEAN.items()}
    sandbox = Sandbox(files | {PROMPT: "@../spec/naming-spec.md\n@~/.claude/tidy/spec/commits-spec.md\n"})
    assert sandbox.fix(rule="GR-04") and sandbox.fix(rule="GR-05")
    assert sandbox.texts()[PROMPT] == "@./tidy/spec/naming-spec.md\n@./tidy/spec/commits-spec.md\n"


def test_relative_import_is_not_fixed_safely_without_evidence():
    outside = bundle_with({AGENT: "@../notes.md\n", "notes.md": "# Notes\n"})
    assert [finding.fix for finding in found(outside, "GR-04")] == [None]
    layers = {SPEC: CLEAN[SPEC], "tidy/context/examples.md": "# E\n", PROMPT: "@../spec/naming-spec.md\n"}
    assert [finding.fix for finding in found(Sandbox(layers), "GR-04")] == ["unsafe"]


@pytest.mark.parametrize(
    ("body", "is_thin"),
    [
        ("Review the staged names.\n\n@P\n", True),
        ("# Review\n\nFollow @P\n", True),
        ("@P\n\nArguments: $ARGUMENTS\n", True),
        ("<!-- thin -->\n@P\n", True),
        ("If nothing is staged, stop.\n@P\n", False),
        ("@P and then push the branch to the remote\n", False),
        ("@P !`ls`\n", False),
        ("@P\n@P\n", False),
        ("Review the names.\n", False),
    ],
)
def test_what_a_thin_command_may_hold(body, is_thin):
    sandbox = bundle_with({COMMAND: body.replace("@P", "@~/.claude/tidy/prompts/review-workflow.md")})
    assert len(found(sandbox, "GR-07")) == (not is_thin)


@pytest.mark.parametrize(
    ("line", "delegates"),
    [
        ("Execute o comando `/tidy:load-standards` para carregar o contexto.", True),
        ("First, run the `/tidy:load-standards` command.", True),
        ("Invoke /load-standards.", True),
        ("Load the rules with /tidy:load-standards.", True),
        ("Run /tidy:review and /tidy:load-standards.", True),
        ("Never run /tidy:load-standards here.", False),
        ("Não execute o command /tidy:load-standards.", False),
        ("The command /tidy:load-standards exists.", False),
        ("```\nRun /tidy:load-standards\n```", False),
        ("Run /tidy:review.", False),
    ],
)
def test_consumers_are_counted_across_the_workspace(line, delegates):
    sandbox = bundle_with({AGENT: None})
    assert [finding.severity for finding in found(sandbox, "GR-14")] == ["warning"] * 2
    sandbox.write("CLAUDE.md", f"# Project\n\n{line}\n")
    assert [finding.severity for finding in found(sandbox, "GR-14")] == [
        "info" if delegates else "warning"
    ] * 2


def test_short_list_suggests_direct_imports():
    sandbox = bundle_with({PROMPT: "@~/.claude/tidy/spec/naming-spec.md\n"})
    assert found(sandbox, "GR-14")[0].message.endswith("direct imports are clearer.")
