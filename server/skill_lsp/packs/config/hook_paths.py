"""Scripts that a hook cannot start."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.index.kits import has_installer
from skill_lsp.index.territory import is_in_absent_submodule
from skill_lsp.model import globs, paths
from skill_lsp.model.kinds import MANIFESTS, Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.config.handlers import Entry, entries_of, handlers_in
from skill_lsp.packs.config.places import Place, is_users_own, place_of, plugin_of
from skill_lsp.packs.config.reading import WITH_CONFIGURATION, span_in, strings_in
from skill_lsp.packs.config.samples import HOOK_DOCS, running, with_hook
from skill_lsp.packs.config.shell import Launch
from skill_lsp.packs.config.windows import is_for_windows
from skill_lsp.resolve.missing_path import SAMPLE_FOLDERS
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule
from skill_lsp.rules.messages import did_you_mean

_BUILT = frozenset({"node_modules", "dist", "build", "target", "vendor", "venv", ".venv", ".git"})


class _Start(NamedTuple):
    handler: Entry
    launch: Launch
    place: Place | None
    span: Span


@once_a_check
def _starts(file: File) -> list[_Start]:
    return [
        _Start(
            handler,
            launch,
            place_of(file.view, file.role, handler.hooks, launch.written),
            _span(file, handler, launch),
        )
        for handler in handlers_in(file)
        for launch in handler.launches
    ]


def _span(file: File, handler: Entry, launch: Launch) -> Span:
    """Of the path after its variable, as quotes may stand between the two."""
    is_relative = not launch.written.startswith("$")
    part = launch.written if is_relative else launch.written.partition("/")[2]
    nodes = (handler.command or handler.node, *strings_in(handler.node.get("args")))
    return span_in(file.text, next((node for node in nodes if part in node.text), nodes[0]), part)


def _is_a_reference(file: File, span: Span) -> bool:
    """REF-14 and REF-06 judge those."""
    return file.kind in MANIFESTS and any(found.reference.span.overlaps(span) for found in file.references)


def _may_be_absent(file: File, path: str) -> bool:
    view = file.view
    is_built = not _BUILT.isdisjoint(path.split("/")) or not paths.suffix(path)
    if is_built or view.is_ignored(path) or is_in_absent_submodule(view, path):
        return True
    return globs.compiled(view.settings.runtime_paths).cover(path)


def _is_of_another_place(file: File, place: Place) -> bool:
    """A template gets its scripts when it is used, and a nested file may be meant for a session at the root."""
    project = file.role.project
    if not project or not paths.is_within(place.path, project):
        return False
    is_template = not SAMPLE_FOLDERS.isdisjoint(project.split("/"))
    return is_template or file.view.exists(paths.relative(place.path, project))


_CURSOR_HOOKS = ".cursor/hooks.json"
_CURSOR_TEXT = '{"version": 1, "hooks": {"stop": [{"command": "sh «.cursor/hooks/audit.sh»"}]}}\n'


@rule(
    "CF-15",
    "missing-hook-script",
    kinds=WITH_CONFIGURATION,
    severity="error",
    summary="The script that a hook runs does not exist. REF-14 covers plain paths in Claude Code's JSON files.",
    rationale="The hook fails each time, and in most hosts a guard that fails lets the action through.",
    remedy="Correct the path, which starts from the project's folder, or commit the script.",
    provenance=HOOK_DOCS,
    bad=Example({_CURSOR_HOOKS: _CURSOR_TEXT}),
    good=Example({_CURSOR_HOOKS: _CURSOR_TEXT, ".cursor/hooks/audit.sh": "date\n"}),
)
def missing_hook_script(file: File) -> Iterator[Problem]:
    view = file.view
    for handler, launch, place, span in _starts(file):
        if not place or launch.is_conditional or view.exists(place.path) or _may_be_absent(file, place.path):
            continue
        if _is_a_reference(file, span) or is_users_own(file) or _is_of_another_place(file, place):
            continue
        # Where a skill's hooks start from is not documented.
        if file.role.skill is not None and view.exists(paths.join(file.role.skill, launch.written) or ""):
            continue
        namesakes = sorted(view.named(paths.name(place.path)))
        outcome = (
            "the hook fails" if handler.hooks.only_exit_two_blocks else "the hook fails and blocks the action"
        )
        hint = did_you_mean(namesakes[0]) if len(namesakes) == 1 else ""
        yield Problem(span, f"{place.path} does not exist, so {outcome} each time.{hint}")


_GUARD = ".claude/hooks/guard.sh"
_ROOTED = f'\\"$CLAUDE_PROJECT_DIR\\"/{_GUARD}'


@rule(
    "CF-16",
    "hook-script-not-executable",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    summary="A hook starts a script by its path, and the script is not executable. Advice in a project for Windows, "
    "and in a kit with an install script.",
    rationale="On macOS and Linux the hook fails with a permission error, which blocks nothing.",
    remedy="Run `chmod +x` on it and commit the mode (on Windows, `git update-index --chmod=+x`), or start it with `sh`.",
    provenance=HOOK_DOCS,
    bad=Example(
        {**with_hook(running(_ROOTED.replace(_GUARD, f"«{_GUARD}»"))), _GUARD: "date\n"}, on_disk=True
    ),
    good=Example({**with_hook(running(f"sh {_ROOTED}")), _GUARD: "date\n"}, on_disk=True),
)
def hook_script_not_executable(file: File) -> Iterator[Problem]:
    for handler, launch, place, span in _starts(file):
        if not place or not launch.is_direct or place.path.endswith(paths.WINDOWS_PROGRAM_SUFFIXES):
            continue
        if launch.is_conditional and place.is_relative:
            continue
        if file.view.is_executable(place.path) is False and "chmod" not in handler.node.string("command"):
            is_to_be_installed = file.role.host_folder is None and has_installer(file.view)
            yield Problem(
                span,
                f"{place.path} is not executable, so the hook fails on macOS and Linux. Run chmod +x on it.",
                severity="info" if is_for_windows(file, place.path) or is_to_be_installed else None,
            )


@rule(
    "CF-17",
    "relative-hook-path",
    kinds=WITH_CONFIGURATION,
    severity="info",
    summary="A hook's script is named from the working folder. In a plugin this is a warning.",
    rationale="Claude Code runs hooks wherever the agent has moved to, and a plugin's hooks in the user's project.",
    remedy='Begin the path with `"$CLAUDE_PROJECT_DIR"/`, or in a plugin with `"${CLAUDE_PLUGIN_ROOT}"/`.',
    provenance=HOOK_DOCS,
    bad=Example({**with_hook(running(f"sh «{_GUARD}»")), _GUARD: "date\n"}),
    good=Example({**with_hook(running(f"sh {_ROOTED}")), _GUARD: "date\n"}),
)
def relative_hook_path(file: File) -> Iterator[Problem]:
    # A manifest may list the project's own settings, where the plugin's variable would break the hook.
    is_the_projects = file.role.host_folder is not None and paths.name(file.path) == "settings.json"
    plugin = plugin_of(file.role) if file.kind is not Kind.MARKETPLACE and not is_the_projects else None
    for handler, launch, place, span in _starts(file):
        hooks = handler.hooks
        if not hooks.follows_cd or launch.is_conditional or launch.written.startswith(("$", "~", "/")):
            continue
        if plugin is not None and file.view.is_file(paths.join(plugin, launch.written) or ""):
            message = (
                "A plugin's hooks run in the user's project, so this script is not found there. "
                f"Begin the path with ${{{hooks.plugin_variables[0]}}}/."
            )
            yield Problem(span, message, severity="warning")
        elif place and file.view.is_file(place.path) and not _runs_before_any_move(handler):
            start = f"${hooks.project_variables[0]}/"
            message = f"This script is not found once the agent changes folder. Begin the path with {start}."
            yield Problem(span, message)


def _runs_before_any_move(handler: Entry) -> bool:
    """A session also starts anew when it is compacted or cleared, which matters to a hook that asks for those."""
    if handler.event_name not in ("SessionStart", "Setup"):
        return False
    entries = (each for each in entries_of(handler.config) if each.node.span.holds(handler.node.span.start))
    return not any(re.search("compact|clear", each.node.string("matcher")) for each in entries)
