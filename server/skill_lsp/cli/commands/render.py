"""`skill-lsp render`."""

from __future__ import annotations

import argparse
import os
import sys

from skill_lsp.cli.errors import UsageError
from skill_lsp.cli.targets import open_target
from skill_lsp.db.view import CHECK, View
from skill_lsp.index.playbook_files import is_playbook, playbook_at
from skill_lsp.index.playbook_prompt import RenderError, Request, render_playbook, request_in
from skill_lsp.index.roles import role_of
from skill_lsp.loading.rendering import Rendering, render
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.playbook import LEVELS, PROFILE_KEYS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a command, skill, agent, memory file or other prompt")
    parser.add_argument(
        "--no-markers", action="store_true", help="leave out the comments that name each imported file"
    )
    add = parser.add_argument_group("for a playbook").add_argument
    add("--input", action="append", default=[], metavar="NAME=VALUE", help="an input; repeat it for a list")
    add(
        "--profile",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"one of {', '.join(PROFILE_KEYS)}",
    )
    add("--autonomy", choices=LEVELS, help="the level of this run (default: the playbook's)")
    add("--case", metavar="FILE", help="start from the inputs, profile and autonomy of an evaluation case")


def run(options: argparse.Namespace) -> int:
    if os.path.isdir(options.file):
        raise UsageError(f"{options.file} is a folder. Name one file.")
    target = open_target([options.file, *filter(None, [options.case])], until=CHECK)
    view, path = target.project.view, target.paths[0]
    if fault := view.document(path).fault:
        raise UsageError(f"{options.file} {fault}.")
    if is_playbook(view, path, role_of(view, path).kind):
        rendering = _filled_in(view, path, target.paths[-1], options)
    elif options.input or options.profile or options.autonomy or options.case:
        raise UsageError(
            f"{options.file} is not a playbook, so it takes no inputs, profile, autonomy or case."
        )
    else:
        rendering = render(view, path, markers=not options.no_markers)
    print(rendering.text, end="")
    for note in rendering.notes:
        print(f"skill-lsp: {note}", file=sys.stderr)
    return 0


def _filled_in(view: View, path: str, case_path: str, options: argparse.Namespace) -> Rendering:
    profile = {key: values[-1] for key, values in _assignments("--profile", options.profile).items()}
    if unknown := next((key for key in profile if key not in PROFILE_KEYS), None):
        raise UsageError(f"--profile has no key {unknown}. The keys are {', '.join(PROFILE_KEYS)}.")
    lists = {declared.id.text for declared in playbook_at(view, path).inputs if declared.type == "list"}
    inputs = {}
    for name, values in _assignments("--input", options.input).items():
        items = tuple(Node("string", Span(0, 0), value) for value in values)
        inputs[name] = Node("list", Span(0, 0), items=items) if name in lists else items[-1]
    try:
        base = request_in(view, case_path) if options.case else Request()
        request = Request(
            {**base.inputs, **inputs}, {**base.profile, **profile}, options.autonomy or base.autonomy
        )
        return render_playbook(view, path, request, not options.no_markers, preview=True).rendering
    except RenderError as error:
        raise UsageError(one_line(f"{options.file} cannot be rendered: {error}.")) from error


def _assignments(option: str, written: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, equals, value in (each.partition("=") for each in written):
        if not (name and equals):
            raise UsageError(f"{option} takes NAME=VALUE, and one of them has no name or no =.")
        values.setdefault(name, []).append(value)
    return values
