"""A move lifts no guard, grants nothing new, and edits only whole paths of this workspace."""

import pytest

from support.configuration import SETTINGS, as_texts, hook, permissions, server
from support.renames import moved

TREE = dict.fromkeys(
    (".env", ".env.local", "keys.json", "docs/a.md", "docs old/a.md", "tools/run.sh", "web/docs/a.md"), ""
)


def sandbox(**lists):
    return {SETTINGS: {"sandbox": {"filesystem": lists}}}


def reading(patterns):
    return {"opencode.json": {"permission": {"read": patterns}}}


def assert_becomes(before, moves, after):
    ((path, text),) = as_texts(after).items()
    assert moved(TREE | as_texts(before), moves)[path] == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (sandbox(denyRead=["./.env"]), sandbox(denyRead=["./.env", "./.env.old"])),
        (sandbox(denyWrite=[".env"]), sandbox(denyWrite=[".env", ".env.old"])),
        (reading({".env": "deny", "*": "ask"}), reading({".env": "deny", ".env.old": "deny", "*": "ask"})),
        (reading({".env": "ask"}), reading({".env": "ask", ".env.old": "ask"})),
        (
            permissions(deny=["Bash(cat ./.env)"]),
            permissions(deny=["Bash(cat ./.env)", "Bash(cat ./.env.old)"]),
        ),
    ],
)
def test_every_kind_of_guard_keeps_the_name_of_a_dot_file(before, after):
    assert_becomes(before, {".env": ".env.old"}, after)


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        (["./keys.json"], {"keys.json": "keys.example.json"}, ["./keys.json", "./keys.example.json"]),
        (["**/docs"], {"docs": "manual"}, ["**/docs", "**/manual"]),
        (["./docs"], {"docs": "manual"}, ["./manual"]),
    ],
)
def test_a_guard_stays_where_its_path_is_still_in_use(before, moves, after):
    assert_becomes(sandbox(denyRead=before), moves, sandbox(denyRead=after))


@pytest.mark.parametrize(
    ("files", "moves"),
    [
        ({SETTINGS: hook(**{"if": "Read(./.env)"})}, {".env": ".env.old"}),
        ({SETTINGS: hook("grep -q .env.local && exit 2")}, {".env.local": "local.env"}),
        (reading({".env": "deny", ".env.example": "allow"}), {".env": ".env.example"}),
        (permissions(deny=["Read(./.env)", "Read(./.env.old)"]), {".env": ".env.old"}),
        (reading({"*.secret": "deny", "keys.json": "allow"}), {"keys.json": ".keys.secret"}),
        (reading({"vault.json": "deny", "keys.json": "allow"}), {"keys.json": "vault.json"}),
        (sandbox(denyRead=["./.keys"], allowRead=["./keys.json"]), {"keys.json": ".keys"}),
        ({"opencode.json": {"instructions": ["**/docs/a.md"]}}, {"docs": "manual"}),
    ],
)
def test_what_cannot_follow_safely_is_left(files, moves):
    assert_becomes(files, moves, files)


@pytest.mark.parametrize(
    "files",
    [
        server(command="logs", args=["./«docs old»", "--root=«docs old»/a.md", "./docs new", "my docs/a.md"]),
        server(command="./«docs old»/serve"),
        server(command="sh", args=["-c", "cat './«docs old»/a.md' ./«docs»/a.md"]),
        server(command="gateway", args=["--stdio", "python «docs»/a.md"]),
        {SETTINGS: hook('cat "$CLAUDE_PROJECT_DIR/«docs old»/a.md"; echo "Read «docs»/a.md first"')},
        {SETTINGS: hook("cat", args=["./«docs old»/a.md", "./«docs»/a.md"])},
        {SETTINGS: hook("cat ./docs\\ new/a.md my\\ docs/a.md")},
    ],
)
@pytest.mark.parametrize("folder", ["docs", "docs old"])
def test_a_path_with_a_space_is_one_path(files, folder):
    ((path, text),) = as_texts(files).items()
    expected = text.replace(f"«{folder}»", "manual").replace("«", "").replace("»", "")
    assert_becomes(files, {folder: "manual"}, {path: expected})


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: hook("sh «tools»/run.sh && ssh box sh tools/run.sh")},
        {SETTINGS: hook("ssh box './tools/run.sh --all'")},
        {SETTINGS: hook("docker exec app ./tools/run.sh")},
        {SETTINGS: hook("docker compose -f «tools»/run.sh exec app sh tools/run.sh")},
        {SETTINGS: hook("ssh", args=["box", "./tools/run.sh"])},
        {".cursor/hooks.json": {"hooks": {"stop": [{"command": "kubectl exec app -- sh tools/run.sh"}]}}},
        permissions(allow=["Bash(ssh box ./tools/run.sh)"]),
    ],
)
def test_a_path_in_a_command_that_runs_elsewhere_stays(files):
    ((path, text),) = as_texts(files).items()
    assert_becomes(files, {"tools": "bin"}, {path: text.replace("«tools»", "bin")})


def skill(fields):
    return {".claude/skills/a/SKILL.md": f"---\ndescription: Ships.\n{fields}\n---\n"}


def skill_hook(command):
    return skill(f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}")


@pytest.mark.parametrize(
    "files",
    [
        skill("allowed-tools: Bash(./tools/run.sh:*), Read(«tools»/run.sh)"),
        skill('allowed-tools: "Bash(sh ${CLAUDE_PROJECT_DIR}/tools/run.sh *)"'),
        skill_hook("./tools/run.sh"),
        skill_hook('"./tools/run.sh"'),
        skill_hook('sh "./«tools»/run.sh"'),
        {SETTINGS: hook('sh ./tools/run.sh; sh "$CLAUDE_PROJECT_DIR"/tools/run.sh')},
        {SETTINGS: hook('sh "$CLAUDE_PROJECT_DIR/«tools»/run.sh"')},
        {SETTINGS: hook("sh", args=["./«tools»/run.sh"])},
    ],
)
def test_a_new_space_is_written_only_where_no_shell_divides_the_path(files):
    ((path, text),) = as_texts(files).items()
    assert_becomes(files, {"tools": "my tools"}, {path: text.replace("«tools»", "my tools")})


@pytest.mark.parametrize(
    ("files", "moves"),
    [
        (skill_hook("ssh box ./tools/run.sh"), {"tools": "bin"}),
        (skill("allowed-tools: Bash(docker exec app ./tools/run.sh)"), {"tools": "bin"}),
        ({SETTINGS: hook("grep -q ./.env && exit 2")}, {".env": ".env.old"}),
    ],
)
def test_a_reference_in_a_remote_or_guarding_command_stays(files, moves):
    assert_becomes(files, moves, files)
