"""Filling a playbook in, for `skill-lsp render` and for the editor's expanded prompt."""

from __future__ import annotations

import argparse

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.loading.rendering import Rendering
from skill_lsp.model.errors import UsageError
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.files import is_playbook, playbook_at
from skill_lsp.packs.playbook.format import LEVELS, PROFILE_KEYS
from skill_lsp.packs.playbook.prompt import (
    RenderError,
    Request,
    render_playbook,
    render_with_defaults,
    request_in,
)
from skill_lsp.rules.commands import Indexed
from skill_lsp.syntax.data.nodes import Node


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def files_named(options: argparse.Namespace) -> list[str]:
    return [options.case] if options.case else []


def fill(target: Indexed, options: argparse.Namespace) -> Rendering | None:
    view, path = target.view, target.paths[0]
    if is_playbook(view, path, role_of(view, path).kind):
        return _filled_in(view, path, target.paths[-1], options)
    if options.input or options.profile or options.autonomy or options.case:
        raise UsageError(
            f"{options.file} is not a playbook, so it takes no inputs, profile, autonomy or case."
        )
    return None


def preview(view: View, path: str) -> Rendering | None:
    if not is_playbook(view, path, role_of(view, path).kind):
        return None
    return render_with_defaults(view, path)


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
