"""`skill-lsp render`."""

from __future__ import annotations

import argparse
import os
import sys

from skill_lsp.cli.host_option import add_host_option, chosen_host
from skill_lsp.cli.targets import open_target
from skill_lsp.db.stages import CHECK
from skill_lsp.loading.rendering import render
from skill_lsp.model.errors import UsageError
from skill_lsp.rules.registry import fillers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a command, skill, agent, memory file or other prompt")
    parser.add_argument(
        "--no-markers", action="store_true", help="leave out the comments that name each imported file"
    )
    add_host_option(parser, "expand imports as this host does (default: the one whose file it is)")
    for filler in fillers():
        filler.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    host = chosen_host(options)
    if os.path.isdir(options.file):
        raise UsageError(f"{options.file} is a folder. Name one file.")
    others = [file for filler in fillers() for file in filler.files_named(options)]
    target = open_target([options.file, *others], until=CHECK)
    view, path = target.view, target.paths[0]
    if fault := view.document(path).fault:
        raise UsageError(f"{options.file} {fault}.")
    filled = (filler.fill(target, options) for filler in fillers())
    rendering = next(filter(None, filled), None) or render(
        view, path, markers=not options.no_markers, host=host
    )
    print(rendering.text, end="")
    for note in rendering.notes:
        print(f"skill-lsp: {note}", file=sys.stderr)
    return 0
