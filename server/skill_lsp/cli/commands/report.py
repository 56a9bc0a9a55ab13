"""`skill-lsp report`."""

from __future__ import annotations

import argparse
import json

from skill_lsp.cli.errors import UsageError
from skill_lsp.cli.targets import open_target
from skill_lsp.cli.terminal import paint
from skill_lsp.packs.gradient.report import build_report, bundles_at, find_bundles
from skill_lsp.packs.gradient.report_text import report_text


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


def run(options: argparse.Namespace) -> int:
    target = open_target([options.path])
    view = target.project.view
    bundles = bundles_at(find_bundles(view, target.project.workspace.findings), target.paths[0])
    if not bundles:
        raise UsageError(
            f"There is no Gradient bundle in {'this folder' if options.path == '.' else options.path}. "
            "A bundle has Markdown in at least two of spec/, context/ and prompts/."
        )
    report = build_report(view, bundles)
    print(json.dumps(report, indent=2) if options.format == "json" else report_text(report, paint))
    return int(report["status"] == "FAIL")
