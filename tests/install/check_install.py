"""Installing as a user would, outside the checkout. It needs a package index, so only `make test-install` runs it."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from skill_lsp import __version__
from support.wire import serving
from support.workspaces import REPOSITORY, write_files

PACKAGED = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
SOUND = {"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n", "docs/guide.md": "# Guide\n"}


@pytest.fixture(autouse=True)
def without_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(*command, cwd=None, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def committed(folder):
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "--message", "Start", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(REPOSITORY / "server", folder / "server", ignore=shutil.ignore_patterns("__pycache__"))
    for name in (*PACKAGED, ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    return committed(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works(tmp_path, clone, source):
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        (requirement,) = tmp_path.glob("*-py3-none-any.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python, program = tmp_path / "venv/bin/python", tmp_path / "venv/bin/skill-lsp"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement)

    assert run(python, "-P", "-m", "skill_lsp", "--version") == f"skill-lsp {__version__}\n"
    assert "--unsafe-fixes" in run(program, "completion", "bash")
    assert_it_works(tmp_path, [program])


def test_the_extension_carries_the_whole_product(tmp_path):
    with zipfile.ZipFile(REPOSITORY / "client-vscode/skill-lsp.vsix") as package:
        package.extractall(tmp_path / "unpacked")
    assert_it_works(tmp_path, [sys.executable, "-I", "-S", tmp_path / "unpacked/extension/bundled/run.py"])


def assert_it_works(folder, program):
    marker = folder / "marker"
    modules = {f"{name}.py": f"open({str(marker)!r}, 'w')\n" for name in ("skill_lsp", "re", "types", "yaml")}
    files = {"CLAUDE.md": SOUND["CLAUDE.md"], ".codex/config.toml": "model = = 1\n", **modules}
    root = write_files(folder / "project", files)
    findings = run(*program, "check", cwd=root, status=1)
    assert "REF-01" in findings and "CF-01" in findings
    assert "Claude Code" in run(*program, "context", cwd=root)
    with serving(root, [*program, "server"]) as wire:
        wire.initialize()
        wire.until_shown("CLAUDE.md", "REF-01")
    assert not marker.exists()


def test_the_pre_commit_hook_stops_a_commit_that_deletes_an_imported_file(tmp_path, clone, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", os.fspath(tmp_path / "store"))
    revision = run("git", "rev-parse", "HEAD", cwd=clone).strip()
    configuration = f"repos:\n- repo: {clone}\n  rev: '{revision}'\n  hooks:\n  - id: skill-lsp\n"
    root = committed(write_files(tmp_path / "project", {**SOUND, ".pre-commit-config.yaml": configuration}))
    pre_commit = [sys.executable, "-m", "pre_commit", "run"]
    assert "Passed" in run(*pre_commit, "--all-files", cwd=root)
    run("git", "rm", "docs/guide.md", cwd=root)
    assert "REF-01" in run(*pre_commit, cwd=root, status=1)
