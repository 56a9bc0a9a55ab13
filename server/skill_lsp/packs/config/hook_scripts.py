"""Commands and scripts that run, and do not do what they seem to."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.packs.config import script_reading
from skill_lsp.packs.config.files import HOOK_SCRIPT, files_that_name
from skill_lsp.packs.config.handlers import Entry, handlers_in, handlers_of, scripts_of
from skill_lsp.packs.config.places import place_of
from skill_lsp.packs.config.reading import WITH_CONFIGURATION, read_config, replacement, span_in
from skill_lsp.packs.config.samples import HOOK_DOCS, running, with_hook
from skill_lsp.packs.config.shell import Launch
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule

_KINDS = WITH_CONFIGURATION | {HOOK_SCRIPT}


@once_a_check
def _callers(file: File) -> list[tuple[Entry, Launch]]:
    """The hooks that run this script."""
    if file.kind is not HOOK_SCRIPT:
        return []
    callers = []
    for path in files_that_name(file.view, file.path):
        role = role_of(file.view, path)
        config = read_config(file.view, role)
        for handler in handlers_of(config) if config and not config.fault else ():
            for launch in handler.launches:
                place = place_of(file.view, role, handler.hooks, launch.written)
                if place and place.path == file.path:
                    callers.append((handler, launch))
    return callers


def _handlers(file: File) -> list[Entry]:
    return [] if file.kind is HOOK_SCRIPT else handlers_in(file)


def _set_by_settings(handler: Entry) -> str:
    variables = handler.config.root.get("env")
    return " ".join(f"{key.text}=" for key, _ in variables.pairs) if variables else ""


def _may_read_input(code: str) -> bool:
    return script_reading.reads_input(code) or script_reading.sources_a_helper(code)


def _never_set(handler: Entry, name: str) -> str:
    host = handler.config.about.host_name
    return f"{host} never sets {name}, so it is empty. A hook gets its input as JSON on standard input."


@rule(
    "CF-18",
    "unset-hook-variable",
    kinds=_KINDS,
    severity="warning",
    summary="A hook expects its input in a variable that the host never sets, such as `$CLAUDE_FILE_PATH`.",
    rationale="The variable is empty, so a formatter formats nothing and a guard finds nothing to refuse.",
    remedy="Read the JSON on standard input, as in `jq -r .tool_input.file_path`.",
    provenance=HOOK_DOCS,
    bad=Example(with_hook(running("ruff format $«CLAUDE_FILE_PATH»"), "PostToolUse", "Edit")),
    good=Example(
        with_hook(running("jq -r .tool_input.file_path | xargs ruff format"), "PostToolUse", "Edit")
    ),
)
def unset_hook_variable(file: File) -> Iterator[Problem]:
    for handler in _handlers(file):
        if not (command := handler.command) or not (names := handler.hooks.unset_variables):
            continue
        unset = next(script_reading.unset_variables(command.text, names, _set_by_settings(handler)), None)
        if not unset or script_reading.sources_a_helper(command.text):
            continue
        # A script that reads its input takes the variable only as a fallback.
        is_harmless = any(code is None or _may_read_input(code) for code in scripts_of(file, handler))
        span = span_in(file.text, command, unset[0])
        yield Problem(span, _never_set(handler, unset[0]), severity="info" if is_harmless else "warning")
    caller = next((handler for handler, _ in _callers(file) if handler.hooks.unset_variables), None)
    if caller and not _may_read_input(code := script_reading.without_comments(file.text)):
        elsewhere = f"{_set_by_settings(caller)} {caller.node.string('command')}"
        for name, span in script_reading.unset_variables(code, caller.hooks.unset_variables, elsewhere):
            yield Problem(span, _never_set(caller, name))


def _lets_failure_through(handler: Entry, code: str) -> bool:
    is_guard = handler.event.blocks and handler.hooks.only_exit_two_blocks
    return is_guard and not handler.node.is_true("failClosed") and not script_reading.decides_in_json(code)


def _exit_one(handler: Entry) -> str:
    host = handler.config.about.host_name
    return f"Only exit code 2 blocks on {handler.event_name}. After 1, {host} reports an error and goes on."


@once_a_check
def _events_by_script(file: File) -> dict[str, set[str]]:
    events: dict[str, set[str]] = {}
    for handler in handlers_in(file):
        for launch in handler.launches:
            events.setdefault(launch.written, set()).add(handler.event_name)
    return events


def _shares_a_script(file: File, handler: Entry) -> bool:
    return any(len(_events_by_script(file)[launch.written]) > 1 for launch in handler.launches)


def _cannot_block(file: File, handler: Entry) -> Iterator[Problem]:
    if not (command := handler.command):
        return
    if _lets_failure_through(handler, command.text):
        for span in script_reading.failing_refusals(command.text):
            yield Problem(span_in(file.text, command, span.of(command.text)), _exit_one(handler))
            return
    node, event = handler.node, handler.event
    in_background = node.pair("async") if node.is_true("async") and not node.is_true("asyncRewake") else None
    if not (in_background and event.blocks) and not event.ignores_exit_two and not event.comes_too_late:
        return
    # A script that serves several hooks may refuse for another of them.
    scripts = scripts_of(file, handler) if not _shares_a_script(file, handler) else []
    codes = [command.text, *filter(None, scripts)]
    if not any(next(script_reading.refusals(code, 2), None) for code in codes):
        return
    if event.comes_too_late:
        message = (
            f"{handler.event_name} comes after the call, so exit code 2 tells the model and blocks nothing."
        )
        yield Problem(command.span, message, severity="info")
    elif in_background:
        yield Problem(
            in_background[0].span, "This hook runs in the background, so its exit code 2 blocks nothing."
        )
    elif not any(map(script_reading.decides_in_json, codes)):
        yield Problem(
            command.span, f"Exit code 2 blocks nothing on {handler.event_name}, so this guard has no effect."
        )


_GUARD = ".claude/hooks/guard.sh"
_CALLER = with_hook(running(f"sh $CLAUDE_PROJECT_DIR/{_GUARD}"))
_REFUSAL = 'grep -q "push --force" || exit 0\necho "Blocked: no forced pushes" >&2\n'


@rule(
    "CF-19",
    "guard-cannot-block",
    kinds=_KINDS,
    severity="warning",
    fix="unsafe",
    summary="A hook says that it blocks, but exits with 1, runs in the background, or stands on an event that cannot block.",
    rationale="It prints its refusal, and the action goes ahead.",
    remedy="Exit with 2, without `async`, on an event such as `PreToolUse`.",
    provenance=HOOK_DOCS,
    bad=Example({_GUARD: _REFUSAL + "«exit 1»\n", **_CALLER}, fixed={_GUARD: _REFUSAL + "exit 2\n"}),
    good=Example({_GUARD: _REFUSAL + "exit 2\n", **_CALLER}),
)
def guard_cannot_block(file: File) -> Iterator[Problem]:
    for handler in _handlers(file):
        yield from _cannot_block(file, handler)
    if not (callers := _callers(file)):
        return
    code = script_reading.without_comments(file.text)
    guards = (
        handler
        for handler, launch in callers
        if launch.has_own_status and _lets_failure_through(handler, code)
    )
    if guard := next(guards, None):
        is_wrapped = not all(launch.has_own_status for _, launch in callers)
        for span in script_reading.failing_refusals(code):
            written = span.of(code)
            is_manual = is_wrapped or script_reading.may_depend_on_status(code, span)
            fixes = replacement(file.text, span, written, written.replace("1", "2"), manual=is_manual)
            yield Problem(span, _exit_one(guard), fixes)
