"""The scripts and targets that a file's commands ask for, and where each is defined."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import is_test_data, role_of
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.roles import Role
from skill_lsp.repo.runners.api import Call, Definition, Runner
from skill_lsp.repo.runners.composer import ComposerScripts
from skill_lsp.repo.runners.just import JustRecipes
from skill_lsp.repo.runners.make import MakeTargets
from skill_lsp.repo.runners.node import PackageScripts
from skill_lsp.repo.runners.task import Tasks
from skill_lsp.resolve.bases import entered_folders
from skill_lsp.syntax.code_scan import code_scan
from skill_lsp.syntax.markdown.commands import Command, Word

RUNNERS = {
    program: runner
    for runner in (PackageScripts(), ComposerScripts(), MakeTargets(), JustRecipes(), Tasks())
    for program in runner.programs
}
_NAME = re.compile(r"\w(?:[\w:./@+-]*\w)?", re.ASCII)
_WIDE_GAP = r" {3,}|[ \t]*\t[ \t]*"
_DASHES_AND_ARROWS = ("-", "–", "—", "→", "←", "<-", ":", "=")


class Reach(NamedTuple):
    """The manifests that a call may mean."""

    likely: list[str]
    """Nearest first. None where the command leaves the workspace, or selects an unknown package."""
    possible: list[str]
    """Others, which the words around the command may have in mind."""

    @property
    def all(self) -> list[str]:
        return [*self.likely, *self.possible]


class Invocation(NamedTuple):
    runner: Runner
    command: Command
    call: Call
    reach: Reach
    definition: Definition | None

    @property
    def is_guess(self) -> bool:
        return self.definition is not None and self.definition.manifest in self.reach.possible


@remembered
def invocations(view: View, path: str) -> list[Invocation]:
    role, document, found = role_of(view, path), view.document(path), []
    for written in code_scan(document).commands:
        if not (runner := RUNNERS.get(written.program)):
            continue
        command = _without_description(document.text, written)
        for call in runner.calls(command.program, command.words[1:]):
            if not _NAME.fullmatch(call.name.text):
                break  # A placeholder, or prose from here on.
            reach = reach_of(view, role, runner, command, call)
            definitions = (runner.offer(view, each).find(call.name.text) for each in reach.all)
            found.append(Invocation(runner, command, call, reach, next(filter(None, definitions), None)))
    return found


def _without_description(text: str, command: Command) -> Command:
    """A list of commands gives one after a dash, or in a second column."""
    words = command.words
    for at in range(1, len(words)):
        if words[at].text in _DASHES_AND_ARROWS or _starts_a_column(text, words[:at], words[at]):
            return command._replace(words=words[:at])
    return command


def _starts_a_column(text: str, before: tuple[Word, ...], word: Word) -> bool:
    """Options, assignments and the name after `--filter web` may be lined up too."""
    gap = text[before[-1].span.end : word.span.start]
    if not re.fullmatch(_WIDE_GAP, gap) or word.text.startswith("-") or "=" in word.text:
        return False
    last_two = [each.text for each in before[-2:]]
    is_name_to_come = last_two[-1] == "run" or any(each.startswith(("-", "workspace")) for each in last_two)
    return word.text.istitle() or not is_name_to_come


def reach_of(view: View, role: Role, runner: Runner, command: Command, call: Call) -> Reach:
    ways = (
        [paths.child(way, call.folder) for way in command.within or ("",)] if call.folder else command.within
    )
    folders = entered_folders(view, role, tuple(ways)) if ways else list(paths.ancestors(role.path))
    if not folders:
        return Reach([], [])
    if call.manifest:
        places = (paths.join(folder, call.manifest) for folder in folders)
        return Reach([path for path in places if path and view.is_file(path)], [])
    every = _manifests(view, runner, territory_of(view, role.path))
    if call.packages:
        selected = (each for each in every for name in call.packages if _selects(view, runner, name, each))
        return Reach(list(dict.fromkeys(selected)), [])
    is_certain = bool(call.folder) or command.is_chained
    likely = [path for folder in folders for path in _manifests_at(view, runner, folder)]
    if ways and not likely and runner.noun == "target":
        return Reach([], [])  # A build folder, whose Makefile is generated.
    if not (is_certain and likely):
        above = (each for folder in folders for each in paths.ancestors(folder))
        likely += [path for folder in above for path in _manifests_at(view, runner, folder)]
    # A manifest in a host's folder is for its plugins and hooks, and the agent works in the project.
    likely = [each for each in dict.fromkeys(likely) if ways or not _is_a_hosts(role, each)]
    return Reach(likely, [] if is_certain else [each for each in every if each not in likely])


def _is_a_hosts(role: Role, manifest: str) -> bool:
    return bool(role.host_folder) and paths.parent(manifest) == role.host_folder


def _manifests_at(view: View, runner: Runner, folder: str) -> Iterator[str]:
    return (path for name in runner.manifest_names if view.is_file(path := paths.child(folder, name)))


@remembered
def _manifests(view: View, runner: Runner, territory: str) -> list[str]:
    """Shallowest first."""
    named = {path for name in runner.manifest_names for path in view.named(name)}
    own = (path for path in named if territory_of(view, path) == territory and not is_test_data(view, path))
    return sorted(own, key=lambda path: (path.count("/"), path))


def _selects(view: View, runner: Runner, selector: str, manifest: str) -> bool:
    """By a package's name, with or without its scope, or by its folder."""
    if "..." in selector or selector.startswith(("!", "[")):
        return True  # Dependencies, dependents and changes may be any package.
    pattern, folder = selector.strip("{}").removeprefix("./").rstrip("/"), paths.parent(manifest)
    name = runner.package_name(view, manifest)
    return any(fnmatchcase(each, pattern) for each in (name, name.rpartition("/")[2], folder))
