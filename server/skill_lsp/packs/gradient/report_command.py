"""`skill-lsp report`."""

from __future__ import annotations

import argparse
import json

from skill_lsp.model.errors import UsageError
from skill_lsp.packs.gradient.report import build_report, bundles_at, find_bundles
from skill_lsp.packs.gradient.report_text import report_text
from skill_lsp.rules.commands import Output, Shell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help="a repository, a bundle or one of its files (default: this folder)",
    )
    add("--format", choices=("text", "json"), default="text", help="the form of the output")


def run(options: argparse.Namespace, shell: Shell) -> Output:
    target = shell.open([options.path], with_findings=True)
    view = target.view
    findings = {path: target.findings_of(path) for path in target.agent_files()}
    bundles = bundles_at(find_bundles(view, findings), target.paths[0])
    if not bundles:
        raise UsageError(
            f"There is no Gradient bundle in {'this folder' if options.path == '.' else options.path}. "
            "A bundle has Markdown in at least two of spec/, context/ and prompts/. "
            "To see what an agent loads here and what that costs, run `skill-lsp context`."
        )
    report = build_report(view, bundles)
    text = json.dumps(report, indent=2) if options.format == "json" else report_text(report, shell.paint)
    return Output(text, status=int(report["status"] == "FAIL"))
