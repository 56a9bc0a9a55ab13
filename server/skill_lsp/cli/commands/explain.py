"""`skill-lsp explain`."""

from __future__ import annotations

import argparse

from skill_lsp.model.errors import UsageError
from skill_lsp.rules.explain import explain
from skill_lsp.rules.registry import UnknownRuleError, get_rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="an ID such as REF-01, or a name such as broken-import")


def run(options: argparse.Namespace) -> int:
    try:
        print(explain(get_rule(options.rule)), end="")
    except UnknownRuleError as error:
        raise UsageError(str(error)) from error
    return 0
