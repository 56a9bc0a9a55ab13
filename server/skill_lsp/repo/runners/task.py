"""The tasks of a Taskfile, with its includes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.repo.runners.api import Call, Definition, Offer, Runner, split_arguments
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.markdown.commands import Word

_NAMES = tuple(
    f"{stem}{middle}.{suffix}"
    for middle in ("", ".dist")
    for stem in ("Taskfile", "taskfile")
    for suffix in ("yml", "yaml")
)
_MOST_FILES = 200
_SWITCHES = (
    "--dry",
    "--force",
    "--parallel",
    "--silent",
    "--status",
    "--summary",
    "--verbose",
    "--watch",
    "--yes",
)
_FOLDER_OPTIONS = ("-d", "--dir")
_FILE_OPTIONS = ("-t", "--taskfile")


class Tasks(Runner):
    programs = ("task",)
    noun = "target"
    manifest_names = _NAMES

    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        found = split_arguments(arguments, (*_FOLDER_OPTIONS, *_FILE_OPTIONS, "-o", "-C", "--completion"))
        # Task refuses an option that it does not know, so the word after one is no task's name.
        values = {word for option, word in pairwise(arguments) if _may_take_a_value(option.text)}
        plain = (word for word in found.plain if "=" not in word.text and word not in values)
        names = [] if found.values("-g", "--global") else plain
        return [Call(name, found.value(*_FOLDER_OPTIONS), found.value(*_FILE_OPTIONS)) for name in names]

    def offer(self, view: View, manifest: str) -> Offer:
        return _tasks_of(view, manifest)


def _may_take_a_value(option: str) -> bool:
    return option.startswith("--") and "=" not in option and option not in _SWITCHES


@remembered
def _tasks_of(view: View, manifest: str) -> Offer:
    reader = _Reader(view)
    reader.read(manifest, "")
    patterns = tuple(each for name, each in reader.named.items() if "*" in name)
    named = {name: each for name, each in reader.named.items() if "*" not in name}
    return Offer(named, patterns, reader.is_complete)


class _Reader:
    def __init__(self, view: View) -> None:
        self.view = view
        self.named: dict[str, Definition] = {}
        self.files_read = 0
        self.is_complete = True

    def read(self, path: str, namespace: str) -> None:
        document = self.view.document(path)
        if document.source.fault or document.data.fault or self.files_read == _MOST_FILES:
            self.is_complete = False
            return
        self.files_read += 1
        tasks, includes = document.data.root.get("tasks"), document.data.root.get("includes")
        for key, task in tasks.pairs if tasks else ():
            commands = task.get("cmds") or task.get("cmd") or task
            body = "\n".join(command.text for command in commands.scalars())
            names = [namespace + name for name in _with_aliases(key, task)]
            if key.text == "default" and namespace:
                names.append(namespace.removesuffix(":"))
            for name in names:
                self.named.setdefault(name, Definition(name, path, key.inner, body))
        for key, include in includes.pairs if includes else ():
            self._include(path, key, include, namespace)

    def _include(self, source: str, key: Node, include: Node, namespace: str) -> None:
        place = paths.join(paths.parent(source), include.string("taskfile") or include.text) or ""
        candidates = (place, *(paths.child(place, name) for name in _NAMES))
        path = next((each for each in candidates if self.view.is_file(each)), None)
        inner = [""] if include.is_true("flatten") else [f"{name}:" for name in _with_aliases(key, include)]
        for name in inner:
            if path:
                self.read(path, namespace + name)
            else:  # It is remote or computed, so it may define anything under its name.
                self.named[f"{namespace}{name}*"] = Definition(f"{namespace}{name}*", source, key.inner, "")


def _with_aliases(key: Node, value: Node) -> list[str]:
    aliases = value.get("aliases")
    return [key.text, *(alias.text for alias in (aliases.scalars() if aliases else ()))]
