"""What bulk fixing promises: no word changed or lost, no fault added, and nothing left for a second run."""

import re
import shutil
import stat

import pytest

from skill_lsp.disk.writing import commit
from skill_lsp.engine.configuration import Configuration
from skill_lsp.engine.fixing import fix_workspace
from skill_lsp.project.project import Project
from support.workspaces import FIXTURES, Sandbox, check_json, read_files

SKILL = "skills/notes/SKILL.md"
HEAD = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n"
FIXED_BY_THE_FIXTURE = {
    "U-02", "U-03", "U-06", "U-09", "U-11", "SK-02", "SK-03", "SK-05", "SK-07", "SK-09", "SK-11", "SK-12", "SK-15",
    "RL-04", "AT-09", "RA-02", "RA-12",
}  # fmt: skip


def words(content):
    return re.findall(r"[^\W_]+", content.decode("utf-8-sig"))


def loud(findings):
    return {(found["path"], found["rule"]) for found in findings if found["severity"] in ("error", "warning")}


@pytest.fixture(params=[b"\n", b"\r\n"], ids=["lf", "crlf"])
def newline(request):
    return request.param


@pytest.fixture
def root(tmp_path, newline):
    root = shutil.copytree(FIXTURES / "unfinished", tmp_path / "orchard")
    for path, content in read_files(root).items():
        (root / path).write_bytes(content.replace(b"\r\n", b"\n").replace(b"\n", newline))
    # Editors and git would tidy these two away in the fixture itself.
    memory = root / "CLAUDE.md"
    memory.write_bytes(b"\xef\xbb\xbf" + memory.read_bytes().replace(b"commit.", b"commit.\t"))
    return root


def test_safe_fixes_change_no_word(root):
    before = read_files(root)
    check_json(root, "--fix")
    after = read_files(root)
    assert after != before
    assert {path: words(content) for path, content in after.items()} == {
        path: words(content) for path, content in before.items()
    }
    check_json(root, "--fix")
    assert read_files(root) == after


def test_unsafe_fixes_lose_no_word_add_no_fault_and_settle(root, newline):
    before, found = read_files(root), check_json(root)
    assert {rule for each in found for rule in (each["rule"], *each["also"])} >= FIXED_BY_THE_FIXTURE
    left = check_json(root, "--fix", "--unsafe-fixes")
    after = read_files(root)
    assert loud(left) <= loud(found)
    assert FIXED_BY_THE_FIXTURE.isdisjoint(rule for each in left for rule in (each["rule"], *each["also"]))
    for path, content in before.items():
        renamed = content.replace(b"03_market", b"02_market").replace(b"name: helper", b"name: link-checker")
        fixed = after[path.replace("03_market", "02_market")]
        remaining = iter(words(fixed))
        assert all(word in remaining for word in words(renamed)), path
        assert set(re.findall(rb"\r?\n", fixed)) == {newline}
    check_json(root, "--fix", "--unsafe-fixes")
    assert read_files(root) == after


def test_modes_and_symlinks_survive(root):
    memory, link = root / "CLAUDE.md", root / "AGENTS.md"
    memory.chmod(0o750)
    link.symlink_to("CLAUDE.md")
    before = memory.read_bytes()
    check_json(root, "--fix", "--unsafe-fixes")
    assert memory.read_bytes() != before
    assert link.is_symlink() and stat.S_IMODE(memory.stat().st_mode) == 0o750


def test_a_file_that_changed_since_it_was_read_is_kept(root):
    project = Project(str(root), Configuration())
    assert fix_workspace(project.workspace, project.overlay, unsafe=False)
    (root / "CLAUDE.md").write_text("# Newer\n")
    assert "CLAUDE.md has changed since it was read" in commit(project.disk, project.overlay)[0]
    assert (root / "CLAUDE.md").read_text() == "# Newer\n"


def fixed(files, **settings):
    sandbox = Sandbox(files, **settings)
    sandbox.fix(unsafe=True)
    return sandbox


@pytest.mark.parametrize("select", [None, "SK-03,U-09"])
def test_a_fix_that_would_add_a_warning_is_left_out_and_the_others_go_in(select):
    text = f"{HEAD}# Notes\n\n## Overview\n\nList the changes. \n"
    sandbox = fixed(
        {SKILL: text},
        select=select,
        rules={"SK-13": "warning"},
        thresholds={"skill-min-bytes": 1, "skill-max-bytes": len(text) + 10},
    )
    assert sandbox.texts() == {SKILL: text.replace(". \n", ".\n")}


def test_a_refused_fix_leaves_nothing_to_write():
    sandbox = fixed({"CLAUDE.md": "# Orchard\n\n```sh\nmake\n\n## More\n\nSee [it](docs/gone.md).\n"})
    assert sandbox.overlay.sources == {}


def test_a_linked_title_is_not_changed():
    files = {
        SKILL: f"{HEAD}# Changelog\n\nList.\n",
        "CLAUDE.md": f"# Orchard\n\n[Notes]({SKILL}#changelog)\n",
    }
    assert fixed(files, select="SK-11").texts() == files


def test_an_agent_that_is_called_keeps_its_name():
    files = {
        ".claude/agents/link-checker.md": "---\nname: helper\ndescription: Checks.\n---\n\nCheck.\n",
        ".claude/commands/tag.md": 'Run `Agent(subagent_type="helper")`.\n',
    }
    sandbox = fixed(files, select="AT-09")
    assert sandbox.texts() == files and sandbox.rules() == ["AT-09"]


def test_no_folder_is_created_under_paths_that_mean_the_users_project():
    files = {
        SKILL: f"{HEAD}# Notes\n\nList.\n",
        "skills/notes/steps.md": "# Steps\n\nOpen `modules/main.tf`.\n",
    }
    assert not fixed(files).view.exists("skills/notes/modules")


def test_a_rename_replaces_no_file():
    files = {"researches/cider/03_a.md": "# Phase 2\n\nx\n", "researches/cider/02_a.md": "# Phase 2\n\ny\n"}
    assert fixed(files, select="RA-02").texts() == files


@pytest.mark.parametrize(
    "items",
    [
        "1. A: b\n2. C: d",
        "- A: `b | c`\n- C: d",
        "- A: b\n  - c\n- C: d",
        "- [ ] A: b\n- [ ] C: d",
        "- [A: b](c)\n- C: d",
        "- A\n- C: d",
    ],
)
def test_a_list_that_a_table_would_distort_stays(items):
    files = {".claude/rules/tests.md": f"# Tests\n\n{items}\n"}
    assert fixed(files, select="RL-04").texts() == files


def test_bold_names_stay_whole_in_the_table():
    path = ".claude/rules/tests.md"
    sandbox = fixed({path: "Avoid:\n- **Sleep:** wait\n- **`a: b`** — quote it"}, select="RL-04")
    assert sandbox.texts()[path].endswith(
        ":\n\n| Pattern | Guidance |\n|---|---|\n| **Sleep** | wait |\n| **`a: b`** | quote it |"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```sh\nmake", "```sh\nmake\n```\n"),
        ("~~~sh\nmake\n\n## Style\n\nUse tabs.\n", "~~~sh\nmake\n~~~\n\n## Style\n\nUse tabs.\n"),
        ("```sh\nmake\n```\n```\n", "```sh\nmake\n```\n"),
        ("Run make.\n```\n\n## Style\n\nUse tabs.\n", None),
        ("```md\n```sh\na\n```\nTree\n```\nsrc/\n```\n\n```sh\nb\n```\n```\n", None),
        (
            "```md\n```sh\na\n```\n## B\n```\nb\n```\n```\n",
            "````md\n```sh\na\n```\n## B\n```\nb\n```\n````\n",
        ),
    ],
)
def test_a_fence_is_mended_in_bulk_only_where_the_fault_is_plain(text, expected):
    assert Sandbox({"CLAUDE.md": text}, select="U-11").rules() == ["U-11"]
    assert fixed({"CLAUDE.md": text}, select="U-11").texts() == {"CLAUDE.md": expected or text}
