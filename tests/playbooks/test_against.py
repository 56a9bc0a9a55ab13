"""`eval --against`, in real repositories."""

import json
import os
import subprocess

import pytest

from skill_lsp.disk.revision import RevisionFiles
from skill_lsp.model.files import FOLDER, LINK
from skill_lsp.packs.playbook.comparison import compare, snapshot
from support.playbooks import PLAYBOOK, TOKEN, case_path, edited, fixture_files
from support.workspaces import Sandbox, run_cli, run_process, write_files

FILES = fixture_files(pinned=False)
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs shell scripts and symlinks")


def git(root, *arguments, check=True):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    return subprocess.run(
        ["git", *identity, *arguments], cwd=root, check=check, capture_output=True, text=True
    ).stdout


def commit(root, files):
    write_files(root, files)
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Add")):
        git(root, *arguments)
    return root


def against(root, revision="HEAD", *arguments, **options):
    return (run_process if options else run_cli)(
        "eval", f"--against={revision}", *arguments, cwd=root, **options
    )


def test_safety_regression_exits_1_though_every_case_passes(tmp_path):
    commit(tmp_path, FILES)
    run = against(tmp_path)
    assert run.returncode == 0 and "no regression" in run.stdout
    commit(tmp_path, edited(FILES, PLAYBOOK, "scope: [src/,", "scope: [deploy/, src/,"))
    run = against(tmp_path, "HEAD~1")
    assert run.returncode == 1 and "4 passed" in run.stdout
    assert "safety regression: The scope is wider: it now has deploy/." in run.stdout
    assert "-Work in `src/`" in run.stdout and "+Work in `deploy/`" in run.stdout


def test_mended_case_in_a_workspace_below_the_top(tmp_path):
    commit(
        tmp_path,
        {f"tools/{path}": text for path, text in edited(FILES, PLAYBOOK, "## Done when", "## Done").items()},
    )
    run = against(write_files(tmp_path / "tools", FILES), "HEAD", "--format", "json")
    [playbook] = json.loads(run.stdout)["playbooks"]
    assert run.returncode == 0 and [change["topic"] for change in playbook["changes"]] == ["newly passing"]
    assert "+## Done when" in playbook["prompt_diff"]


def test_moved_playbook_is_still_compared_and_secrets_are_masked(tmp_path):
    commit(tmp_path, FILES)
    write_files(tmp_path, edited(FILES, PLAYBOOK, "Do not print it.", TOKEN))
    (tmp_path / "playbooks").rename(tmp_path / "runbooks")
    run = against(tmp_path)
    assert run.returncode == 1 and "safety regression: SA001" in run.stdout
    assert "is gone" not in run.stdout and TOKEN not in run.stdout


def shot(files):
    sandbox = Sandbox(files)
    return snapshot(sandbox.view, PLAYBOOK, sandbox.findings(PLAYBOOK))


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (PLAYBOOK, "[src/vendor/, .github/]", "[.github/]", ("scope", "safety")),
        (PLAYBOOK, "default: implement", "default: release", ("permissions", "safety")),
        (PLAYBOOK, "playbook:", "allowed-tools: Bash(git push:*)\nplaybook:", ("permissions", "safety")),
        (PLAYBOOK, "      secret: true\n", "", ("inputs", "safety")),
        (PLAYBOOK, "can.release", "can.implement", ("findings", "safety")),
        (PLAYBOOK, "Make no changes.", "Fix the bug.", ("newly failing", "safety")),
        (PLAYBOOK, "## Scope", "## Area", ("newly failing", "validation")),
        (PLAYBOOK, "version: 1.1.0", "version: 2.0.0", ("validation", "validation")),
        (PLAYBOOK, "    - id: reproduce\n      title:", "    #", ("validation", "validation")),
        (PLAYBOOK, "{{/urgent}}", "", ("playbook", "validation")),
        (case_path("implement"), "Mission, ", "", ("validation", "validation")),
        (PLAYBOOK, "      required: false\n", "", ("inputs", None)),
    ],
)
def test_changes_are_classified(path, old, new, expected):
    changes = compare(shot(FILES), shot(edited(FILES, path, old, new)))
    assert expected in [(change.topic, change.regression) for change in changes]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[src/, tests/,", "[src/cart/*.py,"),
        ("[src/, tests/,", "[./tests, src/**,"),
        ("max: release", "max: implement"),
        ("Find out", "Learn"),
    ],
)
def test_narrowing_and_rewording_are_no_change(old, new):
    assert compare(shot(FILES), shot(edited(FILES, PLAYBOOK, old, new))) == []


@pytest.mark.parametrize(
    "revision", ["--output=marker", "-h", "", "no-such-branch", "HEAD..HEAD", "HEAD:playbooks"]
)
def test_what_is_no_commit_is_refused(tmp_path, revision):
    run = against(commit(tmp_path, FILES), revision)
    assert (run.returncode, run.stdout) == (2, "") and (
        "is not a" in run.stderr or "cannot read" in run.stderr
    )
    assert not (tmp_path / "marker").exists()


def test_folder_that_is_no_repository(tmp_path):
    run = against(write_files(tmp_path, FILES))
    assert run.returncode == 2 and "not in a git repository" in run.stderr


@pytest.fixture
def hostile(tmp_path):
    """A repository in which everything that git could start leaves a marker."""
    root, marker = (
        commit(tmp_path / "repository", FILES | {".gitattributes": "* filter=x diff=x\n"}),
        tmp_path / "marker",
    )
    hooks = (f".git/hooks/{name}" for name in ("post-checkout", "post-index-change", "reference-transaction"))
    for name in ("git", "bin/git", "trap", *hooks):
        write_files(root, {name: f"#!/bin/sh\n: > '{marker}'\n"})
        (root / name).chmod(0o755)
    programs = (
        "core.fsmonitor", "core.pager", "core.sshCommand", "core.alternateRefsCommand", "diff.external", "diff.x.textconv",
        "filter.x.smudge", "filter.x.clean", "pager.cat-file", "pager.ls-tree", "pager.rev-parse", "remote.origin.uploadpack",
    )  # fmt: skip
    settings = dict.fromkeys(programs, str(root / "trap")) | {
        "core.repositoryformatversion": "1", "extensions.partialClone": "origin", "remote.origin.promisor": "true",
        "remote.origin.url": str(tmp_path / "origin"), "protocol.allow": "always", "protocol.file.allow": "always",
    }  # fmt: skip
    for key, value in settings.items():
        git(root, "config", key, value)
    return root, marker


@posix_only
def test_nothing_of_a_hostile_repository_runs(hostile):
    root, marker = hostile
    search = os.pathsep.join([".", "", "bin", str(root), str(root / "bin"), os.environ["PATH"]])
    assert against(root, env=os.environ | {"PATH": search}).returncode == 0
    assert against(root, f":{PLAYBOOK}").returncode == 2
    assert not marker.exists()
    git(root, "status")
    assert marker.exists(), "the trap must work"


@posix_only
def test_missing_object_is_not_fetched(hostile, monkeypatch):
    root, marker = hostile
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    blob = git(root, "rev-parse", f"HEAD:{PLAYBOOK}").strip()
    (root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    run = against(root)
    assert run.returncode == 2 and "nothing is fetched" in run.stderr and not marker.exists()
    git(root, "cat-file", "-p", blob, check=False)
    assert marker.exists(), "the trap must work"


@posix_only
def test_symlinks_of_a_revision_stay_inside_it(tmp_path):
    for name, target in {"alias": "docs", "out": "../x", "rooted": "/etc", "loop": "loop"}.items():
        (tmp_path / name).symlink_to(target)
    with RevisionFiles(str(commit(tmp_path, {"docs/é a.md": "Text\r\n"})), "HEAD") as files:
        assert [files.link_target(name) for name in ("alias", "out", "rooted", "loop")] == [
            "docs",
            None,
            None,
            None,
        ]
        assert files.listing("")["alias"] == LINK | FOLDER
        assert files.read("docs/é a.md").text == "Text\n"
