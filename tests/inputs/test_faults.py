"""The real command on hostile files, under caps on memory and processor time where the system has those."""

import json
import os
import subprocess
import sys

import pytest

from skill_lsp.rules.registry import PACK_NAMES
from support.workspaces import Sandbox, write_files

MOST_MEMORY = 1024**3
MOST_SECONDS = 40
SKILL = ".claude/skills/prune/SKILL.md"
SETTINGS = ".claude/settings.json"
BYSTANDER = "zone/AGENTS.md"
HEAD = "---\nname: prune\ndescription: Use when pruning.\n---\n# Prune\n\n"
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def cap_resources():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def run_capped(root, *arguments, prelude=""):
    program = f"{prelude}\nfrom skill_lsp.cli.main import run\nrun()"
    command = [sys.executable, "-c", program, *arguments]
    caps = None if os.name == "nt" else cap_resources
    return subprocess.run(
        command, cwd=root, capture_output=True, encoding="utf-8", preexec_fn=caps, timeout=600
    )


def check(root, files, prelude=""):
    """The messages by path, with every pack on, having seen that another file is still checked."""
    every_pack = json.dumps({"packs": dict.fromkeys(PACK_NAMES, "on")})
    write_files(root, {**files, BYSTANDER: "# Zone\n\n@docs/missing.md\n", ".skill-lsp.yaml": every_pack})
    run = run_capped(root, "check", "--format", "json", prelude=prelude)
    assert run.returncode in (0, 1) and run.stdout, run.stderr
    messages = {}
    for finding in json.loads(run.stdout)["findings"]:
        messages.setdefault(finding["path"], []).append(f"{finding['rule']} {finding['message']}")
        assert finding["rule"] != "LS-01", finding
    assert any(message.startswith("REF-01") for message in messages[BYSTANDER])
    return messages


def filled(unit, size=2_090_000):
    return HEAD + unit * (size // len(unit))


GIVEN_UP = {
    "binary": (lambda: bytes(range(256)) * 40, "is binary"),
    "20 MB": (lambda: filled("Prune it.\n", 20_000_000), "larger than 2 MiB"),
    "headings": (lambda: filled("# a\n"), "50,000 lines"),
    "brackets": (lambda: filled("!["), "Markdown marks"),
    "items on one line": (lambda: filled("- ") + "x", "Markdown marks"),
    "suppressions": (lambda: filled("<!-- skill-lsp: ignore REF-01 -->"), "1,000 suppressions"),
    "sparse tables": (
        lambda: filled("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n", 250_000),
        "tangled",
    ),
    "lazy quotes": (lambda: filled("> # a\nb\n", 150_000), "tangled"),
    "unmatched fences": (lambda: filled("```md\n", 250_000), "tangled"),
}


@pytest.mark.parametrize("fault", GIVEN_UP)
def test_a_file_beyond_checking_has_one_finding_that_says_why(fault, tmp_path):
    content, cause = GIVEN_UP[fault]
    [message] = check(tmp_path, {SKILL: content()})[SKILL]
    assert message.startswith("LD-14") and cause in message


STILL_CHECKED = {
    "nested brackets": lambda: HEAD + "[" * 30_000 + "a" + "]" * 30_000,
    "nested quotes": lambda: HEAD + ">" * 30_000,
    "one long word": lambda: filled("a"),
    "one long line": lambda: filled("prune the tree "),
    "spaces": lambda: filled(" ") + "x",
    "dotted imports": lambda: filled("@" + "." * 298 + "a "),
}


@pytest.mark.parametrize("fault", STILL_CHECKED)
def test_a_file_is_checked_past_a_hostile_part(fault, tmp_path):
    messages = check(tmp_path, {SKILL: STILL_CHECKED[fault]() + "\n\nSee [the list](./list.md).\n"})
    assert any(message.startswith("REF-") and "list.md" in message for message in messages[SKILL])


def test_references_past_the_limit_are_named_as_unchecked(tmp_path):
    messages = check(tmp_path, {SKILL: f"{HEAD}See [the list](./list.md).\n\n" + "/a " * 690_000})[SKILL]
    assert any(message.startswith("LD-14") and "10,000 references" in message for message in messages)
    assert any("list.md" in message for message in messages)


@pytest.mark.parametrize("between", [" ", " -->\n<!-- skill-lsp: ignore-file "])
@pytest.mark.parametrize(("names", "expected"), [(4_999, []), (5_000, ["LD-14", "REF-01"])])
def test_suppressed_rules_past_the_limit_are_named_as_unread(between, names, expected):
    text = f"# Orchard\n\n<!-- skill-lsp: ignore-file{' U-03' * names}{between}REF-01 -->\n\n@docs/gone.md\n"
    assert [rule for rule, _ in Sandbox({"CLAUDE.md": text}).loud()] == expected


@pytest.mark.parametrize("comments", [1_000, 1_001])
def test_yaml_suppressions_past_the_limit_are_named_as_unread(comments):
    case = "# skill-lsp: ignore U-03\n" * comments + "format: 1\nid: a\ntarget: {playbook: a.playbook.md}\n"
    files = {"a.playbook-case.yaml": case, "a.playbook.md": "# Prune\n\nPrune the tree.\n"}
    assert ("LD-14" in Sandbox(files).rules()) == (comments > 1_000)


BOMBS = {
    "aliases": (SKILL, f"---\nname: prune\n{ALIAS_BOMB}---\n"),
    "flow nesting": (SKILL, f"---\nname: prune\nx: {'[' * 20_000}\n---\n"),
    "block nesting": (SKILL, f"---\nname: prune\nx:\n  {'- ' * 20_000}a\n---\n"),
    "an alias in itself": (SKILL, "---\nname: prune\nx: &x [*x]\n---\n"),
    "json nesting": (SETTINGS, "[" * 500_000),
    "json values": (SETTINGS, "[" + "1," * 1_000_000 + "1]"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_data_bomb_is_named(bomb, tmp_path):
    path, content = BOMBS[bomb]
    assert any("nests deeper" in message for message in check(tmp_path, {path: content})[path])


def test_a_bomb_in_the_configuration_is_refused(tmp_path):
    run = run_capped(write_files(tmp_path, {".skill-lsp.yaml": ALIAS_BOMB}), "check")
    assert run.returncode == 2 and ".skill-lsp.yaml" in run.stderr and "nests deeper" in run.stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes.")
def test_a_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "CLAUDE.md")
    os.mkfifo(tmp_path / ".gitignore")
    assert check(tmp_path, {})["CLAUDE.md"] == ["LD-14 The file is not a regular file, so it is not checked."]


def test_symlink_loops(tmp_path):
    write_files(tmp_path, {SKILL: HEAD + "See [the list](./list.md).\n"})
    (tmp_path / ".claude/skills/again").symlink_to("..")
    (tmp_path / ".claude/skills/prune/root").symlink_to("../../..")
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    messages = check(tmp_path, {})
    assert set(messages) == {SKILL, BYSTANDER, "CLAUDE.md", "AGENTS.md"}
    assert check(tmp_path, {}) == messages, "The cache gives another result."
    [message] = messages["CLAUDE.md"]
    assert message.startswith("LD-14") and "symlink" in message


# Permissions do not bind the superuser, as whom containers run the tests.
REFUSE_SKILLS = """
import os
scandir = os.scandir
def refusing(path):
    if str(path).endswith("skills"):
        raise PermissionError(13, "Permission denied")
    return scandir(path)
os.scandir = refusing
"""


def test_an_unreadable_folder(tmp_path):
    [message] = check(tmp_path, {SKILL: HEAD}, REFUSE_SKILLS)[".claude/skills"]
    assert message.startswith("LD-14") and "Permission denied" in message


@pytest.mark.parametrize(
    ("configuration", "severities"),
    [
        ({}, ["warning"]),
        ({"rules": {"LD-14": "error"}}, ["error"]),
        ({"overrides": [{"files": [".claude/"], "rules": {"LD-14": "off"}}]}, []),
    ],
)
def test_an_unreadable_folder_has_the_configured_severity(tmp_path, configuration, severities):
    write_files(tmp_path, {SKILL: HEAD, ".skill-lsp.yaml": json.dumps(configuration)})
    run = run_capped(tmp_path, "check", "--format", "json", prelude=REFUSE_SKILLS)
    assert [finding["severity"] for finding in json.loads(run.stdout)["findings"]] == severities


def test_imports_that_double_at_every_level(tmp_path):
    files = {f"docs/{side}{n}.md": f"@a{n + 1}.md\n@b{n + 1}.md\n" for n in range(60) for side in "ab"}
    start = {"CLAUDE.md": "@docs/a0.md\n@docs/b0.md\n", ".claude/commands/go.md": "@docs/a0.md\n"}
    messages = check(tmp_path, files | start)
    assert any("a60.md" in message for message in messages["docs/a59.md"])
    for command in (["graph"], ["render", "CLAUDE.md"], ["render", ".claude/commands/go.md"]):
        run = run_capped(tmp_path, *command)
        assert run.returncode in (0, 1, 2) and "Traceback" not in run.stderr
        assert "a1.md" in run.stdout + run.stderr


def test_too_many_agent_files_is_one_message(tmp_path):
    write_files(tmp_path, {f"part{number}/CLAUDE.md": "# Part\n" for number in range(21)})
    lowered = "from skill_lsp.engine import workspace\nworkspace.MAX_AGENT_FILES = 20"
    run = run_capped(tmp_path, "check", prelude=lowered)
    assert run.returncode == 2 and "more than 20 agent files" in run.stderr and "Traceback" not in run.stderr
