"""`context`, and the option `--host` of `graph` and `render`, on the monorepo that has all six hosts."""

import json
import re
import shutil

import pytest

from support.workspaces import FIXTURES, REPOSITORY, run_cli, write_files

# fmt: off
AT_THE_START = {
    ".": {
        "claude": "CLAUDE.md AGENTS.md docs/style.md",
        "codex": "AGENTS.md",
        "gemini": "GEMINI.md AGENTS.md",
        "copilot": ".github/copilot-instructions.md AGENTS.md CLAUDE.md docs/style.md GEMINI.md",
        "cursor": "AGENTS.md CLAUDE.md",
        "opencode": "AGENTS.md docs/testing.md",
    },
    "web": {
        "claude": "CLAUDE.md AGENTS.md docs/style.md web/CLAUDE.md web/AGENTS.md",
        "codex": "AGENTS.md web/AGENTS.md",
        "gemini": "GEMINI.md AGENTS.md",
        "copilot": ".github/copilot-instructions.md AGENTS.md CLAUDE.md docs/style.md GEMINI.md web/AGENTS.md web/CLAUDE.md",
        "cursor": "AGENTS.md CLAUDE.md web/AGENTS.md web/CLAUDE.md",
        "opencode": "web/AGENTS.md AGENTS.md docs/testing.md",
    },
    "api": {
        "claude": "CLAUDE.md AGENTS.md docs/style.md",
        "codex": "AGENTS.md api/AGENTS.override.md",
        "gemini": "GEMINI.md AGENTS.md",
        "copilot": ".github/copilot-instructions.md AGENTS.md CLAUDE.md docs/style.md GEMINI.md api/AGENTS.md",
        "cursor": "AGENTS.md CLAUDE.md api/AGENTS.md",
        "opencode": "api/AGENTS.md AGENTS.md docs/testing.md",
    },
}
# fmt: on


@pytest.fixture
def monorepo(tmp_path):
    return shutil.copytree(FIXTURES / "monorepo", tmp_path / "orchard")


def text(folder, *arguments):
    result = run_cli("context", *arguments, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def report(folder, *arguments):
    return json.loads(text(folder, *arguments, "--format", "json"))


@pytest.mark.parametrize("folder", AT_THE_START)
def test_six_hosts_from_each_folder(monorepo, folder):
    whole = report(monorepo / folder)
    assert whole == report(monorepo, folder)
    starts = {
        each["host"]: " ".join(entry["path"] for entry in each["entries"] if entry["loads"] == "start")
        for each in whole["hosts"]
    }
    assert (whole["version"], starts) == (1, AT_THE_START[folder])


def test_json_of_one_host(monorepo):
    found = report(monorepo, "web", "--host", "claude")
    entries = {entry["path"]: entry for entry in found["entries"]}
    assert (found["version"], found["host"], found["folder"]) == (1, "claude", "web")
    assert found["tokens"] == sum(entry["tokens"] for entry in entries.values()) > 0
    assert (entries["docs/style.md"]["kind"], entries["docs/style.md"]["why"]) == (
        "import",
        "Imported by CLAUDE.md.",
    )
    assert (
        entries[".claude/skills/tidy/SKILL.md"]["description"] == "Tidies a changelog. Use before a release."
    )
    assert (entries["GEMINI.md"]["loads"], entries["GEMINI.md"]["tokens"]) == ("never", 0)
    assert {".gemini/commands/ship.toml", ".opencode/command/triage.md", "api/AGENTS.md"} <= entries.keys()


def test_touching_adds_rules_and_nested_memory(monorepo):
    shown = text(monorepo, "--host", "claude", "--touching", "api/migrations/0001_orders.sql")
    assert re.search(r"Loaded by reading that file.*\n +\.claude/rules/migrations\.md.*\n\n", shown)
    printed = text(monorepo, "--host", "claude", "--touching", "web/src/Basket.tsx", "--print")
    assert "alternative text" in printed and "migration" not in printed


def test_why_gives_each_host_a_reason_and_a_remedy(monorepo):
    shown = text(monorepo / "api", "--why", "AGENTS.md")
    assert re.search(r"Claude Code +never +CLAUDE.md hides it.\n +→ Put @AGENTS.md in api/CLAUDE.md", shown)
    assert re.search(r"Codex +never +api/AGENTS.override.md hides it", shown)
    assert re.search(r"OpenCode +start", shown)


def test_print_is_in_order_and_masks_secrets(monorepo):
    token = "ghp_" + "a8Kd93LmQz7Xw2Rt5Yb1Nc6Vf4Hs0Jp8Ue3G"
    write_files(monorepo, {"api/AGENTS.override.md": f"Sign in with {token}.\n"})
    printed = text(monorepo, "api", "--host", "codex", "--print")
    assert printed.index("whole cents") < printed.index("Sign in") < printed.index("Cuts a release")
    assert token not in printed and "Every handler" not in printed


def test_a_cut_is_shown_with_its_place(monorepo):
    write_files(monorepo, {"web/AGENTS.md": "Wrap each pear.\n" * 1100})
    assert "Codex cuts web/AGENTS.md. Cut in line 1,010" in text(monorepo, "web")
    assert "of 16,384 bytes, cut at web/AGENTS.md" in text(monorepo, "web", "--host", "codex")


def test_a_large_collection_is_summed_up(monorepo):
    skill = "---\nname: s{}\ndescription: " + "Packs pears. " * 70 + "\n---\n\nSee @api/orders.py first.\n"
    write_files(monorepo, {f".codex/skills/s{n}/SKILL.md": skill.format(n) for n in range(12)})
    write_files(monorepo, {".claude/skills/shared/tone.md": "# Tone\n"})
    shown = text(monorepo)
    assert re.search(r"\n  12 files in .codex/skills +- +listed +-", shown)
    assert re.search(r"Named by a skill, command or agent\n  api/orders.py +- +manual", shown)
    assert (
        re.search(r"! Codex needs 11,\d+ characters for its skill listing", shown) and "tone.md" not in shown
    )
    assert ".codex/skills/s11/SKILL.md" in text(monorepo, "--all")


def test_only_the_configured_hosts_are_shown(monorepo):
    write_files(monorepo, {".skill-lsp.yaml": "hosts: [cursor, codex]\n"})
    assert [each["host"] for each in report(monorepo)["hosts"]] == ["codex", "cursor"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("context --host clod", "Choose from claude, codex"),
        ("graph --host clod", "Choose from claude, codex"),
        ("render CLAUDE.md --host kiro", "no model of the host"),
        ("context ..", "is outside the workspace"),
        ("context ../other", "is outside the workspace"),
        ("context absent", "does not exist"),
        ("context CLAUDE.md", "use --why"),
        ("context --why ../other/a.md", "is outside the workspace"),
        ("context --touching web", "is a folder"),
        ("context --print", "needs --host"),
    ],
)
def test_a_wrong_call_is_named(monorepo, arguments, words):
    write_files(monorepo.parent, {"other/a.md": "# A\n"})
    result = run_cli(*arguments.split(), cwd=monorepo)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_graph_and_render_follow_the_host(monorepo):
    assert "Write short sentences" in run_cli("render", "CLAUDE.md", cwd=monorepo).stdout
    as_text = run_cli("render", "CLAUDE.md", "--host", "opencode", cwd=monorepo)
    assert "@docs/style.md\n" in as_text.stdout and "Write short sentences" not in as_text.stdout
    assert "OpenCode expands no imports" in as_text.stderr
    graphs = [
        run_cli("graph", "GEMINI.md", *host, cwd=monorepo).stdout for host in ((), ("--host", "copilot"))
    ]
    assert [bool(re.search(r"AGENTS\.md +~\d", each)) for each in graphs] == [True, False]


def test_the_manual_shows_real_output(monorepo):
    manual = (REPOSITORY / "docs/context.md").read_text("utf-8")
    examples = re.findall(r"```console\n\$ skill-lsp context(.*)\n([^`]*)```", manual)
    assert len(examples) >= 3
    for arguments, shown in examples:
        assert shown in text(monorepo, *arguments.split())
