"""The entry point. Only the chosen command is imported, to start quickly."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from skill_lsp import __version__
from skill_lsp.cli.terminal import prepare_streams
from skill_lsp.model.errors import UsageError
from skill_lsp.model.quoting import printable

COMMANDS = {
    "server": "Run the language server on standard input and output",
    "check": "Report faults in agent files, and fix them",
    "context": "Show what each host loads from a folder, and why not the rest",
    "new": "Make a skill, command, agent, rule or plugin where its host finds it",
    "rules": "List the rules",
    "explain": "Explain a rule",
    "graph": "Show what loads what, with estimated tokens",
    "render": "Print a prompt with its imports expanded",
    "score": "Print a scorecard for each skill, command, agent, scenario or playbook",
    "completion": "Print a completion script for bash, zsh or fish",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # After `*`, the arguments that it quotes are file names.


def build_parser(chosen: str | None = None) -> argparse.ArgumentParser:
    """A parser that knows the options of the chosen command, or of all."""
    parser = _Parser(prog="skill-lsp", description="Checks the files that instruct coding agents.")
    parser.add_argument("--version", action="version", version=f"skill-lsp {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        return subparsers.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)

    for name, summary in COMMANDS.items():
        subparser = add_command(name, summary)
        if chosen in (None, name):
            module = import_module(f"skill_lsp.cli.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    if chosen not in (*COMMANDS, "--version"):
        from skill_lsp.cli.pack_commands import run_pack_command
        from skill_lsp.rules.registry import packs

        for name, summary, load in (each for pack in packs() for each in pack.commands):
            subparser = add_command(name, summary)
            if chosen in (None, name):
                load().add_arguments(subparser)
                subparser.set_defaults(run=partial(run_pack_command, load()))
    return parser


def main(arguments: Sequence[str]) -> int:
    options = build_parser(arguments[0] if arguments else "").parse_args(arguments)
    try:
        status: int = options.run(options)
    except UsageError as error:
        print(f"skill-lsp: {printable(str(error))}", file=sys.stderr)
        return 2
    return status


def run() -> None:
    if sys.argv[1:2] != ["server"]:
        gc.disable()  # A run is short and makes few cycles; collecting would only slow it.
        prepare_streams()
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 141
    sys.stderr.flush()
    os._exit(status)  # Freeing the index object by object takes longer than a warm check.
