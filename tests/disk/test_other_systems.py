"""Windows and macOS, as far as a stand-in for their system calls can show."""

import contextlib
import ctypes
import io
import json
import os
import sys
import time
from types import SimpleNamespace

import pytest

from skill_lsp.cli import terminal
from skill_lsp.disk import system
from skill_lsp.disk.files import Change, DiskFiles
from support.workspaces import check_json, run_cli, write_files

BROKEN = "# Orchard\n\n@gone.md\n"
JUNCTION, ONEDRIVE = 0xA0000003, 0x9000001A
needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="The stand-in is built from symlinks.")


class StandIn:
    """An object with some attributes replaced."""

    def __init__(self, real, **replaced):
        self._real = real
        vars(self).update(replaced)

    def __getattr__(self, name):
        return getattr(self._real, name)


class Stream(io.TextIOWrapper):
    def __init__(self, is_terminal):
        super().__init__(io.BytesIO(), "cp1252", write_through=True)
        self.isatty = lambda: is_terminal


@pytest.mark.parametrize(("is_terminal", "written"), [(False, "日本語".encode()), (True, b"???")])
def test_only_a_terminal_keeps_its_code_page(monkeypatch, is_terminal, written):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, Stream(is_terminal))
    terminal.prepare_streams()
    for stream in (sys.stdout, sys.stderr):
        stream.write("日本語")
        assert stream.buffer.getvalue() == written


@pytest.mark.parametrize("knows_sequences", [True, False])
def test_colour_is_turned_on_in_a_windows_console_or_left_out(monkeypatch, knows_sequences):
    modes = []

    def get_mode(handle, mode):
        mode._obj.value = 3
        return 1

    kernel = SimpleNamespace(
        GetStdHandle=lambda number: 7,
        GetConsoleMode=get_mode,
        SetConsoleMode=lambda handle, mode: modes.append(mode) or knows_sequences,
    )
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(system, "IS_WINDOWS", True)
    monkeypatch.setattr(terminal, "terminal_shows_colour", system.terminal_shows_colour.__wrapped__)
    monkeypatch.setattr(sys, "stdout", Stream(is_terminal=True))
    for name in ("NO_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)
    assert terminal.paint("x", "bold") == ("\x1b[1mx\x1b[0m" if knows_sequences else "x")
    assert modes == [7]


@pytest.fixture
def junctions(monkeypatch):
    """Every symlink passes for a junction, as Python sees one. All else is a placeholder of OneDrive's."""
    lstat, scandir = os.lstat, os.scandir

    def tagged(path, **options):
        status = lstat(path, **options)
        return StandIn(status, st_reparse_tag=JUNCTION if status.st_mode >> 12 == 0o12 else ONEDRIVE)

    def disguised(entry):
        return StandIn(entry, is_symlink=lambda: False, stat=lambda follow_symlinks=True: tagged(entry.path))

    def scan(path):
        with scandir(path) as entries:
            return contextlib.nullcontext([disguised(entry) for entry in entries])

    monkeypatch.setattr(system, "IS_WINDOWS", True)
    monkeypatch.setattr(os, "lstat", tagged)
    monkeypatch.setattr(os, "scandir", scan)
    monkeypatch.setattr(os.path, "islink", lambda path: False)


@needs_symlinks
def test_nothing_is_read_through_a_junction_that_leaves_the_workspace(tmp_path, junctions):
    outside = write_files(tmp_path / "outside", {"CLAUDE.md": BROKEN, "notes.md": "Private words\n"})
    files = {
        ".git/HEAD": "",
        "CLAUDE.md": "# Orchard\n\n@out/notes.md\n@in/a.md\n",
        "docs/a.md": "Our words\n",
    }
    root = write_files(tmp_path / "project", files)
    (root / "out").symlink_to(outside)
    (root / "in").symlink_to(root / "docs")
    rendered = run_cli("render", "CLAUDE.md", cwd=root).stdout
    assert "Our words" in rendered and "Private words" not in rendered
    assert check_json(root, "--select", "REF-01") == []
    assert "leads out of its workspace" in run_cli("check", "out/CLAUDE.md", cwd=root).stderr


def test_two_quick_writes_are_told_apart_where_ctime_is_the_time_of_creation(tmp_path, monkeypatch):
    file, lstat, now = write_files(tmp_path, {"CLAUDE.md": "One\n"}) / "CLAUDE.md", os.lstat, time.time_ns()
    monkeypatch.setattr(system.time, "time_ns", lambda: now)
    monkeypatch.setattr(os, "lstat", lambda path: StandIn(lstat(path), st_ctime_ns=0, st_mtime_ns=now))
    disk = DiskFiles(str(tmp_path))
    disk.read("CLAUDE.md")
    file.write_bytes(b"Two\n")
    assert Change("CLAUDE.md", False) in list(disk.changes())


@pytest.fixture
def drives(tmp_path, monkeypatch):
    """Two workspaces, between which no relative path leads."""
    roots = [write_files(tmp_path / name, {".git/HEAD": "", "CLAUDE.md": BROKEN}) for name in "CD"]
    relpath, commonpath = os.path.relpath, os.path.commonpath

    def require_one_drive(*places):
        drives = {root for root in roots for place in places if os.path.abspath(place).startswith(str(root))}
        if len(drives) > 1:
            raise ValueError("Paths don't have the same drive")

    monkeypatch.setattr(os.path, "commonpath", lambda each: require_one_drive(*each) or commonpath(each))
    monkeypatch.setattr(
        os.path, "relpath", lambda path, start=".": require_one_drive(path, start) or relpath(path, start)
    )
    return roots


def test_paths_on_two_drives(drives):
    here, there = drives

    def output(*arguments):
        return run_cli("check", ".", there, "--select", "REF-01", *arguments, cwd=here).stdout

    assert output().startswith("CLAUDE.md:3:1") and f"{there / 'CLAUDE.md'}:3:1" in output()
    found = json.loads(output("--format", "json"))["findings"]
    assert [each["path"] for each in found] == [(root / "CLAUDE.md").as_posix() for root in drives]
    assert output("--format", "github").count("file=CLAUDE.md,") == 2
    write_files(there, {".skill-lsp.yaml": "preset: odd\n"})
    assert str(there / ".skill-lsp.yaml") in run_cli("check", there, cwd=here).stderr


def test_a_path_named_in_another_case_where_the_disk_ignores_case(tmp_path, monkeypatch):
    write_files(tmp_path, {".git/HEAD": "", "Docs/CLAUDE.md": BROKEN, "CLAUDE.md": BROKEN})
    real = {str(path).lower() for path in tmp_path.rglob("*")}
    for name in ("exists", "lexists"):
        strict = getattr(os.path, name)
        monkeypatch.setattr(
            os.path, name, lambda path, strict=strict: strict(path) or os.path.abspath(path).lower() in real
        )
    for named, checked in (("claude.md", "CLAUDE.md"), ("docs/Claude.md", "Docs/CLAUDE.md")):
        assert [found["path"] for found in check_json(tmp_path, "--select", "REF-01", named)] == [checked]
