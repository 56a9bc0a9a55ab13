"""`check --since`, in real repositories."""

import json
import os

import pytest

from support.git import commit, git
from support.workspaces import check_json, run_cli, write_files

CODE = "".join(f"def step_{number}():\n    return {number}\n" for number in range(20))
PROJECT = {
    "AGENTS.md": (
        "# Orchard\n\n价格在 `src/shop/prices.py` 里。\n\nTables: `schema.sql`. Screens: `src/ui/`.\n\n"
        "```sh\nnpm run lint\nmake seed\n```\n\nRead [the plan](docs/plan.md).\n"
    ),
    "src/shop/prices.py": CODE,
    "src/shop/cart.py": "CART = []\n",
    "src/ui/menu.py": "MENU = 1\n",
    "src/ui/till.py": "TILL = 2\n",
    "schema.sql": "create table fruit;\n",
    "package.json": '{"scripts": {"lint": "eslint .", "test": "vitest"}}\n',
    "Makefile": "seed:\n\t./seed\n",
}


@pytest.fixture
def root(tmp_path):
    """On a branch. Its AGENTS.md has one broken link from before."""
    commit(tmp_path, PROJECT)
    git(tmp_path, "switch", "-qc", "change")
    return tmp_path


def since(root, *arguments, revision="main"):
    """Rule, severity and flagged text of each new error or warning."""
    rows = []
    for found in check_json(root, "--since", revision, "--show", "warning", *arguments):
        line = (root / found["path"]).read_text("utf-8").split("\n")[found["line"] - 1]
        rows.append((found["rule"], found["severity"], line[found["column"] - 1 : found["end_column"] - 1]))
    return rows


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def test_old_findings_are_left_out_and_counted(root):
    edit(root / "AGENTS.md", "# Orchard\n", "# Orchard\n\nAll lines move down.\n")
    assert run_cli("check", cwd=root).returncode == 1
    run = run_cli("check", "--since", "main", cwd=root)
    assert run.returncode == 0 and "--since hides" in run.stdout


def test_of_two_equal_faults_the_new_line_is_reported(root):
    edit(root / "AGENTS.md", "# Orchard\n", "# Orchard\n\nFirst see [this](docs/plan.md).\n")
    found = check_json(root, "--since", "main", "--select", "REF")
    assert [(each["rule"], each["line"]) for each in found] == [("REF-02", 3)]


@pytest.mark.parametrize("state", ["unstaged", "staged", "committed"])
def test_what_resolved_and_no_longer_does_is_an_error_in_any_language(root, state):
    for path in ("src/shop/prices.py", "schema.sql", "src/ui/menu.py", "src/ui/till.py"):
        (root / path).unlink()
    (root / "src/ui").rmdir()
    write_files(root, {"package.json": '{"scripts": {"test": "vitest"}}', "Makefile": "all:\n"})
    if state != "unstaged":
        git(root, "add", "-A")
    if state == "committed":
        commit(root)
    lost = ["src/shop/prices.py", "schema.sql", "src/ui/", "lint", "seed"]
    assert since(root) == [("ST-05", "error", text) for text in lost]


def test_the_comparison_is_with_the_merge_base(root):
    git(root, "switch", "-q", "main")
    commit(root, {"docs/plan.md": "# Plan\n"})
    git(root, "switch", "-q", "change")
    commit(root, {"notes.txt": ""})
    assert since(root) == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_renames_give_the_message_and_the_fix(root, is_committed):
    (root / "src/shop/prices.py").unlink()
    (root / "src/ui").rename(root / "src/screens")
    write_files(root, {"src/costs.py": (CODE + "# More\n").replace("\n", "\r\n")})
    edit(root / "package.json", '"lint"', '"lint:js"')
    if is_committed:
        commit(root)
    messages = [found["message"] for found in check_json(root, "--since", "main", "--show", "error")]
    assert messages[0].startswith("src/shop/prices.py was moved to src/costs.py since ")
    expected = PROJECT["AGENTS.md"].replace("shop/prices", "costs").replace("/ui/", "/screens/")
    assert "+价格在 `src/costs.py`" in run_cli("check", "--since", "main", "--diff", cwd=root).stdout
    assert run_cli("check", "--since", "main", "--fix", cwd=root).returncode == 0
    assert (root / "AGENTS.md").read_text("utf-8") == expected.replace("run lint", "run lint:js")


@pytest.mark.parametrize(
    "arrivals",
    [
        {"src/a.py": CODE, "src/b.py": CODE},
        {"src/a.py": CODE[: len(CODE) * 2 // 3]},
        {"src/new prices; true.py": CODE},
    ],
    ids=["two copies", "only alike", "needs quoting"],
)
def test_a_doubtful_rename_is_not_fixed_safely(root, arrivals):
    (root / "src/shop/prices.py").unlink()
    write_files(root, arrivals)
    assert run_cli("check", "--since", "main", "--fix", cwd=root).returncode == 1
    assert (root / "AGENTS.md").read_text("utf-8") == PROJECT["AGENTS.md"]


def test_a_line_that_the_change_rewrote_is_a_warning_and_is_not_fixed(root):
    git(root, "mv", "schema.sql", "tables.sql")
    edit(root / "AGENTS.md", "Tables: `schema.sql`.", "`schema.sql` is now `tables.sql`.")
    assert since(root, "--fix") == [("ST-05", "warning", "schema.sql")]


def test_fix_leaves_old_findings_alone(tmp_path):
    commit(
        tmp_path, {"CLAUDE.md": "# Orchard\n\n@docs/Old.md\n", "docs/old.md": "# O\n", "docs/new.md": "# N\n"}
    )
    edit(tmp_path / "CLAUDE.md", "Old.md\n", "Old.md\n@docs/New.md\n")
    run_cli("check", "--since", "HEAD", "--fix", cwd=tmp_path)
    assert (tmp_path / "CLAUDE.md").read_text() == "# Orchard\n\n@docs/Old.md\n@docs/new.md\n"


def test_a_moved_instruction_file_keeps_its_old_findings_and_has_its_links_mended(tmp_path):
    text = "# Orchard\n\nRead [the guide](../docs/guide.md) and [the plan](plan.md).\n"
    commit(tmp_path, {"app/CLAUDE.md": text, "docs/guide.md": "# Guide\n"})
    (tmp_path / "packages").mkdir()
    git(tmp_path, "mv", "app", "packages/app")
    assert since(tmp_path, revision="HEAD") == [("ST-05", "error", "../docs/guide.md")]
    assert since(tmp_path, "--fix", revision="HEAD") == []
    assert "(../../docs/guide.md)" in (tmp_path / "packages/app/CLAUDE.md").read_text()


def test_one_fault_is_one_finding_and_is_suppressed_or_accepted_under_its_plain_rule(tmp_path):
    commit(tmp_path, {"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n", "docs/guide.md": "# Guide\n"})
    (tmp_path / "docs/guide.md").unlink()
    (found,) = check_json(tmp_path, "--since", "HEAD", "--show", "error")
    assert (found["rule"], found["also"][0]) == ("ST-05", "REF-01")
    run_cli("check", "--write-baseline", "accepted.json", cwd=tmp_path)
    assert since(tmp_path, "--baseline", "accepted.json", revision="HEAD") == []
    edit(tmp_path / "CLAUDE.md", "\n\n", "\n\n<!-- skill-lsp: ignore-file REF-01 -->\n\n")
    assert since(tmp_path, revision="HEAD") == []


def test_every_format_in_a_workspace_below_the_top_with_named_paths(tmp_path):
    inner = {f"app/{path}": text for path, text in PROJECT.items()}
    commit(
        tmp_path, inner | {"app/.skill-lsp.yaml": "", "app/src/CLAUDE.md": "# Source\n\n`shop/prices.py`\n"}
    )
    app = tmp_path / "app"
    git(app, "mv", "src/shop/prices.py", "src/shop/costs.py")

    def output(form, *named):
        return run_cli("check", "--since", "HEAD", "--format", form, *named, cwd=app).stdout

    assert "AGENTS.md:3:6: error ST-05" in output("text")
    assert "::error file=app/AGENTS.md,line=3" in output("github")
    results = json.loads(output("sarif"))["runs"][0]["results"]
    places = [each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results]
    assert places == ["app/AGENTS.md", "app/src/CLAUDE.md"]
    assert [each["path"] for each in json.loads(output("json", "src"))["findings"]] == ["src/CLAUDE.md"]
    output("text", "--fix", "src")
    assert "`shop/costs.py`" in (app / "src/CLAUDE.md").read_text()
    assert (app / "AGENTS.md").read_text("utf-8") == PROJECT["AGENTS.md"]


def test_a_plain_check_does_not_get_the_comparison_from_the_cache(root):
    (root / "schema.sql").unlink()
    assert since(root)
    assert "ST-05" not in {found["rule"] for found in check_json(root)}


def test_what_no_commit_holds_counts_as_unchanged(root):
    private = {
        "CLAUDE.local.md": "# Mine\n\n@gone.md and `schema.sql`\n",
        "tools/kit/CLAUDE.md": "# Kit\n\n@gone.md\n",
    }
    commit(root / "tools/kit", {"CLAUDE.md": private["tools/kit/CLAUDE.md"]})
    commit(root, private | {".gitignore": "CLAUDE.local.md\n"})
    assert since(root, revision="HEAD") == []
    (root / "schema.sql").unlink()
    assert [found["path"] for found in check_json(root, "--since", "HEAD")] == [
        "AGENTS.md",
        "CLAUDE.local.md",
    ]


@pytest.mark.skipif(os.name == "nt", reason="Needs symlinks.")
def test_symlinks_that_were_already_dangling_or_are_checked_out_as_files(root):
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    (root / "src/CLAUDE.md").symlink_to("gone.md")
    commit(root)
    (root / "CLAUDE.md").unlink()
    write_files(root, {"CLAUDE.md": "AGENTS.md"})
    assert {"LD-15", "LD-16"} <= {found["rule"] for found in check_json(root)}
    assert since(root, revision="HEAD") == []


def test_a_sparse_checkout_deletes_nothing(root):
    git(root, "sparse-checkout", "set", "src/shop")
    assert not (root / "src/ui").exists()
    assert since(root) == []


def test_a_file_that_is_now_generated_is_not_lost(root):
    git(root, "rm", "-q", "schema.sql")
    write_files(root, {".gitignore": "schema.sql\n"})
    assert since(root) == []


def refusal(root, *arguments):
    run = run_cli("check", "--format", "json", "--since", *arguments, cwd=root)
    assert (run.returncode, run.stdout) == (2, "")
    return run.stderr


def test_refusals(root, tmp_path_factory, monkeypatch):
    assert '"mian" is not a commit' in refusal(root, "mian")
    assert "is not a revision" in refusal(root, "")
    assert "--write-baseline" in refusal(root, "main", "--write-baseline", "accepted.json")
    assert "not in a git repository" in refusal(
        write_files(tmp_path_factory.mktemp("loose"), PROJECT), "main"
    )
    git(root, "checkout", "-q", "--orphan", "apart")
    commit(root, {"other.txt": ""})
    assert "no commit in common" in refusal(root, "main")
    monkeypatch.setenv("PATH", "")
    assert "git is not on the PATH" in refusal(root, "main")


def test_a_shallow_clone_is_refused_unless_it_holds_the_answer(root, tmp_path_factory):
    commit(commit(root, {"one.txt": ""}), {"two.txt": ""})
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--depth=1", "--no-single-branch", root.as_uri(), ".")
    for revision in ("origin/main", "HEAD~1", "origin/change"):
        assert "shallow" in refusal(clone, revision) and "fetch-depth: 0" in refusal(clone, revision)
    git(clone, "fetch", "-q", "--deepen=1")
    assert since(clone, revision="HEAD~1") == []


def test_a_deny_rule_and_a_server_left_on_a_moved_path(tmp_path):
    rules = ["Read(./src/ui/**)", "Read(schema.sql)", "Edit(./Makefile)"]
    files = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": rules}}),
        ".mcp.json": '{"mcpServers": {"shop": {"command": "python", "args": ["src/shop/prices.py"]}}}',
    }
    commit(tmp_path, {**PROJECT, **files, "AGENTS.md": "# Orchard\n"})
    git(tmp_path, "switch", "-qc", "change")
    for old, new in (("src/ui", "screens"), ("schema.sql", "src"), ("src/shop/prices.py", "src/costs.py")):
        git(tmp_path, "mv", old, new)
    git(tmp_path, "rm", "-q", "Makefile")
    assert since(tmp_path) == [("CF-23", "warning", "src/ui"), ("CF-23", "warning", "src/shop/prices.py")]
    assert since(tmp_path, "--fix", "--unsafe-fixes") == []
    denied = json.loads((tmp_path / ".claude/settings.json").read_text())["permissions"]["deny"]
    assert denied == [rules[0], "Read(./screens/**)", *rules[1:]]
    assert '"src/costs.py"' in (tmp_path / ".mcp.json").read_text()
