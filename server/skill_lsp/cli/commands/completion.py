"""`skill-lsp completion`."""

from __future__ import annotations

import argparse

from skill_lsp.cli.main import build_parser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell that will load the script")


def run(options: argparse.Namespace) -> int:
    import shtab

    parser = build_parser()
    _mark_paths(parser, shtab.FILE)
    print(shtab.complete(parser, options.shell))
    return 0


def _mark_paths(parser: argparse.ArgumentParser, file_names: object) -> None:
    """Here, so that the other commands need not import shtab."""
    for action in parser._actions:  # noqa: SLF001
        if action.metavar in ("PATH", "FILE"):
            vars(action)["complete"] = file_names
        elif isinstance(action.choices, dict):
            for subparser in action.choices.values():
                _mark_paths(subparser, file_names)
