"""The targets of a Makefile, read without running make."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.repo.runners.api import Call, Definition, Offer, Runner, split_arguments
from skill_lsp.syntax.markdown.commands import Word

_MOST_FILES = 100
_MOST_EXPANSIONS = 5
_LONGEST_EXPANSION = 10_000
_VARIABLE = r"\$[({]([\w.-]+)[)}]"
_COMPUTED = r"\$[({].*[)}]|%"
_RULE = r"(?m)^(?!\t)([^\n:=#]+?)&?::?(?![:=]).*\n?((?:\t.*\n?)*)"
_ASSIGNMENT = r"(?m)^(?:export +|override +)?([\w.-]+)[ \t]*(\+|\?|:{0,2})=([^\n#]*)"
_INCLUDE = r"(?m)^ *(-|s)?include[ \t]+([^\n#]+)"
_MAKES_RULES = r"(?m)^[^\t#\n]*\$\(eval |^\.DEFAULT *:"
_FOLDER_OPTIONS = ("-C", "--directory")
_FILE_OPTIONS = ("-f", "--file", "--makefile")


class MakeTargets(Runner):
    programs = ("make", "gmake")
    noun = "target"
    manifest_names = ("GNUmakefile", "makefile", "Makefile")

    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        found = split_arguments(arguments, (*_FOLDER_OPTIONS, *_FILE_OPTIONS, "-I", "-o", "-W"))
        names = (word for word in found.plain if "=" not in word.text and not word.text.isdigit())
        return [Call(name, found.value(*_FOLDER_OPTIONS), found.value(*_FILE_OPTIONS)) for name in names]

    def offer(self, view: View, manifest: str) -> Offer:
        return _targets_of(view, manifest)

    def is_provided_otherwise(self, view: View, manifest: str, call: Call) -> bool:
        """A file, or what a built-in rule makes from one."""
        name, beside = call.name.text, view.listing(paths.parent(manifest))
        return "/" in name or bool(paths.suffix(name)) or any(name + end in beside for end in (".c", ".cpp"))


@remembered
def _targets_of(view: View, manifest: str) -> Offer:
    reader = _Reader(view, paths.parent(manifest))
    reader.read(manifest)
    return reader.offer()


class _Reader:
    def __init__(self, view: View, folder: str) -> None:
        self.view, self.folder = view, folder
        self.texts: dict[str, str] = {}
        self.variables = {"CURDIR": ".", "PWD": "."}
        self.is_complete = True

    def read(self, path: str) -> None:
        if path in self.texts:
            return
        document = self.view.document(path)
        if document.source.fault or len(self.texts) == _MOST_FILES:
            self.is_complete = False
            return
        text = self.texts[path] = document.text.replace("\\\n", "  ")  # Offsets stay.
        for name, operator, value in re.findall(_ASSIGNMENT, text):
            before = self.variables.get(name, "") if operator == "+" else ""
            self.variables[name] = f"{before} {value}".strip()
        if re.search(_MAKES_RULES, text):
            self.is_complete = False
        for is_optional, written in re.findall(_INCLUDE, text):
            self._include(self._expanded(re.sub(r"\$\(wildcard ([^()]*)\)", r"\1", written)), is_optional)

    def _include(self, names: str, is_optional: str) -> None:
        for written in names.split():
            if paths.name(written).startswith(".env") or written.endswith((".env", ".d")):
                continue  # Settings and dependencies define no targets.
            path = paths.join(self.folder, written) or ""
            folder = paths.parent(path)
            found = [
                name for name in sorted(self.view.listing(folder)) if fnmatchcase(name, paths.name(path))
            ]
            if "$" in written or not (found or is_optional):
                self.is_complete = False
            for name in found:
                self.read(paths.child(folder, name))

    def _expanded(self, text: str) -> str:
        for _ in range(_MOST_EXPANSIONS):
            if len(text) < _LONGEST_EXPANSION:
                text = re.sub(_VARIABLE, lambda use: self.variables.get(use[1], use[0])[:1000], text)
        return text

    def offer(self) -> Offer:
        named: dict[str, Definition] = {}
        patterns = []
        for definition in self._definitions():
            if definition.name == "*":
                self.is_complete = False
            elif "*" in definition.name:
                patterns.append(definition)
            elif not definition.name.startswith(".") and not (named.get(definition.name) or definition).body:
                named[definition.name] = definition
            elif not definition.name.startswith("."):
                named.setdefault(definition.name, definition)
        return Offer(named, tuple(patterns), self.is_complete)

    def _definitions(self) -> Iterator[Definition]:
        for path, text in self.texts.items():
            for rule in re.finditer(_RULE, text):
                if re.match(r"\s*(?:\$\((?:error|warning|info)|ifn?eq|define |include )", rule[1]):
                    continue
                body = re.sub(r"(?m)^\t", "", rule[2]).strip()
                for word in re.finditer(r"(?:\$\([^\n]*\)|\S)+", rule[1]):
                    span = Span(rule.start() + word.start(), rule.start() + word.end())
                    for name in re.sub(_COMPUTED, "*", self._expanded(word[0])).split():
                        yield Definition(name, path, span, body)
