"""The option `--host`, which `context`, `graph` and `render` share."""

from __future__ import annotations

import argparse

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.model.errors import UsageError


def add_host_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--host", metavar="HOST", help=f"{purpose}: {', '.join(modelled_hosts())}")


def chosen_host(options: argparse.Namespace) -> Host | None:
    if options.host is None:
        return None
    if host := modelled_hosts().get(options.host.lower()):
        return host
    raise UsageError(
        f'There is no model of the host "{options.host}". Choose from {", ".join(modelled_hosts())}.'
    )
