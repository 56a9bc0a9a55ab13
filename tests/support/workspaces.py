"""Small workspaces, in memory or on disk. In a text, « and » mark a span."""

import contextlib
import io
import json
import re
import subprocess
import sys
from pathlib import Path

from skill_lsp.cli.main import main
from skill_lsp.engine.fixing import fix_workspace
from skill_lsp.engine.since import Comparison
from skill_lsp.engine.workspace import Workspace
from skill_lsp.model import paths
from skill_lsp.model.files import NoFiles, Overlay
from skill_lsp.model.findings import LOUD
from skill_lsp.model.renames import Rename
from skill_lsp.model.settings import Settings
from skill_lsp.model.source import decode, from_text
from skill_lsp.model.text import Span
from skill_lsp.rules.registry import expand

REPOSITORY = Path(__file__).resolve().parents[2]
FIXTURES = REPOSITORY / "fixtures"
COMMAND = [sys.executable, "-m", "skill_lsp"]


def unmarked(content):
    return content if isinstance(content, bytes) else content.replace("«", "").replace("»", "")


def marked_spans(text):
    matches = enumerate(re.finditer("«[^«»]*»", text))
    return [Span(match.start() - 2 * index, match.end() - 2 * index - 2) for index, match in matches]


class Sandbox:
    """An indexed workspace in memory. A path that ends in a slash is an empty folder."""

    def __init__(self, files, select=None, **settings):
        saved = Overlay(NoFiles())
        for path, content in files.items():
            if path.endswith("/"):
                saved.make_folder(path.rstrip("/"))
            else:
                saved.write(
                    path, decode(content) if isinstance(content, bytes) else from_text(unmarked(content))
                )
        self.overlay = Overlay(saved)
        chosen = expand(select.split(",")) if select else None
        self.workspace = Workspace(self.overlay, Settings(select=chosen, **settings))
        self.view = self.workspace.view
        self.workspace.settle()

    def compare_with(self, earlier):
        """As `--since` does. A file whose text is now at another path was renamed."""
        places = {text: path for path, text in self.texts().items() if path not in earlier}
        renames = {path: Rename(places[text], True) for path, text in earlier.items() if text in places}
        Comparison("main", Sandbox(earlier).workspace, self.workspace, self.overlay, lambda: renames)
        self.workspace.settle()

    def findings(self, path=None):
        return [finding for finding in self.workspace.all_findings() if path in (None, finding.path)]

    def rules(self, path=None):
        return [finding.rule for finding in self.findings(path)]

    def loud(self):
        return [(finding.rule, finding.path) for finding in self.findings() if finding.severity in LOUD]

    def flagged(self, finding):
        document = self.view.document(finding.path)
        return document.lines.span(finding.range).of(document.text)

    def write(self, path, text):
        self.overlay.write(path, from_text(text))
        self.workspace.changed([path], list(paths.ancestors(path)))
        self.workspace.settle()

    def fix(self, unsafe=False, rule=None):
        return fix_workspace(
            self.workspace,
            self.overlay,
            unsafe,
            lambda findings: [each for each in findings if rule in (None, each.rule)],
        )

    def texts(self):
        return {path: self.overlay.read(path).raw for path in self.view.files_under("")}


def write_files(root, files):
    for path, content in files.items():
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else unmarked(content).encode())
    return root


def read_files(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.is_file()
    }


def run_cli(*arguments, cwd=None):
    """The command line, in this process. Tests of the process itself start `COMMAND`."""
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", "\n", write_through=True) for _ in range(2)
    )
    with contextlib.chdir(cwd or "."), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
    printed = (stream.buffer.getvalue().decode("utf-8", "replace") for stream in (out, err))
    return subprocess.CompletedProcess(arguments, status, *printed)


def run_process(*arguments, cwd=None, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300, **options)


def check_json(root, *arguments):
    run = run_cli("check", "--format", "json", *arguments, cwd=root)
    assert run.returncode in (0, 1) and run.stdout, run.stderr
    return json.loads(run.stdout)["findings"]
