"""The workspace's paths in a configuration: in permission rules, commands, arguments and settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.config import claude_permissions, nouns
from skill_lsp.hosts.config.files import PLUGIN_VARIABLES, PROJECT_VARIABLES
from skill_lsp.model import paths
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.packs.config.places import project_of
from skill_lsp.packs.config.reading import Config, strings_in
from skill_lsp.schema.parts import Part, parts_of

START = r"""
    (?: \$\{ (?P<braced>\w+) (?: :?- [^}]* )? \} | \$ (?P<plain>\w+) | (?P<top> \$\(git\ rev-parse\ --show-toplevel\) ) )
    (?: \\?" )? /
"""
"""A variable that stands for a folder, as a verbose pattern."""

_LONGEST_COMMAND = 4000
_SEGMENT = r"[\w.@+-]++"
_IN_COMMAND = re.compile(
    rf"""
    (?<![^\s"'=(;&|]) (?P<lead> {START} (?:\./)? | \./ )?
    (?P<path> {_SEGMENT} (?: / {_SEGMENT} )*+ ) (?P<slash> / )? (?! [$\{{] )
    """,
    re.VERBOSE,
)
# The folders that a pattern begins with, or the whole of a plain path.
_FIXED_PART = re.compile(
    rf"""
    !? (?P<lead> {START} | \./ | \*\*/ | /(?!/) )?
    (?P<path> [^*?\[{{}}\\/~$]++ (?: / [^*?\[{{}}\\/]++ (?= / | $ ) )*+ ) (?= / | $ )
    """,
    re.VERBOSE,
)
_FILE_INCLUDE = re.compile(r"\{file:(?P<lead>\./)?(?P<path>[^{}~/\\][^{}\\]*)\}")
_CHANGES_FOLDER = r"(?:^|[\s\"'(;&])(?:cd|pushd|--directory|--cwd|--prefix|--dir|-C)\b"
_RUN_ELSEWHERE = frozenset({"docker", "podman", "kubectl", "ssh"})
_FOLDER_OPTION = r"(?:\bcd|--directory|--project|--cwd|--prefix|--dir|-C)[\s\"',=\\]+$"


class WrittenPath(NamedTuple):
    span: Span
    """Without its lead."""
    start: str
    """The folder that it starts from."""
    lead: str
    """What stands for that folder: `./`, a variable, or nothing."""
    form: Literal["word", "value", "rule"]
    """A word of a shell command cannot hold a space."""
    part: Part

    def target(self, text: str) -> str | None:
        return paths.join(self.start, self.span.of(text))


class PathReader:
    def __init__(self, view: View, role: Role, text: str) -> None:
        self._view, self._role, self._text = view, role, text
        self.project = project_of(view, role)

    def paths_in(self, config: Config) -> Iterator[WrittenPath]:
        for part in parts_of(config.shape, config.root):
            if part.node.type != "string":
                continue
            if part.is_key:
                if part.keys[-3:-1] in config.contents.keyed_by_path:
                    yield from self._whole(part, part.node.inner, self.project, "value")
            elif part.noun == nouns.PERMISSION_RULE:
                yield from self._in_rule(part)
            elif part.noun in (nouns.COMMAND, nouns.PROGRAM, nouns.ARGUMENT):
                yield from self._in_command(part, part.node.inner)
            elif part.noun in (nouns.PATH, nouns.NEIGHBOUR):
                start = self.project if part.noun == nouns.PATH else paths.parent(self._role.path)
                yield from self._whole(part, part.node.inner, start, "value")
            elif self.project is not None:
                for found in _FILE_INCLUDE.finditer(self._text, *part.node.inner):
                    span, folder = Span(*found.span("path")), paths.parent(self._role.path)
                    yield WrittenPath(span, folder, found["lead"] or "", "value", part)

    def start_of(self, found: re.Match[str], otherwise: str | None) -> str | None:
        """For a match of a pattern that holds `START`."""
        variable = found["braced"] or found["plain"]
        if found["top"]:
            return "" if self.project == "" else None
        if variable in PLUGIN_VARIABLES:
            return self._role.plugin
        return (self.project if variable in PROJECT_VARIABLES else None) if variable else otherwise

    def _whole(
        self, part: Part, span: Span, start: str | None, form: Literal["value", "rule"]
    ) -> Iterator[WrittenPath]:
        found = _FIXED_PART.match(self._text, *span)
        if not found or (found["lead"] == "/" and form != "rule") or ":" in found["path"]:
            return
        if (folder := self.start_of(found, start)) is not None:
            yield WrittenPath(Span(*found.span("path")), folder, found["lead"] or "", form, part)

    def _in_rule(self, part: Part) -> Iterator[WrittenPath]:
        if not (call := re.compile(r"(\w+)\((.+)\)$").match(self._text, *part.node.inner)):
            return
        if call[1] in claude_permissions.COMMAND_TOOLS:
            yield from self._in_command(part, Span(*call.span(2)))
        elif call[1] in (*claude_permissions.PATH_TOOLS, *claude_permissions.PATHS_CHECKED_AS):
            yield from self._whole(part, Span(*call.span(2)), self.project, "rule")

    def _in_command(self, part: Part, span: Span) -> Iterator[WrittenPath]:
        if span.end - span.start > _LONGEST_COMMAND:
            return
        for found in _IN_COMMAND.finditer(self._text, *span):
            before = self._words_before(part, span, found.start())
            names_folder = re.compile(_FOLDER_OPTION).search(before, max(len(before) - 80, 0))
            earlier = before[: names_folder.start()] if names_folder else before
            here = None if self._starts_elsewhere(part, earlier) else self.project
            if (start := self.start_of(found, here)) is None or not found["path"].strip("."):
                continue
            if found["lead"] or names_folder or self._is_evident_path(start, found):
                yield WrittenPath(Span(*found.span("path")), start, found["lead"] or "", "word", part)

    def _words_before(self, part: Part, span: Span, offset: int) -> str:
        start = part.owner.span.start if part.noun == nouns.ARGUMENT else span.start
        return self._text[max(start, offset - _LONGEST_COMMAND) : offset]

    def _starts_elsewhere(self, part: Part, before: str) -> bool:
        server = next((node for node, shape in part.owners if shape.noun == nouns.SERVER), None)
        if server and not re.fullmatch(r"\.?/?|\$\{workspaceFolder\}/?", server.string("cwd")):
            return True
        # In a container or on another machine, a path is one of theirs.
        words = (
            [server.string("command"), *(each.text for each in strings_in(server.get("command")))]
            if server
            else []
        )
        is_remote = not _RUN_ELSEWHERE.isdisjoint(map(paths.stem, words))
        return is_remote or bool(re.search(_CHANGES_FOLDER, before))

    def _is_evident_path(self, start: str, found: re.Match[str]) -> bool:
        """A plain word may be a subcommand or a package that a folder happens to share its name with."""
        written = found["path"]
        if not (
            found["slash"]
            or paths.suffix(written)
            or (self._view.is_file(paths.join(start, written) or "") and "/" in written)
        ):
            return False
        return self._view.exists(paths.join(start, written.partition("/")[0]) or "\0")
