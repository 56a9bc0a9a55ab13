"""`skill-lsp server`."""

from __future__ import annotations

import argparse

from skill_lsp.model.findings import SEVERITIES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; accepted because clients pass it"
    )
    parser.add_argument(
        "--show",
        choices=SEVERITIES,
        default="hint",
        help="send findings down to this severity (default: all)",
    )
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    from skill_lsp.lsp.server import serve

    return serve(options.show)
