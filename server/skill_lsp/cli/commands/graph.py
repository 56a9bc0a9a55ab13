"""`skill-lsp graph`."""

from __future__ import annotations

import argparse

from skill_lsp.cli.formats import as_graph
from skill_lsp.cli.host_option import add_host_option, chosen_host
from skill_lsp.cli.targets import open_target
from skill_lsp.db.stages import CHECK
from skill_lsp.ide.graph import Graph, graph_of_folder
from skill_lsp.model.quoting import one_line

_FORMATS = {"tree": as_graph.as_tree, "json": as_graph.as_json, "mermaid": as_graph.as_mermaid}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="a file or folder (default: this folder)")
    add("--format", choices=tuple(_FORMATS), default="tree", help="the form of the output")
    add("--reverse", action="store_true", help="show who loads PATH instead of what it loads")
    add_host_option(parser, "follow imports as this host does (default: the one whose file it is)")


def run(options: argparse.Namespace) -> int:
    host = chosen_host(options)
    target = open_target([options.path], until=CHECK)
    view, path = target.project.view, target.paths[0]
    if view.is_folder(path):
        graph = graph_of_folder(view, list(view.files_under(path)), options.reverse, host)
    else:
        graph = Graph(view, [path], options.reverse, host)
    if options.format == "tree" and not graph.roots:
        wanted = "imported file" if options.reverse else "agent file"
        print(f"No {wanted} was found in {'this folder' if options.path == '.' else one_line(options.path)}.")
    else:
        print(_FORMATS[options.format](graph))
    return 0
