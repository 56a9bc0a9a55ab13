"""Hooks that are malformed, or that the host never runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.config.contents import Matched
from skill_lsp.model.edits import Fix, insert
from skill_lsp.model.spelling import nearest
from skill_lsp.model.text import Span
from skill_lsp.packs.config.files import CONFIGURATION
from skill_lsp.packs.config.handlers import Entry, entries_in, handlers_in
from skill_lsp.packs.config.reading import (
    WITH_CONFIGURATION,
    configs_in,
    has_key_like,
    near_miss,
    replacement,
    span_in,
    strings_in,
)
from skill_lsp.packs.config.samples import HOOK_DOCS, running, with_hook
from skill_lsp.packs.config.sharing import for_each_host
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import Node

_LINT = running("make lint")


def _head(node: Node) -> Span:
    return node.pairs[0][0].span if node.pairs else node.span


def _malformed(entry: Entry, fault: str, fixes: tuple[Fix, ...] = ()) -> Problem:
    about = entry.config.about
    return Problem(_head(entry.node), f"{fault}, so {about.if_invalid}.", fixes, about.severity)


def _handler_faults(handler: Entry) -> Iterator[Problem]:
    node, hooks = handler.node, handler.hooks
    if hooks.is_flat and node.get("hooks"):
        yield _malformed(handler, f"{handler.config.about.host_name} takes no inner hooks list")
    elif not handler.type and not has_key_like(node, "type"):
        is_certain = node.get("command") and node.style == "{" and handler.config.about.dialect != "toml"
        edit = insert(_head(node).start, '"type": "command", ')
        yield _malformed(
            handler, "This hook has no type", (Fix("Add the type", (edit,)),) if is_certain else ()
        )
    elif missing := next(
        (name for name in hooks.needs.get(handler.type, ()) if not has_key_like(node, name)), None
    ):
        yield _malformed(handler, f"This {handler.type} hook has no {missing}")


@rule(
    "CF-10",
    "malformed-hook",
    kinds=WITH_CONFIGURATION,
    severity="error",
    fix="unsafe",
    stops_loading=True,
    summary="A hook lacks its type, its command or the inner `hooks` list.",
    rationale="The hook never runs, and in Claude Code's settings it takes the whole file with it, deny rules included.",
    remedy='Write each entry as `{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}`. Cursor has no inner list.',
    provenance=HOOK_DOCS,
    bad=Example(with_hook('«"command"»: "make lint"'), fixed=with_hook(_LINT)),
    good=Example(with_hook(_LINT)),
)
@for_each_host
def malformed_hook(file: File) -> Iterator[Problem]:
    for entry in entries_in(file):
        if not entry.hooks.is_flat and not has_key_like(entry.node, "hooks"):
            yield _malformed(entry, 'This entry has no inner list, as in "hooks": [{"type": "command", ...}]')
    for handler in handlers_in(file):
        yield from _handler_faults(handler)


_GEMINI_SETTINGS = ".gemini/settings.json"


@rule(
    "CF-11",
    "unknown-hook-event",
    kinds={CONFIGURATION},
    severity="warning",
    fix="unsafe",
    summary="A hook of Codex, Gemini CLI or Cursor names a misspelt event, or another host's. LD-13 covers Claude Code.",
    rationale="An event that the host does not have never fires.",
    remedy="Use the host's own name for it. List an event that is newer than skill-lsp under `known-names`.",
    provenance=HOOK_DOCS,
    bad=Example(
        {_GEMINI_SETTINGS: '{"hooks": {"«PreToolUse»": []}}\n'},
        fixed={_GEMINI_SETTINGS: '{"hooks": {"BeforeTool": []}}\n'},
    ),
    good=Example({_GEMINI_SETTINGS: '{"hooks": {"BeforeTool": []}}\n'}),
)
@for_each_host
def unknown_hook_event(file: File) -> Iterator[Problem]:
    for config in configs_in(file):
        if not (hooks := config.contents.hooks):
            continue
        for key, _ in config.root.pairs:
            if key.text in hooks.events:
                yield Problem(key.inner, f"Events belong under hooks, so the hooks of {key.text} never run.")
        for key, entries in config.events.pairs:
            name = key.text
            is_known = name in hooks.events or name in file.settings.known_names
            if is_known or entries.type != "list" or name in hooks.other_keys or not name[:1].isalpha():
                continue
            meant = near_miss(name, hooks.events) or hooks.events_of_others.get(name)
            if not meant:
                hint = did_you_mean(nearest(name, hooks.events, 0.75))
                message = (
                    f"{name} is no known event of {config.about.host_name}, so these hooks may never run."
                )
                yield Problem(key.inner, message + hint, severity="info")
                continue
            message = f"{config.about.host_name} has no event {name}, so these hooks never run.{did_you_mean(meant)}"
            # TOML repeats an event's name in the headers below it.
            can_fix = not config.events.get(meant) and config.about.dialect != "toml"
            yield Problem(
                key.inner, message, replacement(file.text, key.inner, name, meant) if can_fix else ()
            )


def _without_effect(file: File, handler: Entry) -> Iterator[Problem]:
    node, event, host = handler.node, handler.event, handler.config.about.host_name
    if (kind := node.get("type")) and kind.text in handler.hooks.skipped_types:
        yield Problem(kind.inner, f"{host} reads {kind.text} hooks but skips them, so this one never runs.")
    elif kind and kind.text in event.lacks:
        yield Problem(kind.inner, f"{handler.event_name} takes no {kind.text} hooks, so this one never runs.")
    if not handler.hooks.has_conditions:
        return
    if (condition := node.pair("if")) and event.matched is not Matched.TOOL:
        message = f"if works on tool events only, so on {handler.event_name} this hook never runs."
        yield Problem(condition[0].span, message)
    if (command := handler.command) and node.get("args") and re.match(r"[\w-]+ ", command.text):
        yield Problem(
            command.span, "With args there is no shell, so all of this is taken for a program's name."
        )
    if command and not node.get("args") and (option := re.search(r"\$\{user_config\.\w+\}", command.text)):
        message = "A shell command may not hold a plugin's option, so this hook fails. Pass it in args."
        yield Problem(span_in(file.text, command, option[0]), message)
    allowed = {name.text for name in strings_in(node.get("allowedEnvVars"))}
    for _, value in headers.pairs if (headers := node.get("headers")) else ():
        for variable in re.finditer(r"\$\{?([A-Z_]\w*)\}?", value.text):
            if variable[1] not in allowed:
                message = f"{variable[1]} is not under allowedEnvVars, so it is sent empty."
                yield Problem(span_in(file.text, value, variable[0]), message)


@rule(
    "CF-13",
    "hook-never-runs",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    summary="A hook has a condition, a type or a header that cannot work where it stands.",
    rationale="The file is valid, so nothing says that the hook is passed over.",
    remedy="Keep `if` to tool events, use a `command` hook, or list the variable under `allowedEnvVars`.",
    provenance=HOOK_DOCS,
    bad=Example(with_hook(_LINT + ', «"if"»: "Bash(git *)"', "Stop", "")),
    good=Example(with_hook(_LINT + ', "if": "Bash(git *)"')),
)
def hook_never_runs(file: File) -> Iterator[Problem]:
    for handler in handlers_in(file):
        yield from _without_effect(file, handler)
