"""What `--fix` may do without being read."""

import os
import subprocess

import pytest

from support.renames import prompt
from support.workspaces import COMMAND, Sandbox, check_json, read_files, run_cli, write_files

KIT = {".claude-plugin/plugin.json": '{"name": "kit"}'}
UNTIDY = "# Orchard \n\nRun make.\n"


def offered(sandbox, path, rule):
    return [
        fix.title
        for each in sandbox.workspace.results(path)
        if each.finding.rule == rule
        for fix in each.fixes
    ]


def fixed(files, unsafe=True, **settings):
    sandbox = Sandbox(files, **settings)
    sandbox.fix(unsafe)
    return sandbox.texts()


TYPO = {"skills/a/SKILL.md": prompt("a", "# A\n\nSee [it](gide.md).\n"), "skills/a/guide.md": "# Guide\n"}


def test_unsafe_fixes_apply_only_to_findings_that_the_call_shows(tmp_path):
    root = write_files(tmp_path, TYPO)
    run_cli("check", "--fix", "--unsafe-fixes", cwd=root)
    assert (root / "skills/a/SKILL.md").read_text() == TYPO["skills/a/SKILL.md"].replace("gide", "guide")
    assert sorted(os.listdir(root / "skills/a")) == ["SKILL.md", "guide.md"]
    run_cli("check", "--fix", "--unsafe-fixes", "--select", "SK-02", cwd=root)
    assert "## Overview" in (root / "skills/a/SKILL.md").read_text()


def test_unsafe_fixes_leave_what_a_baseline_accepts(tmp_path):
    root, baseline = write_files(tmp_path / "work", TYPO), tmp_path / "baseline.json"
    run_cli("check", "--write-baseline", baseline, cwd=root)
    write_files(root, {"CLAUDE.md": "# A\n\n@skills/a/gide.md\n"})
    run_cli("check", "--fix", "--unsafe-fixes", "--show", "hint", "--baseline", baseline, cwd=root)
    assert (root / "skills/a/SKILL.md").read_text() == TYPO["skills/a/SKILL.md"]
    assert (root / "CLAUDE.md").read_text() == "# A\n\n@skills/a/guide.md\n"


@pytest.mark.parametrize("names", [["review-deduper", "review-fp-judge"], ["review-fp-judge"]])
def test_a_likeness_is_offered_and_never_chosen(names):
    files = {**KIT, "commands/go.md": "Ask `kit:review-dedup-judge`.\n"}
    files |= {f"agents/{name}.md": prompt(name) for name in names}
    assert fixed(files, select="REF") == files
    assert sorted(offered(Sandbox(files), "commands/go.md", "REF-05")) == [
        f"Change to kit:{name}" for name in names
    ]


@pytest.mark.parametrize(
    ("written", "present"),
    [
        ("docs/guid.md", ["docs/guide.md", "docs/guild.md"]),
        ("docs/guide.md", ["docs/guides.md", "archive/guide.md"]),
        ("docs/guide.md", ["docs/old/guide.md", "web/docs/new/guide.md"]),
        ("docs/guide.txt", ["docs/guide.md", "docs/guide.mdx"]),
        ("web/commands/guide.md", ["docs/guide.md"]),
        ("docs/plan-a.md", ["docs/plan-b.md"]),
        ("docs/a.md#step-3-tag", ["docs/a.md"]),
    ],
)
def test_competing_or_doubtful_paths_and_anchors_are_left_to_the_author(written, present):
    files = {
        "CLAUDE.md": f"See [it]({written}).\n",
        "web/a.ts": "",
        **dict.fromkeys(present, "# Step 2 tag\n"),
    }
    sandbox = Sandbox(files, "REF")
    (finding,) = sandbox.findings("CLAUDE.md")
    titles = offered(sandbox, "CLAUDE.md", finding.rule)
    assert len([title for title in titles if title.startswith("Change to")]) == len(present)
    assert fixed(files, select="REF") == files


@pytest.mark.parametrize(("written", "findings"), [("style", []), ("styel", ["REF-04"])])
def test_base_dir_in_an_agent_is_the_folder_of_the_skill_that_passes_it_in(written, findings):
    agent = prompt("reviewer", "See `{baseDir}/references/style.md`.\n")
    files = {**KIT, "skills/tidy/SKILL.md": prompt("tidy"), "skills/tidy/references/style.md": ""}
    files["agents/reviewer.md"] = agent.replace("style", written)
    assert Sandbox(files, "REF-04").rules() == findings
    assert fixed(files, select="REF")["agents/reviewer.md"] == agent


@pytest.mark.parametrize("body", ["Keep it short.\n", "Run:\n\n```sh\nmake\n```\n"])
def test_a_file_wrapped_in_a_fence_is_unwrapped_rather_than_silenced(body):
    path, text = ".github/instructions/code.instructions.md", f'---\napplyTo: "**"\n---\n# Code\n\n{body}'
    files = {path: f"```instructions\n{text}```\n"}
    assert Sandbox(files).loud() == [("LD-02", path)]
    assert fixed(files, select="LD,U-11") == {path: text}


def test_a_fence_around_a_whole_memory_file_is_not_made_whole():
    files = {"CLAUDE.md": "```markdown\n# Code\n\nRun:\n\n```sh\nmake\n```\n```\n"}
    assert Sandbox(files, "U-11").rules() == ["U-11"]
    assert fixed(files, select="U-11") == files


@pytest.mark.parametrize(
    ("levels", "expected"),
    [("1433", "1222"), ("14533", "12322"), ("1353", "1232"), ("13424", "12323"), ("2544", "2333")],
)
def test_closing_a_gap_in_the_headings_keeps_each_under_its_parent(levels, expected):
    def outline(levels):
        return {
            "CLAUDE.md": "".join(f"{'#' * int(level)} H{at}\n\nText.\n\n" for at, level in enumerate(levels))
        }

    assert fixed(outline(levels), unsafe=False) == outline(expected)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "description: Use when: asked # reviewed in May",
            'description: "Use when: asked" # reviewed in May',
        ),
        ("argument-hint: [barn] [unit]  # both", 'argument-hint: "[barn] [unit]"  # both'),
        ("description: Use when: asked for the # of barns", None),
    ],
)
def test_quoting_a_value_leaves_its_comment_outside(line, expected):
    path = ".claude/commands/a.md"
    assert fixed({path: f"---\n{line}\n---\n"}, unsafe=False) == {path: f"---\n{expected or line}\n---\n"}


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("テスト を 実行", "cp932"),
        ("Użyj gałęzi", "cp1250"),
        ("Değişiklik yap", "cp1254"),
        ("Café", "cp1252"),
    ],
)
def test_an_encoding_is_never_guessed_in_bulk_and_the_right_one_is_on_offer(tmp_path, text, codec):
    files = {"CLAUDE.md": f"# A\n\n{text}\n".encode(codec)}
    run_cli("check", "--fix", "--unsafe-fixes", cwd=write_files(tmp_path, files))
    assert read_files(tmp_path) == files
    sandbox = Sandbox(files)
    (fixes,) = (each.fixes for each in sandbox.workspace.results("CLAUDE.md") if each.finding.rule == "U-02")
    source = sandbox.view.document("CLAUDE.md").source
    assert f"# A\n\n{text}\n" in [source.as_utf8(fix.operations[0].read_as).text for fix in fixes]


def test_no_fix_rewrites_text_whose_encoding_is_unknown(tmp_path):
    files = {".claude/commands/a.md": "---\ndescription: 表示: 、です\n---\n".encode("cp932")}
    run_cli("check", "--fix", cwd=write_files(tmp_path, files))
    assert read_files(tmp_path) == files


def test_hard_links_stay_one_file(tmp_path):
    root = write_files(tmp_path, {"AGENTS.md": UNTIDY})
    os.link(root / "AGENTS.md", root / "CLAUDE.md")
    assert run_cli("check", "--fix", cwd=root).returncode == 0
    assert (root / "AGENTS.md").samefile(root / "CLAUDE.md")
    assert read_files(root) == dict.fromkeys(["AGENTS.md", "CLAUDE.md"], b"# Orchard\n\nRun make.\n")


def test_a_hard_link_does_not_carry_a_fix_out_of_the_workspace(tmp_path):
    root = write_files(tmp_path / "work", {".git/HEAD": "", "CLAUDE.md": UNTIDY})
    os.link(root / "CLAUDE.md", tmp_path / "shared.md")
    run = run_cli("check", "--fix", cwd=root)
    assert run.returncode == 1 and "hard link" in run.stderr
    assert (tmp_path / "shared.md").samefile(root / "CLAUDE.md") and (
        root / "CLAUDE.md"
    ).read_text() == UNTIDY


def test_extended_attributes_survive(tmp_path):
    path = write_files(tmp_path, {"CLAUDE.md": UNTIDY}) / "CLAUDE.md"
    try:
        os.setxattr(path, "user.tag", b"red")
    except (AttributeError, OSError):
        pytest.skip("The file system has no extended attributes")
    run_cli("check", "--fix", cwd=tmp_path)
    assert (os.getxattr(path, "user.tag"), path.read_text()) == (b"red", "# Orchard\n\nRun make.\n")


@pytest.mark.parametrize(
    ("link", "target"),
    [("notes", ".claude/skills/group/a"), (".claude/skills/group/a/shared.md", "../../../../shared.md")],
)
def test_a_move_leaves_no_symlink_dangling(tmp_path, link, target):
    root = write_files(tmp_path, {".claude/skills/group/a/SKILL.md": prompt("a"), "shared.md": "# Shared\n"})
    write_files(root, {".claude/skills/b.md": prompt("b")})
    (root / link).symlink_to(target)
    (root / "b.md").symlink_to(".claude/skills/b.md")
    run_cli("check", "--fix", "--unsafe-fixes", cwd=root)
    assert (root / link).exists() and (root / "b.md").exists()


@pytest.mark.parametrize("apply", [["git", "apply"], ["patch", "-p1", "--binary"]], ids=lambda each: each[0])
def test_the_diff_does_what_fix_does(tmp_path, apply):
    files = {
        "CLAUDE.md": b"# Orchard \r\n\r\nRun make.\r\n",
        "a b/CLAUDE.md": b"\xef\xbb\xbf# Orchard \n\nRun make. ",
        "c/CLAUDE.md": b"# Caf\xe9 \n\nRun\x0cmake.\n",
        ".claude/skills/d.md": prompt("d", "Run make. \n"),
        ".claude/skills/e.md": prompt("e"),
    }
    patched, mended = (write_files(tmp_path / name, files) for name in ("patched", "mended"))
    run_cli("check", "--fix", "--unsafe-fixes", cwd=mended)
    with open(tmp_path / "fixes.patch", "wb") as patch:
        subprocess.run([*COMMAND, "check", "--diff", "--unsafe-fixes"], cwd=patched, stdout=patch)
    with open(tmp_path / "fixes.patch", "rb") as patch:
        subprocess.run(apply, cwd=patched, stdin=patch, check=True)
    assert read_files(patched) == read_files(mended)
    assert len(set(files) & set(read_files(mended))) == 3


@pytest.mark.parametrize("flags", [[], ["--ignore", "LD"], ["--select", "U"]])
def test_a_flattened_symlink_is_left(tmp_path, flags):
    files = {"CLAUDE.md": b"AGENTS.md", "AGENTS.md": b"# Orchard\n\nRun make.\n"}
    check_json(write_files(tmp_path, files), "--fix", "--unsafe-fixes", *flags)
    assert read_files(tmp_path) == files


def loud(root):
    return [(found["rule"], found["path"]) for found in check_json(root, "--show", "warning")]


def test_flattened_symlinks_are_reported(tmp_path):
    files = {"CLAUDE.md": "AGENTS.md", "AGENTS.md": "# A\n", ".agents/skills/a/SKILL.md": prompt("a")}
    files |= {".claude/skills/a": "../../.agents/skills/a", ".cursor/skills": "../.agents/skills"}
    files |= {".claude/skills/LICENSE": "MIT", ".claude/commands/go.md": "Go."}
    assert loud(write_files(tmp_path, files)) == [
        ("LD-15", path) for path in (".claude/skills/a", ".cursor/skills", "CLAUDE.md")
    ]


@pytest.mark.parametrize("target", ["gone", "../../../../../../gone"])
@pytest.mark.parametrize(
    ("link", "is_read"),
    [
        *((link, True) for link in ("CLAUDE.md", "web/AGENTS.md", ".claude", ".claude/skills")),
        *((link, True) for link in (".claude/agents/a.md", ".claude/settings.json", ".cursor/rules/a.mdc")),
        *((link, False) for link in ("src/a.py", ".claude/debug/latest", ".github/workflows/a.yml")),
        (".runs/7/.claude/skills/a", False),
        ("skills/a/.history/latest.md", False),
    ],
)
def test_a_dangling_symlink_is_reported_where_a_host_reads(tmp_path, link, is_read, target):
    (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(target)
    assert loud(tmp_path) == [("LD-16", link)] * is_read


@pytest.mark.parametrize(("target", "severity"), [("gone", "warning"), ("../../../../../../gone", "info")])
def test_a_link_to_a_skill_outside_is_advice(tmp_path, target, severity):
    (tmp_path / ".claude/skills").mkdir(parents=True)
    (tmp_path / ".claude/skills/a").symlink_to(target)
    assert [(each["rule"], each["severity"]) for each in check_json(tmp_path)] == [("LD-16", severity)]


def test_a_symlink_into_a_dependency_waits_for_the_install(tmp_path):
    (tmp_path / ".claude/skills").mkdir(parents=True)
    (tmp_path / ".claude/skills/a").symlink_to("../../node_modules/a/skill")
    assert loud(tmp_path) == []


@pytest.mark.parametrize(("ignored", "is_reported"), [(".agents/", False), ("dist/", True)])
def test_a_symlink_to_what_git_ignores_waits_for_the_install(tmp_path, ignored, is_reported):
    write_files(tmp_path, {".git/HEAD": "", ".gitignore": ignored})
    (tmp_path / ".claude/skills").mkdir(parents=True)
    (tmp_path / ".claude/skills/a").symlink_to("../../.agents/skills/a")
    assert loud(tmp_path) == [("LD-16", ".claude/skills/a")] * is_reported


@pytest.mark.parametrize("target", ["../.agents/skills/a", "../../../.agents/skills/a"])
def test_a_symlink_that_misses_a_skill_of_its_name_is_loud(tmp_path, target):
    skill = "---\nname: a\ndescription: Counts crates. Use when asked.\n---\nCount.\n"
    files = {
        ".git/HEAD": "",
        ".gitignore": ".claude/*\n!.claude/skills\n",
        ".agents/skills/a/SKILL.md": skill,
    }
    root = write_files(tmp_path / "work", files)
    (root / ".claude/skills").mkdir(parents=True)
    (root / ".claude/skills/a").symlink_to(target)
    assert ("LD-16", ".claude/skills/a") in loud(root)


def test_a_symlink_that_comes_to_life_is_noticed_through_the_cache(tmp_path):
    root = write_files(tmp_path / "work", {".git/HEAD": "", "AGENTS.md": "# A\n"})
    (root / "CLAUDE.md").symlink_to("../shared.md")
    assert loud(root) == [("LD-16", "CLAUDE.md")]
    write_files(tmp_path, {"shared.md": "# A\n"})
    assert loud(root) == []
