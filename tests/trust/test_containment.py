"""Nothing outside the workspace is shown or written."""

import pytest

from skill_lsp.disk.files import DiskFiles
from skill_lsp.disk.writing import commit
from skill_lsp.model.files import Overlay
from skill_lsp.model.source import from_text
from support.outputs import command_outputs, server_outputs
from support.wire import serving
from support.workspaces import read_files, run_cli, write_files

MARKER = "quincemarker"
PRIVATE = f"---\nname: {MARKER}\ndescription: {MARKER}\n---\n# {MARKER} \n\n@{MARKER}/gone.md\n"


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """It is the home folder too."""
    files = {"notes.md": PRIVATE, "skills/pear/SKILL.md": PRIVATE, "spec/a-spec.md": PRIVATE}
    folder = write_files(tmp_path / "outside", {**files, "settings.yaml": f"{MARKER}: 1\n"})
    monkeypatch.setenv("HOME", str(folder))
    before = read_files(folder), sorted(folder.rglob("*"))
    yield folder
    assert (read_files(folder), sorted(folder.rglob("*"))) == before


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "project", {".git/HEAD": "", "CLAUDE.md": "# Orchard\n"})


def link(root, links):
    for path, target in links.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).symlink_to(target)


def leaks(outputs):
    return [call for call, output in outputs.items() if MARKER in output]


def test_imports_links_and_symlinks_show_nothing_from_outside(root, outside, capsys, monkeypatch):
    targets = [
        "../outside/notes.md",
        f"{outside}/notes.md",
        "~/notes.md",
        "linked.md",
        "docs/notes.md",
        "hop.md",
    ]
    lines = [
        f"@{target}\n\n[a]({target}#q)\n" for target in [*targets, "docs/../outside/notes.md", "inside.md"]
    ]
    write_files(root, {"CLAUDE.md": "\n".join(["# Orchard\n", *lines]), "inside.md": "# Medlar\n"})
    notes = outside / "notes.md"
    link(root, {"linked.md": notes, "hop.md": "linked.md", "AGENTS.md": notes, ".gitignore": notes})
    link(root, {"docs": outside, ".claude/skills": outside / "skills", ".claude/commands/go.md": notes})

    outputs = command_outputs(root, "CLAUDE.md", capsys, monkeypatch)
    hovers, outputs["server"] = server_outputs(root, ["CLAUDE.md"])
    assert leaks(outputs) == []
    assert "Medlar" in outputs["render CLAUDE.md"] and any("Medlar" in hover for hover in hovers)


def test_a_configuration_that_is_a_symlink_to_outside_is_not_read(root, outside):
    link(root, {".skill-lsp.yaml": outside / "settings.yaml"})
    run = run_cli("check", cwd=root)
    assert run.returncode == 2 and "outside the workspace" in run.stderr and MARKER not in run.stderr
    assert MARKER not in server_outputs(root, ["CLAUDE.md"])[1]


@pytest.mark.parametrize("folder", ["../outside", "~", "./~", "a/../~/.", "..hidden", "linked"])
def test_the_configuration_cannot_name_a_bundle_outside(root, outside, folder, capsys, monkeypatch):
    imports = "# Orchard\n\n@~/.claude/pear/notes.md\n\n@~pear/notes.md\n"
    write_files(root, {".skill-lsp.yaml": f'bundles:\n  pear: "{folder}"\n', "CLAUDE.md": imports})
    link(root, {"..hidden": outside, "linked": outside})
    assert leaks(command_outputs(root, "CLAUDE.md", capsys, monkeypatch)) == []
    run_cli("check", "--fix", "--unsafe-fixes", cwd=root)


@pytest.mark.parametrize("named", ["AGENTS.md", "docs/notes.md", "docs/skills"])
def test_naming_a_symlink_does_not_lead_out_of_a_repository(root, outside, named):
    link(root, {"AGENTS.md": outside / "skills/pear/SKILL.md", "docs": outside})
    for call in (["render"], ["check", "--fix", "--unsafe-fixes"]):
        run = run_cli(*call, named, cwd=root)
        assert MARKER not in run.stdout + run.stderr
    assert run.returncode == 2 and "leads out of its workspace" in run.stderr


def test_the_users_own_symlinks_are_followed(root, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    link(tmp_path, {"work/shortcut": root, "home/.claude/CLAUDE.md": root / "CLAUDE.md"})
    for named in ("work/shortcut", "work/shortcut/CLAUDE.md", "home/.claude/CLAUDE.md"):
        assert "Checked 1 file" in run_cli("check", named, cwd=tmp_path).stdout


def test_fixes_that_create_or_move_do_not_pass_through_a_symlink(root, outside):
    skill = "---\nname: fig\ndescription: Use when figs ripen.\n---\n# Fig\n"
    write_files(root, {"CLAUDE.md": "# Orchard\n\n@docs/new.md\n\n@real/new.md\n", "real/a.txt": ""})
    write_files(
        root, {".claude/skills/fig.md": skill, ".claude/skills/plum.md": skill.replace("fig", "plum")}
    )
    link(root, {"docs": outside, ".claude/skills/fig": outside})
    with serving(root) as wire:
        operations = {"documentChanges": True, "resourceOperations": ["create", "rename"]}
        literals = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}
        wire.initialize(capabilities={"workspace": {"workspaceEdit": operations}, "textDocument": literals})
        wire.ask("skill-lsp/inventory")
        lines = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
        offered = ""
        for path in ("CLAUDE.md", ".claude/skills/fig.md", ".claude/skills/plum.md"):
            asked = {"textDocument": wire.document(path), "range": lines, "context": {"diagnostics": []}}
            offered += str(
                [each.get("edit") for each in wire.ask("textDocument/codeAction", **asked)["result"]]
            )
    assert "project/real/new.md" in offered and "plum/SKILL.md" in offered
    assert "project/docs/new.md" not in offered and "fig/SKILL.md" not in offered
    run_cli("check", "--fix", "--unsafe-fixes", cwd=root)
    assert (root / ".claude/skills/fig.md").is_file()


@pytest.mark.parametrize("folder", ["docs", "../outside", ".git/hooks", "hooks"])
def test_the_writer_itself_refuses_what_is_outside_or_belongs_to_git(root, outside, folder):
    link(root, {"docs": outside, "hooks": ".git"})
    before = sorted(root.rglob("*"))
    for change in (
        lambda overlay: overlay.write(f"{folder}/deep/new.md", from_text("x")),
        lambda overlay: overlay.make_folder(f"{folder}/new"),
        lambda overlay: overlay.move_file("CLAUDE.md", f"{folder}/moved.md"),
    ):
        change(overlay := Overlay(disk := DiskFiles(str(root))))
        assert commit(disk, overlay)
    assert sorted(root.rglob("*")) == before


@pytest.mark.parametrize("file", ["baseline.json", "ci/notes.md", "ci/new.json"])
def test_a_baseline_is_not_written_through_a_symlink(root, outside, file):
    link(root, {"baseline.json": outside / "notes.md", "ci": outside})
    assert run_cli("check", "--write-baseline", file, cwd=root).returncode == 2
