"""What `.skill-lsp.yaml` and editor settings may hold, and the wording of each mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from skill_lsp.hosts.registry import hosts
from skill_lsp.model import paths
from skill_lsp.model.findings import SEVERITIES
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import Level
from skill_lsp.model.spelling import nearest
from skill_lsp.rules.registry import UnknownRuleError, all_thresholds, expand, packs
from skill_lsp.schema.shape import ANY, LIST, Shape, ValueType
from skill_lsp.schema.validation import Cause, Mismatch
from skill_lsp.syntax.data.nodes import Fault, Node

FORMAT_VERSION = 1
PRESETS = ("default", "strict")
PACK_MODES = ("auto", "on", "off")
LEVELS: tuple[Level, ...] = (*SEVERITIES, "off", "on")

_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")
_MANY_CHOICES = 20

# Lua has one value for an empty list and an empty map.
_MAP = ValueType(
    "map",
    "Expected keys with values here.",
    lambda node: node.type in ("map", "null") or (node.type == "list" and not node.items),
    holds_many=True,
)
_QUOTE_ADVICE = "Expected a text here. Quote one that starts with * or {."
_TEXT = ValueType("string", _QUOTE_ADVICE, lambda node: node.type not in ("list", "null") and not node.pairs)
_TEXTS = ValueType("string or list", _QUOTE_ADVICE, lambda node: not node.pairs, holds_many=True)
_OVERRIDES = LIST._replace(expects="Expected a list here, each item with `files` and its settings.")
_AMOUNT = ValueType("number", "a number, 0 or more", lambda node: node.type == "number" and node.plain() >= 0)
_BASELINE_OUTSIDE = "The baseline must lie in the workspace. Give its path from the root."
_NAME_AND_FOLDER = "Expected a bundle's name and its folder here."


def is_outside(folder: str) -> bool:
    return folder.startswith(("/", "~")) or folder[1:2] == ":" or paths.join("", folder) is None


def _texts(description: str, required: bool = False) -> Shape:
    return Shape(_TEXTS, description, each=Shape(_TEXT, needs_value=True), required=required)


def _switch(noun: str, choices: tuple[str, ...], description: str = "") -> Shape:
    return Shape(ANY, description, choices, also_accepts=_BOOLEANS, noun=noun, needs_value=True)


def _other_version(node: Node) -> str:
    if node.text == str(FORMAT_VERSION):
        return ""
    return f"This release reads version {FORMAT_VERSION} of the configuration. Upgrade skill-lsp."


def _unknown_rule(node: Node) -> str:
    try:
        expand([node.text])
    except UnknownRuleError as error:
        return str(error)
    return ""


def _pack_modes() -> dict[str, Shape]:
    return {pack.name: _switch("mode", PACK_MODES, pack.description) for pack in packs()}


def _thresholds() -> dict[str, Shape]:
    return {
        name: Shape(_AMOUNT, each.description, needs_value=True) for name, each in all_thresholds().items()
    }


OVERRIDABLE = {
    "preset": Shape(ANY, "strict raises every checklist item to a warning.", PRESETS, noun="preset"),
    "packs": Shape(_MAP, "Whether each pack is detected, on or off.", fields=_pack_modes, noun="pack"),
    "rules": Shape(
        _MAP,
        "A severity, on or off, by rule ID, name, prefix or pack.",
        keys=Shape(objection=_unknown_rule, needs_value=True),
        each=_switch("severity", LEVELS),
    ),
    "thresholds": Shape(
        _MAP, "The numbers that rules compare against.", fields=_thresholds, noun="threshold"
    ),
}
OVERRIDE = Shape(
    _MAP,
    "Settings for some files.",
    fields={"files": _texts("Patterns, as in .gitignore.", required=True), **OVERRIDABLE},
    noun="setting",
    objection=lambda node: "" if node.pairs else "An override needs `files`.",
    needs_value=True,
)


def configuration_shape(may_leave_workspace: bool) -> Shape:
    def wrong_folder(node: Node) -> str:
        if not node.text:
            return _NAME_AND_FOLDER
        if is_outside(node.text.replace("\\", "/")) and not may_leave_workspace:
            return "This folder is outside the workspace. Only your editor's settings can name such a one."
        return ""

    fields = {
        "$schema": Shape(is_documented=False),
        "version": Shape(ANY, "The version of this format.", objection=_other_version),
        **OVERRIDABLE,
        "hosts": Shape(
            _TEXTS,
            "The hosts in use. By default, those that the workspace shows signs of.",
            each=Shape(_TEXT, values=tuple(hosts()), noun="host", needs_value=True),
        ),
        "exclude": _texts("Files that get no findings, as in .gitignore. They stay targets."),
        "vendored": _texts(
            "Others' files, whose findings are only counted, as in .gitignore. "
            "`!` takes back what was detected, and an empty list turns detection off."
        ),
        "baseline": Shape(
            _TEXT,
            "A file from `check --write-baseline`. The command line and the editor leave out what it records.",
            objection=lambda node: _BASELINE_OUTSIDE if is_outside(node.text.replace("\\", "/")) else "",
        ),
        "overrides": Shape(_OVERRIDES, "Later ones win.", each=OVERRIDE),
        "bundles": Shape(
            _MAP,
            "The folder that is installed as ~/.claude/<name>/, by name.",
            keys=Shape(objection=lambda key: _NAME_AND_FOLDER if "/" in key.text else ""),
            each=Shape(objection=wrong_folder, needs_value=True),
        ),
        "known-names": _texts(
            "Commands, skills, agents, namespaces and bundles that are provided elsewhere."
        ),
        "runtime-paths": _texts("Paths that exist only at run time, as in .gitignore."),
    }
    return Shape(_MAP, "The file .skill-lsp.yaml at the workspace's root.", fields=fields, noun="setting")


def describe_mistakes(found: Iterable[Mismatch]) -> list[Fault]:
    mistakes: list[Fault] = []
    for mismatch in found:
        # A key that is missing beside another mistake was most likely misspelt.
        follows_another = bool(mistakes) and mismatch.node.span.holds(mistakes[-1].span.start)
        if not (mismatch.cause is Cause.MISSING_KEY and follows_another):
            span, message = _describe(mismatch)
            mistakes.append(Fault(span, one_line(message)))
    return mistakes


def _describe(mismatch: Mismatch) -> Fault:
    cause, shape, node, key, detail = mismatch
    if cause is Cause.UNKNOWN_VALUE:
        return _no_such(node, shape.values, shape.noun)
    if cause is Cause.UNKNOWN_KEY and key:
        return _no_such(key, shape.fields, shape.noun)
    if cause is Cause.REPEATED_KEY and key:
        return Fault(key.span, f'"{key.text}" is given twice.')
    if cause is Cause.MISSING_KEY:
        return Fault(node.span, f"An override needs `{detail}`.")
    if shape.type is _AMOUNT and key:
        return Fault(node.span, f"{key.text} takes {_AMOUNT.expects}.")
    return Fault(node.span, detail or shape.type.expects)


def _no_such(node: Node, choices: Collection[str], noun: str) -> Fault:
    meant = nearest(node.text, choices, 0.5 if len(choices) < _MANY_CHOICES else 0.0)
    hint = f"Did you mean {meant}?" if meant else f"Choose from {', '.join(choices)}."
    mistake = f'"{node.text}" is no {noun}.' if node.text else f"Expected a {noun} here."
    return Fault(node.span, f"{mistake} {hint}")
