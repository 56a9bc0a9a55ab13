"""The prompt that a playbook gives for some inputs, a repository profile and a level of autonomy."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.loading.rendering import Rendering, render
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import nearest
from skill_lsp.packs.playbook.case_format import Case
from skill_lsp.packs.playbook.files import case_at, playbook_at
from skill_lsp.packs.playbook.format import BUILT_INS, LEVELS, Input, Playbook, rank, type_mismatch
from skill_lsp.packs.playbook.template import Tag, Value, written
from skill_lsp.syntax.data.nodes import Fault, Node

_MASK = "********"


class RenderError(Exception):
    """There is no prompt, and the message says why."""


class StackRefusedError(RenderError):
    pass


class Request(NamedTuple):
    inputs: Mapping[str, Node] = MappingProxyType({})
    profile: Mapping[str, str] = MappingProxyType({})
    autonomy: str = ""
    """Nothing stands for the playbook's default."""


class Prompt(NamedTuple):
    rendering: Rendering
    """To show: secret inputs and token-like values are masked."""
    unmasked: str
    level: str
    shown: list[Tag]


def request_of(case: Case) -> Request:
    return Request(
        {key.text: value for key, value in case.inputs.pairs if value.type != "null"},
        {key.text: value.text for key, value in case.profile.pairs if value.type != "null"},
        case.autonomy,
    )


def request_in(view: View, case_path: str) -> Request:
    case = case_at(view, case_path)
    if isinstance(case, Fault):
        raise RenderError(f"{case_path} is no valid case: {case.message}")
    return request_of(case)


def render_playbook(
    view: View, path: str, request: Request, markers: bool = False, preview: bool = False
) -> Prompt:
    """In a `preview`, a required input with no value stays as its tag instead of being an error."""
    playbook = playbook_at(view, path)
    level = _accept(playbook, request)
    values = _built_in_values(playbook, request, level)
    masked, missing = {}, []
    for declared in playbook.inputs:
        name = declared.id.text
        values[name] = _value(declared, request.inputs.get(name) or declared.default)
        has_value = (
            bool(values[name])
            if declared.type != "boolean"
            else bool(name in request.inputs or declared.default)
        )
        if declared.is_required and not has_value:
            missing.append(name)
            values[name] = declared.type != "boolean" and "{{" + name + "}}"
        elif declared.is_secret and values[name]:
            masked[name] = _MASK
    if missing and not preview:
        raise RenderError(f"these required inputs have no value: {', '.join(missing)}")
    filling = playbook.template.fill(values)
    real = render(view, path, markers, filling.edits, masked=False)
    safe = render(view, path, markers, playbook.template.fill(values | masked).edits)
    notes = [
        *safe.notes,
        *(one_line(f"The required input {name} has no value, so its tag stays.") for name in missing),
    ]
    return Prompt(Rendering(safe.text, notes, real.is_cut), real.text, level, filling.shown)


def render_with_defaults(view: View, path: str) -> Rendering:
    """For a preview. A playbook that cannot be filled in is shown as it is written."""
    try:
        return render_playbook(view, path, Request(), markers=True, preview=True).rendering
    except RenderError as error:
        rendering = render(view, path)
        return rendering._replace(notes=[one_line(f"Inputs are not filled in: {error}."), *rendering.notes])


def unknown_variables(playbook: Playbook) -> list[Tag]:
    known = {*BUILT_INS, *(declared.id.text for declared in playbook.inputs)}
    return [tag for tag in playbook.template.uses if tag.name not in known]


def _accept(playbook: Playbook, request: Request) -> str:
    """The level to render at, once it is clear that the playbook can serve the request."""
    if playbook.fault:
        raise RenderError(f"the playbook is malformed: {playbook.fault.message}")
    if unknown := unknown_variables(playbook):
        raise RenderError(
            f"the playbook uses {written(unknown[0])}, which is no input and no built-in variable"
        )
    declared = {each.id.text: each for each in playbook.inputs}
    for name, value in request.inputs.items():
        if name not in declared:
            meant = nearest(name, declared)
            raise RenderError(
                f"the playbook has no input {name}" + (f" (did you mean {meant}?)" if meant else "")
            )
        if mismatch := type_mismatch(declared[name], value):
            raise RenderError(f"the input {mismatch}")
    level, allowed = request.autonomy or playbook.default_level, playbook.levels
    if level not in allowed:
        raise RenderError(
            f"the playbook allows the autonomy {', '.join(allowed) or 'of no level'}, and not {level}"
        )
    stack = request.profile.get("stack", "")
    if stack and playbook.stacks and stack.lower() not in map(str.lower, playbook.stacks):
        raise StackRefusedError(
            f"the playbook refuses the stack {stack}, as it is for {', '.join(playbook.stacks)}"
        )
    return level


def _built_in_values(playbook: Playbook, request: Request, level: str) -> dict[str, Value]:
    return {
        "autonomy": level,
        **{f"can.{other}": rank(level) >= rank(other) for other in LEVELS},
        "scope": _listed(playbook.scope),
        "protected": _listed(playbook.protected),
        "steps": "\n".join(f"{number}. {step.title}" for number, step in enumerate(playbook.steps, 1)),
        **{f"profile.{key}": value for key, value in request.profile.items()},
    }


def _listed(globs: tuple[Node, ...]) -> str:
    included = ", ".join(f"`{node.text}`" for node in globs if not node.text.startswith("!"))
    excluded = ", ".join(f"`{node.text[1:]}`" for node in globs if node.text.startswith("!"))
    return f"{included} (except {excluded})" if excluded else included


def _value(declared: Input, node: Node | None) -> Value:
    if declared.type == "boolean":
        return node is not None and node.text.lower() == "true"
    return ", ".join(item.text.strip("\n") for item in node.scalars()) if node else ""
