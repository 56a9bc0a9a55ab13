"""The recipes of a justfile, with its imports and modules."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.repo.runners.api import Call, Definition, Offer, Runner, split_arguments
from skill_lsp.syntax.markdown.commands import Word

_NAMES = ("justfile", "Justfile", "JUSTFILE", ".justfile")
_MOST_FILES = 200
_RECIPE = r"(?m)^@?([A-Za-z_][\w-]*)(?![^\n]*?:=)(?:[ \t][^\n]*)?:.*\n?((?:[ \t].*\n?)*)"
_ALIAS = r"(?m)^alias +([\w-]+) *:= *(.*)"
_IMPORT = r"""(?m)^import(\?)? +['"]([^'"\n]+)"""
_MODULE = r"""(?m)^mod(\?)? +([\w-]+)(?: +['"]([^'"\n]+))?"""
_FILE_OPTIONS = ("-f", "--justfile")
_OTHER_OPTIONS = (
    "-d",
    "--working-directory",
    "--shell",
    "--color",
    "-E",
    "--dotenv-path",
    "--dotenv-filename",
)
_RUN_NOTHING = ("-l", "--list", "--evaluate", "--completions", "--set", "-c", "--command", "-g")


class JustRecipes(Runner):
    programs = ("just",)
    noun = "target"
    manifest_names = _NAMES

    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        found = split_arguments(arguments, (*_FILE_OPTIONS, *_OTHER_OPTIONS))
        name = next((word for word in found.plain if "=" not in word.text), None)
        if not name or found.values(*_RUN_NOTHING):
            return []
        folder, _, recipe = name.text.rpartition("/")
        name = Word(recipe, Span(name.span.end - len(recipe), name.span.end))
        return [Call(name, folder, found.value(*_FILE_OPTIONS))]

    def offer(self, view: View, manifest: str) -> Offer:
        return _recipes_of(view, manifest)


@remembered
def _recipes_of(view: View, manifest: str) -> Offer:
    reader = _Reader(view)
    reader.read(manifest, "")
    return Offer(reader.named, (), reader.is_complete)


class _Reader:
    def __init__(self, view: View) -> None:
        self.view = view
        self.named: dict[str, Definition] = {}
        self.seen: set[tuple[str, str]] = set()
        self.is_complete = True

    def read(self, path: str, namespace: str) -> None:
        if (path, namespace) in self.seen:
            return
        document = self.view.document(path)
        if document.source.fault or len(self.seen) == _MOST_FILES:
            self.is_complete = False
            return
        self.seen.add((path, namespace))
        text = document.text.replace("\\\n", "  ")  # Offsets stay.
        for match in (*re.finditer(_RECIPE, text), *re.finditer(_ALIAS, text)):
            body = re.sub(r"(?m)^[ \t]+", "", match[2]).strip()
            self._define(namespace + match[1], path, Span(*match.span(1)), body)
        for is_optional, written in re.findall(_IMPORT, text):
            self._follow(path, [written], namespace, is_optional)
        for module in re.finditer(_MODULE, text):
            is_optional, name, written = module.groups("")
            self._define(namespace + name, path, Span(*module.span(2)), module[0])
            inside = [f"{written or name}/{each}" for each in ("mod.just", *_NAMES)]
            self._follow(path, [written or f"{name}.just", *inside], f"{namespace}{name}::", is_optional)

    def _define(self, name: str, path: str, span: Span, body: str) -> None:
        self.named.setdefault(name, Definition(name, path, span, body))

    def _follow(self, source: str, candidates: list[str], namespace: str, is_optional: str) -> None:
        places = (paths.join(paths.parent(source), written) for written in candidates)
        if path := next((path for path in places if path and self.view.is_file(path)), None):
            self.read(path, namespace)
        elif not is_optional or namespace:
            self.is_complete = False
