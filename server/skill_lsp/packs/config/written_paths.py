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
from skill_lsp.packs.config.places import START, project_of
from skill_lsp.packs.config.reading import Config, item_before, strings_in
from skill_lsp.packs.config.shell import is_for_a_shell, starts_with_launcher
from skill_lsp.schema.parts import Part, parts_of
from skill_lsp.syntax.data.nodes import EMPTY_MAP
from skill_lsp.syntax.remote_commands import runs_elsewhere

_LONGEST_COMMAND = 4000
_SEGMENT = r"[\w.@+-]++"
_IN_COMMAND = re.compile(
    rf"""
    (?<![^\s"'=(;&|]) (?<!\\\ ) (?P<lead> {START} (?:\./)? | \./ )?
    (?P<path> {_SEGMENT} (?: / {_SEGMENT} )*+ ) (?P<slash> / )? (?! [$\{{] | \\+\  )
    """,
    re.VERBOSE,
)
_WITH_SPACES = re.compile(
    rf"""
    (?: --?[\w-]+ = )? (?P<lead> {START} (?:\./)? | \./ )?
    (?P<path> (?P<head> (?: {_SEGMENT} / )*+ {_SEGMENT} (?: \ {_SEGMENT} )++ ) (?: / [\w.@+\ -]++ )*+ ) /?
    """,
    re.VERBOSE,
)
"""Its `head` ends with the first name that has a space."""
_IN_QUOTES = re.compile(r"""(?<=['"])[^'"\\]+(?=\\?['"])""")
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


def _folder_option_ending(words: str) -> re.Match[str] | None:
    return re.compile(_FOLDER_OPTION).search(words, max(len(words) - 80, 0))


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
            elif part.noun == nouns.COMMAND:
                yield from self._in_command(part, part.node.inner)
            elif part.noun in (nouns.PROGRAM, nouns.ARGUMENT):
                yield from self._in_argument(part)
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

    def _in_argument(self, part: Part) -> Iterator[WrittenPath]:
        """No shell divides it at its spaces, unless it is a command line of its own."""
        text, span = part.node.text, part.node.inner
        if whole := self._with_spaces(part, span, span):
            yield whole
        elif (
            " " not in text
            or part.noun == nouns.PROGRAM  # Some hosts divide it.
            or starts_with_launcher(text)
            or is_for_a_shell(text, item_before(part.owner, part.node))
        ):
            yield from self._in_command(part, span)

    def _with_spaces(self, part: Part, command: Span, span: Span) -> WrittenPath | None:
        """Only the workspace tells such a path from several words."""
        if not (found := _WITH_SPACES.fullmatch(self._text, *span)):
            return None
        start = self._start_in_command(part, self._words_before(part, command, span.start), found)
        if start is None or not self._view.exists(paths.join(start, found["head"]) or "\0"):
            return None
        return WrittenPath(Span(*found.span("path")), start, found["lead"] or "", "value", part)

    def _in_command(self, part: Part, span: Span) -> Iterator[WrittenPath]:
        if span.end - span.start > _LONGEST_COMMAND:
            return
        quoted = (Span(*found.span()) for found in _IN_QUOTES.finditer(self._text, *span))
        spaced = [whole for each in quoted if (whole := self._with_spaces(part, span, each))]
        yield from spaced
        for found in _IN_COMMAND.finditer(self._text, *span):
            if any(each.span.overlaps(Span(*found.span("path"))) for each in spaced):
                continue
            before = self._words_before(part, span, found.start())
            if (start := self._start_in_command(part, before, found)) is None or not found["path"].strip("."):
                continue
            if found["lead"] or _folder_option_ending(before) or self._is_evident_path(start, found):
                yield WrittenPath(Span(*found.span("path")), start, found["lead"] or "", "word", part)

    def _start_in_command(self, part: Part, before: str, found: re.Match[str]) -> str | None:
        option = _folder_option_ending(before)
        earlier = before[: option.start()] if option else before
        return self.start_of(found, None if self._starts_elsewhere(part, earlier) else self.project)

    def _words_before(self, part: Part, span: Span, offset: int) -> str:
        start = part.owner.span.start if part.noun == nouns.ARGUMENT else span.start
        return self._text[max(start, offset - _LONGEST_COMMAND) : offset]

    def _starts_elsewhere(self, part: Part, before: str) -> bool:
        server = next((node for node, shape in part.owners if shape.noun == nouns.SERVER), None)
        if server and not re.fullmatch(r"\.?/?|\$\{workspaceFolder\}/?", server.string("cwd")):
            return True
        # In a container or on another machine, a path is one of theirs.
        owner = server or (part.owners[-2][0] if part.noun == nouns.ARGUMENT else EMPTY_MAP)
        words = [owner.string("command"), *(each.text for each in strings_in(owner.get("command")))]
        is_remote = not _RUN_ELSEWHERE.isdisjoint(map(paths.stem, words))
        return is_remote or runs_elsewhere(before) or bool(re.search(_CHANGES_FOLDER, before))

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
