"""Manifests, hooks and settings that the host cannot use."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.kinds import INVOCABLE, MANIFESTS, Kind
from skill_lsp.model.spelling import nearest
from skill_lsp.packs.core.samples import HOOK_DOCS
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import TOO_COMPLEX, Node

_CONSEQUENCES = {
    Kind.PLUGIN: "the plugin does not load",
    Kind.MARKETPLACE: "none of its plugins can be installed",
    Kind.HOOKS: "none of its hooks run",
    Kind.SETTINGS: "none of its settings apply",
}
_SETTINGS = ".claude/settings.json"


def _unknown_events(file: File, owner: Node) -> Iterator[Problem]:
    hooks = owner.get("hooks")
    for event, handlers in (hooks.get("hooks") or hooks).pairs if hooks else ():
        name = event.text
        if handlers.type != "list" or not name[:1].isalpha():
            continue  # A description, a comment, or an event that was switched off with a mark.
        if name not in file.host.built_ins.hook_events and name not in file.settings.known_names:
            meant = nearest(name, file.host.built_ins.hook_events, 0.75)
            hint = did_you_mean(meant)
            message = f"Claude Code has no event {name}, so these hooks never run.{hint}"
            yield Problem(event.span, message, severity="warning")


@rule(
    "LD-13",
    "invalid-json-or-hook",
    kinds=MANIFESTS | INVOCABLE,
    severity="error",
    applies=lambda file: bool(file.host.built_ins.hook_events),
    stops_loading=True,
    summary="A manifest, hooks or settings file is not valid JSON, or (a warning) a hook names an unknown event.",
    rationale="Claude Code reads strict JSON and drops the whole file, permissions included. An unknown event never fires.",
    remedy="Remove comments and trailing commas. List an event that is newer than skill-lsp under `known-names`.",
    provenance=HOOK_DOCS,
    bad=Example({_SETTINGS: '{"model": "opus"«,»}\n'}),
    good=Example({_SETTINGS: '{"model": "opus"}\n'}),
)
def invalid_json_or_hook(file: File) -> Iterator[Problem]:
    if file.kind in INVOCABLE:
        yield from _unknown_events(file, file.doc.fields)
        return
    if file.doc.format != "json" or (file.kind is Kind.SETTINGS and not file.text.strip()):
        return
    (root, fault), consequence = file.doc.data, _CONSEQUENCES[file.kind]
    if file.kind is Kind.SETTINGS and file.role.host_folder is not None:
        consequence += ", deny rules included"
    if fault and fault.message == TOO_COMPLEX:
        yield Problem(
            fault.span, f"This file is not checked: {fault.message}.", severity="warning", fatal=True
        )
    elif fault:
        yield Problem(fault.span, f"This is not valid JSON ({fault.message}), so {consequence}.", fatal=True)
    elif root.type != "map":
        yield Problem(file.doc.head, f"This file must hold one JSON object, so {consequence}.", fatal=True)
    elif file.kind is Kind.MARKETPLACE:
        for entry in plugins.items if (plugins := root.get("plugins")) else ():
            yield from _unknown_events(file, entry)
    else:
        yield from _unknown_events(file, root)
        for key, _ in root.pairs:
            if key.text in file.host.built_ins.hook_events:
                message = f'Events belong under a "hooks" key, so the hooks of {key.text} never run.'
                yield Problem(key.span, message, severity="warning")
