"""`skill-lsp new`."""

from __future__ import annotations

import argparse

from skill_lsp.cli.host_option import add_host_option, chosen_host
from skill_lsp.cli.targets import open_target
from skill_lsp.db.stages import DECLARE
from skill_lsp.disk.system import from_here
from skill_lsp.ide.new_files import KINDS, new_file
from skill_lsp.model.quoting import one_line
from skill_lsp.project.creating import create


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=tuple(KINDS), help="what to make")
    parser.add_argument("name", metavar="NAME", help="in lower case, with hyphens")
    parser.add_argument("--description", metavar="TEXT", default="", help="what it does, and when to use it")
    add_host_option(parser, "the host that is to find it (default: the one in use)")


def run(options: argparse.Namespace) -> int:
    host, target = chosen_host(options), open_target([], until=DECLARE)
    made = new_file(target.view, target.paths[0], options.kind, options.name, host, options.description)
    create(target.project, made)
    needs_description = not options.description and "description" in made.text
    advice = "Fill in its description, then write the rest." if needs_description else "Now write it."
    print(f"Created {one_line(from_here(target.project.disk.absolute(made.path)))}. {advice}")
    return 0
